// Cases that fall into each other, with the default in the middle and a variable that they share.
int trail(int selector) {
    int digits = 0;
    for (int turn = 0; turn < 1; turn++) {
        switch (selector) {
            case 0: digits = 1;
            case 1: int shared_digit = 2; digits = digits * 10 + shared_digit;
            default: shared_digit = 3; digits = digits * 10 + shared_digit;
            case 3: case 4: digits = digits * 10 + 4; if (selector == 4) continue;
            case 5: digits = digits * 10 + 5; break;
            case 6: digits = 6;
        }
        digits = -digits;
    }
    return digits;
}
void mainImage(out vec4 color, vec2 p) {
    int z = int(p.x < 0.0);
    bool ok = trail(z) == -12345 && trail(z + 1) == -2345 && trail(z + 2) == -345 && trail(z + 3) == -45
        && trail(z + 4) == 4 && trail(z + 5) == -5 && trail(z + 6) == -6;
    color = vec4(!ok, ok, 0, 1);
}
