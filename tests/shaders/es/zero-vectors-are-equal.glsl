// A swizzle of a vector of zeros equals a vector of zeros, however much of it the driver folds.
ivec2 given, expected;
bool same() { return given.yx == expected; }

void mainImage(out vec4 color, in vec2 pixel) {
    given = ivec2(0);
    expected = ivec2(0);
    color = same() ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
