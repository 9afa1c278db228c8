#version 450
// The buffer starts as zeros, and one workgroup leaves it starting with: 1 2 9 4 7
layout(local_size_x = 4) in;
#extension GL_EXT_scalar_block_layout : require
layout(scalar, binding = 0) buffer Out { int first; ivec3 tight; int last; };
void main() {
  if (gl_LocalInvocationIndex > 0u) return;
  first = 1;
  tight = ivec3(2, 3, 0);
  tight.z = 4;
  last = tight[first] + tight.z;
  tight[first] = 9;
}
