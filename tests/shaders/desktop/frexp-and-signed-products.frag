#version 450
// frexp splits zero and negative numbers, and the high word of a signed product keeps its sign.
layout(location = 0) out vec4 color;

void main() {
    int one = int(gl_FragCoord.x > 0.0);
    ivec3 exponents;
    vec3 significands = frexp(vec3(-12.0, 0.0, 0.1875) * float(one), exponents);
    bool ok = significands == vec3(-0.75, 0.0, 0.75) && exponents == ivec3(4, 0, -2);
    ivec3 high, low;
    imulExtended(ivec3(-2, -2000000000, 2000000000) * one, ivec3(3, -2000000000, -7), high, low);
    ok = ok && high == ivec3(-1, 931322574, -4) && low == ivec3(-6, -1651507200, -1115098112);
    uint top, bottom;
    umulExtended(0xffffffffu * uint(one), 0xffffffffu, top, bottom);
    ok = ok && top == 0xfffffffeu && bottom == 1u;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
