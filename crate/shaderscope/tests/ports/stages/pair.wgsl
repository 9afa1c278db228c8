@group(0) @binding(0) var<uniform> transform: mat4x4f;

struct Passed {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) number: u32,
}

@vertex
fn place(@location(0) corner: vec3f, @location(1) uv: vec2f, @builtin(vertex_index) index: u32) -> Passed {
    return Passed(transform * vec4f(corner, 1), uv, index);
}

@fragment
fn paint(@location(0) at: vec2f, @location(1) @interpolate(flat) count: u32) -> @location(0) vec4f {
    return vec4f(1 - at.x, at.y, f32(count) * 0.5, 1);
}
