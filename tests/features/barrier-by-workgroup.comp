// wgsl: main_1(gl_WorkGroupID
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Sums { uint sums[]; };
void main() {
    if (gl_WorkGroupID.x > 3) return;
    barrier();
    sums[gl_LocalInvocationIndex] = 1;
}
