// Control gets past a `switch` whose last case returns, so the loop still steps and tests.
int count(int kind) {
    int turns = 0;
    do {
        turns++;
        switch (kind) {
            case 1: break;
            default: return 0;
        }
    } while (turns < 3);
    return turns;
}

void mainImage(out vec4 color, vec2 pixel) {
    color = count(int(sign(pixel.x))) == 3 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
