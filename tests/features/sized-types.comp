#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 4) in;
layout(constant_id = 0) const uint16_t STEP = 3us;
layout(constant_id = 1) const uint COUNT = 2;
layout(push_constant) uniform Settings { uint8_t shift; float16_t scale; };
layout(binding = 0) uniform Table { i8vec4 signs; f16mat2 turn; };
layout(binding = 1) buffer Data { u8vec4 bytes; i16vec2 pair; u64vec2 wide; f16vec4 halves[]; };

void twice(inout float16_t values[COUNT * 2]) { values[0] *= 2.0hf; }

void main() {
    float16_t values[COUNT * 2];
    values[0] = sin(scale) + ldexp(scale, 2);
    twice(values);
    halves[shift].xy = turn * f16vec2(values[0]);
    bytes = unpack8(pack32(bytes) >> shift) + u8vec4(STEP);
    wide.x = dotEXT(wide, wide) + dotEXT(signs, bytes) + dotAccSatEXT(pair, pair, 1);
    wide.y = dotPacked4x8AccSatEXT(pack32(bytes), pack32(signs), 7) + halfBitsToUint16(scale);
    switch (shift + 0) {
        case 1: pair = -pair; break;
        default: pair >>= 1s;
    }
}
