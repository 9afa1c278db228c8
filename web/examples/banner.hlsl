// One file with two entry points. The pixel shader's inputs find the vertex shader's outputs by
// their semantics.
cbuffer Frame {
    float4x4 modelViewProjection;
    float time;
};

struct Corner {
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

Corner place(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
    float3 swollen = position + 0.04 * normal * sin(31.416 * uv.x + 2 * time);
    Corner corner;
    corner.position = mul(float4(swollen, 1), modelViewProjection);
    corner.normal = normal;
    corner.uv = uv;
    return corner;
}

float4 paint(Corner corner) : SV_Target {
    float stripe = step(0.5, frac(10 * corner.uv.x + 2 * corner.uv.y));
    float light = 0.2 + 0.8 * saturate(dot(normalize(corner.normal), float3(0.3, 0.6, 0.74)));
    return float4(light * lerp(float3(0.9, 0.2, 0.25), float3(1, 0.95, 0.85), stripe), 1);
}
