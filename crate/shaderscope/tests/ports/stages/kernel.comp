#version 450
layout(local_size_x = 4) in;
layout(std430, binding = 0) readonly buffer Given { uint given[]; };
layout(std430, binding = 1) buffer Results { uint results[]; };
shared uint tile[4];
shared uint sum;

uint mirrored() { return tile[3u - gl_LocalInvocationIndex]; }

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (gl_LocalInvocationIndex == 0u) sum = 0u;
    barrier();
    tile[gl_LocalInvocationIndex] = given[id];
    atomicAdd(sum, given[id]);
    memoryBarrierShared();
    barrier();
    results[id] = mirrored() + 100u * sum + 10000u * uint(given.length());
}
