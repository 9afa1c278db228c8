#version 450
// The buffer starts as zeros, and one workgroup leaves it starting with: 7 7 7 7
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Out { int o[]; };
shared int seen;
void note(uint i) { if (i > 0u) return; seen = 1; }
void work(uint i, uint mode) {
  if (mode > 1u) { if (mode == 2u) { note(i); return; } o[4]++; }
  if (i == 0u) seen = 7;
  barrier();
  o[i] = seen;
}
void main() { work(gl_LocalInvocationIndex, gl_NumWorkGroups.x); }
