//! SPIR-V as text, in the syntax of `spirv-dis` and `spirv-as`.

mod assemble;
mod disassemble;
mod friendly_names;
mod number;
mod outline;
mod tokens;

pub use assemble::{Assembly, assemble};
pub use disassemble::{Listing, disassemble};
pub use outline::{Block, Edge, Function, Outline, outline};
