//! What the legalizing passes share for changing global variables and entry points.

use crate::rewrite::take_insts;
use shaderscope_ir::spirv::{Decoration as Kind, StorageClass};
use shaderscope_ir::{
    Builder, Decoration, Decorations, Detail, Function, Module, Op, Span, Type, Value,
    sort_by_ranks,
};

/// Adds a global variable that holds a `ty`, and gives the pointer to it.
pub fn add(
    module: &mut Module,
    class: StorageClass,
    ty: Type,
    name: &str,
    decorations: Vec<Decoration>,
) -> Value {
    let region = module.globals;
    let detail = Detail::Variable {
        source: None,
        zeroed: false,
    };
    let global = Builder::new(module, region).var(class, ty, None, detail);
    module[global].name = Some(module.names.intern(name));
    module.set_decorations(global, decorations);
    global
}

pub fn of_class(module: &Module, class: StorageClass) -> impl Iterator<Item = Value> {
    module
        .global_variables()
        .filter(move |&global| module.storage_class(global) == Some(class))
}

/// The storage buffers, including those from before SPIR-V 1.3, which are uniforms marked
/// `BufferBlock`.
pub fn storage_buffers(module: &Module) -> impl Iterator<Item = Value> {
    module.global_variables().filter(|&global| {
        module.storage_class(global) == Some(StorageClass::StorageBuffer)
            || is_buffer_block(module, pointee(module, global))
    })
}

/// Whether the type is that of a storage buffer from before SPIR-V 1.3.
pub fn is_buffer_block(module: &Module, ty: Type) -> bool {
    let block = module.types.as_struct(ty);
    block.is_some_and(|block| block.decorations.has(Kind::BufferBlock))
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

/// Whether a pointer into the global is used for anything but reading.
pub fn may_be_written(module: &Module, global: Value) -> bool {
    let points_into_it = |&operand: &Value| module.root_of(operand) == global;
    module.walk_functions().any(|inst| {
        let only_reads = matches!(module[inst].op, Op::Access | Op::Load | Op::ArrayLength);
        !only_reads && module[inst].operands.iter().any(points_into_it)
    })
}

/// The type that a pointer points to, or void for any other value.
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
    let mut pointers = globals.to_vec();
    for inst in module.walk_functions() {
        let data = &module[inst];
        if data.op == Op::Access && globals.contains(&module.root_of(data.results[0])) {
            pointers.push(data.results[0]);
        }
    }
    for pointer in pointers {
        module[pointer].ty = module.types.pointer(class, pointee(module, pointer));
    }
}

/// Makes inputs or outputs into ordinary private variables.
pub fn make_private(module: &mut Module, globals: &[Value]) {
    move_to(module, globals, StorageClass::Private);
    for &global in globals {
        module.set_decorations(global, Vec::new());
    }
    for entry in &mut module.entry_points {
        entry.interface.retain(|global| !globals.contains(global));
    }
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
    let mut free = first;
    for binding in taken {
        if binding == (group, free) {
            free = free.wrapping_add(1);
        }
    }
    vec![
        Decoration::number(Kind::DescriptorSet, group),
        Decoration::number(Kind::Binding, free),
    ]
}

/// Builds code ahead of all that `function` does.
pub fn at_start(module: &mut Module, function: Function, build: impl FnOnce(&mut Builder)) {
    let region = module[function].body;
    let location = module[function].location;
    let rest = take_insts(module, region);
    build(&mut Builder::at(module, region, location));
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
        if let Some(last) = module.terminator(region)
            && module[last].op == Op::Return
        {
            module[region].insts.pop();
            let location = module[last].location;
            build(&mut Builder::at(module, region, location));
            module[region].insts.push(last);
        }
    }
}
