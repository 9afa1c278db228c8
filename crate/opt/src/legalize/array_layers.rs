//! Handles the layer of an array texture apart from the other coordinates, as WGSL does.
//!
//! ```text
//! sample %frames, vec3(u, v, layer)    =>    sample %frames, vec3(u, v, floor(layer + 0.5))
//! ```

use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::*;

pub const PASS: Pass = Pass {
    name: "array-layers",
    help: "Rounds and counts the layers of array textures",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    let is_arrayed = |module: &Module, value| {
        module
            .types
            .as_image(module.ty(value))
            .is_some_and(|image| image.arrayed)
    };
    let has_arrays = module
        .types
        .iter()
        .any(|(ty, _)| module.types.as_image(ty).is_some_and(|image| image.arrayed));
    has_arrays
        && rewrite(module, |builder, inst| {
            let data = &builder.module[inst];
            match data.op {
                _ if !data
                    .operands
                    .first()
                    .is_some_and(|&image| is_arrayed(builder.module, image)) =>
                {
                    Action::Keep
                }
                Op::ImageSize => Action::Replace(size_and_layers(builder, inst)),
                Op::Sample | Op::SampleLevel | Op::Gather => round_layer(builder, inst),
                _ => Action::Keep,
            }
        })
}

/// The lane that counts the layers gets a query of its own, for the bridge to naga to mend.
fn size_and_layers(builder: &mut Builder, query: Inst) -> Value {
    let (operands, ty) = (
        builder.module[query].operands.clone(),
        builder.ty(builder.module[query].results[0]),
    );
    let [size, layers] =
        [(); 2].map(|()| builder.typed(Op::ImageSize, ty, &operands, Detail::None));
    let lanes =
        [(size, 0), (size, 1), (layers, 2)].map(|(whole, lane)| builder.extract(whole, &[lane]));
    builder.construct(ty, &lanes)
}

/// GL takes the nearest layer, and naga would drop the fraction.
fn round_layer(builder: &mut Builder, lookup: Inst) -> Action {
    let (image, coordinate) = (
        builder.module[lookup].operands[0],
        builder.module[lookup].operands[1],
    );
    let Some(lane) = builder
        .module
        .types
        .as_image(builder.ty(image))
        .map(|image| u32::from(image.axes()))
    else {
        return Action::Keep;
    };
    let operands = [
        builder.extract(coordinate, &[lane]),
        builder.module.float(0.5),
    ];
    let raised = builder.op(Op::Add, &operands);
    let nearest = builder.op(Op::Floor, &[raised]);
    builder.module[lookup].operands[1] = builder.insert(coordinate, &[lane], nearest);
    Action::Changed
}
