// Leaves: 1 3 2 4 131073 0 0 1072693248 1006632967 1 65534 2
RWByteAddressBuffer results : register(u0);

struct Mixed { uint16_t low, high; double number; };

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    // A matrix lies column by column.
    results.Store<uint2x2>(zero, uint2x2(1, 2, 3, 4));
    Mixed mixed = { 1, 2, 1.0 };
    results.Store<Mixed>(16 + zero, mixed);
    results.Store(32, 7);
    results.Store<half>(34 + zero, 1.0);
    results.Store(36, uint(results.Load<Mixed>(16).number * results.Load<half>(34)));
    results.Store<int16_t>(40, -2);
    results.Store(44, results.Load<uint2x2>(zero)._12);
}
