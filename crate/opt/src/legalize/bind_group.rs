//! Moves every binding up by some bind groups, for an engine that keeps the first ones for itself.
//! With 2 as the first group:
//!
//! ```text
//! %inputs [DescriptorSet(0), Binding(3)] = var
//!   =>    %inputs [DescriptorSet(2), Binding(3)] = var
//! ```

use super::globals;
use crate::{Context, Pass};
use shaderscope_ir::spirv::Decoration as Kind;
use shaderscope_ir::{Decoration, Module, leave_to_full_module};

pub const PASS: Pass = Pass {
    name: "bind-group",
    help: "Moves the bindings up to the chosen bind group",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    leave_to_full_module();
    let mut changed = false;
    for global in module.global_variables().collect::<Vec<_>>() {
        let Some((group, _)) = globals::binding_of(module, global) else {
            continue;
        };
        let mut decorations = module.decorations(global).to_vec();
        decorations.retain(|decoration| decoration.kind != Kind::DescriptorSet);
        let group = group.saturating_add(context.settings.bind_group);
        decorations.insert(0, Decoration::number(Kind::DescriptorSet, group));
        module.set_decorations(global, decorations);
        changed = true;
    }
    changed
}
