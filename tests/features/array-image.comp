// wgsl: textureStore(
#version 450
layout(local_size_x = 1) in;
layout(binding = 0, rgba8) writeonly uniform image2DArray frames;
void main() { imageStore(frames, ivec3(gl_GlobalInvocationID), vec4(1)); }
