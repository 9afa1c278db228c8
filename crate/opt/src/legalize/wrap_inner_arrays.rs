//! Puts each array that is an element of an array into a struct, since GLSL ES 3.00 has no arrays
//! of arrays.
//!
//! ```text
//! %grid: ptr<array<array<float, 2>, 3>> = var        %grid: ptr<array<Row, 3>> = var
//! %cell = access %grid, %y, %x                 =>    %cell = access %grid, %y, 0, %x
//! ```

use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::{
    Builder, Detail, Indices, Inst, Member, Module, Op, SideTable, StructType, Type, TypeKind,
    Value, Values, leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "wrap-inner-arrays",
    help: "Makes arrays of arrays into arrays of structs",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    if !module.types.iter().any(|(ty, _)| holds_arrays(module, ty)) {
        return false;
    }
    leave_to_full_module();
    let new_types = wrap_types(module);
    let new_type = |ty: Type| new_types[ty].unwrap_or(ty);
    // The paths are worked out while the values still have their old types.
    rewrite(module, |builder, inst| {
        lengthen_paths(builder, inst, &new_types)
    });
    for value in module.values.ids() {
        if !module.is_constant(value) && !module.is_undefined(value) {
            module[value].ty = new_type(module.ty(value));
        }
    }
    for function in module.functions.ids() {
        module[function].result = new_type(module[function].result);
    }
    // Constants are shared by type and contents, so each gets a twin.
    let insts = module.walk(module.globals).chain(module.walk_functions());
    for inst in insts.collect::<Vec<_>>() {
        for index in 0..module[inst].operands.len() {
            let operand = module[inst].operands[index];
            let Some(ty) = new_types[module.ty(operand)] else {
                continue;
            };
            module[inst].operands[index] = match module.as_constant(operand).map(<[_]>::to_vec) {
                Some(components) => module.constant(ty, &components),
                None => module.undefined(ty),
            };
        }
    }
    true
}

/// Whether a type is an array of arrays of numbers. Arrays of resources are for
/// `split-resource-arrays`.
fn holds_arrays(module: &Module, ty: Type) -> bool {
    let TypeKind::Array { element, .. } = module.types.kind(ty) else {
        return false;
    };
    matches!(module.types.kind(element), TypeKind::Array { .. }) && module.types.is_data(element)
}

/// The new type for each that changes.
fn wrap_types(module: &mut Module) -> SideTable<Type, Option<Type>> {
    let mut new_types = SideTable::<Type, Option<Type>>::default();
    for ty in module.types.parts_first() {
        new_types[ty] = match module.types.kind(ty) {
            TypeKind::Array {
                element,
                length,
                stride,
            } => {
                let mut new_element = new_types[element];
                if holds_arrays(module, ty) {
                    new_element = Some(add_row(
                        module,
                        new_element.unwrap_or(element),
                        stride.is_some(),
                    ));
                }
                new_element.map(|element| {
                    module.types.intern(TypeKind::Array {
                        element,
                        length,
                        stride,
                    })
                })
            }
            TypeKind::Struct(id)
                if module.types[id]
                    .members
                    .iter()
                    .any(|member| new_types[member.ty].is_some()) =>
            {
                let mut definition = module.types[id].clone();
                for member in &mut definition.members {
                    member.ty = new_types[member.ty].unwrap_or(member.ty);
                }
                Some(module.types.add_struct(definition))
            }
            TypeKind::Pointer { pointee, class } => {
                new_types[pointee].map(|pointee| module.types.pointer(class, pointee))
            }
            _ => None,
        };
    }
    new_types
}

fn add_row(module: &mut Module, cells: Type, is_in_buffer: bool) -> Type {
    let offset = if is_in_buffer { Some(0) } else { None };
    let members = vec![Member {
        offset,
        ..Member::new(Some(module.names.intern("cells")), cells)
    }];
    let name = Some(module.names.intern("Row"));
    module.types.add_struct(StructType {
        name,
        members,
        decorations: Vec::new(),
    })
}

/// Adds the index of the wrapping struct's one member wherever a path enters an inner array, and
/// wraps the operands of a `construct`.
fn lengthen_paths(
    builder: &mut Builder,
    inst: Inst,
    new_types: &SideTable<Type, Option<Type>>,
) -> Action {
    let data = builder.module[inst].clone();
    match data.op {
        Op::Access => {
            let mut ty = builder
                .module
                .types
                .pointee(builder.ty(data.operands[0]))
                .unwrap_or(Type::VOID);
            let mut operands = Values::from(&data.operands[..1]);
            for &index in &data.operands[1..] {
                operands.push(index);
                if holds_arrays(builder.module, ty) {
                    operands.push(builder.module.uint(0));
                }
                ty = builder
                    .module
                    .accessed_type(ty, &[index])
                    .unwrap_or(Type::VOID);
            }
            builder.module[inst].operands = operands;
        }
        Op::Extract | Op::Insert => {
            let mut ty = builder.ty(data.operands[0]);
            let mut path = Indices::new();
            for &index in data.indices() {
                path.push(index);
                if holds_arrays(builder.module, ty) {
                    path.push(0);
                }
                ty = builder.module.types.part(ty, index).unwrap_or(Type::VOID);
            }
            builder.module[inst].detail = Detail::Indices(path);
        }
        Op::Construct if holds_arrays(builder.module, builder.ty(data.results[0])) => {
            let row = new_types[builder.ty(data.results[0])]
                .and_then(|array| builder.module.types.part(array, 0));
            let wrap = |&cells: &Value| builder.construct(row.unwrap_or(Type::VOID), &[cells]);
            builder.module[inst].operands = data.operands.iter().map(wrap).collect();
        }
        _ => return Action::Keep,
    }
    Action::Changed
}
