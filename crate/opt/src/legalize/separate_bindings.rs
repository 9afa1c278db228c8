//! Moves apart the resources that share a binding, which WebGPU does not allow.
//!
//! ```text
//! %colors [Binding(0)] = var         %colors [Binding(0)] = var
//! %linear [Binding(0)] = var    =>   %linear [Binding(1)] = var
//! ```
//!
//! HLSL numbers its textures, samplers and buffers apart, so DXC gives `t0`, `s0` and `b0` one
//! binding. The first keeps it, and each of the others takes the next free one.

use super::{globals, refuse};
use crate::analysis::CallGraph;
use crate::{Context, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::Decoration as Kind;
use shaderscope_ir::{Decorations, Diagnostic, Function, Module, Value, leave_to_full_module};

pub const PASS: Pass = Pass {
    name: "separate-bindings",
    help: "Moves apart the resources that share a binding",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    if !has_shared_binding(module) {
        return false;
    }
    leave_to_full_module();
    let mut changed = false;
    // Two entry points may each use a binding for something else.
    for entry in module.entry_points.clone() {
        let mut owners = FxHashMap::default();
        for resource in used_by(module, entry.function) {
            let Some((group, number)) = globals::binding_of(module, resource) else {
                continue;
            };
            let owner = *owners.entry((group, number)).or_insert(resource);
            if owner == resource {
                continue;
            }
            let span = globals::declared_at(module, resource);
            if is_writable_buffer(module, owner) && is_writable_buffer(module, resource) {
                // They are two views of one buffer, which a pipeline cannot bind twice for writing.
                context.diagnostics.push(refuse::refusal(
                    span,
                    "writable buffers that share a binding",
                ));
                return changed;
            }
            let mut decorations = module.decorations(resource).to_vec();
            decorations.retain(|decoration| {
                !matches!(decoration.kind, Kind::DescriptorSet | Kind::Binding)
            });
            decorations.extend(globals::free_binding(module, group, number));
            let moved_to = decorations.number(Kind::Binding).unwrap_or(number);
            module.set_decorations(resource, decorations);
            let subject = match module.name(resource) {
                Some("") | None => "a resource".into(),
                Some(name) => format!("`{name}`"),
            };
            let message = format!(
                "{subject} shares binding {number}, so for WebGPU it moves to binding {moved_to}"
            );
            context.diagnostics.push(Diagnostic::warning(span, message));
            changed = true;
        }
    }
    changed
}

fn has_shared_binding(module: &Module) -> bool {
    let mut seen = FxHashSet::default();
    for global in module.global_variables() {
        if let Some(binding) = globals::binding_of(module, global)
            && !seen.insert(binding)
        {
            return true;
        }
    }
    false
}

/// The globals that a function and its callees use, in the order of their declarations.
fn used_by(module: &Module, entry: Function) -> Vec<Value> {
    let graph = CallGraph::of(module);
    let mut used = FxHashSet::<Value>::default();
    let mut visited = FxHashSet::default();
    let mut pending = vec![entry];
    while let Some(function) = pending.pop() {
        if visited.insert(function) {
            for inst in module.walk(module[function].body) {
                used.extend(&module[inst].operands);
            }
            for &call in &graph.calls_in[function] {
                if let Some(callee) = module[call].callee() {
                    pending.push(callee);
                }
            }
        }
    }
    module
        .global_variables()
        .filter(|global| used.contains(global))
        .collect()
}

fn is_writable_buffer(module: &Module, resource: Value) -> bool {
    globals::storage_buffers(module).any(|buffer| buffer == resource)
        && !globals::is_declared_read_only(module, resource)
}
