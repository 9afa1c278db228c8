StructuredBuffer<uint> given : register(t0);
RWStructuredBuffer<uint> results : register(u0);
groupshared uint tile[4];
groupshared uint sum;

uint count(StructuredBuffer<uint> numbers) {
    uint length, stride;
    numbers.GetDimensions(length, stride);
    return length;
}

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint local : SV_GroupIndex) {
    if (local == 0) sum = 0;
    GroupMemoryBarrierWithGroupSync();
    tile[local] = given[id];
    InterlockedAdd(sum, given[id]);
    GroupMemoryBarrierWithGroupSync();
    results[id] = tile[3 - local] + 100 * sum + 10000 * count(given);
}
