//! Works out the capabilities and extensions that a module needs from what is written into it. The
//! grammar knows those of opcodes and enumerants; the rules here are for what depends on a
//! combination.

use super::narrow::{self, holds};
use super::{Emitter, plain};
use crate::grammar::{self, Kind};
use rspirv::spirv::{self, BuiltIn, Capability, Dim, ExecutionModel, ImageFormat, StorageClass};
use rustc_hash::FxHashSet;
use shaderscope_ir::{
    ArrayLength, Decoration, Decorations, IS_COMPLETE, IS_FIRST_MODULE, ImageType, InstData,
    Module, Op, Operand, Scalar, Type, TypeKind, leave_to_full_module,
};
use std::collections::BTreeSet;

/// What the emitter has used so far. Each method takes note of one kind of thing.
#[derive(Default)]
pub(super) struct Requirements {
    capabilities: BTreeSet<Capability>,
    /// The opcodes and the enumerants are kept in the order of first use, so that the outcome does
    /// not depend on hashing.
    opcodes: Vec<spirv::Op>,
    enumerants: Vec<(Kind, u32)>,
    /// The same enumerants, as a set.
    seen: FxHashSet<(Kind, u32)>,
}

impl Requirements {
    pub fn add(&mut self, capability: Capability) {
        self.capabilities.insert(capability);
    }

    #[inline]
    pub fn opcode(&mut self, opcode: spirv::Op) {
        // These hold nearly every instruction of a shader, and need nothing that `Shader` does not
        // give.
        let common = [
            spirv::Op::Function..=spirv::Op::ImageWrite,
            spirv::Op::ConvertFToU..=spirv::Op::FConvert,
            spirv::Op::SNegate..=spirv::Op::IsInf,
            spirv::Op::LogicalEqual..=spirv::Op::Fwidth,
            spirv::Op::Phi..=spirv::Op::Unreachable,
        ];
        if !matches!(opcode, spirv::Op::ExtInst | spirv::Op::Bitcast)
            && !common.iter().any(|range| range.contains(&opcode))
            && !self.opcodes.contains(&opcode)
        {
            self.opcodes.push(opcode);
        }
    }

    pub fn enumerant(&mut self, kind: Kind, value: u32) {
        if self.seen.insert((kind, value)) {
            self.enumerants.push((kind, value));
        }
    }

    /// A block such as `gl_PerVertex` declares built-ins that the shader may never touch. So the
    /// point size and the clip and cull distances count there only once they are accessed.
    pub fn decoration(&mut self, decoration: &Decoration, is_on_member: bool) {
        self.enumerant(Kind::Decoration, decoration.kind as u32);
        if let (spirv::Decoration::BuiltIn, &[Operand::Literal(built_in)]) =
            (decoration.kind, &decoration.operands[..])
        {
            let is_optional = [
                BuiltIn::PointSize,
                BuiltIn::ClipDistance,
                BuiltIn::CullDistance,
            ]
            .map(|known| known as u32);
            if !(is_on_member && is_optional.contains(&built_in)) {
                self.enumerant(Kind::BuiltIn, built_in);
            }
        }
    }

    pub fn image(&mut self, image: ImageType) {
        let by_use = |sampled, storage| Some(if image.storage { storage } else { sampled });
        self.capabilities.extend(match image.dimension {
            Dim::Dim1D => by_use(Capability::Sampled1D, Capability::Image1D),
            Dim::DimRect => by_use(Capability::SampledRect, Capability::ImageRect),
            Dim::DimBuffer => by_use(Capability::SampledBuffer, Capability::ImageBuffer),
            Dim::DimCube if image.arrayed => {
                by_use(Capability::SampledCubeArray, Capability::ImageCubeArray)
            }
            Dim::DimSubpassData => Some(Capability::InputAttachment),
            _ => None,
        });
        if image.multisampled && image.storage && image.dimension != Dim::DimSubpassData {
            self.add(Capability::StorageImageMultisample);
            if image.arrayed {
                self.add(Capability::ImageMSArray);
            }
        }
        if image.texel.width() == 64 {
            self.add(Capability::Int64ImageEXT);
        }
        self.enumerant(Kind::ImageFormat, image.format as u32);
    }

    pub fn variable(&mut self, module: &Module, class: StorageClass, ty: Type) {
        let is_resource = matches!(
            class,
            StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer
        );
        if is_resource
            && matches!(
                module.types.kind(ty),
                TypeKind::Array {
                    length: ArrayLength::Runtime,
                    ..
                }
            )
        {
            self.add(Capability::RuntimeDescriptorArray);
        }
        self.narrow_storage(module, class, ty);
    }

    /// Numbers of fewer than 32 bits need a capability for each kind of memory that holds them.
    fn narrow_storage(&mut self, module: &Module, class: StorageClass, ty: Type) {
        let Some((for_8_bits, for_16_bits)) = narrow::storage_capabilities(class) else {
            return;
        };
        if self.capabilities.contains(&Capability::Int8)
            && holds(module, ty, |scalar| scalar.width() == 8)
        {
            self.add(for_8_bits);
        }
        let uses_16_bits = self.capabilities.contains(&Capability::Float16)
            || self.capabilities.contains(&Capability::Int16);
        if uses_16_bits && holds(module, ty, |scalar| scalar.width() == 16) {
            self.add(for_16_bits);
        }
    }

    pub fn operation(&mut self, module: &Module, data: &InstData) {
        let Some(&first) = data.operands.first() else {
            return;
        };
        match data.op {
            Op::Access => self.access(module, data),
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
                self.add(Capability::InterpolationFunction)
            }
            Op::ImageRead | Op::ImageWrite => {
                let is_unformatted = |image: ImageType| {
                    image.format == ImageFormat::Unknown && image.dimension != Dim::DimSubpassData
                };
                if module
                    .types
                    .as_image(module.ty(first))
                    .is_some_and(is_unformatted)
                {
                    self.add(if data.op == Op::ImageRead {
                        Capability::StorageImageReadWithoutFormat
                    } else {
                        Capability::StorageImageWriteWithoutFormat
                    });
                }
            }
            Op::Load | Op::Store if IS_COMPLETE => {
                if let Some((class @ StorageClass::PhysicalStorageBuffer, ty)) =
                    module.types.as_pointer(module.ty(first))
                {
                    self.narrow_storage(module, class, ty);
                }
            }
            // Any other operation that writes through a pointer is atomic.
            op if IS_COMPLETE && op.effect() == shaderscope_ir::Effect::Write && op != Op::Call => {
                if let Some(scalar) = module
                    .types
                    .pointee(module.ty(first))
                    .and_then(Type::scalar)
                {
                    self.capabilities.extend(for_atomic(op, scalar));
                }
            }
            _ => {}
        }
    }

    /// An access needs a capability if it reaches a built-in member of a block, or if it picks from
    /// an array of resources by an index that is not uniform.
    fn access(&mut self, module: &Module, data: &InstData) {
        let types = &module.types;
        let indices = &data.operands[1..];
        let Some((class, whole)) = types.as_pointer(module.ty(data.operands[0])) else {
            return;
        };
        if matches!(class, StorageClass::Input | StorageClass::Output) {
            for (depth, &index) in indices.iter().enumerate().take(2) {
                let block = module
                    .accessed_type(whole, &indices[..depth])
                    .and_then(|ty| types.as_struct(ty));
                let member =
                    block.and_then(|block| block.members.get(module.as_index(index)? as usize));
                if let Some(built_in) = member.and_then(|member| member.decorations.built_in()) {
                    self.enumerant(Kind::BuiltIn, built_in as u32);
                }
            }
        }
        let is_non_uniform = |value| module.decorations(value).has(spirv::Decoration::NonUniform);
        if let TypeKind::Array { element, .. } = types.kind(whole)
            && data
                .results
                .iter()
                .chain(indices.first())
                .copied()
                .any(is_non_uniform)
        {
            self.capabilities
                .extend(non_uniform_indexing(class, types.as_image(element)));
        }
    }

    /// Adds the capabilities of the built-ins whose needs depend on the stage, which the grammar
    /// cannot tell.
    fn built_ins_in(&mut self, stage: ExecutionModel) {
        if stage == ExecutionModel::MeshEXT {
            // Its own capability covers them all.
            return;
        }
        let before_geometry = matches!(
            stage,
            ExecutionModel::Vertex
                | ExecutionModel::TessellationControl
                | ExecutionModel::TessellationEvaluation
        );
        let point_size = match stage {
            ExecutionModel::Geometry => Capability::GeometryPointSize,
            ExecutionModel::TessellationControl | ExecutionModel::TessellationEvaluation => {
                Capability::TessellationPointSize
            }
            _ => Capability::Shader,
        };
        let layer = if before_geometry {
            Capability::ShaderLayer
        } else {
            Capability::Geometry
        };
        let viewport = if before_geometry {
            Capability::ShaderViewportIndex
        } else {
            Capability::MultiViewport
        };
        for (built_in, capability) in [
            (BuiltIn::PointSize, point_size),
            (BuiltIn::Layer, layer),
            (BuiltIn::ViewportIndex, viewport),
        ] {
            if self.seen.contains(&(Kind::BuiltIn, built_in as u32)) {
                self.add(capability);
            }
        }
    }

    /// The capabilities of a shader that [`plain`] knows enough about. It needs no extension.
    fn of_plain_shader(mut self) -> Vec<Capability> {
        let mut is_known = self
            .enumerants
            .iter()
            .all(|&(kind, value)| plain::needs_nothing(kind, value));
        for &opcode in &self.opcodes {
            match plain::capability_of(opcode) {
                Some(capability) => self.capabilities.extend([capability]),
                None => is_known = false,
            }
        }
        if !is_known || !self.capabilities.iter().copied().all(plain::is_core) {
            leave_to_full_module();
        }
        self.capabilities.into_iter().collect()
    }

    /// The grammar lists capabilities of which any one will do. This adds the first that suits a
    /// shader, unless one is there already. `Matrix` always is, since `Shader` implies it.
    fn any_of(&mut self, choices: &[Capability]) {
        let is_met = choices
            .iter()
            .any(|choice| *choice == Capability::Matrix || self.capabilities.contains(choice));
        let suits = |choice: &&Capability| {
            !matches!(choice, Capability::Kernel | Capability::SubgroupBallotKHR)
        };
        if !is_met && let Some(&choice) = choices.iter().find(suits) {
            self.add(choice);
        }
    }
}

fn for_atomic(op: Op, scalar: Scalar) -> Option<Capability> {
    Some(match (op, scalar) {
        (_, Scalar::Int64 | Scalar::Uint64) => Capability::Int64Atomics,
        (Op::AtomicAdd, Scalar::Half) => Capability::AtomicFloat16AddEXT,
        (Op::AtomicAdd, Scalar::Float) => Capability::AtomicFloat32AddEXT,
        (Op::AtomicAdd, Scalar::Double) => Capability::AtomicFloat64AddEXT,
        (Op::AtomicMin | Op::AtomicMax, Scalar::Half) => Capability::AtomicFloat16MinMaxEXT,
        (Op::AtomicMin | Op::AtomicMax, Scalar::Float) => Capability::AtomicFloat32MinMaxEXT,
        (Op::AtomicMin | Op::AtomicMax, Scalar::Double) => Capability::AtomicFloat64MinMaxEXT,
        _ => return None,
    })
}

fn non_uniform_indexing(class: StorageClass, image: Option<ImageType>) -> Option<Capability> {
    Some(
        match (class, image.map(|image| (image.dimension, image.storage))) {
            (_, Some((Dim::DimSubpassData, _))) => {
                Capability::InputAttachmentArrayNonUniformIndexing
            }
            (_, Some((Dim::DimBuffer, false))) => {
                Capability::UniformTexelBufferArrayNonUniformIndexing
            }
            (_, Some((Dim::DimBuffer, true))) => {
                Capability::StorageTexelBufferArrayNonUniformIndexing
            }
            (_, Some((_, true))) => Capability::StorageImageArrayNonUniformIndexing,
            (StorageClass::UniformConstant, _) => Capability::SampledImageArrayNonUniformIndexing,
            (StorageClass::Uniform, _) => Capability::UniformBufferArrayNonUniformIndexing,
            (StorageClass::StorageBuffer, _) => Capability::StorageBufferArrayNonUniformIndexing,
            _ => return None,
        },
    )
}

/// Of extensions that bring the same thing, the most widely supported.
fn preferred(extensions: &[&'static str]) -> Option<&'static str> {
    extensions
        .iter()
        .copied()
        .min_by_key(|name| (!name.starts_with("SPV_KHR"), !name.starts_with("SPV_EXT")))
}

impl<'a> Emitter<'a> {
    pub fn capabilities_and_extensions(&mut self) -> (Vec<Capability>, BTreeSet<&'a str>) {
        let header = &self.module.header;
        if !header.capabilities.is_empty() || !header.extensions.is_empty() {
            leave_to_full_module();
        }
        let is_imported = header.version.is_some() && !header.capabilities.is_empty();
        let mut extensions: BTreeSet<&str> = header.extensions.iter().map(String::as_str).collect();
        let capabilities = if is_imported && !self.for_naga() {
            // An imported module has said what it needs, and no pass makes it need more.
            header.capabilities.clone()
        } else {
            if self.for_naga() {
                // naga refuses an extension that it does not know, even where nothing uses it.
                extensions.clear();
            }
            if IS_COMPLETE && !self.for_naga() {
                narrow::drop_needless(self.module, &mut self.requirements.capabilities);
            }
            if !is_imported {
                self.requirements.capabilities.extend(&header.capabilities);
            }
            self.derive(&mut extensions)
        };
        if self.minor_version < 6
            && self
                .imports
                .iter()
                .any(|(name, _)| name.starts_with("NonSemantic."))
        {
            extensions.insert("SPV_KHR_non_semantic_info");
        }
        (capabilities, extensions)
    }

    /// Looks up in the grammar what has been used. Gives the capabilities, and adds to
    /// `extensions`.
    fn derive(&mut self, extensions: &mut BTreeSet<&'a str>) -> Vec<Capability> {
        let mut needs = std::mem::take(&mut self.requirements);
        needs.add(Capability::Shader);
        if self.module.entry_points.is_empty() {
            needs.add(Capability::Linkage);
        }
        if let Some((_, spirv::MemoryModel::Vulkan)) = self.module.header.memory_model {
            needs.add(Capability::VulkanMemoryModel);
        }
        for entry in &self.module.entry_points {
            needs
                .enumerants
                .insert(0, (Kind::ExecutionModel, entry.stage as u32));
            needs.built_ins_in(entry.stage);
        }
        if IS_FIRST_MODULE {
            return needs.of_plain_shader();
        }
        for (kind, value) in std::mem::take(&mut needs.enumerants) {
            let Some(operand) = grammar::operand_of(kind, value) else {
                continue;
            };
            let capabilities = operand.required_capabilities();
            needs.any_of(&capabilities);
            let is_core = (kind, value) == (Kind::StorageClass, StorageClass::StorageBuffer as u32)
                && self.minor_version >= 3;
            if !is_core
                && capabilities
                    .iter()
                    .all(|&capability| capability == Capability::Shader)
            {
                extensions.extend(preferred(&operand.required_extensions()));
            }
        }
        for opcode in std::mem::take(&mut needs.opcodes) {
            if let Some(entry) = grammar::instruction(opcode as u32) {
                needs.any_of(entry.capabilities);
                // Where several capabilities will do, the one that is there names its own extension.
                if entry.capabilities.len() < 2 {
                    extensions.extend(preferred(entry.extensions));
                }
            }
        }
        for &capability in &needs.capabilities {
            extensions.extend(preferred(
                &rspirv::dr::Operand::Capability(capability).required_extensions(),
            ));
        }
        if self.minor_version >= 5 {
            extensions.retain(|name| !CORE_SINCE_1_5.contains(name));
        }
        needs.capabilities.into_iter().collect()
    }
}

const CORE_SINCE_1_5: [&str; 8] = [
    "SPV_KHR_16bit_storage",
    "SPV_KHR_8bit_storage",
    "SPV_EXT_descriptor_indexing",
    "SPV_KHR_device_group",
    "SPV_KHR_multiview",
    "SPV_KHR_physical_storage_buffer",
    "SPV_KHR_shader_draw_parameters",
    "SPV_KHR_vulkan_memory_model",
];
