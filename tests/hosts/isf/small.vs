varying vec2 slanted;

void main() {
    isf_vertShaderInit();
    slanted = isf_FragNormCoord + vec2(isf_FragNormCoord.y / divisor, 0.0);
}
