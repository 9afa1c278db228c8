//! The wasm module that loads when first needed: the bindings with their feature `full`.

pub use shaderscope_bindings::*;
