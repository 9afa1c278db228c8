// `scalar` pads the end of no struct and of no array.
// has: 1 Offset 9
// has: 2 Offset 16
// has: ArrayStride 16
// has: 3 Offset 41
#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Entry { uint64_t key; uint8_t flags; };
layout(binding = 0, scalar) buffer Data { Entry first; uint8_t count; Entry rest[2]; uint8_t last; };

void main() {
    rest[count] = first;
    last = count;
}
