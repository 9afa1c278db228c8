// Each test of a long `?:` chain runs in order, up to the first that holds, and only that one's value is computed.
int tests, values;
bool is(int wanted, int number) { tests++; return wanted == number; }
int give(int number) { values++; return number; }
int pick(int n) {
    return is(n, 0) ? give(10) : is(n, 1) ? give(11) : is(n, 2) ? give(12) : is(n, 3) ? give(13)
         : is(n, 4) ? give(14) : is(n, 5) ? give(15) : is(n, 6) ? give(16) : give(-1);
}
void mainImage(out vec4 color, vec2 pixel) {
    int n = int(pixel.x) % 8;
    bool right = pick(n) == (n < 7 ? 10 + n : -1) && tests == min(n + 1, 7) && values == 1;
    color = vec4(!right, right, 0, 1);
}
