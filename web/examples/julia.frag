#version 300 es
// A Julia set. Each uniform that the preview does not feed gets a control,
// and its comment gives the range and the first value.
precision highp float;

uniform vec2 u_resolution;
uniform float u_time;
uniform float angle;     // 0..6.28 = 2.9
uniform float zoom;      // 0.5..8 = 1.1
uniform int iterations;  // 8..300 = 120
uniform vec3 tint;       // = #ff8a3d

out vec4 color;

void main() {
    vec2 z = (2.0 * gl_FragCoord.xy - u_resolution) / u_resolution.y / zoom;
    float turn = angle + 0.02 * sin(0.4 * u_time);
    vec2 c = 0.7885 * vec2(cos(turn), sin(turn));

    int steps = 0;
    while (steps < iterations && dot(z, z) < 256.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        steps++;
    }

    float escape = steps == iterations ? 0.0 : float(steps) + 3.0 - log2(log2(dot(z, z)));
    float glow = max(escape, 0.0) / 30.0;
    color = vec4(1.0 - exp(-glow * glow * tint * 1.6 - glow * vec3(0.1, 0.15, 0.6)), 1.0);
}
