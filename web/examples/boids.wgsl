// One instance of a triangle for each boid that Compute A has moved.

@group(0) @binding(0) var<storage, read> moved: array<Boid>;
@group(0) @binding(1) var<uniform> resolution: vec2f;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
    let shape = array(vec2f(0.04, 0.0), vec2f(-0.02, 0.015), vec2f(-0.02, -0.015));
    let boid = moved[instance];
    let forward = normalize(boid.heading * resolution);
    let corner = mat2x2f(forward, vec2f(-forward.y, forward.x)) * shape[index];
    let color = 0.65 + 0.35 * cos(atan2(forward.y, forward.x) + vec3f(0.0, 2.0, 4.0));
    return Corner(vec4f(boid.position + corner * resolution.y / resolution, 0.0, 1.0), color);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.color, 1.0);
}
