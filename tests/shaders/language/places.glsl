// Computed indexes into swizzles, values and constants; an index out of range is clamped.
const float TABLE[3] = float[](10.0, 20.0, 30.0);
struct Pair { vec2 a; mat2 b; };
float[2] both(float x) { return float[](x, x + 1.0); }
void swap(inout vec2 v) { v = v.yx; }
void mainImage(out vec4 color, vec2 p) {
    int one = int(p.x >= 0.0);
    vec4 v = vec4(1, 2, 3, 4);
    v.wzy[one] = 9.0;
    v.wx.yx += vec2(10, 20);
    swap(v.xz);
    int i = 0;
    float seen[2];
    seen[i++] += 5.0;
    Pair pair = Pair(vec2(one), mat2(vec3(1, 2, 3), 4));
    bool ok = v == vec4(9, 2, 11, 24) && both(3.0)[one] == 4.0 && TABLE[one + 7] == 30.0 && TABLE[-one] == 10.0
        && seen == float[](5.0, 0.0) && i == 1 && pair == Pair(vec2(1), mat2(1, 2, 3, 4)) && mat3(pair.b)[2].z == 1.0;
    color = vec4(!ok, ok, 0, 1);
}
