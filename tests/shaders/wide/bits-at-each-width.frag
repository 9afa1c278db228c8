#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Green where bits are counted and found within the number's own width.
layout(location = 0) out vec4 color;
void main() {
    int one = int(gl_FragCoord.x > 0.0);  // 1, but not a constant
    int8_t count = bitCount(int8_t(-one));
    bool ok = count == 8 && bitCount(i16vec2(-2 * one, 0)) == i16vec2(15, 0) && bitCount(int64_t(-one)) == 64;
    ok = ok && findLSB(u8vec2(128 * one, 0)) == i8vec2(7, -1) && findMSB(i16vec3(-one, -3, 256)) == i16vec3(-1, 1, 8);
    u64vec4 masks = u64vec4(0, 6, 6ul << 40, (1ul << 63) + 2) * one;
    ok = ok && findLSB(masks) == i64vec4(-1, 1, 41, 1) && findMSB(masks) == i64vec4(-1, 2, 42, 63);
    ok = ok && findMSB(i64vec2(-one, -(1l << 40))) == i64vec2(-1, 39);
    int16_t exponent = 0s;
    ok = ok && frexp(float16_t(12 * one), exponent) == 0.75hf && exponent == 4;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
