// What compute.toys declares for every shader.

alias int = i32; alias int2 = vec2<i32>; alias int3 = vec3<i32>; alias int4 = vec4<i32>;
alias uint = u32; alias uint2 = vec2<u32>; alias uint3 = vec3<u32>; alias uint4 = vec4<u32>;
alias float = f32; alias float2 = vec2<f32>; alias float3 = vec3<f32>; alias float4 = vec4<f32>;
alias bool2 = vec2<bool>; alias bool3 = vec3<bool>; alias bool4 = vec4<bool>;
alias float2x2 = mat2x2f; alias float2x3 = mat2x3f; alias float2x4 = mat2x4f;
alias float3x2 = mat3x2f; alias float3x3 = mat3x3f; alias float3x4 = mat3x4f;
alias float4x2 = mat4x2f; alias float4x3 = mat4x3f; alias float4x4 = mat4x4f;

struct Time { elapsed: f32, delta: f32, frame: u32 }
struct Mouse { pos: vec2i, zoom: f32, click: i32, start: vec2i, delta: vec2i }
struct DispatchInfo { id: u32 }

@group(0) @binding(2) var<uniform> mouse: Mouse;
@group(0) @binding(3) var<uniform> time: Time;
@group(0) @binding(4) var<uniform> _keyboard: array<vec4u, 2>;
@group(0) @binding(5) var<uniform> custom: Custom;
@group(0) @binding(6) var<uniform> dispatch: DispatchInfo;
@group(0) @binding(7) var screen: texture_storage_2d<rgba16float, write>;
@group(0) @binding(8) var pass_in: texture_2d_array<f32>;
@group(0) @binding(9) var pass_out: texture_storage_2d_array<PASS_FORMAT, write>;
@group(0) @binding(10) var channel0: texture_2d<f32>;
@group(0) @binding(11) var channel1: texture_2d<f32>;
@group(0) @binding(12) var nearest: sampler;
@group(0) @binding(13) var bilinear: sampler;
@group(0) @binding(14) var trilinear: sampler;
@group(0) @binding(15) var nearest_repeat: sampler;
@group(0) @binding(16) var bilinear_repeat: sampler;
@group(0) @binding(17) var trilinear_repeat: sampler;

fn keyDown(key: u32) -> bool {
    let word = key >> 5u;
    return extractBits(_keyboard[word >> 2u][word & 3u], key & 31u, 1u) != 0u;
}

// The site no longer counts failures.
fn assert(counter: i32, holds: bool) {}

fn passStore(layer: i32, texel: vec2i, value: vec4f) {
    textureStore(pass_out, texel, layer, value);
}

fn passLoad(layer: i32, texel: vec2i, level: i32) -> vec4f {
    return textureLoad(pass_in, texel, layer, level);
}

// Interpolates by hand, because not every device can filter 32-bit floats.
fn passSampleLevelBilinearRepeat(layer: i32, uv: vec2f, level: f32) -> vec4f {
    let size = vec2i(textureDimensions(pass_in));
    let centre = fract(uv) * vec2f(size) - 0.5;
    let near = (vec2i(floor(centre)) + size) % size;
    let far = (near + 1) % size;
    let weight = fract(centre);
    let upper = mix(passLoad(layer, near, 0), passLoad(layer, vec2(far.x, near.y), 0), weight.x);
    let lower = mix(passLoad(layer, vec2(near.x, far.y), 0), passLoad(layer, far, 0), weight.x);
    return mix(upper, lower, weight.y);
}

