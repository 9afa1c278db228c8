//! A shader compiler: Shadertoy and GLSL to optimized SPIR-V and WGSL.

mod diagnostic;
mod options;
mod project;
mod reflection;
mod report;
mod request;
#[cfg(test)]
mod typescript;

pub use diagnostic::{Diagnostic, Fix, Label, Location, Position, Severity};
pub use options::{Language, OptLevel, Options, Stage, Target};
pub use reflection::{Binding, BindingKind, EntryPoint, Member, Reflection, Varying};

/// What the command line and the page use. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::diagnostic::Locator;
    pub use crate::project::{ShadertoyInput, ShadertoyPass, ShadertoyProject, read_shadertoy};
    pub use crate::report::{Link, Listing, PassInfo, Remark, SourceLine, Step, Summary};
    pub use crate::request::{ChannelType, PassKind, Request, Source};
}
