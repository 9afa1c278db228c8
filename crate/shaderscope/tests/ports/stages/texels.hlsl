// Each kind of texture that a texel can be fetched from.
Texture1D<float> strip;
Texture2D<float> heights;
Texture2D<float4> colors;
Texture2D<float> depths;
Texture2DArray<uint> layers;
Texture2DMS<float4> samples;
Texture3D<int2> volume;
RWTexture2D<float> image;
SamplerComparisonState comparison;

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float sum = strip[id.x] + heights[id.xy] + colors.Load(int3(id.xy, 0), int2(1, 1)).y;
    sum += depths[id.xy] + depths.SampleCmpLevelZero(comparison, float2(0.5, 0.5), 0.5);
    sum += layers.Load(int4(id, id.x)) + samples.Load(id.xy, 1).y + volume[id].y;
    image[id.xy] += sum;
}
