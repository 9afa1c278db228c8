#version 450
// The buffer starts as zeros, and one workgroup leaves it starting with: 2 4 2 4
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Out { int o[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  int turn = 0;
  while (turn < 9) {
    barrier();
    turn++;
    if (gl_NumWorkGroups.x == 1u) {
      if (turn == 5) break;
      if (i % 2u == 0u && turn > 2) continue;
    }
    o[i]++;
  }
}
