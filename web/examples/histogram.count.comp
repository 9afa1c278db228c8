#version 450
// Runs once for each texel. Many add to one bin at the same time, so the additions are atomic.
layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0) buffer Histogram { uint red[256], green[256], blue[256]; };
layout(binding = 1) uniform sampler2D picture;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID);
    if (any(greaterThanEqual(at, textureSize(picture, 0)))) return;
    uvec3 level = uvec3(round(255.0 * texelFetch(picture, at, 0).rgb));
    atomicAdd(red[level.r], 1u);
    atomicAdd(green[level.g], 1u);
    atomicAdd(blue[level.b], 1u);
}
