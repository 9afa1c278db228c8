//! Works out the capabilities and extensions that a module needs from what is written into it. The grammar knows
//! those of opcodes and enumerants; the rules here are for what depends on a combination.

use super::Emitter;
use crate::grammar::{self, Kind};
use rspirv::spirv::{self, BuiltIn, Capability, Dim, ExecutionModel, ImageFormat, StorageClass};
use rustc_hash::FxHashSet;
use shaderscope_ir::{
    ArrayLength, Decoration, Decorations, ImageType, InstData, Module, Op, Operand, Scalar, Type,
    TypeKind,
};
use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct Requirements {
    capabilities: BTreeSet<Capability>,
    /// These two are in the order of first use, so that the outcome does not depend on hashing.
    opcodes: Vec<spirv::Op>,
    enumerants: Vec<(Kind, u32)>,
    seen: FxHashSet<(Kind, u32)>,
}

impl Requirements {
    pub fn add(&mut self, capability: Capability) {
        self.capabilities.insert(capability);
    }

    #[inline]
    pub fn opcode(&mut self, opcode: spirv::Op) {
        use spirv::Op::*;
        // These hold nearly every instruction of a shader, and need nothing that `Shader` does not give.
        let common = [
            Function..=ImageWrite,
            ConvertFToU..=FConvert,
            SNegate..=IsInf,
            LogicalEqual..=Fwidth,
            Phi..=Unreachable,
        ];
        if !matches!(opcode, ExtInst | Bitcast)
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

    /// A built-in that is a member of a block only counts where it is accessed.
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
        use Capability::*;
        let by_use = |sampled, storage| Some(if image.storage { storage } else { sampled });
        self.capabilities.extend(match image.dimension {
            Dim::Dim1D => by_use(Sampled1D, Image1D),
            Dim::DimRect => by_use(SampledRect, ImageRect),
            Dim::DimBuffer => by_use(SampledBuffer, ImageBuffer),
            Dim::DimCube if image.arrayed => by_use(SampledCubeArray, ImageCubeArray),
            Dim::DimSubpassData => Some(InputAttachment),
            _ => None,
        });
        if image.multisampled && image.storage && image.dimension != Dim::DimSubpassData {
            self.add(StorageImageMultisample);
            self.capabilities
                .extend(image.arrayed.then_some(ImageMSArray));
        }
        self.capabilities
            .extend((image.texel.width() == 64).then_some(Int64ImageEXT));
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
    }

    pub fn operation(&mut self, module: &Module, data: &InstData) {
        use Capability::*;
        let Some(&first) = data.operands.first() else {
            return;
        };
        match data.op {
            Op::Access => self.access(module, data),
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
                self.add(InterpolationFunction)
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
                        StorageImageReadWithoutFormat
                    } else {
                        StorageImageWriteWithoutFormat
                    });
                }
            }
            op if op.effect() == shaderscope_ir::Effect::Write
                && !matches!(op, Op::Store | Op::Call) =>
            {
                match module
                    .types
                    .pointee(module.ty(first))
                    .and_then(Type::scalar)
                {
                    Some(Scalar::Int64 | Scalar::Uint64) => self.add(Int64Atomics),
                    Some(Scalar::Float) if op == Op::AtomicAdd => self.add(AtomicFloat32AddEXT),
                    Some(Scalar::Double) if op == Op::AtomicAdd => self.add(AtomicFloat64AddEXT),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn access(&mut self, module: &Module, data: &InstData) {
        let (types, indices) = (&module.types, &data.operands[1..]);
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

    /// What the grammar cannot tell, since it depends on the stage.
    fn built_ins_in(&mut self, stage: ExecutionModel) {
        use {Capability::*, ExecutionModel as Stage};
        let before_geometry = matches!(
            stage,
            Stage::Vertex | Stage::TessellationControl | Stage::TessellationEvaluation
        );
        let point_size = match stage {
            Stage::Geometry => GeometryPointSize,
            Stage::TessellationControl | Stage::TessellationEvaluation => TessellationPointSize,
            _ => Shader,
        };
        for (built_in, capability) in [
            (BuiltIn::PointSize, point_size),
            (
                BuiltIn::Layer,
                if before_geometry {
                    ShaderLayer
                } else {
                    Geometry
                },
            ),
            (
                BuiltIn::ViewportIndex,
                if before_geometry {
                    ShaderViewportIndex
                } else {
                    MultiViewport
                },
            ),
        ] {
            if self.seen.contains(&(Kind::BuiltIn, built_in as u32)) {
                self.add(capability);
            }
        }
    }

    /// The grammar lists capabilities of which any one will do.
    fn any_of(&mut self, choices: &[Capability]) {
        if !choices
            .iter()
            .any(|choice| *choice == Capability::Matrix || self.capabilities.contains(choice))
        {
            self.capabilities
                .extend(choices.iter().find(|&&choice| choice != Capability::Kernel));
        }
    }
}

fn non_uniform_indexing(class: StorageClass, image: Option<ImageType>) -> Option<Capability> {
    use Capability::*;
    Some(
        match (class, image.map(|image| (image.dimension, image.storage))) {
            (_, Some((Dim::DimSubpassData, _))) => InputAttachmentArrayNonUniformIndexing,
            (_, Some((Dim::DimBuffer, false))) => UniformTexelBufferArrayNonUniformIndexing,
            (_, Some((Dim::DimBuffer, true))) => StorageTexelBufferArrayNonUniformIndexing,
            (_, Some((_, true))) => StorageImageArrayNonUniformIndexing,
            (StorageClass::UniformConstant, _) => SampledImageArrayNonUniformIndexing,
            (StorageClass::Uniform, _) => UniformBufferArrayNonUniformIndexing,
            (StorageClass::StorageBuffer, _) => StorageBufferArrayNonUniformIndexing,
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
        let is_imported = header.version.is_some() && !header.capabilities.is_empty();
        let mut extensions: BTreeSet<&str> = header.extensions.iter().map(String::as_str).collect();
        let capabilities = if is_imported && !self.for_naga() {
            // An imported module has said what it needs, and no pass makes it need more.
            header.capabilities.clone()
        } else {
            // naga refuses an extension that it does not know, even where nothing is left of it.
            extensions.retain(|_| !self.for_naga());
            self.requirements
                .capabilities
                .extend(header.capabilities.iter().filter(|_| !is_imported));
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

    fn derive(&mut self, extensions: &mut BTreeSet<&'a str>) -> Vec<Capability> {
        let mut needs = std::mem::take(&mut self.requirements);
        needs.add(Capability::Shader);
        needs.capabilities.extend(
            self.module
                .entry_points
                .is_empty()
                .then_some(Capability::Linkage),
        );
        if let Some((_, spirv::MemoryModel::Vulkan)) = self.module.header.memory_model {
            needs.add(Capability::VulkanMemoryModel);
        }
        for entry in &self.module.entry_points {
            needs
                .enumerants
                .insert(0, (Kind::ExecutionModel, entry.stage as u32));
            needs.built_ins_in(entry.stage);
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
        for entry in std::mem::take(&mut needs.opcodes)
            .into_iter()
            .filter_map(|opcode| grammar::instruction(opcode as u32))
        {
            needs.any_of(entry.capabilities);
            extensions.extend(preferred(entry.extensions));
        }
        for &capability in &needs.capabilities {
            extensions.extend(preferred(
                &rspirv::dr::Operand::Capability(capability).required_extensions(),
            ));
        }
        extensions.retain(|name| self.minor_version < 5 || !CORE_SINCE_1_5.contains(name));
        needs.capabilities.into_iter().collect()
    }
}

const CORE_SINCE_1_5: [&str; 6] = [
    "SPV_EXT_descriptor_indexing",
    "SPV_KHR_device_group",
    "SPV_KHR_multiview",
    "SPV_KHR_physical_storage_buffer",
    "SPV_KHR_shader_draw_parameters",
    "SPV_KHR_vulkan_memory_model",
];
