// y grows upwards, in gl_FragCoord and in dFdy, and pixel centres lie on halves.
void mainImage(out vec4 color, in vec2 pixel) {
    bool ok = dFdy(pixel.y) == 1.0 && dFdx(pixel.x) == 1.0 && dFdy(gl_FragCoord.y) == 1.0;
    ok = ok && fract(pixel) == vec2(0.5) && pixel.y > 0.0 && pixel.y < iResolution.y;
    ok = ok && gl_FragCoord[1 + iFrame * 0] == pixel.y;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
