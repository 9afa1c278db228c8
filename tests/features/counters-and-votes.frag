#version 460
layout(binding = 0) uniform atomic_uint hits;
out vec4 color;
uint take(atomic_uint counter) { return atomicCounterSubtract(counter, 2u); }
void main() {
    color = vec4(take(hits), atomicCounterCompSwap(hits, 1u, 2u), anyInvocation(gl_FragCoord.x > 1.0), noise1(1.0));
}
