//! Copies part by part the structs and arrays that may hold atomics, which WGSL cannot load or
//! store whole.
//!
//! ```text
//! %cell: Cell = load %p    =>    %1: int = load (access %p, 0)
//!                                %2: int = load (access %p, 1)
//!                                %cell: Cell = construct %1, %2
//! ```

use super::{globals, refuse};
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Builder, Effect, Module, Op, SideTable, Type, Value, Values, leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "split-atomic-copies",
    help: "Copies the structs and arrays that hold atomics part by part",
    run,
};

/// A copy takes instructions for each part.
const MOST_COPIED_COMPONENTS: usize = 1 << 14;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let variables = variables_with_atomics(module);
    if variables.is_empty() {
        return false;
    }
    leave_to_full_module();
    let mut has_atomics = SideTable::<Value, bool>::default();
    for variable in variables {
        has_atomics[variable] = true;
    }
    rewrite(module, |builder, inst| {
        let data = builder.module[inst].clone();
        let (Op::Load | Op::Store, Some(&pointer)) = (data.op, data.operands.first()) else {
            return Action::Keep;
        };
        let ty = globals::pointee(builder.module, pointer);
        if !has_atomics[builder.module.root_of(pointer)]
            || !builder.module.types.is_aggregate(ty, usize::MAX)
        {
            return Action::Keep;
        }
        if builder.module.types.components(ty) > MOST_COPIED_COMPONENTS {
            let feature = format!(
                "way to copy more than {MOST_COPIED_COMPONENTS} numbers at once beside atomics"
            );
            context
                .diagnostics
                .push(refuse::refusal(data.location.span, &feature));
            return Action::Keep;
        }
        if data.op == Op::Load {
            return Action::Replace(load(builder, pointer, ty));
        }
        store(builder, pointer, data.operands[1]);
        Action::Remove
    })
}

/// The variables that some atomic operation points into. After `pointer-arguments`, no call hides
/// such a pointer.
fn variables_with_atomics(module: &Module) -> Vec<Value> {
    let mut variables = Vec::new();
    for inst in module.walk_functions() {
        let data = &module[inst];
        if data.op.effect() == Effect::Write
            && !matches!(data.op, Op::Store | Op::Call)
            && let Some(&pointer) = data.operands.first()
            && module
                .storage_class(pointer)
                .is_some_and(|class| class != StorageClass::Function)
        {
            variables.push(module.root_of(pointer));
        }
    }
    variables
}

/// The types of the members or elements. A scalar, a vector or a matrix is copied whole.
fn parts_of(module: &Module, ty: Type) -> Vec<Type> {
    if ty.shape().is_some() {
        return Vec::new();
    }
    (0..)
        .map_while(|index| module.types.part(ty, index))
        .collect()
}

fn pointer_to_part(builder: &mut Builder, pointer: Value, index: u32) -> Value {
    let index = builder.module.uint(index);
    builder.access(pointer, &[index])
}

fn load(builder: &mut Builder, pointer: Value, ty: Type) -> Value {
    let mut parts = Values::new();
    for (index, part_type) in (0..).zip(parts_of(builder.module, ty)) {
        let part = pointer_to_part(builder, pointer, index);
        parts.push(load(builder, part, part_type));
    }
    if parts.is_empty() {
        builder.load(pointer)
    } else {
        builder.construct(ty, &parts)
    }
}

fn store(builder: &mut Builder, pointer: Value, value: Value) {
    let count = parts_of(builder.module, builder.ty(value)).len() as u32;
    if count == 0 {
        builder.store(pointer, value);
    }
    for index in 0..count {
        let part = builder.extract(value, &[index]);
        let place = pointer_to_part(builder, pointer, index);
        store(builder, place, part);
    }
}
