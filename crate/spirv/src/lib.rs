//! Shaderscope's SPIR-V reader and writer. Internal: use the `shaderscope` crate.
//!
//! A module has three forms here: IR, binary words and assembly text.
//!
//! ```text
//!          emit             disassemble
//! IR ──────────────► words ──────────────► text
//!    ◄──────────────       ◄──────────────
//!     import_words            assemble
//! ```
//!
//! rspirv supplies the grammar: the opcodes, their operands and the enumerants. Reading and writing
//! are done here, so that each error, and each instruction that is written, can be traced to its
//! place in the module and in the source.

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
pub use text::{Assembly, Block, Edge, Function, Listing, Outline, assemble, disassemble, outline};
