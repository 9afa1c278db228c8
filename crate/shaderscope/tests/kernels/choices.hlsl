// Leaves: 101 201 202 103 200 301 102 203 7 305
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> first : register(t1), second : register(t2);
RWStructuredBuffer<uint> others[2] : register(u3);

struct Reader {
    StructuredBuffer<uint> source;
    uint at;
    uint next() { return source[at++]; }
};

uint second_of(StructuredBuffer<uint> pair[2], uint which) { return pair[which][3]; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    results[0] = (zero == 0 ? first : second)[1];
    StructuredBuffer<uint> chosen = first;
    if (zero == 0) chosen = second;
    results[1] = chosen[1];
    StructuredBuffer<uint> kept = chosen;
    chosen = first;
    results[2] = kept[2];
    results[3] = chosen.Load(3);

    // The index counts as it was when the buffer was taken.
    uint index = zero;
    RWStructuredBuffer<uint> one = others[index++];
    results[4] = kept[0];
    results[5] = one[1];

    Reader reader = { first, 1 };
    reader.next();
    results[6] = reader.next();
    StructuredBuffer<uint> both[2] = { first, second };
    results[7] = second_of(both, index);
    (index == 1 ? results : one)[8] = 7;
    results[9] = one[5];
}
