// Leaves: 4 260 4294967295 255 67305985 3 2048 1 2 17 2147483647 4294967168 15360 9
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
layout(binding = 0) buffer Results { uint results[]; };
layout(binding = 1) readonly buffer From100 { uint numbers[]; };
layout(constant_id = 0) const uint COUNT = 2;

uint kind(int number) { return 1; }
uint kind(uint64_t number) { return 0; }
uint kind(float number) { return 2; }
uint kind(double number) { return 0; }

void add_up(inout uint parts[COUNT + 1]) { parts[0] += parts[2]; }

void main() {
    uint8_t byte = uint8_t(numbers[0] + 30);
    // Two bytes wrap round, and a byte with an `int` is promoted.
    results[0] = byte + byte;
    results[1] = byte * 2;
    results[2] = int8_t(numbers[0] + 155);
    results[3] = uint8_t(int8_t(-1));
    results[4] = pack32(u8vec4(numbers[1] - 100, 2, 3, 4));
    results[5] = unpack8(results[4])[uint8_t(2)];
    // A half has 11 bits, so 2049 is not one.
    results[6] = uint(float16_t(numbers[0] + 1948) + 1.0hf);
    results[7] = kind(byte);
    results[8] = kind(1.0hf);
    results[9] = dotPacked4x8EXT(0x01ff0203, int(0x01020304 + numbers[0] - 100));
    results[10] = dotAccSatEXT(i16vec2(numbers[0]), i16vec2(3s), 2147483600);
    results[11] = abs(int8_t(numbers[0] + 28)) | int8_t(-128);
    results[12] = halfBitsToUint16(sqrt(float16_t(numbers[1] - 100)));
    uint parts[COUNT + 1];
    parts[0] = 4;
    parts[2] = 5;
    add_up(parts);
    results[13] = parts[0];
}
