// Lookups that must agree with each other, whatever the texture holds.
bool near(vec4 a, vec4 b) { return all(lessThan(abs(a - b), vec4(0.01))); }

vec4 centre(sampler2D image, ivec2 texel) {
    return textureLod(image, (vec2(texel) + 0.5) / vec2(textureSize(image, 0)), 0.0);
}

void mainImage(out vec4 color, vec2 pixel) {
    vec2 uv = vec2(2.5, 3.5) / vec2(textureSize(iChannel0, 0));
    vec4 texel = texelFetch(iChannel0, ivec2(2, 3), 0);
    bool ok = near(texel, centre(iChannel0, ivec2(2, 3))) && near(texel, texture(iChannel0, uv, -8.0));
    ok = ok && near(texel, textureProj(iChannel0, vec3(2.0 * uv, 2.0)));
    ok = ok && near(texel, textureGrad(iChannel0, uv, vec2(0), vec2(0)));
    ok = ok && near(texelFetch(iChannel0, ivec2(3, 3), 0), textureOffset(iChannel0, uv, ivec2(1, 0)));
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
