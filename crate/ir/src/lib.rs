//! Shaderscope's intermediate representation. Internal: use the `shaderscope` crate.

mod arena;
mod diagnostic;
pub mod limits;
mod name;
mod source;

pub use arena::{Arena, Id, Interner, SideTable};
pub use diagnostic::{Diagnostic, Fix, Label, Severity};
pub use name::{Name, Names};
pub use source::{FileId, LineColumn, SourceFile, Sources, Span};
