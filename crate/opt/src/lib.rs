//! Shaderscope's optimizing and legalizing passes. Internal: use the `shaderscope` crate.
//!
//! Each pass is a module that declares a [`Pass`]. Those in `passes` make the code better and can
//! be left out; those in `legalize` make it something that the target accepts, and always run last.
//!
//! `catalogue` lists the passes, `pipeline` puts them in order, and `runner` runs them. Most are
//! built on the walk in `rewrite` or the rules of `peephole`, and take their facts from `analysis`.
//! `passes/dead_globals.rs` and `passes/hoist.rs` are short ones to read first.
//!
//! The examples that open the passes are IR text, shortened: most types are left out, and `…`
//! stands for code that does not matter. A *phi* is a result of a construct or a parameter of a
//! loop.

mod analysis;
mod catalogue;
mod copy;
mod legalize;
mod pass;
mod passes;
mod peephole;
mod pipeline;
mod rewrite;
mod runner;

pub use analysis::{
    Block, Divergence, Dominators, Fact, FlowGraph, Liveness, Loops, Pressure, Reason, Usages,
    Work, local_variable, uniform_work,
};
pub use catalogue::{all_passes, find_pass, selectable_passes};
pub use legalize::{
    BIND_GROUP, BOUND_ACCESSES, FLIP_HELPER_PREFIX, FOR_WEBGL, PLAIN_FUNCTION, PLAIN_FUNCTION_NAME,
    SRGB, binding_of, leaving_ssa, settling, shaping,
};
pub use pass::{Context, Pass, Remark, Settings, Target};
pub use passes::inline_calls::PASS as INLINE_CALLS;
pub use pipeline::{Level, legalizing, optimizing};
pub use runner::Runner;
