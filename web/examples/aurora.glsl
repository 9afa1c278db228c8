// Northern lights over a still lake.
// Change any number, or hold Alt and drag it.

const int LAYERS = 18;
const float HORIZON = -0.2;

float hash(vec2 p) {
    p = fract(p * vec2(0.3183, 0.3679) + 0.71) * 23.0;
    return fract(p.x * p.y * (p.x + p.y));
}

float noise(float x) {
    float cell = floor(x);
    float weight = smoothstep(0.0, 1.0, x - cell);
    return mix(hash(vec2(cell)), hash(vec2(cell + 1.0)), weight);
}

// How brightly the air glows over a point on the ground.
float curtain(vec2 p, float t) {
    float fold = 0.9 * sin(0.8 * p.x + 0.3 * t)
               + 0.35 * sin(2.1 * p.x + p.y - 0.5 * t);
    float across = p.y - 2.9 + 0.55 * p.x + fold;
    float rays = 0.65 + 0.35 * sin(19.0 * p.x + 4.0 * sin(5.0 * p.x + t));
    return rays / (1.0 + 30.0 * across * across);
}

// Sums thin layers of the curtain: green below, violet above.
vec3 aurora(vec2 p, float jitter) {
    vec3 light = vec3(0.0);
    for (int i = 0; i < LAYERS; i++) {
        float height = (float(i) + jitter) / float(LAYERS);
        vec2 ground = vec2(p.x, 1.0) * (1.0 + 1.3 * height) / (p.y + 0.13);
        vec3 tint = mix(vec3(0.05, 1.0, 0.4), vec3(0.9, 0.15, 1.2), height);
        float fade = (1.0 - height) * min(1.0, 12.0 * height);
        light += tint * fade * curtain(ground, iTime);
    }
    return 6.5 * light / float(LAYERS);
}

float stars(vec2 p) {
    vec2 cell = floor(70.0 * p);
    float luck = hash(cell);
    if (luck < 0.95) return 0.0;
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

    vec3 color = vec3(0.002, 0.004, 0.03);
    color += vec3(0.02, 0.08, 0.12) * exp(-7.0 * p.y) + stars(p);
    color += aurora(p, fract(dot(fragCoord, vec2(0.7549, 0.5698))));
    color = mix(color, vec3(0.008, 0.03, 0.055), range(p, 0.11, 4.0));
    color = mix(color, vec3(0.001, 0.005, 0.012), range(p, 0.045, 6.0));
    if (depth > 0.0) color *= vec3(0.35, 0.45, 0.55) * (1.0 - 1.5 * depth);

    fragColor = vec4(sqrt(1.0 - exp(-color)), 1.0);
}
