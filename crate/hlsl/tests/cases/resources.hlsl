Texture2D day, night;
SamplerState smooth;
float4 main(float2 uv : UV, nointerpolation int count : COUNT) : SV_Target {
    Texture2D unset;
    float4 sum = unset.Sample(smooth, uv); //~ used before it is assigned
    Texture2D map = day;
    for (int i = 0; i < count; i++) {
        sum += map.SampleLevel(smooth, uv, 0, int2(i, 0));
        map = night; //~ an earlier part of the loop uses
    }
    day = night; //~ a resource that is no local variable
    sum += day.Sample(smooth, uv, int2(count, 0)); //~ only at the mip level 0
    sum += day.Sample(smooth, uv, int2(8, 0)); //~ from -8 to 7
    return sum + EvaluateAttributeCentroid(sum); //~ not a parameter of the entry point
}
