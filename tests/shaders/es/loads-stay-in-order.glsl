// A value that is read before a store keeps the old contents, however late it is used.
float counter;
float next() { return counter += 1.0; }

void mainImage(out vec4 color, in vec2 pixel) {
    counter = float(pixel.x > 0.0);
    float sum = counter * 100.0 + next() * 10.0 + counter;
    float a = counter, b = 5.0;
    for (int turn = 0; turn < int(counter) + 1; turn++) {
        float old = a;
        a = b;
        b = old;
    }
    int index = int(counter) - 2, table[2] = int[2](7, 8);
    int first = table[index++] * 10 + table[index];
    color = sum == 122.0 && a == 5.0 && b == 2.0 && first == 78 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
