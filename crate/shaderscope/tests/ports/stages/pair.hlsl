cbuffer Camera : register(b0) {
    float4x4 transform;
};

struct Passed {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    nointerpolation uint number : NUMBER;
};

Passed place(float3 corner : POSITION, float2 uv : TEXCOORD0, uint index : SV_VertexID) {
    Passed passed;
    passed.position = mul(transform, float4(corner, 1));
    passed.uv = uv;
    passed.number = index;
    return passed;
}

float4 paint(Passed passed) : SV_Target {
    return float4(1 - passed.uv.x, passed.uv.y, passed.number * 0.5, 1);
}
