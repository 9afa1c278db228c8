//! Shaderscope's optimizing and legalizing passes. Internal: use the `shaderscope` crate.
//!
//! Each pass is one file that declares a [`Pass`]. Those in `passes` make the code better and can be left out; those
//! in `legalize` make it something that the target accepts, and always run last.

mod analysis;
mod copy;
mod legalize;
mod pass;
mod passes;
mod peephole;
mod pipeline;
mod rewrite;

pub use legalize::{
    BIND_GROUP, FLIP_HELPER_PREFIX, FOR_WEBGL, PAD_BUFFERS, PLAIN_FUNCTION, PLAIN_FUNCTION_NAME,
    SRGB, binding_of,
};
pub use pass::{Context, Pass, Remark, Settings, Target};
pub use passes::inline_calls::PASS as INLINE_CALLS;
pub use pipeline::{
    Level, Runner, all_passes, find_pass, legalizing, optimizing, selectable_passes,
};
