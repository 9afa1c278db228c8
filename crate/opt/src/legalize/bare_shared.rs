//! Takes the offsets and strides out of the types of shared memory, where Vulkan forbids them.
//!
//! ```text
//! %tile: ptr<Workgroup, array<float, 64, stride 4>> = var
//!   =>    %tile: ptr<Workgroup, array<float, 64>> = var
//! ```
//!
//! SPIR-V that naga made from WGSL uses one type for buffers and shared memory alike. The variable
//! gets a twin of that type without the layout, and a value is rebuilt on its way in or out.

use super::globals;
use super::wgsl_layout::is_about_matrices;
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use rustc_hash::FxHashMap;
use shaderscope_ir::spirv::{Decoration as Kind, StorageClass};
use shaderscope_ir::{
    Bits, Builder, Decorations, Inst, Module, Op, Type, TypeKind, Value, Values,
    leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "bare-shared",
    help: "Takes offsets and strides out of shared memory",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    leave_to_full_module();
    let mut known = FxHashMap::default();
    let mut retyped = Vec::new();
    for variable in globals::of_class(module, StorageClass::Workgroup).collect::<Vec<_>>() {
        let ty = globals::pointee(module, variable);
        // A block there has asked for its layout, through an extension.
        let is_block = module
            .types
            .as_struct(ty)
            .is_some_and(|block| block.decorations.has(Kind::Block));
        if !is_block && bare(module, ty, &mut known) != ty && is_only_copied(module, variable) {
            retyped.push(variable);
            module[variable].ty = module.types.pointer(StorageClass::Workgroup, known[&ty]);
        }
    }
    if retyped.is_empty() {
        return false;
    }
    rewrite(module, |builder, inst| redirect(builder, inst, &retyped))
}

/// Makes an instruction that uses one of the `retyped` variables agree with its new type.
fn redirect(builder: &mut Builder, inst: Inst, retyped: &[Value]) -> Action {
    let data = builder.module[inst].clone();
    let Some(&pointer) = data.operands.first() else {
        return Action::Keep;
    };
    if !retyped.contains(&builder.module.root_of(pointer)) {
        return Action::Keep;
    }
    match data.op {
        Op::Access => Action::Replace(builder.access(pointer, &data.operands[1..])),
        Op::Load => {
            let value = builder.load(pointer);
            let wanted = builder.ty(data.results[0]);
            Action::Replace(rebuild(builder, value, wanted))
        }
        Op::Store => {
            let wanted = globals::pointee(builder.module, pointer);
            builder.module[inst].operands[1] = rebuild(builder, data.operands[1], wanted);
            Action::Changed
        }
        _ => Action::Changed,
    }
}

/// Whether the variable has no initializer, and no pointer to an array or a struct in it is passed
/// on.
fn is_only_copied(module: &Module, variable: Value) -> bool {
    let is_aggregate = |&pointer: &Value| {
        module.root_of(pointer) == variable && globals::pointee(module, pointer).shape().is_none()
    };
    let passes_on = |inst: Inst| {
        !matches!(module[inst].op, Op::Access | Op::Load | Op::Store)
            && module[inst].operands.iter().any(is_aggregate)
    };
    module
        .producer(variable)
        .is_some_and(|inst| module[inst].operands.is_empty())
        && !module.walk_functions().any(passes_on)
}

/// The type without offsets and strides. `known` has the answers so far, so that a struct gets only
/// one twin.
fn bare(module: &mut Module, ty: Type, known: &mut FxHashMap<Type, Type>) -> Type {
    if let Some(&found) = known.get(&ty) {
        return found;
    }
    let found = match module.types.kind(ty) {
        TypeKind::Array {
            element, length, ..
        } => {
            let element = bare(module, element, known);
            module.types.intern(TypeKind::Array {
                element,
                length,
                stride: None,
            })
        }
        TypeKind::Struct(id) => {
            let mut definition = module.types[id].clone();
            let mut differs = false;
            for member in &mut definition.members {
                let bare_type = bare(module, member.ty, known);
                differs |= member.offset.is_some() || member.ty != bare_type;
                member.offset = None;
                member.ty = bare_type;
                member
                    .decorations
                    .retain(|decoration| !is_about_matrices(decoration));
            }
            if differs {
                module.types.add_struct(definition)
            } else {
                ty
            }
        }
        _ => ty,
    };
    known.insert(ty, found);
    found
}

/// The same numbers, in a type that differs only in its layout.
fn rebuild(builder: &mut Builder, value: Value, ty: Type) -> Value {
    if builder.ty(value) == ty {
        return value;
    }
    if let Some(components) = builder.module.as_constant(value).map(<[Bits]>::to_vec) {
        return builder.module.constant(ty, &components);
    }
    let mut parts = Values::new();
    for index in 0..builder.module.types.part_count(ty).unwrap_or(0) {
        let part = builder.extract(value, &[index]);
        if let Some(wanted) = builder.module.types.part(ty, index) {
            parts.push(rebuild(builder, part, wanted));
        }
    }
    builder.construct(ty, &parts)
}
