#version 450
// The buffer starts as zeros, and one workgroup leaves it starting with: 3 1 2 3 4 5 6 7 9 8 10 0 12 0
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 4) in;
struct Pair { ivec3 points[2]; };
layout(scalar, binding = 0) buffer Out { int count; Pair pair; layout(row_major) mat2 spin; ivec2 rest[]; };
void main() {
  if (gl_LocalInvocationIndex > 0u) return;
  pair = Pair(ivec3[](ivec3(1, 2, 3), ivec3(4, 0, 6)));
  pair.points[pair.points[0].x].y = 5;
  spin = mat2(intBitsToFloat(ivec4(7, 8, 9, 10)));
  count = rest.length() + pair.points[0].x;
  rest[0][pair.points[0].x] = pair.points[1].z * 2;
}
