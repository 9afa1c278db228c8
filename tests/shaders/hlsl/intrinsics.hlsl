#define SUM(first, ...) (first + max(__VA_ARGS__))

bool passes(int one) {
    float sine, cosine, whole;
    sincos(one - 1, sine, cosine);
    bool ok = abs(sine) < 0.01 && cosine > 0.99 && modf(-2.25 * one, whole) == -0.25 && whole == -2;
    ok = ok && frac(-0.25 * one) == 0.75 && saturate(2 * one) == 1 && sign(-3.0 * one) == -1;
    ok = ok && asuint(1.0f * one) == 0x3F800000 && f32tof16(one) == 0x3C00 && f16tof32(0x4000 * one) == 2;
    ok = ok && firstbithigh(12u * one) == 3 && firstbitlow(12u * one) == 2 && countbits(7u * one) == 3;
    ok = ok && pow(-3.0 * one, 2) == 9 && dot(int2(one, 2), int2(3, 4)) == 11 && SUM(one, 2, 3) == 4;
    clip(one);
    return ok && all(select(bool2(true, false), one, 5) == int2(1, 5));
}

float4 main(float4 position : SV_Position) : SV_Target {
    // The optimizer cannot know that this is 1.
    int one = position.x > 0;
    return passes(one) ? float4(0, 1, 0, 1) : float4(1, 0, 0, 1);
}
