//! Reports, at its place in the source, each feature that WebGPU lacks and that no pass can
//! rewrite.
//!
//! ```text
//! %y: double = sqrt %x    =>    error: WebGPU has no `double`
//! ```
//!
//! Each feature is reported once, where it is first met. The module does not change.

use super::globals;
use crate::analysis::CallGraph;
use crate::{Context, Pass};
use shaderscope_ir::spirv::{
    BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, ImageFormat, StorageClass,
};
use shaderscope_ir::{
    ByteSizes, Decorations, Detail, Diagnostic, Effect, IS_COMPLETE, ImageType, InstData, Module,
    Op, Opaque, Operand, Role, Scalar, SideTable, Span, Type, TypeKind, Value, spirv,
};

pub const PASS: Pass = Pass {
    name: "check-features",
    help: "Refuses what WebGPU has no way to say",
    run,
};

/// What WebGPU lacks, worded to follow "WebGPU has no".
type Feature = &'static str;

/// The most scalars in a type. With padding each may take 16 bytes, and WGSL's sizes are 32-bit
/// numbers.
const MOST_COMPONENTS: usize = 256_000_000;
/// The largest size that naga takes, less the padding at a struct's end.
const MOST_BYTES: u32 = i32::MAX as u32 - 15;
/// Far more than any adapter has.
const LAST_LOCATION: u32 = 255;

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut found: Vec<(Span, String)> = Vec::new();
    let mut note = |span: Span, feature: &str| {
        if found.iter().all(|(_, earlier)| earlier != feature) {
            found.push((span, feature.into()));
        }
    };
    for entry in &module.entry_points {
        if let Some(feature) = in_stage(entry.stage) {
            // The built-ins of such a stage would only give more errors with the same cause.
            context
                .diagnostics
                .push(refusal(module[entry.function].location.span, feature));
            return false;
        }
    }
    let is_position = |global| module.decorations(global).built_in() == Some(BuiltIn::Position);
    for entry in &module.entry_points {
        if entry.stage == ExecutionModel::Vertex && !module.global_variables().any(is_position) {
            note(
                module[entry.function].location.span,
                "vertex shaders that write no position",
            );
        }
    }
    for entry in &module.entry_points {
        let mut modes = entry.modes.iter();
        let tests_early = modes.any(|mode| mode.mode == ExecutionMode::EarlyFragmentTests);
        if tests_early && writes_resources(module) {
            note(
                module[entry.function].location.span,
                "early fragment tests for a shader that writes buffers or images",
            );
        }
    }
    let in_type = features_of_types(module);
    let in_value = |&value: &Value| {
        module
            .ty(value)
            .scalar()
            .map_or(in_type[module.ty(value)], in_scalar)
    };
    for global in module.global_variables() {
        let span = globals::declared_at(module, global);
        if let Some(feature) = in_value(&global) {
            note(span, feature);
        }
        let location = module.decorations(global).number(Decoration::Location);
        if location.is_some_and(|location| location > LAST_LOCATION) {
            note(span, &format!("location past {LAST_LOCATION}"));
        }
        if let Some(built_in) = module.decorations(global).built_in()
            && !is_in_webgpu(built_in)
        {
            note(span, &format!("`{built_in:?}` built-in"));
        }
    }
    for inst in module.walk_functions().map(|inst| &module[inst]) {
        let feature = in_inst(module, inst)
            .or_else(|| inst.results.iter().chain(&inst.operands).find_map(in_value));
        if let Some(feature) = feature {
            note(inst.location.span, feature);
        }
    }
    let graph = CallGraph::of(module);
    for &function in &module.function_order {
        if module.is_imported(function) {
            note(module[function].location.span, "functions without a body");
        } else if graph.is_recursive[function] {
            note(module[function].location.span, "recursion");
        }
    }
    context
        .diagnostics
        .extend(found.iter().map(|(span, feature)| refusal(*span, feature)));
    false
}

/// The error for something that WebGPU lacks. `feature` is worded to follow "WebGPU has no".
pub fn refusal(span: Span, feature: &str) -> Diagnostic {
    Diagnostic::error(span, format!("WebGPU has no {feature}"))
        .help("this shader still compiles to SPIR-V for Vulkan")
}

fn writes_resources(module: &Module) -> bool {
    globals::storage_buffers(module).any(|buffer| globals::may_be_written(module, buffer))
        || module
            .walk_functions()
            .any(|inst| module[inst].op == Op::ImageWrite)
}

fn in_stage(stage: ExecutionModel) -> Option<Feature> {
    match stage {
        ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute => None,
        ExecutionModel::Geometry => Some("geometry shaders"),
        ExecutionModel::TessellationControl | ExecutionModel::TessellationEvaluation => {
            Some("tessellation shaders")
        }
        ExecutionModel::TaskNV
        | ExecutionModel::MeshNV
        | ExecutionModel::TaskEXT
        | ExecutionModel::MeshEXT => Some("mesh shaders"),
        ExecutionModel::Kernel => Some("OpenCL kernels"),
        _ => Some("ray tracing"),
    }
}

fn in_scalar(scalar: Scalar) -> Option<Feature> {
    match scalar {
        Scalar::Double => Some("`double`"),
        Scalar::Int8 | Scalar::Uint8 => Some("8-bit integers"),
        Scalar::Int16 | Scalar::Uint16 => Some("16-bit integers"),
        Scalar::Int64 | Scalar::Uint64 => Some("64-bit integers"),
        _ => None,
    }
}

/// The missing feature that each type needs, if any.
fn features_of_types(module: &Module) -> SideTable<Type, Option<Feature>> {
    let mut features = SideTable::default();
    let bytes = ByteSizes::of(module, 1);
    for ty in module.types.parts_first() {
        let in_part = |part: Type| part.scalar().map_or(features[part], in_scalar);
        features[ty] = match module.types.kind(ty) {
            _ if module.types.components(ty) > MOST_COMPONENTS => {
                Some("types of more than 256 million numbers")
            }
            _ if bytes.size(ty, &[]) > MOST_BYTES => Some("types of 2 GiB or more"),
            TypeKind::Array { element, .. } => in_part(element),
            TypeKind::Struct(id) => module.types[id]
                .members
                .iter()
                .find_map(|member| in_part(member.ty)),
            TypeKind::Pointer {
                class: StorageClass::PhysicalStorageBuffer,
                ..
            } => Some("buffer references"),
            TypeKind::Pointer { pointee, .. } => in_part(pointee),
            TypeKind::Image(image) | TypeKind::SampledImage(image) => in_image(image),
            TypeKind::Opaque(id) => in_opaque_type(&module.types[id].instruction),
            _ => None,
        };
    }
    features
}

fn in_opaque_type(declaration: &Opaque) -> Option<Feature> {
    match (declaration.opcode, &declaration.operands[..]) {
        (spirv::Op::TypeFloat, [Operand::Literal(16)]) => None,
        (spirv::Op::TypeFloat | spirv::Op::TypeInt, _) => Some("numbers of this width"),
        (spirv::Op::TypeAccelerationStructureKHR | spirv::Op::TypeRayQueryKHR, _) => {
            Some("ray tracing")
        }
        (spirv::Op::TypeCooperativeMatrixKHR, _) => Some("cooperative matrices"),
        (spirv::Op::TypeTensorARM, _) => Some("tensors"),
        _ => None,
    }
}

fn in_image(image: ImageType) -> Option<Feature> {
    match image.dimension {
        Dim::DimRect => Some("rectangle textures"),
        Dim::DimBuffer => Some("texture buffers"),
        Dim::DimSubpassData => Some("subpass inputs"),
        Dim::Dim1D if image.arrayed => Some("arrays of 1D textures"),
        Dim::DimCube if image.storage => Some("cube maps as storage images"),
        _ if image.multisampled && (image.arrayed || image.storage) => {
            Some("multisampled arrays or storage images")
        }
        _ if image.storage && image.format == ImageFormat::Unknown => {
            Some("storage images without a format")
        }
        _ => None,
    }
}

fn is_in_webgpu(built_in: BuiltIn) -> bool {
    let in_vertex = matches!(
        built_in,
        BuiltIn::Position | BuiltIn::VertexIndex | BuiltIn::InstanceIndex | BuiltIn::ClipDistance
    );
    let in_fragment = matches!(
        built_in,
        BuiltIn::FragCoord
            | BuiltIn::FragDepth
            | BuiltIn::FrontFacing
            | BuiltIn::SampleId
            | BuiltIn::SampleMask
            | BuiltIn::PrimitiveId
    );
    let in_compute = matches!(
        built_in,
        BuiltIn::GlobalInvocationId
            | BuiltIn::LocalInvocationId
            | BuiltIn::LocalInvocationIndex
            | BuiltIn::WorkgroupId
            | BuiltIn::NumWorkgroups
    );
    let of_subgroups = matches!(
        built_in,
        BuiltIn::SubgroupSize
            | BuiltIn::SubgroupLocalInvocationId
            | BuiltIn::SubgroupId
            | BuiltIn::NumSubgroups
    );
    in_vertex || in_fragment || in_compute || of_subgroups
}

fn in_inst(module: &Module, inst: &InstData) -> Option<Feature> {
    match inst.op {
        Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
            Some("`interpolateAt` functions")
        }
        Op::Opaque => in_opaque(module, inst),
        op if IS_COMPLETE && op.effect() == Effect::Subgroup => in_subgroup(module, inst),
        Op::ControlBarrier | Op::MemoryBarrier
            if IS_COMPLETE
                && module.as_index(inst.operands[0]) == Some(spirv::Scope::Subgroup as u32) =>
        {
            Some("barriers for a subgroup")
        }
        Op::IntegerDot if IS_COMPLETE && inst.operands.len() == 3 => {
            Some("saturating dot products")
        }
        Op::QueryLod => Some("`textureQueryLod`"),
        Op::TexelPointer => Some("atomic operations on images"),
        Op::FromHandle | Op::ToHandle => Some("bindless handles"),
        Op::AtomicAdd | Op::AtomicMin | Op::AtomicMax | Op::AtomicExchange | Op::AtomicLoad
            if module
                .ty(inst.results[0])
                .scalar()
                .is_some_and(Scalar::is_float) =>
        {
            Some("atomic operations on floats")
        }
        Op::Sample | Op::SampleLevel | Op::Gather => in_sampling(module, inst),
        op if op.name().starts_with("atomic_") && is_lane(module, inst.operands[0]) => {
            Some("atomic operations on the components of a vector")
        }
        _ => None,
    }
}

/// `expand-operations` spells out the other operations on subgroups that WGSL lacks.
fn in_subgroup(module: &Module, inst: &InstData) -> Option<Feature> {
    let is_scan = matches!(inst.detail, Detail::Scan { .. });
    match (inst.op, &inst.operands[..]) {
        (op, [_, _]) if op.joins_by().is_some() => Some("clusters within a subgroup"),
        (Op::SubgroupAdd | Op::SubgroupMul | Op::BallotCount, _) => None,
        _ if is_scan => Some("scans of a subgroup other than sums and products"),
        (Op::BallotLowest | Op::BallotHighest, _) => Some("searches of a ballot"),
        (Op::QuadBroadcast, &[_, number]) if !module.is_constant(number) => {
            Some("broadcasts from a computed place in a quad")
        }
        _ => None,
    }
}

fn in_opaque(module: &Module, inst: &InstData) -> Option<Feature> {
    if !IS_COMPLETE {
        return in_opaque_coordinate(module, inst);
    }
    let Detail::Opaque(opaque) = &inst.detail else {
        return None;
    };
    match opaque.opcode {
        spirv::Op::ReadClockKHR => Some("clocks"),
        spirv::Op::IsHelperInvocationEXT => Some("way to tell a helper invocation"),
        spirv::Op::BeginInvocationInterlockEXT | spirv::Op::EndInvocationInterlockEXT => {
            Some("interlocks between fragments")
        }
        spirv::Op::GroupNonUniformQuadAllKHR | spirv::Op::GroupNonUniformQuadAnyKHR => {
            Some("votes within a quad")
        }
        spirv::Op::AssumeTrueKHR | spirv::Op::ExpectKHR => Some("assumptions or expectations"),
        _ => in_opaque_coordinate(module, inst),
    }
}

/// Checks the coordinate of an opaque instruction on an image. No rule of the IR has done so, and
/// naga takes it on trust.
fn in_opaque_coordinate(module: &Module, inst: &InstData) -> Option<Feature> {
    let [image, coordinate, ..] = inst.operands[..] else {
        return None;
    };
    let image = module.types.as_image(module.ty(image))?;
    let ty = module.ty(coordinate);
    let needed = image.coordinate_lanes(ty.scalar().is_some_and(Scalar::is_float));
    if ty.lanes().is_some_and(|lanes| lanes >= needed) {
        None
    } else {
        Some("image coordinates of this type")
    }
}

/// Whether the pointer leads to one lane of a vector.
fn is_lane(module: &Module, pointer: Value) -> bool {
    let Some([base, path @ .., _]) = module
        .made_by(pointer, Op::Access)
        .map(|access| &access.operands[..])
    else {
        return false;
    };
    module
        .accessed_type(globals::pointee(module, *base), path)
        .is_some_and(Type::is_vector)
}

fn in_sampling(module: &Module, inst: &InstData) -> Option<Feature> {
    let compares = inst.roles().contains(&Role::Reference);
    let texel = module.types.as_image(module.ty(inst.operands[0]))?.texel;
    let in_role = |&role: &Role| match role {
        Role::Offsets => Some("`textureGatherOffsets`"),
        Role::MinLod => Some("lower bound on the mip level"),
        Role::Offset if !module.is_constant(inst.operand_for(role)?) => {
            Some("texture offsets that are not constant")
        }
        Role::Bias if compares => Some("bias in depth comparisons"),
        Role::Lod if compares && module.as_number(inst.operand_for(role)?) != Some(0.0) => {
            Some("depth comparisons at a mip level other than 0")
        }
        _ => None,
    };
    if let Some(feature) = inst.roles().iter().find_map(in_role) {
        return Some(feature);
    }
    if !texel.is_float() && inst.op != Op::Gather {
        return Some("sampling of integer textures, only `texelFetch`");
    }
    None
}
