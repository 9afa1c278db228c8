// A function with a result may end in discard, and discard may be a loop's only way out.
float positive(float x) {
    if (x > 0.0) return x;
    discard;
}

void forever(float x) {
    for (;;) {
        x += 1.0;
        if (x > 3.0) discard;
    }
}

void mainImage(out vec4 color, in vec2 pixel) {
    if (pixel.x < 0.0) forever(pixel.y);
    color = positive(pixel.x) == pixel.x ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
