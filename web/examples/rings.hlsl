// Rings that spread from the middle, as a pixel shader in HLSL.
cbuffer Frame {
    float time;
    float2 resolution;
};

float3 palette(float t) {
    return 0.5 + 0.5 * cos(6.2832 * (t + float3(0.0, 0.15, 0.3)));
}

float4 main(float4 position : SV_Position) : SV_Target {
    float2 at = (2 * position.xy - resolution) / resolution.y;
    float radius = length(at) + 0.06 * sin(6 * atan2(at.y, at.x) + time);
    float ring = abs(frac(4 * radius - 0.4 * time) - 0.5);
    float3 color = lerp(palette(0.6 * radius + 0.05 * time), 0.04, smoothstep(0.1, 0.3, ring));
    return float4(color * saturate(1.8 - radius), 1);
}
