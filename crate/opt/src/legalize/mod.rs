//! Passes that remove what a target lacks or gets wrong. They run last, and nothing folds after
//! them.
//!
//! A few more fit a shader into an engine. They run before the optimizer, and only when asked for.

mod array_layers;
mod bare_shared;
mod bind_group;
mod bound_accesses;
mod bound_fetches;
mod depth_textures;
mod drop_unused;
mod exits;
mod expand;
mod flip;
mod globals;
mod hide_constants;
mod leave_ssa;
mod limits;
mod narrow_access;
mod pad_buffers;
mod plain_function;
mod pointer_arguments;
mod push_constants;
mod refuse;
mod rejoin;
mod separate_bindings;
mod shape_loops;
mod specialization;
mod split_atomic_copies;
mod split_resource_arrays;
mod split_samplers;
mod split_varyings;
mod srgb;
mod uniform_barriers;
mod wgsl_layout;
mod wrap_inner_arrays;

pub use bind_group::PASS as BIND_GROUP;
pub use bound_accesses::PASS as BOUND_ACCESSES;
pub use flip::HELPER_PREFIX as FLIP_HELPER_PREFIX;
pub use globals::binding_of;
pub use plain_function::{PASS as PLAIN_FUNCTION, PLAIN_FUNCTION_NAME};
pub use srgb::PASS as SRGB;

use crate::{Pass, Target};

/// What WebGL2 needs on top of WebGPU's passes, and before them.
pub const FOR_WEBGL: [&Pass; 2] = [&expand::for_webgl::PASS, &wrap_inner_arrays::PASS];

/// The first legalizing phase. After it, the inputs, outputs and resources are those that the host
/// will bind, so reflection can be read.
pub fn settling(target: Target) -> Vec<&'static Pass> {
    match target {
        Target::Vulkan => vec![&bare_shared::PASS, &exits::PASS, &limits::PASS],
        Target::WebGpu => vec![
            &drop_unused::PASS,
            &split_varyings::PASS,
            &specialization::PASS,
            &refuse::PASS,
            &separate_bindings::PASS,
            &pointer_arguments::PASS,
            &bound_fetches::PASS,
            &flip::PASS,
            &push_constants::PASS,
            &split_resource_arrays::PASS,
            &narrow_access::PASS,
            &array_layers::PASS,
            &split_samplers::PASS,
            &depth_textures::PASS,
            &expand::PASS,
            &split_atomic_copies::PASS,
        ],
    }
}

/// The second legalizing phase, which gives the code the shape that naga needs. It changes no
/// binding and no offset, but its padded types are no longer the ones that the source declared.
pub fn shaping(target: Target) -> Vec<&'static Pass> {
    match target {
        Target::Vulkan => Vec::new(),
        Target::WebGpu => vec![
            &pad_buffers::PASS,
            &rejoin::PASS,
            &exits::PASS,
            &hide_constants::PASS,
        ],
    }
}

/// The last legalizing phase, which turns SSA back into loops over variables, as WGSL has them.
pub fn leaving_ssa(target: Target) -> Vec<&'static Pass> {
    match target {
        Target::Vulkan => Vec::new(),
        Target::WebGpu => vec![
            &shape_loops::PASS,
            &leave_ssa::PASS,
            &uniform_barriers::PASS,
            &limits::PASS,
        ],
    }
}
