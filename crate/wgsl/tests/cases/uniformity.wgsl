enable subgroups;
@group(0) @binding(0) var<uniform> limit: u32;
var<workgroup> rounds: u32;

fn wait() { workgroupBarrier(); }
fn wait_if(condition: bool) { if condition { workgroupBarrier(); } }
fn copy(to: ptr<function, u32>, value: u32) { *to = value; }

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) own: u32, @builtin(workgroup_id) group: vec3u) {
  if group.x < limit { wait(); }
  if own == 0 { rounds = 3; }
  wait();
  if own == 0 { wait(); } //~ `wait` must be called in uniform control flow
  wait_if(own == 0); //~ `wait_if` needs this argument to be uniform
  if rounds > 0 { workgroupBarrier(); } //~ `workgroupBarrier` must be called
  if workgroupUniformLoad(&rounds) > 0 { workgroupBarrier(); }

  var count = own;
  copy(&count, limit);
  if count > 0 { wait(); }
  for (var turn = 0u; turn < count; turn++) {
    wait(); //~ `wait` must be called
    copy(&count, own);
  }
  if subgroupAll(own > 0) { _ = subgroupAdd(1); }
  if subgroupInclusiveAdd(1) > 1 { _ = subgroupAdd(1); } //~ `subgroupAdd` must be called
  if own == 1 { return; }
  wait(); //~ `wait` must be called
}

@fragment fn shade(@location(0) x: f32) {
  if x > 0 { discard; }
  _ = dpdx(x);
  _ = x > 0 && dpdx(x) > 0; //~ `dpdx` must be called
  @diagnostic(off, derivative_uniformity) if x > 0 { _ = dpdx(x); }
  @diagnostic(warning, derivative_uniformity) if x > 0 { _ = dpdy(x); } //~ `dpdy` must be called
}
