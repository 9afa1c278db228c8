//! Facts about a module that several passes need. Each is worked out afresh by the pass that wants it.

mod calls;
mod jumps;

pub use calls::CallGraph;
pub use jumps::Jumps;
