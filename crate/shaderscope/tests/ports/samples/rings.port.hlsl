// Rings, a sample for ports.
// Licence: MIT or Apache 2.0.

cbuffer Uniforms : register(b0) {
    float3 iResolution;
    float iTime;
};

static const int RINGS = 5;
static const float PI = 3.14159265;
static const float TAU = 2.0 * PI; // one turn

float2x2 TURN(float a) {
    return float2x2(cos(a), sin(a), -sin(a), cos(a));
}

struct Ring {
    float2 centre;
    float radius; // in heights of the picture
};

/* How bright a ring is at `p`.
   `side` says which side of it that is on. */
float ring(float2 p, Ring shape, out float side) {
    p -= shape.centre;
    float gap = length(p) - shape.radius;
    side = gap < 0.0 ? -1.0 : 1.0;
    return smoothstep(1.0 / 7.0, 0.0, abs(gap));
}

// HLSL has no constructors for structs.
Ring makeRing(float2 centre, float radius) {
    Ring made = {centre, radius};
    return made;
}

// GLSL's `mod`: the remainder, with the sign of `y`.
float mod(float x, float y) {
    return x - y * floor(x / y);
}

void mainImage(out float4 color, float2 pixel) {
    float3 p = float3((2.0 * pixel - iResolution.xy) / iResolution.y, 1.0);
    p.xy = mul(TURN(0.1 * iTime), p.xy);

    // Each ring is a little further round.
    float glow = 0.0;
    float side = 0.0;
    for (int i = 0; i < RINGS; i++) {
        float angle = TAU * float(i) / float(RINGS);
        glow += ring(p.xy, makeRing(0.4 * float2(cos(angle), sin(angle)), 0.3), side);
    }

    if (glow > 1.0) glow = 1.0;
    else if (side < 0.0) glow = mod(glow, 0.5);

    color = float4(lerp(float3(0.1, 0.0, 0.2), // night
        float3(1.0, 0.8, 0.4), // gold
        glow), 1);
}

float4 main(float4 position : SV_Position) : SV_Target {
    float4 pixelColor = 0.0;
    mainImage(pixelColor, float2(position.x, iResolution.y - position.y));
    return pixelColor;
}
