//! Looking inside a running shader, for the page's debugger.
//!
//! A [`Trace`] is the record of one invocation on the interpreter. A [`Probe`] rewrites a shader so that the GPU draws
//! something other than its colour, for every pixel at once.

mod invocation;
mod probe;
mod recorder;
mod trace;

pub use invocation::{Invocation, TextureInput};
pub use probe::Probe;
pub use recorder::Subject;
pub use trace::{NonFinite, Site, Trace, TracedType, TracedVariable};
