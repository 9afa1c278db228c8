//! Shadertoy's inputs.

use super::Source::Uniform;
use super::{Layer, variable as v};
use crate::profile::feature::{ALWAYS, HIDDEN};

pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

#[rustfmt::skip]
pub static LAYER: Layer = Layer { functions: &[], variables: &[
    v("iResolution", "vec3", Uniform, ALWAYS),
    v("iTime", "float", Uniform, ALWAYS),
    v("iTimeDelta", "float", Uniform, ALWAYS),
    v("iFrame", "int", Uniform, ALWAYS),
    v("iFrameRate", "float", Uniform, ALWAYS),
    v("iMouse", "vec4", Uniform, ALWAYS),
    v("iDate", "vec4", Uniform, ALWAYS),
    v("iSampleRate", "float", Uniform, ALWAYS),
    v("iChannelTime", "float[4]", Uniform, ALWAYS),
    v("iChannelResolution", "vec3[4]", Uniform, ALWAYS),
    v(CHANNELS[0], "sampler2D", Uniform, ALWAYS),
    v(CHANNELS[1], "sampler2D", Uniform, ALWAYS),
    v(CHANNELS[2], "sampler2D", Uniform, ALWAYS),
    v(CHANNELS[3], "sampler2D", Uniform, ALWAYS),
    v("cubeFace", "mat3", Uniform, HIDDEN),
    v("sampleOffset", "int", Uniform, HIDDEN),
]};
