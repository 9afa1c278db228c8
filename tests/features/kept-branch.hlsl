// has: DontFlatten
#line 1 "sky.hlsl"
float4 main(float4 at : SV_Position) : SV_Target {
    float level = at.x;
    [branch] if (level > 8) level *= 0.5;
    return level;
}
