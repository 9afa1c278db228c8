//! The limits that several crates share. Most keep any input quick to compile or to refuse. A
//! message that enforces one names it.

/// The size of a source text.
pub const SOURCE_BYTES: usize = 4 << 20;
/// The size of a SPIR-V module.
pub const SPIRV_BYTES: usize = 16 << 20;
/// How deep brackets, blocks, types or macro calls may nest. Flat chains such as `a + b + …` and
/// `else if` do not count.
pub const NESTING: usize = 256;
/// The tokens that expanding macros may make.
pub const EXPANDED_TOKENS: usize = 4_000_000;
/// The scalars in one value. A buffer may hold more, as long as it is not copied whole.
pub const COMPONENTS: usize = 1 << 20;
/// The parameters of a function. This limit is SPIR-V's.
pub const PARAMETERS: usize = 255;
/// Inlining and unrolling stop short of this many instructions.
pub const INSTRUCTIONS: usize = 250_000;
/// The instructions that the interpreter runs for one pixel.
pub const STEPS: u64 = 50_000_000;
/// What an image operation adds to those, as it takes about that many times as long.
pub const STEPS_PER_LOOKUP: u64 = 50;
