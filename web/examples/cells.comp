#version 450
// Stained glass from a compute shader. The preview runs it once for each pixel of its image.
layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0, rgba8) uniform writeonly image2D picture;
layout(set = 0, binding = 1) uniform Inputs {
    float time;
    float cells; // 2..16 = 5
};

vec2 random(ivec2 cell) {
    uvec2 bits = uvec2(cell + 1000) * uvec2(747796405u, 2891336453u);
    bits = (bits ^ (bits.yx >> 13u)) * 1597334677u;
    return vec2(bits >> 8u) / 16777216.0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(picture);
    if (any(greaterThanEqual(pixel, size))) return;

    vec2 p = cells * vec2(pixel) / float(size.y);
    float nearest = 9.0, second = 9.0, shade = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 cell = ivec2(p) + ivec2(i % 3, i / 3) - 1;
        vec2 seed = random(cell);
        float away = distance(p, vec2(cell) + 0.5 + 0.35 * sin(0.6 * time + 6.2832 * seed));
        second = min(second, max(nearest, away));
        if (away < nearest) {
            nearest = away;
            shade = seed.x;
        }
    }

    vec3 glass = 0.55 + 0.45 * cos(3.5 * shade + vec3(2.6, 3.9, 5.0));
    float lead = smoothstep(0.02, 0.06, second - nearest);
    imageStore(picture, pixel, vec4(glass * (1.15 - 0.7 * nearest) * lead, 1.0));
}
