//! Facts about a module that several passes need. Each is worked out afresh by the pass that wants it.

mod calls;
mod folding;
mod jumps;
mod speculation;
mod variables;

pub use calls::CallGraph;
pub use folding::{fold, fold_approximately};
pub use jumps::{Jumps, drop_operands};
pub use speculation::{can_speculate, is_timeless};
pub use variables::{Usages, initial_value, is_read_only, local_variable};
