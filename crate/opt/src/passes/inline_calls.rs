//! Inlines the calls that the user has picked out, and no others. `--passes` writes it `inline@LINE:COLUMN`.

use super::inline::Inliner;
use crate::analysis::CallGraph;
use crate::{Context, Pass};
use shaderscope_ir::{Module, Region, Span, limits};

pub const PASS: Pass = Pass {
    name: "inline-calls",
    help: "Replaces chosen calls with the function's body",
    run,
};

/// Copies of a deeper body, one inside another, could nest without end.
const DEEPEST: usize = 48;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let graph = CallGraph::of(module);
    let mut inliner = Inliner::new(&|_| false);
    let mut size = module.size();
    for &call in graph
        .callees_first
        .iter()
        .flat_map(|&function| &graph.calls_in[function])
    {
        let span = module[call].location.span;
        let is_chosen = |chosen: &Span| {
            chosen.file == span.file && (chosen.start..chosen.end).contains(&span.start)
        };
        let Some(callee) = module[call]
            .callee()
            .filter(|_| context.settings.chosen_calls.iter().any(is_chosen))
        else {
            continue;
        };
        let (name, body) = (
            module.function_name(callee).to_string(),
            module[callee].body,
        );
        let fits =
            size + module.size_of(body) <= limits::INSTRUCTIONS && depth(module, body) <= DEEPEST;
        if fits && !module.is_imported(callee) && !graph.is_recursive[callee] {
            size += module.size_of(body);
            inliner.expand(module, call, callee);
            context.remark(span, || format!("inlined this call of `{name}`"));
        } else {
            context.remark(span, || {
                format!("`{name}` is not inlined: it is imported, recursive or too large")
            });
        }
    }
    inliner.changed
}

fn depth(module: &Module, region: Region) -> usize {
    let inner = module[region]
        .insts
        .iter()
        .flat_map(|&inst| &module[inst].regions);
    inner
        .map(|&inner| 1 + depth(module, inner))
        .max()
        .unwrap_or(0)
}
