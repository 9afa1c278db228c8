// The buffer starts as zeros, and one workgroup leaves it starting with: 6 6 6 0 4
// Overrides size the workgroup and its memory, and `Pair` is aligned to 16 bytes by its member.
override side = 3;
override length1 = side + 1;
struct Pair { @align(16) first: i32 }
struct Results { sums: array<i32, 3>, pair: Pair }
@group(0) @binding(0) var<storage, read_write> results: Results;
var<workgroup> parts: array<atomic<i32>, length1>;

@compute @workgroup_size(side) fn main(@builtin(global_invocation_index) own: u32) {
  atomicSub(&parts[length1 - 1], -i32(own + 1));
  workgroupBarrier();
  results.sums[own] = atomicLoad(&parts[3]);
  results.pair.first = length1;
}
