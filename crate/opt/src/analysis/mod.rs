//! Facts about a module. Each is worked out afresh by the pass or the view that wants it.
//!
//! The classic analyses, in an order to read them: `flow_graph`, `dominators`, `loops`, `liveness`
//! and `divergence`.

mod barriers;
mod calls;
mod control_dependence;
mod divergence;
mod dominators;
mod flow_graph;
mod folding;
mod jumps;
mod liveness;
mod loops;
mod provable_uniformity;
mod speculation;
mod variables;
mod work;

pub use barriers::Barriers;
pub use calls::CallGraph;
pub use control_dependence::ControlDependence;
pub use divergence::{Divergence, Fact, Reason};
pub use dominators::Dominators;
pub use flow_graph::{Block, FlowGraph};
pub use folding::{fold, fold_approximately};
pub use jumps::{Jumps, drop_operands};
pub use liveness::{Liveness, Pressure};
pub use loops::Loops;
pub use provable_uniformity::{Level, Uniformity};
pub use speculation::{can_speculate, is_timeless};
pub use variables::{Usages, initial_value, is_read_only, local_variable};
pub use work::{Work, uniform_work};
