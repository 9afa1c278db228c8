#version 460
#extension GL_ARM_tensors : require
layout(binding = 0) readonly uniform tensorARM<float, 2> source;
layout(binding = 1) writeonly uniform tensorARM<float, 2> target;

void main() {
    float pair[2];
    tensorReadARM(source, uint[](0, tensorSizeARM(source, 1)), pair, gl_TensorOperandsOutOfBoundsValueARM, 0.5);
    tensorWriteARM(target, uint[](0, 0), pair[0] + pair[1], gl_TensorOperandsNonTemporalARM);
}
