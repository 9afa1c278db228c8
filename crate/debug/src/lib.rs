//! Looking inside a running shader, for the page's debugger.
//!
//! A [`Trace`] is the record of one invocation on the interpreter, and a [`Run`] keeps it for the watches that come
//! later. A [`Probe`] rewrites a shader so that the GPU draws something other than its colour, for every pixel at once.

mod breakpoints;
mod buffers;
mod invocation;
mod non_finite;
mod probe;
mod recorder;
mod run;
mod stand_in;
mod subject;
mod trace;
mod watch;

pub use invocation::{Invocation, TextureInput};
pub use probe::Probe;
pub use run::Run;
pub use stand_in::StandIn;
pub use subject::Subject;
pub use trace::{BreakpointLine, NonFinite, Site, Trace, TracedType, TracedVariable};
pub use watch::{Evaluator, View, Watched};
