// The buffer has 16 numbers. Direct3D reads zero past them, and drops what is written there.
// One workgroup leaves it starting with: 0 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15
RWStructuredBuffer<int> numbers : register(u0);

[numthreads(32, 1, 1)]
void main(int id : SV_DispatchThreadID) {
    numbers[id] = id;
    AllMemoryBarrierWithGroupSync();
    if (id == 20) {
        numbers[1] = numbers[id] + numbers[3 - id];
        numbers[id] = 99;
    }
}
