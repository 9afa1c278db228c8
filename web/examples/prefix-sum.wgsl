// The running total of 4,096 random steps, which is a random walk. Show the buffers to see the numbers.

const BLOCK = 64u;

@group(0) @binding(0) var<storage, read> numbers: array<i32>;
@group(0) @binding(1) var<storage, read_write> sums: array<i32>;
@group(0) @binding(2) var<storage, read_write> totals: array<i32, BLOCK>;
@group(0) @binding(3) var<uniform> resolution: vec2f;

var<workgroup> partial: array<i32, BLOCK>;

// The sum of this lane's value and of all before it. Each round doubles how far back a lane has looked.
fn sum_up_to(lane: u32, value: i32) -> i32 {
    var sum = value;
    for (var reach = 1u; reach < BLOCK; reach *= 2u) {
        partial[lane] = sum;
        workgroupBarrier();
        if lane >= reach {
            sum += partial[lane - reach];
        }
        workgroupBarrier();
    }
    return sum;
}

@compute @workgroup_size(BLOCK)
fn sum_blocks(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let sum = sum_up_to(lane, numbers[id.x]);
    sums[id.x] = sum;
    if lane == BLOCK - 1u {
        totals[id.x / BLOCK] = sum;
    }
}

@compute @workgroup_size(BLOCK)
fn sum_totals(@builtin(local_invocation_index) lane: u32) {
    totals[lane] = sum_up_to(lane, totals[lane]);
}

@compute @workgroup_size(BLOCK)
fn add_earlier_blocks(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= BLOCK {
        sums[id.x] += totals[id.x / BLOCK - 1u];
    }
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let uv = position.xy / resolution;
    let height = 600.0 * (0.5 - uv.y);
    let share = height / f32(sums[u32(uv.x * f32(arrayLength(&sums)))]);
    if share > 0.0 && share < 1.0 {
        return vec4f(select(vec3f(1.0, 0.5, 0.4), vec3f(0.4, 0.8, 1.0), height > 0.0) * (0.4 + 0.6 * share), 1.0);
    }
    return vec4f(0.05, 0.06, 0.1, 1.0);
}
