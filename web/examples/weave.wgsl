// Truchet tiles in WGSL, which naga reads for the same passes as GLSL.

struct Inputs {
    resolution: vec2f,
    time: f32,
    tiles: f32, // 2..16 = 6
}

@group(0) @binding(0) var<uniform> inputs: Inputs;

fn is_turned(tile: vec2f) -> bool {
    let bits = vec2u(tile + 4096.0) * vec2u(2654435761u, 2246822519u);
    return ((bits.x ^ bits.y) * 3266489917u) >> 31u == 1u;
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let p = inputs.tiles * position.xy / inputs.resolution.y + vec2f(0.2 * inputs.time, 0.0);
    var inside = fract(p);
    if is_turned(floor(p)) {
        inside.x = 1.0 - inside.x;
    }

    let from_arc = min(abs(length(inside) - 0.5), abs(length(inside - 1.0) - 0.5));
    let pixel = inputs.tiles / inputs.resolution.y;
    let thread = 0.6 + 0.4 * cos(0.35 * (p.x + p.y) + vec3f(0.0, 1.6, 3.2));
    let cloth = vec3f(0.07, 0.09, 0.18) * smoothstep(0.1, 0.3, from_arc);
    let cover = saturate((0.16 - from_arc) / pixel);
    return vec4f(mix(cloth, thread * (1.0 - 14.0 * from_arc * from_arc), cover), 1.0);
}
