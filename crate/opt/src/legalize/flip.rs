//! Turns OpenGL's coordinates into WebGPU's.
//!
//! GL counts pixels from the bottom, and WebGPU from the top. GL's clip depth runs from -w to w,
//! and WebGPU's from 0.
//!
//! ```text
//! gl_FragCoord.y       =>    height - gl_FragCoord.y
//! dFdy(x)              =>    -dFdy(x)
//! gl_Position.z = z    =>    gl_Position.z = (z + w) * 0.5
//! ```
//!
//! A shader that draws into a texture keeps its rows as they are (`keep_rows`), so that the texture
//! reads back the same way up as in GL. So does the code for WebGL2, whose picture the renderer
//! turns over afterwards.

use super::globals;
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::{BuiltIn, Decoration as Kind, ExecutionModel, StorageClass};
use shaderscope_ir::{
    Builder, Decoration, Decorations, InstData, Member, Module, Op, Origin, StructType, Type, Value,
};

pub const PASS: Pass = Pass {
    name: "flip",
    help: "Counts pixels from the top, and clip depth from 0, as WebGPU does",
    run,
};

const Y: u32 = 1;

/// Starts the names of the fine and coarse derivatives that this pass makes out of a plain one. A
/// back end knows them by it: where its language has only plain derivatives, those will do for
/// these, so they do not call for a later version of GLSL.
pub const HELPER_PREFIX: &str = "lowerRow";

fn run(module: &mut Module, context: &mut Context) -> bool {
    if module.origin == Origin::UpperLeft {
        return false;
    }
    module.origin = Origin::UpperLeft;
    remap_depth(module);
    if !context.settings.keep_rows {
        flip_rows(module, context);
    }
    true
}

fn built_in(module: &Module, wanted: BuiltIn) -> Option<Value> {
    module
        .global_variables()
        .find(|&global| module.decorations(global).built_in() == Some(wanted))
}

fn remap_depth(module: &mut Module) {
    let Some(position) = built_in(module, BuiltIn::Position) else {
        return;
    };
    let entries = module
        .entry_points
        .iter()
        .filter(|entry| entry.stage == ExecutionModel::Vertex);
    for function in entries.map(|entry| entry.function).collect::<Vec<_>>() {
        globals::before_returns(module, function, |builder| {
            let clip = builder.load(position);
            let z = builder.extract(clip, &[2]);
            let w = builder.extract(clip, &[3]);
            let half = builder.module.float(0.5);
            let sum = builder.op(Op::Add, &[z, w]);
            let depth = builder.op(Op::Mul, &[sum, half]);
            let lane = builder.module.uint(2);
            let pointer = builder.access(position, &[lane]);
            builder.store(pointer, depth);
        });
    }
}

fn flip_rows(module: &mut Module, context: &Context) {
    let coordinate = built_in(module, BuiltIn::FragCoord);
    let mut resolution = None;
    rewrite(module, |builder, inst| {
        let InstData { op, operands, .. } = &builder.module[inst];
        match (*op, operands.first().copied()) {
            (op, _) if context.settings.is_for_webgl && op != Op::Load => Action::Keep,
            (op @ (Op::Dy | Op::DyFine | Op::DyCoarse), Some(value)) => {
                let downwards = builder.op(op, &[value]);
                Action::Replace(builder.op(Op::Neg, &[downwards]))
            }
            (op @ (Op::Dx | Op::DxCoarse), Some(value)) => {
                Action::Replace(along_lower_row(builder, op, value))
            }
            (op @ (Op::Fwidth | Op::FwidthCoarse), Some(value)) => {
                let (dx, dy) = if op == Op::Fwidth {
                    (Op::Dx, Op::Dy)
                } else {
                    (Op::DxCoarse, Op::DyCoarse)
                };
                let across = along_lower_row(builder, dx, value);
                let down = builder.op(dy, &[value]);
                let across = builder.op(Op::Abs, &[across]);
                let down = builder.op(Op::Abs, &[down]);
                Action::Replace(builder.op(Op::Add, &[across, down]))
            }
            (Op::Load, Some(pointer)) if Some(builder.module.root_of(pointer)) == coordinate => {
                // The load may be of one lane, by a constant or a computed index.
                let access = builder.module.made_by(pointer, Op::Access);
                let lane = access.and_then(|access| access.operands.get(1).copied());
                let constant_lane = lane.and_then(|lane| builder.module.as_index(lane));
                if constant_lane.is_some_and(|lane| lane != Y) {
                    return Action::Keep;
                }
                let resolution =
                    *resolution.get_or_insert_with(|| find_resolution(builder.module, context));
                // WebGL2 needs no flip, but must have the same bindings as WebGPU.
                if context.settings.is_for_webgl {
                    return Action::Keep;
                }
                let flipped =
                    flipped_coordinate(builder, builder.module.root_of(pointer), resolution);
                Action::Replace(match lane {
                    None => flipped,
                    Some(_) if constant_lane.is_some() => builder.extract(flipped, &[Y]),
                    Some(lane) => builder.op(Op::ExtractLane, &[flipped, lane]),
                })
            }
            _ => Action::Keep,
        }
    });
}

/// The derivative in x as GL would take it. A coarse one is taken along the first row of each 2×2
/// pixels, which is the lower row in GL and the upper here. So this differentiates the lower row's
/// values instead. A plain `dx` may be fine or coarse, as the GPU likes. If it differs between the
/// two rows it is fine, and is right as it is.
fn along_lower_row(builder: &mut Builder, op: Op, value: Value) -> Value {
    let step_down = builder.op(Op::DyFine, &[value]);
    let below = builder.op(Op::Add, &[value, step_down]);
    let lower = builder.op(Op::DxCoarse, &[below]);
    if op == Op::DxCoarse {
        return lower;
    }
    let own = builder.op(Op::Dx, &[value]);
    let between_rows = builder.op(Op::DyFine, &[own]);
    let zero = builder.module.zero(builder.ty(own));
    for (helper, role) in [
        (step_down, "Step"),
        (lower, "Slope"),
        (between_rows, "Change"),
    ] {
        let name = format!("{HELPER_PREFIX}{role}");
        builder.module[helper].name = Some(builder.module.names.intern(&name));
    }
    let is_coarse = builder.op(Op::Eq, &[between_rows, zero]);
    builder.op(Op::Select, &[is_coarse, lower, own])
}

fn flipped_coordinate(
    builder: &mut Builder,
    coordinate: Value,
    (block, member): (Value, u32),
) -> Value {
    let path = [builder.module.uint(member), builder.module.uint(Y)];
    let height = builder.access(block, &path);
    let height = builder.load(height);
    let coordinate = builder.load(coordinate);
    let from_top = builder.extract(coordinate, &[Y]);
    let from_bottom = builder.op(Op::Sub, &[height, from_top]);
    builder.insert(coordinate, &[Y], from_bottom)
}

/// The uniform block and the member that hold the target's size. They are added where the source
/// has none.
fn find_resolution(module: &mut Module, context: &Context) -> (Value, u32) {
    if let Some(declared) = declared_resolution(module, context) {
        return declared;
    }
    let member_name = module.names.intern("targetResolution");
    let member = Member {
        offset: Some(0),
        ..Member::new(Some(member_name), Type::VEC2)
    };
    let name = Some(module.names.intern("Viewport"));
    let ty = module.types.add_struct(StructType {
        name,
        members: vec![member],
        decorations: vec![Decoration::flag(Kind::Block)],
    });
    let binding = globals::free_binding(module, context.settings.bind_group, 0);
    let block = globals::add(module, StorageClass::Uniform, ty, "viewport", binding);
    (block, 0)
}

fn declared_resolution(module: &Module, context: &Context) -> Option<(Value, u32)> {
    let name = module.names.find(context.settings.resolution_uniform?)?;
    let has_name = |member: &Member| member.name == Some(name);
    for block in globals::of_class(module, StorageClass::Uniform) {
        if let Some(definition) = module.types.as_struct(globals::pointee(module, block))
            && let Some(index) = definition.members.iter().position(has_name)
        {
            return Some((block, index as u32));
        }
    }
    None
}
