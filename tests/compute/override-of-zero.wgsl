// The buffer starts as zeros, and one workgroup leaves it starting with: 7 1
// Once `share` is inlined, its divisor is the override. Written so, WGSL would refuse the pipeline.
override parts = 0;
@group(0) @binding(0) var<storage, read_write> results: array<i32>;

fn share(total: i32, among: i32) -> i32 { return total / among; }
fn is_high(x: f32) -> bool { return x >= 0 || sqrt(-1 - x) > 1; }

@compute @workgroup_size(1) fn main() {
  results[0] = share(results[0] + 7, parts);
  results[1] = i32(is_high(f32(parts)));
}
