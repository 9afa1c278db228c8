#version 450
// The buffer starts as zeros, and one workgroup leaves it starting with: 3 3 3 3 1
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Out { int o[]; };
int rounds;
int twice(int x) { return 2 * x; }
void wait(int count) {
  for (int k = 0; k < count; k++) { barrier(); o[gl_LocalInvocationIndex]++; }
}
void main() {
  rounds = twice(int(gl_WorkGroupID.x) + 1);
  if (twice(int(gl_LocalInvocationID.x)) == 0) o[4] = 1;
  memoryBarrierBuffer();
  barrier();
  wait(rounds);
  switch (o[4]) { case 1: wait(1); break; default: wait(5); }
}
