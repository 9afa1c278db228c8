// With no attributes, the vertex function runs once for each corner in its table.

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

struct Inputs {
    resolution: vec2f,
    time: f32,
}

@group(0) @binding(0) var<uniform> inputs: Inputs;

@vertex
fn place(@builtin(vertex_index) index: u32) -> Corner {
    let colors = array(vec3f(1.0, 0.3, 0.3), vec3f(0.3, 1.0, 0.5), vec3f(0.3, 0.5, 1.0));
    let angle = 0.4 * inputs.time + 2.0944 * f32(index);
    let aspect = inputs.resolution.x / inputs.resolution.y;
    return Corner(vec4f(0.9 * sin(angle) / aspect, 0.9 * cos(angle), 0.0, 1.0), colors[index]);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.color, 1.0);
}
