//! The wasm module that every visit downloads: the bindings without their feature `full`.

pub use shaderscope_bindings::*;
