//! What the legalizing passes share for changing global variables and entry points.

use crate::rewrite::take_insts;
use shaderscope_ir::spirv::{Decoration as Kind, StorageClass};
use shaderscope_ir::{
    Builder, Decoration, Decorations, Detail, Function, Module, Op, Span, Type, Value,
    sort_by_ranks,
};

pub fn add(
    module: &mut Module,
    class: StorageClass,
    ty: Type,
    name: &str,
    decorations: Vec<Decoration>,
) -> Value {
    let region = module.globals;
    let global = Builder::new(module, region).var(
        class,
        ty,
        None,
        Detail::Variable {
            source: None,
            zeroed: false,
        },
    );
    module[global].name = Some(module.names.intern(name));
    module.set_decorations(global, decorations);
    global
}

pub fn of_class(module: &Module, class: StorageClass) -> impl Iterator<Item = Value> {
    module
        .global_variables()
        .filter(move |&global| module.storage_class(global) == Some(class))
}

/// Before SPIR-V 1.3 they were uniforms with a decoration of their own.
pub fn storage_buffers(module: &Module) -> impl Iterator<Item = Value> {
    module.global_variables().filter(|&global| {
        module.storage_class(global) == Some(StorageClass::StorageBuffer)
            || module
                .types
                .as_struct(pointee(module, global))
                .is_some_and(|block| block.decorations.has(Kind::BufferBlock))
    })
}

/// Whether a buffer, or else each of its members, is marked as not to be written.
pub fn is_declared_read_only(module: &Module, buffer: Value) -> bool {
    let block = module.types.as_struct(pointee(module, buffer));
    module.decorations(buffer).has(Kind::NonWritable)
        || block.is_some_and(|block| {
            block
                .members
                .iter()
                .all(|member| member.decorations.has(Kind::NonWritable))
        })
}

pub fn may_be_written(module: &Module, global: Value) -> bool {
    module
        .walk_functions()
        .map(|inst| &module[inst])
        .any(|inst| {
            !matches!(inst.op, Op::Access | Op::Load | Op::ArrayLength)
                && inst
                    .operands
                    .iter()
                    .any(|&operand| module.root_of(operand) == global)
        })
}

pub fn pointee(module: &Module, pointer: Value) -> Type {
    module
        .types
        .pointee(module.ty(pointer))
        .unwrap_or(Type::VOID)
}

pub fn declared_at(module: &Module, global: Value) -> Span {
    module
        .producer(global)
        .map_or(Span::NOWHERE, |inst| module[inst].location.span)
}

/// Moves variables to another storage class, and every pointer into them too.
pub fn move_to(module: &mut Module, globals: &[Value], class: StorageClass) {
    let accesses = module
        .walk_functions()
        .filter(|&inst| module[inst].op == Op::Access);
    let pointers = accesses
        .map(|inst| module[inst].results[0])
        .filter(|&part| globals.contains(&module.root_of(part)));
    for pointer in globals.iter().copied().chain(pointers).collect::<Vec<_>>() {
        module[pointer].ty = module.types.pointer(class, pointee(module, pointer));
    }
}

/// Makes inputs or outputs into ordinary private variables.
pub fn make_private(module: &mut Module, globals: &[Value]) {
    move_to(module, globals, StorageClass::Private);
    globals
        .iter()
        .for_each(|&global| module.set_decorations(global, Vec::new()));
    module
        .entry_points
        .iter_mut()
        .for_each(|entry| entry.interface.retain(|global| !globals.contains(global)));
}

/// The group and the number of a resource.
pub fn binding_of(module: &Module, global: Value) -> Option<(u32, u32)> {
    let decorations = module.decorations(global);
    Some((
        decorations.number(Kind::DescriptorSet).unwrap_or(0),
        decorations.number(Kind::Binding)?,
    ))
}

/// Decorations for the first binding of `group`, from `first` up, that no resource has.
pub fn free_binding(module: &Module, group: u32, first: u32) -> Vec<Decoration> {
    let mut taken: Vec<_> = module
        .global_variables()
        .filter_map(|global| binding_of(module, global))
        .collect();
    sort_by_ranks(&mut taken, |&(group, binding)| [group, binding]);
    let free = taken.iter().fold(first, |free, &taken| {
        free.wrapping_add((taken == (group, free)).into())
    });
    vec![
        Decoration::number(Kind::DescriptorSet, group),
        Decoration::number(Kind::Binding, free),
    ]
}

/// Builds code ahead of all that `function` does.
pub fn at_start(module: &mut Module, function: Function, build: impl FnOnce(&mut Builder)) {
    let (region, location) = (module[function].body, module[function].location);
    let rest = take_insts(module, region);
    build(&mut Builder {
        module,
        region,
        location,
    });
    module[region].insts.extend(rest);
}

/// Builds code ahead of each `return` of `function`.
pub fn before_returns(
    module: &mut Module,
    function: Function,
    mut build: impl FnMut(&mut Builder),
) {
    let body = module[function].body;
    let regions: Vec<_> = module
        .walk(body)
        .flat_map(|inst| module[inst].regions.clone())
        .chain([body])
        .collect();
    for region in regions {
        if let Some(last) = module
            .terminator(region)
            .filter(|&last| module[last].op == Op::Return)
        {
            module[region].insts.pop();
            let location = module[last].location;
            build(&mut Builder {
                module,
                region,
                location,
            });
            module[region].insts.push(last);
        }
    }
}
