// WebGPU has no atomics on images, so `computeTex` lives in a buffer. That has three banks, which take turns:
// a frame writes one, reads the one that the frame before wrote, and empties the one for the frame after.
uniform ivec2 computeSize;
uniform int computeFrame;
layout(std430) buffer ComputeTexels { uint computeTexels[]; };

struct ComputeImage { int turn; int layer; };
const ComputeImage computeTex[3] = { {0, 0}, {0, 1}, {0, 2} };
const ComputeImage computeTexBack[3] = { {2, 0}, {2, 1}, {2, 2} };

// It is negative outside the image, where a write does nothing and a read gives 0.
int computeIndex(ComputeImage image, ivec2 at) {
    if (any(lessThan(at, ivec2(0))) || any(greaterThanEqual(at, computeSize))) return -1;
    int index = 9 * (at.y * computeSize.x + at.x) + 3 * ((computeFrame + image.turn) % 3) + image.layer;
    return index < computeTexels.length() ? index : -1;
}

#define COMPUTE_ATOMIC(name, operation) \
    uint name(ComputeImage image, ivec2 at, uint value) { \
        int index = computeIndex(image, at); \
        return index < 0 ? 0u : operation(computeTexels[index], value); \
    }
COMPUTE_ATOMIC(imageAtomicAdd, atomicAdd)
COMPUTE_ATOMIC(imageAtomicMin, atomicMin)
COMPUTE_ATOMIC(imageAtomicMax, atomicMax)
COMPUTE_ATOMIC(imageAtomicAnd, atomicAnd)
COMPUTE_ATOMIC(imageAtomicOr, atomicOr)
COMPUTE_ATOMIC(imageAtomicXor, atomicXor)
COMPUTE_ATOMIC(imageAtomicExchange, atomicExchange)

ivec2 imageSize(ComputeImage image) { return computeSize; }
void imageStore(ComputeImage image, ivec2 at, uvec4 value) { imageAtomicExchange(image, at, value.x); }
uvec4 imageLoad(ComputeImage image, ivec2 at) {
    int index = computeIndex(image, at);
    return uvec4(index < 0 ? 0u : computeTexels[index], 0u, 0u, 1u);
}

bool emptyNextComputeBank() {
    for (int layer = 0; layer < 3; layer++) imageStore(ComputeImage(1, layer), ivec2(gl_FragCoord.xy), uvec4(0u));
    return true;
}
// An initializer runs before `main`, and so before any `discard`.
bool isNextComputeBankEmpty = emptyNextComputeBank();
