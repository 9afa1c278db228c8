// Leaves: 4294934528 65535 4294967292 3 40 33 32768 1 15360 2 1 6 8 10 9 1
RWStructuredBuffer<uint> results : register(u0);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    int16_t most = 32767 + zero;
    uint16_t none = zero;
    results[0] = ++most;
    results[1] = none - 1;
    results[2] = most >> 13;
    uint64_t wide = 0x10200000001ull + zero;
    results[3] = countbits(wide);
    results[4] = firstbithigh(wide);
    results[5] = firstbitlow(wide - 1);
    results[6] = reversebits(none + 1);
    results[7] = reversebits(wide) >> 63;
    results[8] = asuint16(half(zero + 1));
    uint2 sum = AddUint64(uint2(0xffffffff, zero), uint2(3, 0));
    results[9] = sum.x;
    results[10] = sum.y;
    // The reference has the bytes 1, 0, 0, 2, and its zeros count for nothing.
    uint4 sums = msad4(0x02000001, uint2(0x06050403, 0x0a090807), zero);
    results[11] = sums.x;
    results[12] = sums.y;
    results[13] = sums.z;
    switch (wide) {
        case 1: results[14] = 8; break;
        case 0x10200000001ull: results[14] = 9; break;
    }
    results[15] = isnormal(1.0 + zero) && !isnormal(asfloat(zero + 1));
}
