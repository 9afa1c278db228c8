@group(0) @binding(0) var<storage> given: array<u32>;
@group(0) @binding(1) var<storage, read_write> results: array<u32>;
var<workgroup> tile: array<u32, 4>;
// It counts on starting at zero.
var<workgroup> sum: atomic<u32>;

fn add(total: ptr<workgroup, atomic<u32>>, number: u32) {
    atomicAdd(total, number);
}

@compute @workgroup_size(4)
fn reverse(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    tile[local.x] = given[id.x];
    add(&sum, given[id.x]);
    workgroupBarrier();
    results[id.x] = tile[3 - local.x] + 100 * atomicLoad(&sum) + 10000 * arrayLength(&given);
}
