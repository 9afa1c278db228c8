// Right values: each loop's count and last counter, worked out by hand. The loops are too long to be unrolled.
float firstOver(float limit) {
    float t = 0.0;
    for (int i = 0; i < 50; i++) {
        if (t > limit) return t;
        t += 2.0;
    }
    return -1.0;
}

void mainImage(out vec4 c, in vec2 p) {
    float one = min(iResolution.x, 1.0);

    float up = 0.0, x; // -3 + ... + 40
    for (x = -3.0; x < 40.5; x++) up += x * one;
    float down = 0.0, y; // 40 + ... + 1
    for (y = 40.0; y >= 0.5; y--) down += y * one;
    float skipped = 0.0; // 0 + ... + 40, less 7
    for (float z = 0.0; z <= 40.0; z++) {
        if (z == 7.0 * one) continue;
        skipped += z;
    }

    int early, late;
    float small = one, large = one;
    for (early = 0; small < 100.0 && early < 50; early++) small *= 2.0;
    for (late = 0; large < 100.0 && late < 50; late++) large += 1.0;
    int back = 0;
    for (int i = 40; i >= 0; i--) back += int(one);

    bool ok = up == 814.0 && x == 41.0 && down == 820.0 && y == 0.0 && skipped == 813.0
        && early == 7 && small == 128.0 && late == 50 && large == 51.0 && back == 41
        && firstOver(9.0 * one) == 10.0 && firstOver(200.0 * one) == -1.0;
    c = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
