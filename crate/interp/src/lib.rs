//! Runs Shaderscope's IR on the CPU. Internal: use the `shaderscope` crate.
//!
//! A [`Program`] is one entry point of a valid module, decoded once into flat steps over numbered
//! registers. A [`Machine`] runs it for up to 64 invocations side by side, as a GPU does. This is
//! SIMT execution (single instruction, multiple threads): each invocation is a *lane*, every lane
//! goes through the same steps, and a mask says which lanes they count for. Arithmetic is done by
//! the operation table's evaluators, the same ones that fold constants, so the optimizer and the
//! interpreter cannot disagree about it.
//!
//! [`Memory`] holds what the host gives and gets: uniforms, buffers, textures and inputs, found by
//! name through the program's [`Slot`]s. [`draw`] runs a fragment shader over a picture, and
//! [`dispatch`] a compute shader over its workgroups.

mod lanes;
mod machine;
mod memory;
mod program;
mod stage;
mod texture;

pub use machine::{Emitted, Machine, Moment, Observer, Pause};
pub use memory::Memory;
pub use program::{Program, Settings, Slot, scalars_of};
pub use stage::{Canvas, Fragment, dispatch, dispatch_some, draw, set_built_ins};
pub use texture::{Filter, Sampler, Texture, Wrap};

/// Why a program could not be decoded, or stopped short.
pub type Failure = Box<shaderscope_ir::Diagnostic>;

fn failure(span: shaderscope_ir::Span, message: impl Into<String>) -> Failure {
    Box::new(shaderscope_ir::Diagnostic::error(span, message))
}
