//! The IR as text, for people to read and to write. `docs/ir.md` gives the syntax.
//!
//! ```text
//! fn scene(%p: vec3) -> float {
//!   %dist: float = block @sphere {
//!     %len: float = length %p
//!     %inside: bool = lt %len, 1.0
//!     if %inside { exit @sphere 0.0 }
//!     %4: float = sub %len, 1.0
//!     exit @sphere %4
//!   }
//!   return %dist
//! }
//! ```
//!
//! Printing what was parsed from printed text gives that text again. The parser checks syntax and
//! names only, and the printer takes any module, so that broken IR can be written down, shown, and
//! given to the validator.

mod parse;
mod print;
mod tokens;

pub use parse::parse;
pub use print::{
    Listing, Options, constant_text, inst_text, listing, print, type_text, value_names,
};

use crate::{Hint, Role};

const LANE_LETTERS: &str = "xyzw";
/// The lanes of a swizzle's second vector.
const SECOND_LANE_LETTERS: &str = "XYZW";

const HINTS: [(&str, Hint); 3] = [
    ("flatten", Hint::Flatten),
    ("keep", Hint::Keep),
    ("static", Hint::Static),
];

const ROLES: [(&str, Role); 10] = [
    ("reference", Role::Reference),
    ("component", Role::Component),
    ("bias", Role::Bias),
    ("lod", Role::Lod),
    ("gradient_x", Role::GradientX),
    ("gradient_y", Role::GradientY),
    ("offset", Role::Offset),
    ("offsets", Role::Offsets),
    ("sample", Role::Sample),
    ("min_lod", Role::MinLod),
];

/// How one of the tables above spells `meaning`.
fn word_for<T: PartialEq>(table: &[(&'static str, T)], meaning: T) -> &'static str {
    let entry = table.iter().find(|(_, other)| *other == meaning);
    entry.map_or("", |(word, _)| word)
}

/// Whether the word means something where a type or a value may stand, so that a struct of that
/// name needs quotes.
fn is_reserved(word: &str) -> bool {
    const WORDS: &str = "void array ptr image sampled_image sampler true false inf nan undef \
                         at for zeroed memory string type fn global";
    WORDS
        .split(' ')
        .chain(ROLES.map(|entry| entry.0))
        .any(|reserved| reserved == word)
        || parse::shaped_type(word).is_some()
        || word.parse::<spirv::StorageClass>().is_ok()
}

/// As SPIR-V's text spells it: `OpFAdd`.
pub fn opcode_name(opcode: spirv::Op) -> String {
    crate::leave_to_full_module();
    format!("Op{opcode:?}")
}

#[cfg(test)]
mod tests;
