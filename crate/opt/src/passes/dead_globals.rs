//! Global dead code elimination: removes the functions that no entry point can reach, and the
//! global variables that nothing uses.
//!
//! ```text
//! %unused: ptr<Private, float> = var
//! fn helper() { … }                     =>
//! fn main() { return }                        fn main() { return }
//! ```
//!
//! A stage's inputs and outputs stay, since the stages around it count on them, and so does
//! whatever is linked.

use crate::analysis::CallGraph;
use crate::rewrite::retain_globals;
use crate::{Context, Pass};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Module, Operand, SideTable, Value};

pub const PASS: Pass = Pass {
    name: "dead-globals",
    help: "Removes functions and global variables that nothing uses",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    let removed_functions = remove_functions(module, context);
    let removed_variables = remove_variables(module, context.settings.keeps_interface);
    removed_functions || removed_variables
}

fn remove_functions(module: &mut Module, context: &mut Context) -> bool {
    let graph = CallGraph::of(module);
    let (live, dead): (Vec<_>, Vec<_>) = module
        .function_order
        .iter()
        .partition(|&&function| graph.can_run(function));
    module.function_order = live;
    for &function in &dead {
        let name = module.function_name(function);
        context.remark(module[function].location.span, || {
            format!("removed `{name}`: nothing calls it")
        });
    }
    !dead.is_empty()
}

fn remove_variables(module: &mut Module, keeps_interface: bool) -> bool {
    let mut is_used = SideTable::<Value, bool>::default();
    for inst in module.walk(module.globals).chain(module.walk_functions()) {
        for &operand in &module[inst].operands {
            is_used[operand] = true;
        }
    }
    if keeps_interface {
        for &global in module
            .entry_points
            .iter()
            .flat_map(|entry| &entry.interface)
        {
            is_used[global] = true;
        }
    }
    // A buffer's decorations may name another one, as its counter.
    for variable in module.global_variables() {
        for decoration in module.decorations(variable) {
            for operand in &decoration.operands {
                if let Operand::Global(named) = *operand {
                    is_used[named] = true;
                }
            }
        }
    }
    let mut is_dead = SideTable::<Value, bool>::default();
    for variable in module.global_variables() {
        is_dead[variable] = !is_used[variable] && !is_seen_from_outside(module, variable);
    }
    retain_globals(module, |_, global| !is_dead[global])
}

fn is_seen_from_outside(module: &Module, variable: Value) -> bool {
    use StorageClass::{Private, PushConstant, StorageBuffer, Uniform, UniformConstant, Workgroup};
    let class = module.storage_class(variable);
    module.is_linked(variable)
        || !matches!(
            class,
            Some(Private | Workgroup | Uniform | UniformConstant | StorageBuffer | PushConstant)
        )
}
