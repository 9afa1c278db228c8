// Once `search` is inlined, its return leaves a switch and a loop for the next turn of the caller's loop.
void search(int kind, int turns, inout int sum) {
    for (int i = 0; i < turns; i++) {
        switch (kind + i) {
            case 2: sum += 100; return;
            case 9: sum += 10;
        }
        sum++;
    }
}
void mainImage(out vec4 c, in vec2 p) {
    int one = int(min(iResolution.x, 1.0)), sum = 0;
    for (int kind = 0; kind < 4 * one; kind++) search(kind, 5 * one, sum);
    c = sum == 102 + 101 + 100 + 5 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
