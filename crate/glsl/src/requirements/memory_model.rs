//! Restates a module in the Vulkan memory model, which cooperative matrices and some orderings need.
//!
//! In GLSL's own model a variable is `Coherent` or `Volatile`. In Vulkan's, each access says so
//! for itself, and so must each access to shared memory.
//!
//! ```text
//! %b = var [Coherent]          %b = var
//! %x = load %b           =>    %x = load %b memory(MakePointerVisible | NonPrivatePointer, Device)
//! ```

use super::has_type;
use shaderscope_ir::spirv::{
    self, AddressingModel, Capability, Decoration as Kind, ImageFormat, ImageOperands,
    MemoryAccess, MemoryModel, MemorySemantics, Scope, StorageClass,
};
use shaderscope_ir::{
    Decoration, Decorations, Detail, Inst, InstData, Module, Op, Opaque, Operand, Role, TypeKind,
    Value,
};

/// The scopes and the semantics of an atomic operation or a barrier.
fn ordering(data: &InstData) -> (&[Value], &[Value]) {
    let operands = &data.operands[..];
    match data.op {
        Op::ControlBarrier => operands.split_at(2),
        Op::MemoryBarrier => operands.split_at(1),
        Op::AtomicCompareExchange => operands[1..4].split_at(1),
        op if op.name().starts_with("atomic_") => operands[1..3].split_at(1),
        _ => (&[], &[]),
    }
}

pub fn is_needed(module: &Module) -> bool {
    let flags = MemorySemantics::MAKE_AVAILABLE
        | MemorySemantics::MAKE_VISIBLE
        | MemorySemantics::VOLATILE
        | MemorySemantics::OUTPUT_MEMORY;
    let number = |value: &Value| module.as_index(*value).unwrap_or(0);
    let needs = |inst: Inst| {
        let (scopes, semantics) = ordering(&module[inst]);
        scopes
            .iter()
            .any(|scope| number(scope) == Scope::QueueFamily as u32)
            || semantics
                .iter()
                .any(|each| number(each) & flags.bits() != 0)
    };
    has_type(module, spirv::Op::TypeCooperativeMatrixKHR) || module.walk_functions().any(needs)
}

pub fn upgrade(module: &mut Module) {
    let is_physical = |(_, kind)| {
        matches!(
            kind,
            TypeKind::Pointer {
                class: StorageClass::PhysicalStorageBuffer,
                ..
            }
        )
    };
    let mut addressing = AddressingModel::Logical;
    if module.types.iter().any(is_physical) {
        addressing = AddressingModel::PhysicalStorageBuffer64;
        require(module, Capability::PhysicalStorageBufferAddresses);
    }
    module.header.memory_model = Some((addressing, MemoryModel::Vulkan));
    for inst in module.walk_functions().collect::<Vec<_>>() {
        let (scopes, _) = ordering(&module[inst]);
        if scopes
            .iter()
            .any(|&scope| module.as_index(scope) == Some(Scope::Device as u32))
        {
            require(module, Capability::VulkanMemoryModelDeviceScope);
        }
        match (module[inst].op, &module[inst].detail) {
            (Op::Load, _) => upgrade_access(module, inst, false),
            (Op::Store, _) => upgrade_access(module, inst, true),
            (Op::ImageRead | Op::ImageWrite, _) => upgrade_texel_access(module, inst),
            (_, Detail::Opaque(opaque)) if opaque.opcode == spirv::Op::CooperativeMatrixLoadKHR => {
                upgrade_access(module, inst, false)
            }
            (_, Detail::Opaque(opaque))
                if opaque.opcode == spirv::Op::CooperativeMatrixStoreKHR =>
            {
                upgrade_access(module, inst, true)
            }
            _ => {}
        }
    }
    remove_decorations(module);
}

fn require(module: &mut Module, capability: Capability) {
    if !module.header.capabilities.contains(&capability) {
        module.header.capabilities.push(capability);
    }
}

/// Whether the variable, or a member on the way to what `pointer` points to, has this decoration.
fn is_decorated(module: &Module, pointer: Value, kind: Kind) -> bool {
    let Some(access) = module.made_by(pointer, Op::Access) else {
        return module.decorations(pointer).has(kind);
    };
    let (base, path) = (access.operands[0], &access.operands[1..]);
    let member_has = |depth: usize| {
        let whole = module.accessed_type(module.types.pointee(module.ty(base))?, &path[..depth])?;
        let members = &module.types.as_struct(whole)?.members;
        Some(
            members[module.as_index(path[depth])? as usize]
                .decorations
                .has(kind),
        )
    };
    (0..path.len()).any(|depth| member_has(depth) == Some(true)) || is_decorated(module, base, kind)
}

fn scope_constant(module: &mut Module, scope: Scope) -> Operand {
    if scope == Scope::Device {
        require(module, Capability::VulkanMemoryModelDeviceScope);
    }
    Operand::Global(module.uint(scope as u32))
}

fn upgrade_access(module: &mut Module, inst: Inst, writes: bool) {
    let pointer = module[inst].operands[0];
    let is_volatile = is_decorated(module, pointer, Kind::Volatile);
    let scope = match module.storage_class(pointer) {
        Some(StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT) => {
            Some(Scope::Workgroup)
        }
        Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)
            if is_volatile || is_decorated(module, pointer, Kind::Coherent) =>
        {
            Some(Scope::Device)
        }
        Some(StorageClass::Input) if is_volatile => None,
        _ => return,
    };
    let mut flags = MemoryAccess::NONE;
    flags.set(MemoryAccess::VOLATILE, is_volatile);
    if scope.is_some() {
        flags |= MemoryAccess::NON_PRIVATE_POINTER;
        flags |= if writes {
            MemoryAccess::MAKE_POINTER_AVAILABLE
        } else {
            MemoryAccess::MAKE_POINTER_VISIBLE
        };
    }
    let scope = scope.map(|scope| scope_constant(module, scope));
    let data = &mut module[inst];
    if data.detail == Detail::None {
        data.detail = Detail::Memory(Vec::new());
    }
    let (operands, start) = match &mut data.detail {
        Detail::Opaque(opaque) => (&mut opaque.operands, data.operands.len()),
        Detail::Memory(operands) => (operands, 0),
        _ => return,
    };
    // An access through a buffer reference has flags already, and its alignment after them.
    match operands.get_mut(start) {
        Some(Operand::Literal(earlier)) => *earlier |= flags.bits(),
        _ => operands.push(Operand::Literal(flags.bits())),
    }
    operands.extend(scope);
}

/// The IR's operations on images have no such flags, so a coherent one becomes an opaque instruction.
fn upgrade_texel_access(module: &mut Module, inst: Inst) {
    let image = module[inst].operands[0];
    let Some(load) = module.made_by(image, Op::Load) else {
        return;
    };
    // A parameter may be any of the images.
    let root = module.root_of(load.operands[0]);
    let may_be = |global: &Value| *global == root || module.producer(root).is_none();
    let any_has = |kind| {
        module
            .global_variables()
            .filter(may_be)
            .any(|global| module.decorations(global).has(kind))
    };
    let is_volatile = any_has(Kind::Volatile);
    if !is_volatile && !any_has(Kind::Coherent) {
        return;
    }
    let (opcode, making, unformatted) = if module[inst].op == Op::ImageWrite {
        (
            spirv::Op::ImageWrite,
            ImageOperands::MAKE_TEXEL_AVAILABLE,
            Capability::StorageImageWriteWithoutFormat,
        )
    } else {
        (
            spirv::Op::ImageRead,
            ImageOperands::MAKE_TEXEL_VISIBLE,
            Capability::StorageImageReadWithoutFormat,
        )
    };
    if module
        .types
        .as_image(module.ty(image))
        .is_some_and(|image| image.format == ImageFormat::Unknown)
    {
        require(module, unformatted);
    }
    let data = &module[inst];
    let mut flags = making | ImageOperands::NON_PRIVATE_TEXEL;
    flags.set(ImageOperands::VOLATILE_TEXEL, is_volatile);
    flags.set(ImageOperands::SAMPLE, data.roles().contains(&Role::Sample));
    let mut operands = vec![Operand::Next; data.operands.len()];
    operands.insert(
        operands.len() - data.roles().len(),
        Operand::Literal(flags.bits()),
    );
    operands.push(scope_constant(module, Scope::Device));
    module[inst].op = Op::Opaque;
    module[inst].detail = Detail::Opaque(Box::new(Opaque {
        opcode,
        set: None,
        operands,
    }));
}

fn remove_decorations(module: &mut Module) {
    let stays =
        |decoration: &Decoration| !matches!(decoration.kind, Kind::Coherent | Kind::Volatile);
    for global in module.global_variables().collect::<Vec<_>>() {
        let mut decorations = module.decorations(global).to_vec();
        decorations.retain(stays);
        module.set_decorations(global, decorations);
    }
    for (_, kind) in module.types.iter().collect::<Vec<_>>() {
        if let TypeKind::Struct(id) = kind {
            let mut definition = module.types[id].clone();
            for member in &mut definition.members {
                member.decorations.retain(stays);
            }
            module.types.define_struct(id, definition);
        }
    }
}
