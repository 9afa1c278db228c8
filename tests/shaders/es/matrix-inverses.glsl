// A matrix times its inverse is the identity, at each size.
void mainImage(out vec4 color, in vec2 pixel) {
    float one = float(pixel.x > 0.0);
    mat2 two = mat2(one, 2.0, 3.0, 5.0);
    mat3 three = mat3(one, 2.0, 0.0, -1.0, 3.0, 4.0, 2.0, 0.5, 1.0);
    mat4 four = mat4(one, 2.0, 0.0, 1.0, -1.0, 3.0, 4.0, 0.0, 2.0, 0.5, 1.0, 7.0, 0.0, 1.0, -2.0, 3.0);
    vec4 v = vec4(1.0, 2.0, 3.0, 4.0);
    float error = distance(inverse(two) * (two * v.xy), v.xy) + distance(inverse(three) * (three * v.xyz), v.xyz);
    error += distance(inverse(four) * (four * v), v);
    color = error < 1e-3 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
