//! Makes a read past the end of a buffer or a texture give zero, and drops a write there, as
//! Direct3D promises. WebGPU may use any other element instead, so the spare threads of a dispatch
//! would overwrite the last one.
//!
//! ```text
//! x = items[i];    =>    x = i < items.length() ? items[i] : 0;
//! items[i] = x;    =>    if (i < items.length()) items[i] = x;
//! ```
//!
//! WebGPU itself drops a write outside a texture. This runs before the optimizer, which then shares
//! the tests among the accesses.

use super::bound_fetches::{bounded, is_below, or_zero};
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::{Dim, StorageClass};
use shaderscope_ir::{
    ArrayLength, Builder, Detail, Effect, InstData, Module, Op, Role, TypeKind, Value, Values,
    leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "bound-accesses",
    help: "Makes reads outside a buffer or a texture give zero, and drops writes, as in Direct3D",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    leave_to_full_module();
    // WebGL2 cannot ask how many levels a texture has.
    let counts_levels = !context.settings.is_for_webgl;
    rewrite(module, |builder, inst| {
        let data = builder.module[inst].clone();
        if matches!(data.op, Op::Fetch | Op::ImageRead) {
            return bounded_texel(builder, &data, counts_levels).into();
        }
        let uses_memory = data.op == Op::Load || data.op.effect() == Effect::Write;
        if !uses_memory || data.op == Op::Call {
            return Action::Keep;
        }
        let pointer = data.operands.first();
        match pointer.and_then(|&pointer| is_in_buffer(builder, pointer)) {
            Some(is_inside) => guarded(builder, &data, is_inside),
            None => Action::Keep,
        }
    })
}

fn bounded_texel(builder: &mut Builder, read: &InstData, counts_levels: bool) -> Option<Value> {
    let image = read.operands[0];
    if builder.module.types.as_image(builder.ty(image))?.dimension == Dim::DimSubpassData {
        return None;
    }
    let texel = bounded(builder, read);
    let Some(level) = read.operand_for(Role::Lod).filter(|_| counts_levels) else {
        return Some(texel);
    };
    // Most often the level turns out to be 0, and then the optimizer drops the count.
    let zero = builder.module.zero(builder.ty(level));
    let is_first = builder.op(Op::Eq, &[level, zero]);
    let levels = builder.op(Op::ImageLevels, &[image]);
    let is_later = is_below(builder, level, levels);
    let has_level = builder.op(Op::Or, &[is_first, is_later]);
    Some(or_zero(builder, has_level, texel))
}

/// The variable that a pointer points into, and all the indices on the way.
fn path_of(module: &Module, mut pointer: Value) -> (Value, Values) {
    let mut indices = Values::new();
    while let Some(access) = module.made_by(pointer, Op::Access) {
        indices.insert_from_slice(0, &access.operands[1..]);
        pointer = access.operands[0];
    }
    (pointer, indices)
}

/// Tests whether a pointer is within the array that ends its buffer. `None` if it is in no such array.
fn is_in_buffer(builder: &mut Builder, pointer: Value) -> Option<Value> {
    let module = &*builder.module;
    let (variable, indices) = path_of(module, pointer);
    let (StorageClass::StorageBuffer, whole) = module.types.as_pointer(module.ty(variable))? else {
        return None;
    };
    // Before the member comes the choice of a buffer, if there is an array of them.
    let depth = usize::from(module.types.as_struct(whole).is_none());
    let (member, index) = (*indices.get(depth)?, *indices.get(depth + 1)?);
    let array = module.accessed_type(whole, &indices[..=depth])?;
    let TypeKind::Array {
        length: ArrayLength::Runtime,
        ..
    } = module.types.kind(array)
    else {
        return None;
    };
    let member = Detail::Indices([module.as_index(member)?].into_iter().collect());
    let block = match depth {
        0 => variable,
        _ => builder.access(variable, &indices[..depth]),
    };
    let length = builder.detailed(Op::ArrayLength, &[block], member);
    Some(is_below(builder, index, length))
}

/// Runs a load, a store or an atomic operation only if `is_inside`. Else its result is zero.
fn guarded(builder: &mut Builder, data: &InstData, is_inside: Value) -> Action {
    let ty = data.result().map(|result| builder.ty(result));
    if data.op == Op::Load && ty.is_some_and(|ty| ty.lanes().is_some()) {
        // The load does no harm, so this needs no branch.
        let value = builder.load(data.operands[0]);
        return Action::Replace(or_zero(builder, is_inside, value));
    }
    let (construct, inside, outside) = builder.begin_if(is_inside);
    builder.within(inside, |builder| {
        let inst = builder.inst(data.op, &data.operands, data.detail.clone());
        let results = Values::from_iter(ty.map(|ty| builder.module.add_result(inst, ty)));
        builder.exit(construct, &results);
    });
    builder.within(outside, |builder| {
        let zeros = Values::from_iter(ty.map(|ty| builder.module.zero(ty)));
        builder.exit(construct, &zeros);
    });
    match ty {
        Some(ty) => Action::Replace(builder.module.add_result(construct, ty)),
        None => Action::Remove,
    }
}
