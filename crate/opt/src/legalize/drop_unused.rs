//! Removes the functions that nothing calls, and the inputs and resources that nothing reads.
//!
//! ```text
//! %iChannel0: ptr<UniformConstant, …> = var    =>
//! fn main() { return }                               fn main() { return }
//! ```
//!
//! The host must bind all that the WGSL declares, and a feature that WebGPU lacks should only be
//! refused where it is used. Outputs stay, because the next stage may expect them.

use crate::analysis::CallGraph;
use crate::rewrite::retain_globals;
use crate::{Context, Pass};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Module, SideTable, Value};

pub const PASS: Pass = Pass {
    name: "drop-unused",
    help: "Removes the functions, inputs and resources that the shader never uses",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    let graph = CallGraph::of(module);
    let functions = module.function_order.len();
    module
        .function_order
        .retain(|&function| graph.can_run(function));

    let mut used = SideTable::<Value, bool>::default();
    for inst in module.walk(module.globals).chain(module.walk_functions()) {
        for &operand in &module[inst].operands {
            used[operand] = true;
        }
    }
    if context.settings.keeps_interface {
        for &global in module
            .entry_points
            .iter()
            .flat_map(|entry| &entry.interface)
        {
            used[global] = true;
        }
    }
    let stays = |module: &Module, global| {
        used[global] || module.storage_class(global) == Some(StorageClass::Output)
    };
    retain_globals(module, stays) || module.function_order.len() != functions
}
