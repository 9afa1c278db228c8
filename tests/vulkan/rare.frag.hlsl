// What a pixel shader can do on Vulkan alone. Nothing here can run it, so it is only validated.
Texture2D<int16_t4> cells;
SamplerState nearest;
cbuffer Settings { int16_t2 shift; uint16_t slot; };

struct Pixel {
    float2 uv : UV;
    float3 weights : SV_Barycentrics;
    uint is_covered : SV_InnerCoverage;
    uint rate : SV_ShadingRate;
};

float4 main(Pixel pixel, out uint stencil : SV_StencilRef) : SV_Target {
    float2 uv = EvaluateAttributeAtSample(pixel.uv, 1) + EvaluateAttributeSnapped(pixel.uv.yx, shift);
    uint status;
    float4 four = cells.GatherRed(nearest, uv, shift, -shift, 1, 2, status);
    AppendStructuredBuffer<float4> log = ResourceDescriptorHeap[slot];
    log.Append(four);
    printf("at %f" ", rate %u", uv.x, pixel.rate);
    stencil = CheckAccessFullyMapped(status) + pixel.is_covered;
    return four * pixel.weights.x;
}
