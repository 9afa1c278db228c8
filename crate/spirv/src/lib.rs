//! Shaderscope's SPIR-V reader and writer. Internal: use the `shaderscope` crate.

mod binary;
mod emit;
mod grammar;
mod import;
mod text;
mod words;

pub use binary::{Error, is_binary, words_of};
pub use emit::{EmitOptions, Emitted, Flavor, Origin, emit};
pub use grammar::spelling;
pub use import::{import_text, import_words};
pub use text::{Assembly, Listing, assemble, disassemble};
