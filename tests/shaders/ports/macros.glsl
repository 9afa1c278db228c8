// Macros that can become constants and functions, among some that look as if they could.
#define SUM 1.0 + 2.0
#define SQUARE(x) x * x
#define TWICE(x) ((x) + (x))
#define HALF 0.5
#define SCALED(x) (HALF * (x) * scale)
#define NEXT (count++)
#define SIZE 3
#define LAST(a) a[SIZE - 1]

int count = 0;

void mainImage(out vec4 color, vec2 pixel) {
    float one = sign(pixel.x), scale = 4.0;
    bool ok = SUM * 3.0 == 7.0 && SQUARE(one + 2.0) == 5.0 && SQUARE(3.0 * one) == 9.0;
    ok = ok && TWICE(one) == 2.0 && TWICE(vec2(one, 3)) == vec2(2, 6) && TWICE(NEXT) == 1 && count == 2;
    ok = ok && SCALED(TWICE(one)) == 4.0;
    float list[SIZE];
    LAST(list) = one;
    ok = ok && list[0] == 0.0 && LAST(list) == 1.0;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
