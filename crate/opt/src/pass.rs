//! What a pass is, and what it is given besides the module.

use shaderscope_ir::{Diagnostic, Module, Span};

/// One transformation of a module. A [`Runner`](crate::Runner) runs it.
pub struct Pass {
    /// As `--passes` and the page write it.
    pub name: &'static str,
    /// One line on what the pass does.
    pub help: &'static str,
    /// Gives whether the module changed.
    pub run: fn(&mut Module, &mut Context) -> bool,
}

/// The API whose rules the output must keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Vulkan,
    WebGpu,
}

/// What the caller has asked for. Passes only read it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub target: Target,
    /// Set where the SPIR-V goes on to WGSL, which refuses some of what GLSL, HLSL and MSL take.
    pub writes_wgsl: bool,
    /// Lets the inliner keep a large function that is called more than once. The browser compiles
    /// that sooner than its copies.
    pub keep_large_functions: bool,
    /// Whether anyone will read the remarks. If not, their text is never made.
    pub remarks: bool,
    /// Set where the picture goes into a texture that GL-style code reads back, so that it must not
    /// be flipped.
    pub keep_rows: bool,
    /// Set where WebGL2 draws the code. It counts rows as GL does, so nothing is flipped, but the
    /// bindings must be those that WebGPU gets.
    pub is_for_webgl: bool,
    /// Set where a host program was written against the source's own bindings and inputs, as for
    /// WGSL. Those that an entry point lists then stay, with the access that they declare.
    pub keeps_interface: bool,
    /// The uniform that the language promises to hold the target's size, if it has one.
    pub resolution_uniform: Option<&'static str>,
    /// The first bind group that the shader may use.
    pub bind_group: u32,
    /// `inline-calls` takes the calls that start in these.
    pub chosen_calls: Vec<Span>,
}

/// What a pass did or could not do at some place in the source.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub span: Span,
    pub message: String,
}

/// What passes share besides the module: their settings, and what they have to tell the user.
#[derive(Debug, Default)]
pub struct Context {
    pub settings: Settings,
    /// The remarks of the pass that ran last.
    pub remarks: Vec<Remark>,
    /// Warnings, and errors for what the target cannot do. No pass may run after an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl Context {
    /// Leaves a remark, if remarks are wanted. Inlined copies of one line would all say the same,
    /// so a repeat of a recent remark is dropped.
    pub fn remark(&mut self, span: Span, message: impl FnOnce() -> String) {
        const RECENT: usize = 64;
        if !self.settings.remarks {
            return;
        }
        let remark = Remark {
            span,
            message: message(),
        };
        let mut recent = self.remarks.iter().rev().take(RECENT);
        if !recent.any(|other| *other == remark) {
            self.remarks.push(remark);
        }
    }
}
