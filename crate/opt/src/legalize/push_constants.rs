//! Turns push constants, which WebGPU lacks, into a buffer at the first free binding.
//!
//! ```text
//! %push: ptr<PushConstant, Push> = var
//!   =>    %push: ptr<Uniform, Push> [DescriptorSet(0), Binding(0)] = var
//! ```
//!
//! It is a uniform buffer, unless its arrays or structs are packed too tightly for one. Then it is
//! a storage buffer that is only read, so every offset stays either way.

use super::globals;
use super::wgsl_layout::Layouter;
use crate::{Context, Pass};
use shaderscope_ir::spirv::{Decoration as Kind, StorageClass};
use shaderscope_ir::{Decoration, Module, leave_to_full_module};

pub const PASS: Pass = Pass {
    name: "push-constants",
    help: "Turns push constants into a buffer",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    let blocks: Vec<_> = globals::of_class(module, StorageClass::PushConstant).collect();
    for &block in &blocks {
        leave_to_full_module();
        let ty = globals::pointee(module, block);
        let mut layouter = Layouter {
            keeps_sizes: false,
            module,
            is_uniform: true,
            known: Default::default(),
        };
        let fits_uniform = layouter.block(ty).is_some();
        let class = if fits_uniform {
            StorageClass::Uniform
        } else {
            StorageClass::StorageBuffer
        };
        globals::move_to(module, &[block], class);
        let mut decorations = globals::free_binding(module, context.settings.bind_group, 0);
        if !fits_uniform {
            decorations.push(Decoration::flag(Kind::NonWritable));
        }
        module.set_decorations(block, decorations);
    }
    !blocks.is_empty()
}
