//! The qualifiers of a declaration once they are checked: a set of keywords, and a number for each
//! layout. The typed tree does not know them, so the end of this file says what they mean to it.

use crate::profile::words::Keyword;
use shaderscope_ir::spirv::{ImageFormat, StorageClass};
use shaderscope_ir::{IS_COMPLETE, Span};
use shaderscope_tree::attributes::{
    Attributes, BlockAttributes, Capture, FunctionAttributes, Inlining, Interpolation, Memory,
    Placement, Resource, Varying,
};
use shaderscope_tree::types::layout::Packing;

/// A set of keywords, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Words(u64);

impl Words {
    pub const NONE: Words = Words(0);
    pub const PRECISION: Words = Words::of(&[Keyword::LowP, Keyword::MediumP, Keyword::HighP]);
    pub const INTERPOLATION: Words = Words::of(&[
        Keyword::Flat,
        Keyword::Smooth,
        Keyword::NoPerspective,
        Keyword::PerVertex,
    ]);
    pub const AUXILIARY: Words = Words::of(&[Keyword::Centroid, Keyword::Sample, Keyword::Patch]);
    /// A wider scope than the source asks for is always right, so these all count as `coherent`.
    pub const COHERENCE: Words = Words::of(&[
        Keyword::Coherent,
        Keyword::DeviceCoherent,
        Keyword::QueueFamilyCoherent,
        Keyword::WorkgroupCoherent,
        Keyword::SubgroupCoherent,
        Keyword::ShaderCallCoherent,
        Keyword::NonPrivate,
    ]);
    pub const MEMORY: Words = Words::COHERENCE.and(&[
        Keyword::Volatile,
        Keyword::Restrict,
        Keyword::ReadOnly,
        Keyword::WriteOnly,
    ]);
    pub const DIRECTION: Words = Words::of(&[Keyword::In, Keyword::Out, Keyword::InOut]);
    /// The memory that a pipeline passes between shaders, other than inputs and outputs.
    pub const PASSED: Words = Words::of(&[
        Keyword::RayPayload,
        Keyword::RayPayloadIn,
        Keyword::CallableData,
        Keyword::CallableDataIn,
        Keyword::HitAttribute,
        Keyword::TaskPayload,
    ]);
    pub const STORAGE: Words = Words::DIRECTION.union(Words::PASSED).and(&[
        Keyword::Uniform,
        Keyword::Attribute,
        Keyword::Varying,
        Keyword::Buffer,
        Keyword::Shared,
    ]);

    pub const fn of(keywords: &[Keyword]) -> Self {
        match keywords {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    /// This set with these keywords added.
    pub const fn and(self, keywords: &[Keyword]) -> Self {
        self.union(Self::of(keywords))
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The keywords that are in both sets.
    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn has(self, keyword: Keyword) -> bool {
        self.0 >> keyword as u32 & 1 == 1
    }

    pub fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// What a layout qualifier sets. Names that exclude each other, such as `std140` and `std430`, set
/// the same thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Location,
    Component,
    Index,
    Set,
    Binding,
    Offset,
    Align,
    /// A [`Packing`].
    Packing,
    RowMajor,
    PushConstant,
    ConstantId,
    InputAttachment,
    /// One of SPIR-V's image formats.
    Format,
    BufferReference,
    ReferenceAlign,
    DescriptorHeap,
    ShaderRecord,
    Stream,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    /// SkSL's `layout(color)`.
    Color,

    /// Accepted, and of no effect on the code.
    Ignored,

    // The value of each of these is one of SPIR-V's execution modes.
    InputPrimitive,
    OutputPrimitive,
    Spacing,
    Winding,
    PointMode,
    EarlyFragmentTests,
    Depth,

    OriginUpperLeft,
    PixelCenterInteger,
    PostDepthCoverage,
    FullQuads,
    QuadDerivatives,
    Interlock,
    DerivativeGroup,
    /// `max_primitives`.
    OutputPrimitives,
    /// `max_vertices`.
    OutputVertices,
    /// `vertices`.
    PatchVertices,
    Invocations,
    /// Along this axis.
    LocalSize(u8),
    LocalSizeId(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct LayoutEntry {
    pub key: Layout,
    pub value: u32,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Qualifiers {
    pub words: Words,
    /// Where a key comes twice, the later one counts.
    pub entries: Vec<LayoutEntry>,
}

impl Qualifiers {
    pub fn has(&self, keyword: Keyword) -> bool {
        self.words.has(keyword)
    }

    pub fn entry(&self, key: Layout) -> Option<LayoutEntry> {
        self.entries
            .iter()
            .rev()
            .find(|entry| entry.key == key)
            .copied()
    }

    /// The value of a layout, if it is set.
    pub fn layout(&self, key: Layout) -> Option<u32> {
        Some(self.entry(key)?.value)
    }

    pub fn has_layout(&self, key: Layout) -> bool {
        self.entry(key).is_some()
    }

    pub fn set(&mut self, key: Layout, value: u32, span: Span) {
        self.entries.retain(|entry| entry.key != key);
        self.entries.push(LayoutEntry { key, value, span });
    }

    /// Takes these keys from `outer`, unless they are set here.
    pub fn inherit(&mut self, outer: &Qualifiers, keys: &[Layout]) {
        for &key in keys {
            if !self.has_layout(key)
                && let Some(entry) = outer.entry(key)
            {
                self.entries.push(entry);
            }
        }
    }
}

/// What the qualifiers mean, in the terms of the typed tree.
impl Qualifiers {
    pub fn attributes(&self) -> Attributes {
        Attributes {
            is_constant: self.has(Keyword::Const),
            specialization_id: self.layout(Layout::ConstantId),
            is_precise: self.has(Keyword::Precise),
            is_color: self.has_layout(Layout::Color),
            passed_in: self.passed_in(),
            memory: Memory {
                is_read_only: self.has(Keyword::ReadOnly),
                is_write_only: self.has(Keyword::WriteOnly),
                is_coherent: self.words.has_any(Words::COHERENCE),
                is_volatile: self.has(Keyword::Volatile),
                is_restricted: self.has(Keyword::Restrict),
            },
            placement: self.placement(),
            resource: Resource {
                set: self.layout(Layout::Set).unwrap_or(0),
                binding: self.layout(Layout::Binding),
                is_push_constant: self.has_layout(Layout::PushConstant),
                is_buffer: false,
                input_attachment: self.layout(Layout::InputAttachment),
                format: self.layout(Layout::Format).and_then(ImageFormat::from_u32),
            },
            varying: self.varying(),
        }
    }

    pub fn passed_in(&self) -> Option<StorageClass> {
        const CLASSES: [(Keyword, StorageClass); 6] = [
            (Keyword::RayPayload, StorageClass::RayPayloadKHR),
            (Keyword::RayPayloadIn, StorageClass::IncomingRayPayloadKHR),
            (Keyword::CallableData, StorageClass::CallableDataKHR),
            (
                Keyword::CallableDataIn,
                StorageClass::IncomingCallableDataKHR,
            ),
            (Keyword::HitAttribute, StorageClass::HitAttributeKHR),
            (Keyword::TaskPayload, StorageClass::TaskPayloadWorkgroupEXT),
        ];
        if !IS_COMPLETE {
            return None;
        }
        if self.has_layout(Layout::ShaderRecord) {
            return Some(StorageClass::ShaderRecordBufferKHR);
        }
        let &(_, class) = CLASSES.iter().find(|&&(keyword, _)| self.has(keyword))?;
        Some(class)
    }

    pub fn placement(&self) -> Placement {
        let packing = self.layout(Layout::Packing);
        Placement {
            offset: self.layout(Layout::Offset),
            alignment: self.layout(Layout::Align),
            size: None,
            packing: packing.map(|index| Packing::ALL[index as usize]),
            is_row_major: self.layout(Layout::RowMajor).map(|value| value == 1),
        }
    }

    fn varying(&self) -> Varying {
        Varying {
            location: self.layout(Layout::Location),
            component: self.layout(Layout::Component),
            blend_source: self.layout(Layout::Index),
            stream: self.layout(Layout::Stream),
            capture: self.layout(Layout::XfbOffset).map(|offset| Capture {
                offset,
                buffer: self.layout(Layout::XfbBuffer),
                stride: self.layout(Layout::XfbStride),
            }),
            interpolation: Interpolation {
                is_flat: self.has(Keyword::Flat),
                is_linear: self.has(Keyword::NoPerspective),
                is_explicit: self.has(Keyword::PerVertex),
                is_at_centroid: self.has(Keyword::Centroid),
                is_at_sample: self.has(Keyword::Sample),
            },
            is_per_patch: self.has(Keyword::Patch),
            is_per_primitive: self.has(Keyword::PerPrimitive),
            // That depends on the stage, so the checker sets it.
            is_vertex_array: false,
            is_invariant: self.has(Keyword::Invariant),
            has_integer_centers: self.has_layout(Layout::PixelCenterInteger),
        }
    }

    pub fn block_attributes(&self) -> BlockAttributes {
        const DEFAULT_ALIGNMENT: u32 = 16;
        let alignment = self.layout(Layout::ReferenceAlign);
        BlockAttributes {
            is_storage_buffer: self.has(Keyword::Buffer),
            placement: self.placement(),
            location: self.layout(Layout::Location),
            reference_alignment: alignment.or(Some(DEFAULT_ALIGNMENT)),
        }
    }

    pub fn function_attributes(&self) -> FunctionAttributes {
        let inlining = if self.has(Keyword::Inline) {
            Inlining::Always
        } else if self.has(Keyword::NoInline) {
            Inlining::Never
        } else {
            Inlining::Unspecified
        };
        FunctionAttributes {
            inlining,
            is_precise: self.has(Keyword::Precise),
            has_relaxed_precision: self.has(Keyword::MediumP),
            subroutine_index: self.layout(Layout::Index),
        }
    }
}
