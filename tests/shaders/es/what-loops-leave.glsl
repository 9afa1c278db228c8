// Right values are in the last lines: what a counting loop leaves behind, by its test, by a break, or with no turn.
ivec4 search(int start, int wanted) {
    int i, a = 1, b = 2, found = 0;
    for (i = start; i < 40; i++) {
        int swapped = a;
        a = b;
        b = swapped + i;
        if (i == wanted) { found = 1; break; }
    }
    return ivec4(i, a, b, found);
}
ivec2 nested(int wanted) {
    int sum = 0, inner = -1;
    for (int outer = 30; outer >= 0; outer--) {
        for (inner = outer; inner < 30; inner += 7) sum += inner;
        if (outer == wanted) break;
    }
    return ivec2(sum, inner);
}
void mainImage(out vec4 c, in vec2 p) {
    int one = int(min(iResolution.x, 1.0));
    bool ok = search(37 * one, -one) == ivec4(40, 40, 77, 0)
        && search(37 * one, 38 * one) == ivec4(38, 38, 40, 1)
        && search(45 * one, -one) == ivec4(45, 1, 2, 0)
        && nested(30 * one) == ivec2(0, 30)
        && nested(22 * one) == ivec2(233, 36);
    c = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
