//! Diagnostics that take data flow to find. They come from the IR as it was lowered, so every level gives the same.

mod static_branches;
mod unassigned;
mod varying;

use shaderscope_ir::{Diagnostic, Module};

pub fn diagnose(module: &Module) -> Vec<Diagnostic> {
    let mut found = unassigned::reads(module);
    found.extend(varying::derivatives(module));
    found.extend(static_branches::undecided(module));
    found
}
