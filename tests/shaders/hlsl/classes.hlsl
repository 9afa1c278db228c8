namespace Shapes {
    enum class Kind : uint { Round = 2, Square };
    struct Counter {
        int total;
        void add(int step) { total += step; }
        static int twice(int x) { return 2 * x; }
    };
}
struct Tally : Shapes::Counter {
    int bonus;
    int sum() { return total + bonus; }
    Tally operator+(Tally other) { Tally both = this; both.add(other.sum()); return both; }
};
struct Flags { uint low : 3; int high : 5; };

template <typename T, int N> struct Row { T items[N]; T last() { return items[N - 1]; } };
template <typename T> T larger(T a, T b) { return a > b ? a : b; }
template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

int ticket() { static int issued = 10; return issued++; }

bool passes(int one) {
    Tally tally = { one, 10 };
    tally.add(Shapes::Counter::twice(2));
    bool ok = tally.sum() == 15 && (tally + tally).sum() == 30 && (uint)Shapes::Kind::Square == 3;
    Flags flags = (Flags)0;
    flags.low = 9 * one;
    flags.high = -3;
    flags.high--;
    ok = ok && flags.low == 1 && flags.high == -4;
    Row<float2, 2> row = { 1, 2, 3, 4 };
    ticket();
    return ok && row.last().y == 4 && larger(one, 3) == 3 && larger(0.5, 0.25) == 0.5 && Factorial<4>::value == 24 && ticket() == 11;
}

float4 main(float4 position : SV_Position) : SV_Target {
    // The optimizer cannot know that this is 1.
    int one = position.x > 0;
    return passes(one) ? float4(0, 1, 0, 1) : float4(1, 0, 0, 1);
}
