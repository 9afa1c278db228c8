//! Turns push constants, which WebGPU lacks, into a uniform buffer at the first free binding.

use super::globals;
use crate::{Context, Pass};
use shaderscope_ir::Module;
use shaderscope_ir::spirv::StorageClass;

pub const PASS: Pass = Pass { name: "push-constants", help: "Turns push constants into a uniform buffer", run };

fn run(module: &mut Module, context: &mut Context) -> bool {
    let blocks: Vec<_> = globals::of_class(module, StorageClass::PushConstant).collect();
    if blocks.is_empty() {
        return false;
    }
    globals::move_to(module, &blocks, StorageClass::Uniform);
    for block in blocks {
        module.set_decorations(block, globals::free_binding(module, context.settings.bind_group, 0));
    }
    true
}
