//! Gives a depth type to each texture that depths are compared with. In SPIR-V any texture may
//! serve, and in WGSL only a `texture_depth_2d` or its kin, which can then be sampled plainly as
//! well.
//!
//! ```text
//! %map: ptr<UniformConstant, image<2D, float>> = var
//!   =>    %map: ptr<UniformConstant, image<2D, float, depth>> = var
//! ```

use super::{globals, refuse};
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::{
    Builder, ImageType, Inst, Module, Op, Role, SideTable, Type, TypeKind, Value,
    leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "depth-textures",
    help: "Gives a depth type to the textures that are compared",
    run,
};

/// The operands of a `combine`.
const TEXTURE: usize = 0;
const SAMPLER: usize = 1;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let is_sampling =
        |&inst: &Inst| matches!(module[inst].op, Op::Sample | Op::SampleLevel | Op::Gather);
    let (comparisons, others): (Vec<Inst>, Vec<Inst>) = module
        .walk_functions()
        .filter(is_sampling)
        .partition(|&inst| module[inst].roles().contains(&Role::Reference));
    if comparisons.is_empty() {
        return false;
    }
    leave_to_full_module();
    let mut compares = SideTable::<Value, bool>::default();
    for &comparison in &comparisons {
        for half in [TEXTURE, SAMPLER] {
            if let Some(variable) = variable_behind(module, module[comparison].operands[0], half) {
                compares[variable] = true;
            }
        }
    }
    for inst in others {
        if let Some(sampler) = variable_behind(module, module[inst].operands[0], SAMPLER)
            && compares[sampler]
        {
            context.diagnostics.push(refuse::refusal(
                module[inst].location.span,
                "sampler that both compares and filters",
            ));
            return false;
        }
    }

    let mut is_retyped = SideTable::<Value, bool>::default();
    let mut changed = false;
    let mut compared: Vec<Value> = module.global_variables().collect();
    compared.retain(|&global| compares[global]);
    for global in compared {
        let pointee = globals::pointee(module, global);
        let depth = as_depth(module, pointee);
        if depth != pointee
            && let Some(class) = module.storage_class(global)
        {
            module[global].ty = module.types.pointer(class, depth);
            is_retyped[global] = true;
            changed = true;
        }
    }
    if changed {
        rewrite(module, |builder, inst| {
            follow(builder, inst, &mut is_retyped)
        });
    }
    changed
}

/// The variable that the [`TEXTURE`] or the [`SAMPLER`] of a pair was loaded from. It is in plain
/// sight, because `pointer-arguments` has inlined the functions that take them, and
/// `split-samplers` has made every pair a `combine`.
fn variable_behind(module: &Module, pair: Value, half: usize) -> Option<Value> {
    let half = module.made_by(pair, Op::Combine)?.operands[half];
    Some(module.made_by(half, Op::Load)?.operands[0])
}

fn as_depth(module: &mut Module, ty: Type) -> Type {
    match module.types.kind(ty) {
        TypeKind::Image(image) => module.types.intern(TypeKind::Image(ImageType {
            depth: true,
            ..image
        })),
        TypeKind::SampledImage(image) => module.types.intern(TypeKind::SampledImage(ImageType {
            depth: true,
            ..image
        })),
        _ => ty,
    }
}

/// Hands the new type on from a variable to the values that are made from it.
fn follow(builder: &mut Builder, inst: Inst, is_retyped: &mut SideTable<Value, bool>) -> Action {
    let data = builder.module[inst].clone();
    let (Some(&source), Some(result)) = (data.operands.first(), data.result()) else {
        return Action::Keep;
    };
    if !is_retyped[source] {
        return Action::Keep;
    }
    match data.op {
        Op::Load | Op::Combine | Op::ImageOf => {
            builder.module[result].ty = as_depth(builder.module, builder.module.ty(result));
            is_retyped[result] = true;
            Action::Changed
        }
        // A depth format has no green, blue or alpha, and naga would repeat the depth in them.
        Op::Sample | Op::SampleLevel | Op::Fetch if builder.ty(result) == Type::VEC4 => {
            let texel = builder.typed(data.op, Type::VEC4, &data.operands, data.detail);
            let depth = builder.extract(texel, &[0]);
            let zero = builder.module.float(0.0);
            let one = builder.module.float(1.0);
            Action::Replace(builder.construct(Type::VEC4, &[depth, zero, zero, one]))
        }
        _ => Action::Keep,
    }
}
