//! Finds the derivatives that neighbouring pixels may not reach together, which leaves their results undefined.

use shaderscope_ir::{Diagnostic, Effect, Inst, InstData, Module, Op};
use shaderscope_opt::{Divergence, Fact};

pub fn derivatives(module: &Module) -> Vec<Diagnostic> {
    let is_derivative = |&inst: &Inst| module[inst].op.effect() == Effect::Derivative;
    let mut found = Vec::new();
    if !module.walk_functions().any(|inst| is_derivative(&inst)) {
        return found;
    }
    let divergence = Divergence::of(module);
    for &function in &module.function_order {
        for inst in module.walk(module[function].body).filter(is_derivative) {
            // The first value in the chain is the condition on which the pixels part.
            for reason in divergence.why_some_run(function, inst) {
                if let Fact::Varies(condition) = reason.fact {
                    let made_by = module.producer(condition).unwrap_or(reason.inst);
                    let words = "this differs from pixel to pixel";
                    found.push(warning(&module[inst]).label(module[made_by].location.span, words));
                    break;
                }
            }
        }
    }
    found
}

fn warning(derivative: &InstData) -> Diagnostic {
    let (what, help) = match derivative.op {
        Op::Sample => (
            "this texture's mip level",
            "sample before the branch, or choose the level with `textureLod` (in HLSL, `SampleLevel`)",
        ),
        _ => ("this derivative", "take it before the branch"),
    };
    let message = format!("{what} is undefined where neighbouring pixels take different branches");
    Diagnostic::warning(derivative.location.span, message).help(help)
}
