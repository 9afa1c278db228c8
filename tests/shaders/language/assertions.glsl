// An assertion that holds leaves the picture alone. Of those that fail, the highest colour shows, and 1 is green.
void mainImage(out vec4 color, vec2 pixel) {
    st_assert(pixel.x > 0.0, 2);
    st_assert(pixel.x < 0.0, 1);
    st_assert(pixel.y < 0.0);
    color = vec4(1, 0, 1, 1);
}
