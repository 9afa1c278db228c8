// The geometric functions take scalars too, and unsigned integers can be negated.
void mainImage(out vec4 color, in vec2 pixel) {
    float one = float(pixel.x > 0.0);
    bool ok = abs(normalize(-3.0 * one) + 1.0) < 1e-4 && reflect(2.0 * one, one) == -2.0;
    ok = ok && faceforward(5.0 * one, one, one) == -5.0 && abs(refract(-one, one, 0.5) + 1.0) < 1e-4;
    ok = ok && abs(length(-4.0 * one) - 4.0) < 1e-3 && abs(distance(one, 3.0) - 2.0) < 1e-3 && dot(one, 3.0) == 3.0;
    ok = ok && -uint(one) == 0xffffffffu;
    ok = ok && outerProduct(vec2(one, 2.0), vec3(3.0, 4.0, 5.0)) == mat3x2(3.0, 6.0, 4.0, 8.0, 5.0, 10.0);
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
