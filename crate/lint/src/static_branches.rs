//! Finds each of SkSL's `@if` and `@switch` whose condition is not known at compile time.

use shaderscope_ir::{Diagnostic, Hint, Inst, Module};
use shaderscope_opt::{Runner, Settings, find_pass};

/// Enough to follow constants through variables, and to remove the branches that they decide.
const FOLDING: [&str; 4] = ["split", "promote", "constants", "branches"];

pub fn undecided(module: &Module) -> Vec<Diagnostic> {
    if static_branches(module).next().is_none() {
        return Vec::new();
    }
    let mut module = module.clone();
    let mut runner = Runner::new(Settings::default());
    for pass in FOLDING.into_iter().filter_map(find_pass) {
        runner.run(pass, &mut module);
    }
    let error = |branch: Inst| {
        let keyword = module[branch].op.name();
        Diagnostic::error(
            module[branch].location.span,
            format!("the condition of this `@{keyword}` is not known at compile time"),
        )
        .help(format!("write `{keyword}` to decide as the shader runs"))
    };
    static_branches(&module)
        .filter(|&branch| !module.is_constant(module[branch].operands[0]))
        .map(error)
        .collect()
}

fn static_branches(module: &Module) -> impl Iterator<Item = Inst> {
    module
        .walk_functions()
        .filter(|&inst| module[inst].hint == Some(Hint::Static))
}
