//! What a build leaves out, so that the page's first wasm module is small. Each test here is a
//! constant, so the optimizer of Rust drops the code that it rules out.

/// Whether this build has all the languages, and GLSL's later extensions for Vulkan.
pub const IS_COMPLETE: bool = cfg!(feature = "complete");

/// Whether this build is the page's first wasm module, which knows only the way from a valid and
/// ordinary shader to its picture.
pub const IS_FIRST_MODULE: bool = cfg!(feature = "first-module") && !IS_COMPLETE;

/// Stands before code that few first pictures need. The first wasm module stops here with a trap,
/// and so lacks that code; its caller then compiles again with the full module. In any other build
/// this does nothing.
#[inline(always)]
pub fn leave_to_full_module() {
    if IS_FIRST_MODULE {
        std::process::abort();
    }
}
