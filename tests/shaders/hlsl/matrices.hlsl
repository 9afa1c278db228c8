bool passes(int one) {
    float2x3 m = float2x3(one, 2, 3, 4, 5, 6);
    bool ok = all(m[1] == float3(4, 5, 6)) && m._m01 == 2 && m._21 == 4;
    ok = ok && all(mul(m, float3(1, 0, 2)) == float2(7, 16));
    ok = ok && all(mul(float2(1, 2), m) == float3(9, 12, 15));
    ok = ok && all(mul(m, transpose(m)) == float2x2(14, 32, 32, 77));
    ok = ok && all(m * m == float2x3(1, 4, 9, 16, 25, 36));
    ok = ok && all((float2x2)m == float2x2(1, 2, 4, 5)) && all((float2x2)one == float2x2(1, 1, 1, 1));
    int2x3 whole = m;
    ok = ok && all(mul(whole, int3(1, 0, 2)) == int2(7, 16)) && transpose(whole)[2][one] == 6;
    m._m00_m11 = m._m11_m00;
    m[one].z += 10;
    float3x1 column = float3x1(1, 2, 3);
    return ok && all(m == float2x3(5, 2, 3, 4, 1, 16)) && mul(m, column)._m10 == 54;
}

float4 main(float4 position : SV_Position) : SV_Target {
    // The optimizer cannot know that this is 1.
    int one = position.x > 0;
    return passes(one) ? float4(0, 1, 0, 1) : float4(1, 0, 0, 1);
}
