//! Turns OpenGL's coordinates into WebGPU's.
//!
//! GL counts pixels from the bottom, and WebGPU from the top. GL's clip depth runs from -w to w, and WebGPU's from 0.
//!
//! ```text
//! gl_FragCoord.y       =>    height - gl_FragCoord.y
//! dFdy(x)              =>    -dFdy(x)
//! gl_Position.z = z    =>    gl_Position.z = (z + w) * 0.5
//! ```
//!
//! A pass that draws into a texture keeps its rows as they are: it reads back the same way up as in GL.
//! So does the code for WebGL2, whose picture the renderer turns over afterwards.

use super::globals;
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::{BuiltIn, Decoration as Kind, ExecutionModel, StorageClass};
use shaderscope_ir::*;

pub const PASS: Pass = Pass {
    name: "flip",
    help: "Counts pixels from the top, and clip depth from 0, as WebGPU does",
    run,
};

const Y: u32 = 1;

/// Starts the names of the fine and coarse derivatives that stand for a plain one. Where a language has only plain
/// derivatives, those will do for them, so they do not call for a later version of GLSL.
pub const HELPER_PREFIX: &str = "lowerRow";

fn run(module: &mut Module, context: &mut Context) -> bool {
    if std::mem::take(&mut module.origin) == Origin::UpperLeft {
        return false;
    }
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
            let (z, w, half) = (
                builder.extract(clip, &[2]),
                builder.extract(clip, &[3]),
                builder.module.float(0.5),
            );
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
                let [dx, dy] = if op == Op::Fwidth {
                    [Op::Dx, Op::Dy]
                } else {
                    [Op::DxCoarse, Op::DyCoarse]
                };
                let slopes = [
                    along_lower_row(builder, dx, value),
                    builder.op(dy, &[value]),
                ];
                let magnitudes = slopes.map(|slope| builder.op(Op::Abs, &[slope]));
                Action::Replace(builder.op(Op::Add, &magnitudes))
            }
            (Op::Load, Some(pointer)) if Some(builder.module.root_of(pointer)) == coordinate => {
                let lane = builder
                    .module
                    .made_by(pointer, Op::Access)
                    .and_then(|access| access.operands.get(1).copied());
                if lane
                    .and_then(|lane| builder.module.as_index(lane))
                    .is_some_and(|lane| lane != Y)
                {
                    return Action::Keep;
                }
                let resolution =
                    *resolution.get_or_insert_with(|| find_resolution(builder.module, context));
                if context.settings.is_for_webgl {
                    return Action::Keep;
                }
                let flipped =
                    flipped_coordinate(builder, builder.module.root_of(pointer), resolution);
                Action::Replace(
                    match lane.map(|lane| (lane, builder.module.as_index(lane))) {
                        None => flipped,
                        Some((_, Some(_))) => builder.extract(flipped, &[Y]),
                        Some((lane, None)) => builder.op(Op::ExtractLane, &[flipped, lane]),
                    },
                )
            }
            _ => Action::Keep,
        }
    });
}

/// A coarse derivative in x is taken along the first row of each 2×2 pixels: the lower in GL, and the upper here.
/// So the lower row's values are brought up, unless the GPU shows that it takes each row by itself.
fn along_lower_row(builder: &mut Builder, op: Op, value: Value) -> Value {
    let step_down = builder.op(Op::DyFine, &[value]);
    let below = builder.op(Op::Add, &[value, step_down]);
    let lower = builder.op(Op::DxCoarse, &[below]);
    if op == Op::DxCoarse {
        return lower;
    }
    let own = builder.op(Op::Dx, &[value]);
    let (between_rows, zero) = (
        builder.op(Op::DyFine, &[own]),
        builder.module.zero(builder.ty(own)),
    );
    for (helper, role) in [
        (step_down, "Step"),
        (lower, "Slope"),
        (between_rows, "Change"),
    ] {
        builder.module[helper].name = Some(
            builder
                .module
                .names
                .intern(&format!("{HELPER_PREFIX}{role}")),
        );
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
    let (height, coordinate) = (builder.load(height), builder.load(coordinate));
    let from_top = builder.extract(coordinate, &[Y]);
    let from_bottom = builder.op(Op::Sub, &[height, from_top]);
    builder.insert(coordinate, &[Y], from_bottom)
}

/// The uniform block and the member that hold the target's size. They are added where the source has none.
fn find_resolution(module: &mut Module, context: &Context) -> (Value, u32) {
    let declared = context
        .settings
        .resolution_uniform
        .and_then(|name| module.names.find(name))
        .and_then(|name| {
            globals::of_class(module, StorageClass::Uniform).find_map(|block| {
                let members = &module
                    .types
                    .as_struct(globals::pointee(module, block))?
                    .members;
                Some((
                    block,
                    members
                        .iter()
                        .position(|member| member.name == Some(name))? as u32,
                ))
            })
        });
    declared.unwrap_or_else(|| {
        let member = Member {
            offset: Some(0),
            ..Member::new(Some(module.names.intern("targetResolution")), Type::VEC2)
        };
        let name = Some(module.names.intern("Viewport"));
        let ty = module.types.add_struct(StructType {
            name,
            members: vec![member],
            decorations: vec![Decoration::flag(Kind::Block)],
        });
        let binding = globals::free_binding(module, context.settings.bind_group, 0);
        (
            globals::add(module, StorageClass::Uniform, ty, "viewport", binding),
            0,
        )
    })
}
