// wgsl: array<atomic<u32>, 64>
struct Body { position: vec3f, weights: array<f32, 2> }
@group(0) @binding(0) var<storage, read_write> bodies: array<Body>;
var<workgroup> tile: array<Body, 64>;
var<workgroup> counts: array<atomic<u32>, 64>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) own: u32) {
    tile[own] = bodies[own];
    atomicAdd(&counts[dot(vec2(own), vec2(1, 2)) % 64], 1);
    workgroupBarrier();
    bodies[own] = tile[atomicLoad(&counts[own])];
}
