//! Facts about a module that several passes need. Each is worked out afresh by the pass that wants
//! it.

mod barriers;
mod calls;
mod control_dependence;
mod folding;
mod jumps;
mod speculation;
mod uniformity;
mod variables;

pub use barriers::Barriers;
pub use calls::CallGraph;
pub use control_dependence::ControlDependence;
pub use folding::{fold, fold_approximately};
pub use jumps::{Jumps, drop_operands};
pub use speculation::{can_speculate, is_timeless};
pub use uniformity::{Level, Uniformity};
pub use variables::{Usages, initial_value, is_read_only, local_variable};
