//! Tests of SPIR-V in and out. Their oracles are the interpreter and SPIRV-Tools, which must be on
//! the `PATH`.

mod cases;
mod debug_info;
mod emit;
mod fuzz;
mod random_flow;
mod refusals;
mod support;
mod text;
