// Calls that WGSL computes at compile time, and that naga cannot.
const float SHARE = 0.25;
const vec2 BETWEEN = mix(vec2(0, 4), vec2(4, 8), SHARE);
const float HALF = smoothstep(0.0, 2.0, 1.0);
const vec2 TABLE[2] = vec2[](reflect(vec2(1, -1), vec2(0, 1)), BETWEEN);
#define TWO uintBitsToFloat(0x40000000u)

void mainImage(out vec4 color, vec2 pixel) {
  const float area = determinant(transpose(mat2(2, 0, 1, 3)));
  const uint bits = floatBitsToUint(1.0);
  float three = mix(2.0, 6.0, SHARE) * sign(pixel.x);
  bool isRight = BETWEEN == vec2(1, 5) && HALF == 0.5 && TABLE[int(pixel.x < 0.0)] == vec2(1) && TWO == 2.0
    && area == 6.0 && bits == 0x3f800000u && three == 3.0;
  color = isRight ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
