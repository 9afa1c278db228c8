// Northern lights over a still lake.
// Change any number, or hold Alt and drag it.

const int CURTAINS = 3;
const float HORIZON = -0.2;
const vec3 GREEN = vec3(0.04, 1.1, 0.4);
const vec3 VIOLET = vec3(0.7, 0.08, 1.3);

float hash(vec2 p) {
    p = fract(p * vec2(0.3183, 0.3679) + 0.71) * 23.0;
    return fract(p.x * p.y * (p.x + p.y));
}

float noise(float x) {
    float cell = floor(x);
    float weight = smoothstep(0.0, 1.0, x - cell);
    return mix(hash(vec2(cell)), hash(vec2(cell + 1.0)), weight);
}

// One curtain of light: green at its sharp hem, and violet where its rays fade.
vec3 curtain(vec2 p, float seed) {
    float t = 0.25 * iTime + 11.0 * seed;
    float x = p.x / (1.0 - 0.3 * p.y) + 0.12 * sin(4.0 * p.x + t);
    float hem = 0.17 + 0.07 * seed + 0.09 * sin(2.3 * x + t)
              + 0.035 * sin(7.0 * x - 1.7 * t) + 0.05 * (seed - 0.5) * x;
    float rays = 0.5 * noise(14.0 * x + 3.0 * t)
               + 0.3 * noise(47.0 * x - 5.0 * t)
               + 0.2 * noise(130.0 * x + 7.0 * t);

    float height = (p.y - hem) / (0.03 + 0.12 * rays);
    float glow = smoothstep(-0.35, 0.15, height) * exp(-max(height, 0.0));
    float haze = 0.03 / (1.0 + height * height);
    float swell = smoothstep(0.1, 0.9, noise(1.8 * x - 0.7 * t));
    vec3 tint = mix(GREEN, VIOLET, smoothstep(0.2, 2.6, height));
    return (tint * glow * (0.3 + rays) + GREEN * haze) * (0.1 + swell);
}

float stars(vec2 p) {
    vec2 cell = floor(70.0 * p);
    float luck = hash(cell);
    if (luck < 0.965) return 0.0;
    float twinkle = 0.6 + 0.4 * sin(2.0 * iTime + 900.0 * luck);
    float size = 0.12 + 0.2 * hash(cell + 7.0);
    return twinkle * max(0.0, 1.0 - length(70.0 * p - cell - 0.5) / size);
}

// How much of a mountain range covers the pixel.
float range(vec2 p, float height, float scale) {
    float x = scale * p.x + 40.0 * height;
    float peaks = noise(x) + 0.4 * noise(2.7 * x) + 0.1 * noise(9.0 * x);
    return clamp((height * peaks - p.y) * iResolution.y, 0.0, 1.0);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    p.y -= HORIZON;

    // The lake is the sky upside down, with ripples.
    float depth = max(-p.y, 0.0);
    p.x += 0.03 * depth * sin(14.0 / (depth + 0.05) + 1.5 * iTime);
    p.y = abs(p.y);

    vec3 color = vec3(0.001, 0.002, 0.016);
    color += vec3(0.015, 0.06, 0.12) * exp(-7.0 * p.y) + stars(p);
    for (int i = 0; i < CURTAINS; i++) {
        color += curtain(p, float(i));
    }
    color = mix(color, vec3(0.004, 0.016, 0.04), range(p, 0.11, 4.0));
    color = mix(color, vec3(0.001, 0.003, 0.009), range(p, 0.045, 6.0));
    if (depth > 0.0) color *= vec3(0.35, 0.45, 0.55) * (1.0 - 1.5 * depth);

    fragColor = vec4(sqrt(1.0 - exp(-color)), 1.0);
}
