// Loops whose variables swap, lag behind or are read after they change. The right values are in the last lines.
ivec3 rotate(int turns) {
    ivec3 at = ivec3(0);
    int a = 1, b = 2, c = 3;
    for (int i = 0; i < turns; i++) { int first = a; a = b; b = c; c = first; }
    return at + ivec3(a, b, c);
}
int lastBefore(int limit) {
    int x = 1, before;
    do { before = x; x *= 3; } while (x < limit);
    return before * 1000 + x;
}
ivec2 skipOdd(int count) {
    int sum = 0, i, doubled = 1;
    for (i = 0; i < count; i++, doubled += sum) {
        if (i % 2 == 1) continue;
        sum += i;
    }
    return ivec2(sum * 100 + i, doubled);
}
int countWithContinues(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
        int old = sum;
        sum += 10;
        switch (i) { case 1: continue; case 2: sum = old; break; }
        if (i == 3) continue;
        sum += old & 1;
        sum++;
    }
    return sum;
}
void mainImage(out vec4 color, vec2 pixel) {
    int one = int(pixel.x > 0.0);
    bool ok = rotate(4 * one) == ivec3(2, 3, 1)
        && lastBefore(50 * one) == 27081
        && skipOdd(5 * one) == ivec2(605, 11)
        && countWithContinues(5 * one) == 45;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
