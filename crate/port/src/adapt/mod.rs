//! The passes, in their order. Each rewrites one thing that the target lacks, and says at its top
//! what that is.

mod aggregates;
mod bindings;
mod buffer_ends;
mod coordinates;
mod counted_loops;
mod depth_textures;
mod derivatives;
mod entry_point;
mod globals;
mod guards;
mod indexes;
mod item_order;
mod layout;
mod loops;
mod names;
mod nested_calls;
mod parameters;
mod powers;
mod ranges;
mod refused_constants;
mod samplers;
mod sequence;
mod source_order;
mod specialize;
mod spell;
mod stored_forms;
mod switches;
mod zeros;

pub use bindings::class;
pub use globals::is_constant;

use crate::Options;
use crate::program::Program;
use crate::text::Text;

type Pass = fn(&mut Program, &Options);

const PASSES: &[Pass] = &[
    // The shader's surroundings.
    specialize::run,
    entry_point::run,
    derivatives::run,
    depth_textures::run,
    samplers::run,
    // What the source's language promises.
    source_order::run,
    guards::run,
    indexes::run,
    buffer_ends::run,
    powers::run,
    switches::run,
    zeros::run,
    stored_forms::run,
    // Expressions.
    refused_constants::run,
    counted_loops::run,
    spell::run,
    globals::initialize,
    aggregates::run,
    nested_calls::run,
    // Statements.
    sequence::run,
    loops::run,
    parameters::run,
    // Declarations.
    bindings::run,
    globals::pass_as_parameters,
];

pub fn adapt(program: &mut Program, text: &Text, options: &Options) {
    for pass in PASSES {
        program.summarize();
        pass(program, options);
        if program.has_failed() {
            return;
        }
    }
    program.summarize();
    item_order::run(program, text);
    names::run(program, options);
}
