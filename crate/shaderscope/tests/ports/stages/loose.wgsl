struct Settings { steps: u32, gravity: vec3f, damping: f32, @align(64) limit: f32 }
struct Body { mass: f32, position: vec3f, spin: vec2f }

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read_write> bodies: array<Body>;
@group(0) @binding(2) var<storage, read_write> points: array<vec3f>;

@compute @workgroup_size(1)
fn main() {
    let pull = settings.gravity * settings.damping * f32(settings.steps);
    bodies[1] = Body(settings.limit, points[0] + pull, bodies[0].spin);
    points[1] += bodies[0].position;
}
