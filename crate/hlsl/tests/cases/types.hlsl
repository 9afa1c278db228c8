float gain;
static const int COUNT = 4;
struct Light { float power; };
void assignments(Light light) {
    gain = 1; //~ a global is a uniform unless it is `static`
    COUNT = 2; //~ `COUNT` is `const`
    float2 pair = float3(1, 2, 3); //~ `float3` is cut down to `float2`
    float3 more = pair; //~ `float2` cannot be converted to `float3`
    float3 all = float3(1); //~ takes 3 numbers, and this has 1
    pair.xx = 1; //~ a component twice
    light.powr = 1; //~ has no member `powr`
    vec3 color; //~ unknown type `vec3`
    bool2 both = pair && pair; //~ takes no vectors in HLSL 2021
    if (pair > 0) {} //~ a condition must be one value
}
int sign_of(int x) {
    if (x > 0) return 1;
} //~ can reach its end
Texture2D picture : register(u0); //~ a register such as `t0`
cbuffer Tight {
    float4 first : packoffset(c0);
    float second : packoffset(c0.w); //~ overlaps another member
};
struct Sum { int total; Sum operator+(Sum other) { return other; } };
void doubled(inout Sum sum) {
    sum += sum; //~ a struct has no `+=`
}
