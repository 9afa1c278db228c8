//! An optimizing shader compiler: Shadertoy, GLSL, SkSL and SPIR-V in; SPIR-V and WGSL out.
//!
//! ```
//! use shaderscope::{Options, compile};
//!
//! let source = "void mainImage(out vec4 color, vec2 pixel) { color = vec4(pixel / iResolution.xy, 0, 1); }";
//! let output = compile(source, &Options::default());
//! assert!(output.wgsl.unwrap().contains("@fragment"));
//! assert_eq!(output.reflection.unwrap().bindings[0].name, "inputs");
//! ```
//!
//! A mistake in the source is no Rust error: it gives diagnostics, and no outputs.
//!
//! ```
//! # use shaderscope::{Options, Target, compile};
//! let mut options = Options::default();
//! options.target = Target::Vulkan;
//! let output = compile("void main() {\n  gl_FragColor = colour;\n}", &options);
//! assert!(output.spirv.is_none());
//! assert_eq!(output.diagnostics[0].location.as_ref().unwrap().start.line, 2);
//! ```
//!
//! The default feature `complete` reads SPIR-V and IR text. The feature `translate` adds WGSL as an input, and `translate`
//! for GLSL, MSL and HLSL as outputs.

mod compilation;
mod cpu;
mod detect;
mod diagnostic;
mod estimates;
mod hosts;
mod options;
mod pasted;
mod reflection;
mod report;
mod request;
mod shadertoy;
#[cfg(feature = "translate")]
mod translate;
#[cfg(test)]
mod typescript;

pub use diagnostic::{Diagnostic, Fix, Label, Location, Position, Severity};
pub use options::{HlslVersion, HostName, Language, OptLevel, Options, Stage, Target};
pub use reflection::{
    Binding, BindingKind, EntryPoint, Member, Override, Reflection, Section, Varying,
};
#[cfg(feature = "translate")]
pub use shaderscope_translate::ShadingLanguage;
pub use shaderscope_translate::Slots;
#[cfg(feature = "translate")]
pub use translate::translate;

use internal::{Compilation, Goal, Host, Request, Source};

/// What [`compile`] gives. After an error there are only diagnostics.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// Errors and warnings. They call the file `source`.
    pub diagnostics: Vec<Diagnostic>,
    /// The words of the SPIR-V module for the chosen target.
    pub spirv: Option<Vec<u32>>,
    /// The WGSL, where the target is WebGPU.
    pub wgsl: Option<String>,
    /// How to bind and call the shader.
    pub reflection: Option<Reflection>,
}

/// Compiles one shader. It reads no file, so the source cannot use `#include`.
pub fn compile(source: &str, options: &Options) -> Output {
    let sources = vec![Source {
        name: "source".into(),
        text: source.into(),
    }];
    let request = Request {
        sources,
        options: options.clone(),
        ..Request::default()
    };
    let compilation = Compilation::new(request, Goal::Wgsl, Host::default());
    Output {
        diagnostics: compilation.diagnostics(),
        spirv: compilation.spirv().map(Vec::from),
        wgsl: compilation.wgsl().map(String::from),
        reflection: compilation.reflection().cloned(),
    }
}

/// What the command line and the page use. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::compilation::{CHOSEN_CALLS, operations};
    pub use crate::compilation::{Compilation, Goal, Host, passes};
    #[cfg(feature = "complete")]
    pub use crate::compilation::{Mention, reducer_for};
    #[cfg(feature = "translate")]
    pub use crate::compilation::{
        PortAnswer, PortFunction, PortOptions, PortQuestion, PortResource, answer_port,
    };
    pub use crate::cpu::{Picture, Scene};
    pub use crate::detect::is_spirv_binary;
    pub use crate::estimates::*;
    pub use crate::hosts::{HostControl, HostDispatch, HostPass, Hosting, Term, host_labels};
    pub use crate::reflection::EntryHint;
    pub use crate::report::*;
    pub use crate::request::{ChannelType, LiveNumber, Request, Source, WatchQuestion};
    pub use crate::shadertoy::read_shadertoy;
    #[cfg(feature = "translate")]
    pub use crate::translate::{to_language, to_webgl};
    pub use shaderscope_debug::{
        BreakpointLine, Invocation, NonFinite, Probe, Run, Site, TextureInput, Trace, TracedType,
        TracedVariable, View, Watched,
    };
    pub use shaderscope_interp as interp;
    pub use shaderscope_ir::{self as ir, limits};
    #[cfg(feature = "translate")]
    pub use shaderscope_port::{Language as PortLanguage, PlainFunction, Port, ResourceKind};
    #[cfg(feature = "complete")]
    pub use shaderscope_reduce::Reducer;
    pub use shaderscope_shadertoy::{PassKind, ShadertoyInput, ShadertoyPass, ShadertoyProject};
    pub use shaderscope_spirv as spirv;
    pub use shaderscope_tree::assist;
}
