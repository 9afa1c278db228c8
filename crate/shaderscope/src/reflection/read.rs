//! Reads reflection off the IR.

use super::members::{self, type_name};
use super::usage::{code_of, uses};
use super::{Binding, BindingKind, EntryPoint, Reflection, Varying};
use rustc_hash::FxHashSet;
use shaderscope_ir::spirv::{
    Decoration, Dim, ExecutionMode, ExecutionModel, ImageFormat, StorageClass,
};
use shaderscope_ir::{
    self as ir, ByteSizes, Decorations, ImageType, Module, Op, Operand, Role, TypeKind, Value,
    sort_by_ranks,
};
use shaderscope_translate::{Usage, assign_slots};

/// The globals that the host binds, in order of group and number.
pub fn resources(module: &Module) -> Vec<(Value, Binding)> {
    let comparing = used_to_compare(module);
    let sizes = ByteSizes::of(module, 0);
    let mut bindings: Vec<_> = module
        .global_variables()
        .filter_map(|global| Some((global, binding(module, global, &comparing, &sizes)?)))
        .collect();
    sort_by_ranks(&mut bindings, |(_, each)| {
        [
            (each.kind == BindingKind::PushConstants).into(),
            each.group,
            each.binding,
        ]
    });
    bindings
}

pub fn reflect(module: &Module) -> Reflection {
    let (resources, bindings): (Vec<_>, Vec<_>) = resources(module).into_iter().unzip();
    Reflection {
        entry_points: module
            .entry_points
            .iter()
            .map(|entry| entry_point(module, entry, &resources))
            .collect(),
        bindings,
        sections: None,
        overrides: None,
    }
}

pub fn add_slots(bindings: &mut [Binding]) {
    let usage_of = |binding: &Binding| match binding.kind {
        BindingKind::StorageBuffer if binding.access.as_deref() == Some("read-only") => {
            Usage::ReadOnlyBuffer
        }
        BindingKind::StorageBuffer => Usage::WritableBuffer,
        BindingKind::Texture => Usage::Texture,
        BindingKind::StorageTexture => Usage::StorageTexture,
        BindingKind::Sampler | BindingKind::ComparisonSampler => Usage::Sampler,
        _ => Usage::UniformBuffer,
    };
    let slots = assign_slots(
        bindings
            .iter()
            .map(|binding| (binding.binding, usage_of(binding))),
    );
    for (binding, slots) in bindings.iter_mut().zip(slots) {
        binding.slots = Some(slots);
    }
}

fn entry_point(module: &Module, entry: &ir::EntryPoint, resources: &[Value]) -> EntryPoint {
    let stage = match entry.stage {
        ExecutionModel::Vertex => "vertex".into(),
        ExecutionModel::Fragment => "fragment".into(),
        ExecutionModel::GLCompute => "compute".into(),
        ExecutionModel::Geometry => "geometry".into(),
        ExecutionModel::TessellationControl => "tess-control".into(),
        ExecutionModel::TessellationEvaluation => "tess-eval".into(),
        // A module from SPIR-V keeps SPIR-V's own names for the rest.
        other if module.header.version.is_some() => format!("{other:?}"),
        ExecutionModel::TaskEXT => "task".into(),
        ExecutionModel::MeshEXT => "mesh".into(),
        ExecutionModel::RayGenerationKHR => "ray-generation".into(),
        ExecutionModel::ClosestHitKHR => "closest-hit".into(),
        ExecutionModel::AnyHitKHR => "any-hit".into(),
        ExecutionModel::MissKHR => "miss".into(),
        ExecutionModel::IntersectionKHR => "intersection".into(),
        ExecutionModel::CallableKHR => "callable".into(),
        other => format!("{other:?}"),
    };
    let varyings = |class| {
        let is_own =
            |global: &Value| module.entry_points.len() == 1 || entry.interface.contains(global);
        let globals = module
            .global_variables()
            .filter(|&global| module.storage_class(global) == Some(class));
        let mut varyings: Vec<_> = globals
            .filter(is_own)
            .filter_map(|global| varying(module, global))
            .collect();
        sort_by_ranks(&mut varyings, |varying| [varying.location]);
        varyings
    };
    let code = code_of(module, entry);
    let mut bindings = Vec::new();
    for (index, &resource) in (0..).zip(resources) {
        if uses(&code, resource) {
            bindings.push(index);
        }
    }
    EntryPoint {
        bindings,
        name: module.names[entry.name].into(),
        stage,
        inputs: varyings(StorageClass::Input),
        outputs: varyings(StorageClass::Output),
        workgroup_size: workgroup_size(module, entry),
    }
}

fn workgroup_size(module: &Module, entry: &ir::EntryPoint) -> Option<[u32; 3]> {
    let mode = entry.modes.iter().find(|mode| {
        matches!(
            mode.mode,
            ExecutionMode::LocalSize | ExecutionMode::LocalSizeId
        )
    })?;
    let side = |axis: usize| match *mode.operands.get(axis)? {
        Operand::Literal(side) => Some(side),
        Operand::Global(side) => module.as_index(module.default_of(side)),
        _ => None,
    };
    Some([side(0)?, side(1)?, side(2)?])
}

fn varying(module: &Module, global: Value) -> Option<Varying> {
    Some(Varying {
        location: module.decorations(global).number(Decoration::Location)?,
        name: module.name(global).unwrap_or_default().into(),
        type_name: type_name(module, module.types.pointee(module.ty(global))?),
    })
}

fn binding(
    module: &Module,
    global: Value,
    comparing: &FxHashSet<Value>,
    sizes: &ByteSizes,
) -> Option<Binding> {
    let (class, ty) = module.types.as_pointer(module.ty(global))?;
    let decorations = module.decorations(global);
    let number = decorations
        .number(Decoration::Binding)
        .or((class == StorageClass::PushConstant).then_some(0))?;
    let (ty, count) = match module.types.kind(ty) {
        TypeKind::Array {
            element, length, ..
        } => (element, Some(members::count(module, length))),
        _ => (ty, None),
    };
    let block = module.types.as_struct(ty);
    let own_name = module.name(global).filter(|name| !name.is_empty());
    let (array_offset, array_stride) = block.and_then(|_| members::open_array(module, ty)).unzip();
    let mut binding = Binding {
        group: decorations.number(Decoration::DescriptorSet).unwrap_or(0),
        binding: number,
        kind: BindingKind::Other,
        name: own_name
            .or_else(|| Some(&module.names[block?.name?]))
            .unwrap_or_default()
            .into(),
        count,
        // Bindings want a size that is a multiple of 16.
        size: block.map(|_| sizes.size(ty, &[]).saturating_add(15) & !15),
        array_offset,
        array_stride,
        members: block.map(|_| members::flatten(module, global, ty)),
        dimension: None,
        sample_type: None,
        format: None,
        access: None,
        slots: None,
        register: None,
        space: None,
        feed: None,
    };
    let compares = comparing.contains(&global);
    binding.kind = match module.types.kind(ty) {
        TypeKind::Struct(_) if class == StorageClass::PushConstant => BindingKind::PushConstants,
        TypeKind::Struct(id)
            if class == StorageClass::Uniform
                && !module.types[id].decorations.has(Decoration::BufferBlock) =>
        {
            BindingKind::UniformBuffer
        }
        TypeKind::Struct(_) => BindingKind::StorageBuffer,
        TypeKind::Sampler if compares => BindingKind::ComparisonSampler,
        TypeKind::Sampler => BindingKind::Sampler,
        TypeKind::SampledImage(_) => BindingKind::CombinedSampler,
        TypeKind::Image(image) if image.storage => BindingKind::StorageTexture,
        TypeKind::Image(_) => BindingKind::Texture,
        _ => BindingKind::Other,
    };
    if let Some(image) = module.types.as_image(ty) {
        describe_image(
            &mut binding,
            ImageType {
                depth: image.depth || compares,
                ..image
            },
        );
    }
    if matches!(
        binding.kind,
        BindingKind::StorageBuffer | BindingKind::StorageTexture
    ) {
        let forbids = |kind| {
            decorations.has(kind)
                || block.is_some_and(|block| {
                    block
                        .members
                        .iter()
                        .all(|member| member.decorations.has(kind))
                })
        };
        let access = match (
            forbids(Decoration::NonWritable),
            forbids(Decoration::NonReadable),
        ) {
            (true, _) => "read-only",
            (_, true) if block.is_none() => "write-only",
            _ => "read-write",
        };
        binding.access = Some(access.into());
    }
    Some(binding)
}

fn describe_image(binding: &mut Binding, image: ImageType) {
    let dimension = match image.dimension {
        Dim::Dim1D | Dim::DimBuffer => "1d",
        Dim::Dim3D => "3d",
        Dim::DimCube => "cube",
        _ => "2d",
    };
    binding.dimension = Some(format!(
        "{dimension}{}",
        if image.arrayed { "-array" } else { "" }
    ));
    let sample_type = match image.texel {
        _ if image.depth => "depth",
        texel if texel.is_float() => "float",
        texel if texel.is_signed() => "sint",
        _ => "uint",
    };
    binding.sample_type = Some(sample_type.into());
    binding.format = (image.format != ImageFormat::Unknown).then(|| match image.format {
        ImageFormat::R11fG11fB10f => "r11f_g11f_b10f".into(),
        ImageFormat::Rgb10A2 => "rgb10_a2".into(),
        ImageFormat::Rgb10a2ui => "rgb10_a2ui".into(),
        format => format!("{format:?}")
            .replace("Snorm", "_snorm")
            .to_ascii_lowercase(),
    });
}

/// Every value, globals included, that leads to an image or a sampler with which depths are compared.
fn used_to_compare(module: &Module) -> FxHashSet<Value> {
    let compares = |inst: &&ir::InstData| inst.roles().contains(&Role::Reference);
    let insts = || module.walk_functions().map(|inst| &module[inst]);
    let mut pending: Vec<Value> = insts()
        .filter(compares)
        .map(|inst| inst.operands[0])
        .collect();
    let mut found = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if !found.insert(value) {
            continue;
        }
        match module.producer(value).map(|inst| &module[inst]) {
            Some(inst) if inst.op == Op::Combine => pending.extend(&inst.operands),
            Some(inst) => pending.extend(inst.operands.first()),
            None => pending.extend(insts().filter_map(|call| {
                let position = module
                    .parameters(call.callee()?)
                    .iter()
                    .position(|&parameter| parameter == value)?;
                call.operands.get(position)
            })),
        }
    }
    found
}
