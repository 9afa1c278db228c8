// Leaves: 28 9 170 1 3 1 0 1 4
RWStructuredBuffer<uint> results : register(u0);

// Threads 2, 3, 6 and 7 are one quad.
[numthreads(4, 2, 1)]
void main(uint id : SV_GroupIndex) {
    uint lane = WaveGetLaneIndex();
    results[0] = WaveActiveSum(id);
    if (lane % 2 == 1) {
        uint before = WavePrefixSum(lane);
        if (lane == 7) results[1] = before;
        results[2] = WaveActiveBallot(true).x;
        results[3] = WaveReadLaneFirst(lane);
    }
    results[4] = WaveReadLaneAt(lane, 3);
    bool any_is_seven = QuadAny(id == 7), all_are_odd = QuadAll(id % 2);
    float2 change = float2(ddx(float(id)), ddy(float(id)));
    if (id == 2) {
        results[5] = any_is_seven;
        results[6] = all_are_odd;
        results[7] = change.x;
        results[8] = change.y;
    }
}
