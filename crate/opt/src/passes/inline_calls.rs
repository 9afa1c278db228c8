//! Inlines the calls that the user has picked out, and no others. `--passes` writes it
//! `inline@LINE:COLUMN`.
//!
//! ```text
//! %a = call f %x    (picked)    =>    %a = block @f { … }
//! %b = call f %y                      %b = call f %y
//! ```
//!
//! The copying is done by [`inline`](super::inline). The function stays, even if no call is left.

use super::inline::Inliner;
use crate::analysis::CallGraph;
use crate::{Context, Pass};
use shaderscope_ir::{Module, Region, Span, leave_to_full_module, limits};

pub const PASS: Pass = Pass {
    name: "inline-calls",
    help: "Replaces chosen calls with the function's body",
    run,
};

/// The deepest body that is copied. Without a limit, copies inside copies could nest ever deeper.
const DEEPEST: usize = 48;

fn run(module: &mut Module, context: &mut Context) -> bool {
    leave_to_full_module();
    let graph = CallGraph::of(module);
    let mut inliner = Inliner::new(&|_| false);
    let mut size = module.size();
    let calls = graph
        .callees_first
        .iter()
        .flat_map(|&function| &graph.calls_in[function]);
    for &call in calls {
        let span = module[call].location.span;
        let is_chosen = |chosen: &Span| {
            chosen.file == span.file && (chosen.start..chosen.end).contains(&span.start)
        };
        if !context.settings.chosen_calls.iter().any(is_chosen) {
            continue;
        }
        let Some(callee) = module[call].callee() else {
            continue;
        };
        let name = module.function_name(callee).to_string();
        let body = module[callee].body;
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

/// How deep constructs nest in the region.
fn depth(module: &Module, region: Region) -> usize {
    let mut deepest = 0;
    for &inst in &module[region].insts {
        for &inner in &module[inst].regions {
            deepest = deepest.max(1 + depth(module, inner));
        }
    }
    deepest
}
