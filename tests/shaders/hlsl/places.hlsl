// Bit fields, the results of assignments, and names that conditions declare.
struct Packed { uint low : 4; int middle : 8; uint : 4; bool flag : 1; float other; };
enum Flags { READ = 1, WRITE = 2 };

int halved(int number = 12);
int halved(int number) { return number / 2; }

bool passes(int one) {
    Packed packed = { 17 * one, -3, true, 0.5 };
    bool ok = packed.low == 1 && packed.middle == -3 && packed.flag && packed.other == 0.5;
    packed.middle = 200 * one;
    ok = ok && packed.middle == -56 && packed.low == 1 && all((int2)packed == int2(1, -56));

    int count = one;
    ++(++count);
    (count += 2) *= 2;
    ok = ok && count == 10;

    int2x2 cells = 0;
    cells._21_12[one] = 5;
    ok = ok && cells[0][1] == 5 && cells[1][0] == 0;

    int turns = 0;
    while (int left = 3 * one - turns) turns++;
    if (int none = one - 1) ok = false;
    else if (int two = none + 2) ok = ok && two == 2;
    else ok = false;
    Flags both = READ | WRITE;
    return ok && turns == 3 && both == 3 && halved() == 6;
}

float4 main(float4 position : SV_Position) : SV_Target {
    // The optimizer cannot know that this is 1.
    int one = position.x > 0;
    return passes(one) ? float4(0, 1, 0, 1) : float4(1, 0, 0, 1);
}
