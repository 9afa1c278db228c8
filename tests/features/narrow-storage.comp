// A GPU that can only store these numbers must be able to run it.
// has: OpCapability StorageBuffer16BitAccess
// has: OpCapability StorageBuffer8BitAccess
// lacks: OpCapability Float16
// lacks: OpCapability Int8
// has: OpCapability Int16
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(binding = 0) buffer Data { f16vec4 weights; uint8_t count; int16_t bias; };

void main() {
    weights = f16vec4(vec4(weights) * float(uint(count)));
    count = uint8_t(uint(count) + 1u);
    bias += bias;
}
