// Rings, a sample for ports.
// Licence: MIT or Apache 2.0.

struct Uniforms {
    iResolution: vec3f,
    iTime: f32,
}
@group(0) @binding(0) var<uniform> uniforms: Uniforms;

const RINGS = 5;
const PI = 3.14159265;
const TAU = 2.0 * PI; // one turn

fn TURN(a: f32) -> mat2x2f {
    return mat2x2f(cos(a), sin(a), -sin(a), cos(a));
}

struct Ring {
    centre: vec2f,
    radius: f32, // in heights of the picture
}

/* How bright a ring is at `p`.
   `side` says which side of it that is on. */
fn ring(p_in: vec2f, shape: Ring, side: ptr<function, f32>) -> f32 {
    var p = p_in;
    p -= shape.centre;
    let gap = length(p) - shape.radius;
    *side = select(1.0, -1.0, gap < 0.0);
    return smoothstep(1.0 / 7.0, 0.0, abs(gap));
}

fn mainImage(color: ptr<function, vec4f>, pixel: vec2f) {
    var p = vec3f((2.0 * pixel - uniforms.iResolution.xy) / uniforms.iResolution.y, 1.0);
    p = vec3f(p.xy * TURN(0.1 * uniforms.iTime), p.z);

    // Each ring is a little further round.
    var glow: f32;
    var side: f32;
    for (var i = 0; i < RINGS; i++) {
        let angle = TAU * f32(i) / f32(RINGS);
        glow += ring(p.xy, Ring(0.4 * vec2f(cos(angle), sin(angle)), 0.3), &side);
    }

    if glow > 1.0 { glow = 1.0; }
    else if side < 0.0 { glow = mod_f32(glow, 0.5); }

    *color = vec4f(mix(vec3f(0.1, 0.0, 0.2), // night
        vec3f(1.0, 0.8, 0.4), // gold
        glow), 1);
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var pixelColor = vec4f(0.0);
    mainImage(&pixelColor, vec2f(position.x, uniforms.iResolution.y - position.y));
    return pixelColor;
}

// GLSL's `mod`: the remainder, with the sign of `y`.
fn mod_f32(x: f32, y: f32) -> f32 {
    return x - y * floor(x / y);
}
