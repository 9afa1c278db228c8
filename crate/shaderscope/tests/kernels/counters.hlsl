// Leaves: 0 1 1 0 1
RWStructuredBuffer<uint> results : register(u0);
RWStructuredBuffer<uint> lists[2] : register(u1);

uint grow(RWStructuredBuffer<uint> list) { return list.IncrementCounter(); }
uint grow_twice(RWStructuredBuffer<uint> list) { grow(list); return grow(list); }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    results[0] = grow(lists[zero]);
    results[1] = lists[0].IncrementCounter();
    results[2] = grow_twice(results);
    results[3] = grow(lists[zero + 1]);
    results[4] = results.DecrementCounter();
}
