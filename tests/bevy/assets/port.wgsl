// For Bevy 0.19. Save this as `assets/port.wgsl`, add `Material2dPlugin::<PortMaterial>::default()` to the app, and
// put the material on a `Rectangle`. Set `size`, in pixels, and in each frame `time` and `frame`.
// Load images without sRGB, and turn them upside down.
//
// use bevy::{prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef};
// use bevy::sprite_render::{Material2d, Material2dPlugin};
//
// #[derive(Asset, TypePath, AsBindGroup, Clone)]
// struct PortMaterial {
//     #[uniform(0)] size: Vec2,
//     #[uniform(0)] time: f32,
//     #[uniform(0)] frame: f32,
//     #[texture(1)] #[sampler(2)] image_0: Handle<Image>,
// }
//
// impl Material2d for PortMaterial {
//     fn fragment_shader() -> ShaderRef { "port.wgsl".into() }
// }

diagnostic(off, derivative_uniformity);

struct PortMaterial {
    size: vec2f,
    time: f32,
    frame: f32,
}

@group(2) @binding(0) var<uniform> material: PortMaterial;
@group(2) @binding(1) var iChannel0: texture_2d<f32>;
@group(2) @binding(2) var iChannel0_sampler: sampler;
var<private> tint: vec3f = vec3f(0.2, 0.4, 0.8);
var<private> iResolution: vec3f;
var<private> iTime: f32;
var<private> iFrame: i32;

// Bevy's preprocessor must leave comments alone: #import "a::b", #{C}, and the line below.
/*
#ifdef NOTHING
*/

fn mainImage(color: ptr<function, vec4f>, pixel: vec2f) {
    let uv = pixel / iResolution.xy;
    *color = vec4f(select(vec3f(0.1 * iTime, 0.1 * f32(iFrame), 0), tint, uv.y < 0.5), 1);
    if uv.x < 0.5 { *color = textureSample(iChannel0, iChannel0_sampler, uv); }
}

fn shade(pixel: vec2f) -> vec4f {
    var pixelColor = vec4f(0.0);
    mainImage(&pixelColor, pixel);
    return pixelColor;
}

@fragment
fn fragment(@location(2) meshUv: vec2f) -> @location(0) vec4f {
    iResolution = vec3f(material.size, 1.0);
    iTime = material.time;
    iFrame = i32(material.frame);
    let color = saturate(shade(vec2f(meshUv.x, 1.0 - meshUv.y) * material.size).rgb);
    // Bevy takes linear light, and the shader gives sRGB.
    let light = select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
    return vec4f(light, 1.0);
}
