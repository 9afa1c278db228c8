//! Shadertoy's inputs, and its one function.

use super::Source::{Private, Uniform};
use super::{Family, Layer, function as f, variable as v};
use crate::profile::feature::{ALWAYS, HIDDEN};
use shaderscope_tree::intrinsic::Intrinsic;

pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

/// 0 while every `st_assert` has held, and else one more than the highest colour number that has
/// failed.
pub const FAILED_ASSERTION: &str = "gl_FailedAssertion";

#[rustfmt::skip]
pub static LAYER: Layer = Layer { functions: &[
    f("st_assert", "void(bool)", Family::One, Intrinsic::Assert, ALWAYS),
    f("st_assert", "void(bool, int)", Family::One, Intrinsic::Assert, ALWAYS),
], variables: &[
    v(FAILED_ASSERTION, "uint", Private, HIDDEN),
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
