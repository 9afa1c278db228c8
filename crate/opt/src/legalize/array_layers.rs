//! Handles the layer of an array texture apart from the other coordinates, as WGSL does.
//!
//! ```text
//! sample %frames, vec3(u, v, layer)    =>    sample %frames, vec3(u, v, floor(layer + 0.5))
//! ```

use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::{Builder, Detail, Inst, Module, Op, Type, Value, leave_to_full_module};

pub const PASS: Pass = Pass {
    name: "array-layers",
    help: "Rounds and counts the layers of array textures",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    if !module.types.iter().any(|(ty, _)| is_arrayed(module, ty)) {
        return false;
    }
    leave_to_full_module();
    rewrite(module, |builder, inst| {
        let data = &builder.module[inst];
        let Some(&image) = data.operands.first() else {
            return Action::Keep;
        };
        if !is_arrayed(builder.module, builder.ty(image)) {
            return Action::Keep;
        }
        match data.op {
            Op::ImageSize => Action::Replace(size_and_layers(builder, inst)),
            Op::Sample | Op::SampleLevel | Op::Gather => round_layer(builder, inst),
            _ => Action::Keep,
        }
    })
}

fn is_arrayed(module: &Module, ty: Type) -> bool {
    module.types.as_image(ty).is_some_and(|image| image.arrayed)
}

/// Asks for the size twice. WGSL counts layers with another function than it measures with, and
/// after naga has read the SPIR-V, the second query is changed into that.
fn size_and_layers(builder: &mut Builder, query: Inst) -> Value {
    let operands = builder.module[query].operands.clone();
    let ty = builder.ty(builder.module[query].results[0]);
    let size = builder.typed(Op::ImageSize, ty, &operands, Detail::None);
    let size_for_layers = builder.typed(Op::ImageSize, ty, &operands, Detail::None);
    let width = builder.extract(size, &[0]);
    let height = builder.extract(size, &[1]);
    let layers = builder.extract(size_for_layers, &[2]);
    builder.construct(ty, &[width, height, layers])
}

/// GL takes the nearest layer, and naga would drop the fraction.
fn round_layer(builder: &mut Builder, lookup: Inst) -> Action {
    let image = builder.module[lookup].operands[0];
    let coordinate = builder.module[lookup].operands[1];
    let Some(image) = builder.module.types.as_image(builder.ty(image)) else {
        return Action::Keep;
    };
    let lane = u32::from(image.axes());
    let layer = builder.extract(coordinate, &[lane]);
    let half = builder.module.float(0.5);
    let raised = builder.op(Op::Add, &[layer, half]);
    let nearest = builder.op(Op::Floor, &[raised]);
    builder.module[lookup].operands[1] = builder.insert(coordinate, &[lane], nearest);
    Action::Changed
}
