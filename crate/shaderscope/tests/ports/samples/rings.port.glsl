#version 300 es
// Rings, a sample for ports.
// Licence: MIT or Apache 2.0.

precision highp float;
precision highp int;

uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

const int RINGS = 5;
const float PI = 3.14159265;
const float TAU = 2.0 * PI; // one turn

mat2 TURN(float a) {
    return mat2(cos(a), sin(a), -sin(a), cos(a));
}

struct Ring {
    vec2 centre;
    float radius; // in heights of the picture
};

/* How bright a ring is at `p`.
   `side` says which side of it that is on. */
float ring(vec2 p, Ring shape, out float side) {
    p -= shape.centre;
    float gap = length(p) - shape.radius;
    side = gap < 0.0 ? -1.0 : 1.0;
    return smoothstep(1.0 / 7.0, 0.0, abs(gap));
}

void mainImage(out vec4 color, vec2 pixel) {
    vec3 p = vec3((2.0 * pixel - iResolution.xy) / iResolution.y, 1.0);
    p.xy *= TURN(0.1 * iTime);

    // Each ring is a little further round.
    float glow = 0.0;
    float side = 0.0;
    for (int i = 0; i < RINGS; i++) {
        float angle = TAU * float(i) / float(RINGS);
        glow += ring(p.xy, Ring(0.4 * vec2(cos(angle), sin(angle)), 0.3), side);
    }

    if (glow > 1.0) glow = 1.0;
    else if (side < 0.0) glow = mod(glow, 0.5);

    color = vec4(mix(vec3(0.1, 0.0, 0.2), // night
        vec3(1.0, 0.8, 0.4), // gold
        glow), 1);
}

void main() {
    vec4 pixelColor = vec4(0.0);
    mainImage(pixelColor, gl_FragCoord.xy);
    fragColor = pixelColor;
}
