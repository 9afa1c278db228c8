// A shader may bring its own `st_assert`, which then paints nothing.
float failures = 0.0;
void st_assert(bool holds) { if (!holds) failures++; }
void mainImage(out vec4 color, vec2 pixel) {
    st_assert(pixel.x < 0.0);
    color = vec4(0, failures, 0, 1);
}
