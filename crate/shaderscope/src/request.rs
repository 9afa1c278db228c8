//! Everything that one compile reads.

use crate::{Options, Varying};
use serde::{Deserialize, Serialize};
use shaderscope_debug::{Probe, View};
use shaderscope_shadertoy::PassKind;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Request {
    /// Read one after another, as a project's Common and then one of its passes. The last is the main one.
    pub sources: Vec<Source>,
    /// Files that `#include` may bring in, and that the user has in view. Listings and traces count them after
    /// `sources`. The program round the compiler says which of them a path means.
    #[cfg_attr(test, ts(as = "Option<Vec<Source>>"))]
    pub files: Vec<Source>,
    /// A SPIR-V module, which stands in for the text of the main source.
    #[serde(skip)]
    pub binary: Option<Vec<u8>>,
    #[cfg_attr(test, ts(as = "Option<Options>"))]
    pub options: Options,
    /// Without it, the entry function that the source defines decides.
    pub pass: Option<PassKind>,
    /// The types of `iChannel0` to `iChannel3`. One that is missing follows from how the source uses it.
    #[cfg_attr(test, ts(as = "Option<Vec<Option<ChannelType>>>"))]
    pub channels: Vec<Option<ChannelType>>,
    /// The values that the pipeline will give to WGSL's overrides. Reflection, the interpreter and the other
    /// languages take them in place of the defaults.
    #[cfg_attr(test, ts(as = "Option<BTreeMap<String, f64>>"))]
    pub overrides: BTreeMap<String, f64>,
    /// For a vertex shader: the inputs of the fragment shader that it must feed.
    pub feeds: Option<Vec<Varying>>,
    /// The source of the other stage's shader, where two draw together. A host may go by both.
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub partner: String,
    /// Set to recognise a host even in a source that would compile without it.
    #[serde(rename = "prefersHost")]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub prefers_host: bool,
    /// For a fragment shader: what to draw in place of its colour.
    pub probe: Option<Probe>,
    /// Set where the SPIR-V is to become GLSL for WebGL2, in place of WGSL.
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub webgl: bool,
    /// Set where it is to become GLSL, HLSL or MSL for another program.
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub translated: bool,
    /// A number to feed from uniforms. There is no output where it must be constant.
    pub live: Option<LiveNumber>,
}

/// A number that the user is changing, without any sign.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LiveNumber {
    /// The name of a source or a file.
    pub file: String,
    /// In bytes of UTF-8.
    pub start: usize,
    pub end: usize,
    /// Each uniform's name is this and then its position.
    pub prefix: String,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum ChannelType {
    #[serde(rename = "2d")]
    Flat,
    #[serde(rename = "3d")]
    Volume,
    #[serde(rename = "cube")]
    Cube,
}

/// Asks for the value of a watch, or of a breakpoint's condition, in a recorded run.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WatchQuestion {
    pub text: String,
    pub view: View,
    /// They are tried in turn, until the value at one is true.
    pub stops: Vec<u32>,
}
