// Arrays with more elements than a function may have parameters in SPIR-V: one constant, and one that is computed.
#define FOUR(x) x, x + 1, x + 2, x + 3
#define SIXTEEN(x) FOUR(x), FOUR(x + 4), FOUR(x + 8), FOUR(x + 12)
#define SIXTY_FOUR(x) SIXTEEN(x), SIXTEEN(x + 16), SIXTEEN(x + 32), SIXTEEN(x + 48)
#define ALL(x) SIXTY_FOUR(x), SIXTY_FOUR(x + 64), SIXTY_FOUR(x + 128), SIXTY_FOUR(x + 192)
const int COUNTING[256] = int[](ALL(0));
void mainImage(out vec4 color, vec2 pixel) {
    int one = int(pixel.x > 0.0);
    int fromOne[256] = int[](ALL(one));
    bool ok = COUNTING[255 * one] == 255 && fromOne[200 * one] == 201;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
