int which(float x) { return 1; }
int which(int x) { return 2; }
int which(uint x) { return 3; }
int which(float2 x) { return 4; }
void halve(inout float x, float by = 2) { x /= by; }

struct Pair { float2 at; int count; };
static int calls;
float3 next() { calls++; return float3(1.5, 2.5, 3.5); }

bool passes(int one) {
    bool ok = which(1.0) == 1 && which(1) == 2 && which(1u) == 3 && which(int2(1, 2)) == 4;
    int seven = 7 * one;
    halve(seven);
    ok = ok && seven == 3;
    seven *= 1.5;
    ok = ok && seven == 4 && -7 * one % 3 == -1 && fmod(-7.5 * one, 2) == -1.5;
    ok = ok && (one << (32 + one)) == 2 && -one > 1u && 1 / 2 == 0 && round(2.5 * one) == 2;
    Pair pair = (Pair)next();
    ok = ok && calls == 1 && pair.at.y == 2.5 && pair.count == 3;
    float flat[] = { pair, { 4, 5 } };
    Pair ones = (Pair)one;
    int counts[2] = { 1, 2 };
    int at = 0;
    counts[at++] *= 2.5;
    return ok && flat[2] == 3 && flat[4] == 5 && ones.at.y == 1 && at == 1 && counts[0] == 2 && all(1.xx == one);
}

float4 main(float4 position : SV_Position) : SV_Target {
    // The optimizer cannot know that this is 1.
    int one = position.x > 0;
    return passes(one) ? float4(0, 1, 0, 1) : float4(1, 0, 0, 1);
}
