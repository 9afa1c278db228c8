// What GLSL leaves open and shaders rely on all the same, with the values that WebGL2 gives in Chromium on
// Direct3D and Metal.
void mainImage(out vec4 color, in vec2 pixel) {
    int one = int(pixel.x > 0.0);
    bool ok = -7 * one % 3 == -1 && 7 * one % -3 == 1 && -7 % 3 == -1 && ivec2(-7, 7) * one % 4 == ivec2(-3, 3);
    float x = float(one);
    ok = ok && x * (x += 2.0) == 9.0;
    ivec2 size = textureSize(iChannel0, 0);
    ok = ok && texelFetch(iChannel0, ivec2(size.x, 0), 0).rgb == vec3(0) && texelFetch(iChannel0, ivec2(0, -one), 0).rgb == vec3(0);
    ok = ok && texelFetch(iChannel0, size - 1, 0).a == 1.0;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
