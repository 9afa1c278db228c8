#version 450
// Functions that GLSL ES 3.00 lacks, at their edges. The right values are those of the GLSL specification.
layout(location = 0) out vec4 color;
void main() {
    int one = int(gl_FragCoord.x > 0.0), none = one - 1;
    uint ones = uint(-one);
    bool ok = bitCount(ones) == 32 && bitCount(ivec2(none, 0x70f0 * one)) == ivec2(0, 7);
    ok = ok && bitfieldReverse(uint(6 * one)) == 0x60000000u && bitfieldReverse(one) == int(0x80000000u);
    ok = ok && findLSB(ivec3(none, 40 * one, -one)) == ivec3(-1, 3, 0);
    ok = ok && findMSB(ivec4(none, -one, -9 * one, 40 * one)) == ivec4(-1, -1, 3, 5) && findMSB(ones) == 31;
    ok = ok && bitfieldExtract(0x0f80 * one, 4, 8) == -8 && bitfieldExtract(ones, none, 32 * one) == ones;
    ok = ok && bitfieldExtract(uvec2(ones, 0xabcdu), 8 * one, 4) == uvec2(15, 11) && bitfieldExtract(-one, 5, none) == 0;
    ok = ok && bitfieldInsert(ones, 0x120u, 4 * one, 8) == 0xfffff20fu && bitfieldInsert(7, -one, 3, none) == 7;
    ok = ok && bitfieldInsert(7, 9 * one, none, 32 * one) == 9;
    ok = ok && ldexp(vec2(1.5, -3.0), ivec2(4, -100) * one) == vec2(24.0, uintBitsToFloat(0x8e400000u));
    ok = ok && packUnorm4x8(vec4(-1.0, 0.2, 1.0, 7.0) * float(one)) == 0xffff3300u;
    ok = ok && packSnorm4x8(vec4(-2.0, 0.0, 1.0, -1.0) * float(one)) == 0x817f0081u;
    ok = ok && distance(unpackUnorm4x8(0xff003300u * uint(one)), vec4(0.0, 0.2, 0.0, 1.0)) < 1e-6;
    ok = ok && distance(unpackSnorm4x8(0x80817f00u * uint(one)), vec4(0.0, 1.0, -1.0, -1.0)) < 1e-6;
    ok = dFdxFine(gl_FragCoord.x) == 1.0 && ok;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
