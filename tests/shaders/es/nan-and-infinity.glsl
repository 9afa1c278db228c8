// NaN and the infinities are told apart, NaN is unequal to everything, and zero keeps its sign.
void mainImage(out vec4 color, in vec2 pixel) {
    uint zero = uint(pixel.x < 0.0);
    float nan = uintBitsToFloat(0x7fc00000u + zero), infinity = uintBitsToFloat(0xff800000u + zero);
    bool ok = isnan(nan) && !isinf(nan) && isinf(infinity) && !isnan(infinity);
    ok = ok && nan != nan && nan != 1.0 && !(nan == nan);
    ok = ok && isnan(vec2(nan, pixel.x)) == bvec2(true, false);
    float table[2] = float[2](uintBitsToFloat(0x7f800000u), 1.0);
    ok = ok && table[zero] > 1e38 && table[zero + 1u] == 1.0;
    float blur = 0.0;
    ok = ok && pixel.x / -blur < 0.0;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
