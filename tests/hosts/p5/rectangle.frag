precision mediump float;
uniform sampler2D tex0;
varying vec2 vTexCoord;

void main() {
    gl_FragColor = vec4(texture2D(tex0, 1.2 * vTexCoord).rg, vTexCoord.y, 1.0);
}
