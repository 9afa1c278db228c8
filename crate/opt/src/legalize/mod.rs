//! Passes that remove what a target lacks or gets wrong. They run last, and nothing folds after them.
//!
//! A few more fit a shader into an engine. They run first, and only when asked for.

mod array_layers;
mod bare_shared;
mod bind_group;
mod bound_fetches;
mod drop_unused;
mod exits;
mod expand_operations;
mod flip;
mod globals;
mod hide_constants;
mod pad_buffers;
mod plain_function;
mod pointer_arguments;
mod push_constants;
mod read_only_buffers;
mod refuse;
mod specialization;
mod split_resource_arrays;
mod split_samplers;
mod split_varyings;
mod srgb;
mod wgsl_layout;

pub use bind_group::PASS as BIND_GROUP;
pub use pad_buffers::PASS as PAD_BUFFERS;
pub use plain_function::{PASS as PLAIN_FUNCTION, PLAIN_FUNCTION_NAME};
pub use srgb::PASS as SRGB;

use crate::{Pass, Target};

pub fn pipeline(target: Target) -> Vec<&'static Pass> {
    match target {
        Target::Vulkan => vec![&bare_shared::PASS, &exits::PASS],
        Target::WebGpu => vec![
            &drop_unused::PASS,
            &split_varyings::PASS,
            &specialization::PASS,
            &refuse::PASS,
            &pointer_arguments::PASS,
            &bound_fetches::PASS,
            &flip::PASS,
            &push_constants::PASS,
            &split_resource_arrays::PASS,
            &read_only_buffers::PASS,
            &array_layers::PASS,
            &split_samplers::PASS,
            &expand_operations::PASS,
            &exits::PASS,
            &hide_constants::PASS,
            &pad_buffers::PASS,
        ],
    }
}
