// What is not supported is an error only where the entry point reaches it.
RaytracingAccelerationStructure unused;
RasterizerOrderedTexture2D<float> ordered; //~ does not support rasterizer-ordered views
groupshared float tile[4]; //~ only in a compute shader
float slope(float x) { return ddx(x); } //~ only pixel and compute shaders have
float unreached(float x) { return ddy(x); }
float again(float x) { return again(x); } //~ HLSL has no recursion
float4 main(float x : X) : SV_Position {
    return slope(x) + tile[0] + ordered[uint2(0, 0)] + again(x);
}
