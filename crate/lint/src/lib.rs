//! Diagnostics that take data flow to find. They come from the IR as it was lowered, so every level gives the same.

mod static_branches;
mod unassigned;
mod varying;

use shaderscope_ir::{Diagnostic, Module, Severity};

/// Past this many the rest are noise, and showing them would take longer than the compile.
const MOST_DIAGNOSTICS: usize = 100;

/// In a language that `demands_assignment`, reading a variable before it is assigned is an error.
pub fn diagnose(module: &Module, demands_assignment: bool) -> Vec<Diagnostic> {
    let mut found = unassigned::reads(module);
    if demands_assignment {
        for read in &mut found {
            read.severity = Severity::Error;
        }
    }
    found.extend(varying::derivatives(module));
    found.dedup_by_key(|diagnostic| diagnostic.span);
    found.truncate(MOST_DIAGNOSTICS);
    found.extend(static_branches::undecided(module));
    found
}
