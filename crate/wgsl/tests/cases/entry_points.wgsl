var<workgroup> tile: f32;
@group(0) @binding(0) var<uniform> one: f32;
@group(0) @binding(0) var<uniform> other: f32; //~ uses two resources at

fn helper() {
  discard; //~ a compute shader cannot use `discard`
}
@compute @workgroup_size(1) fn first() { helper(); _ = one; }
@compute @workgroup_size(1) fn second() { _ = other; }
@compute @workgroup_size(1) fn third() { _ = one + other; }
@compute fn sizeless() {} //~ needs a workgroup size
@compute @workgroup_size(1u, 2i) fn mixed() {} //~ all `i32` or all `u32`
@vertex fn nowhere() -> @location(0) vec4f { return vec4f(); } //~ must give a position
@fragment fn shares() { tile = 1; } //~ cannot use `workgroup` memory
@fragment fn whole(@location(0) id: u32) {} //~ an integer cannot be interpolated
@fragment fn twice(@location(0) a: f32, @location(0) b: f32) {} //~ used twice
@fragment fn bare(a: f32) {} //~ needs `@location` or `@builtin`
@fragment fn wrong(@builtin(vertex_index) i: u32) {} //~ not an input of a fragment shader
@fragment fn typed(@builtin(position) p: vec2f) {} //~ `position` is `vec4f`, not `vec2f`
fn calls() { first(); } //~ only a pipeline can call
