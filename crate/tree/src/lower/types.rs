//! The IR's types for the tree's.
//!
//! A type has one form as a value, and another for each way to lay it out in a buffer. There a bool
//! is a `uint`, and offsets and strides are explicit. Samplers and images are not data in the IR,
//! so a struct leaves out the members that hold nothing else.

use super::Lowerer;
use crate::attributes::Attributes;
use crate::tree::ExpressionId;
use crate::types::layout::Rules;
use crate::types::{Dimension, Image, Length, Member, Opaque, StructId, Type};
use shaderscope_ir::spirv::{Decoration as Kind, Dim, ImageFormat, StorageClass};
use shaderscope_ir::{
    self as ir, ArrayLength, Decoration, IS_COMPLETE, ImageType, Name, Operand, Scalar, StructType,
    TypeKind, Value, limits, spirv,
};

/// A bindless sampler or image: 64 bits, as two words.
pub const HANDLE: ir::Type = ir::Type::vector(Scalar::Uint, 2);

/// The decorations that say how a buffer's member or an image may be accessed.
pub fn memory_decorations(attributes: &Attributes) -> impl Iterator<Item = Decoration> + use<> {
    let memory = attributes.memory;
    flags([
        (memory.is_read_only, Kind::NonWritable),
        (memory.is_write_only, Kind::NonReadable),
        (memory.is_coherent, Kind::Coherent),
        (memory.is_volatile, Kind::Volatile),
        (memory.is_restricted, Kind::Restrict),
    ])
}

/// A decoration for each row whose condition holds.
pub fn flags<const N: usize>(rows: [(bool, Kind); N]) -> impl Iterator<Item = Decoration> {
    rows.into_iter()
        .filter(|&(holds, _)| holds)
        .map(|(_, kind)| Decoration::flag(kind))
}

impl Lowerer<'_> {
    /// Whether anything is left of the type once its samplers and images are taken out.
    pub(super) fn has_data(&self, ty: Type) -> bool {
        let contents = self.tree.types.contents(ty);
        self.tree.semantics.is_bindless || contents.resources == 0 || contents.has(|_| true)
    }

    /// A member's position among those that have data.
    pub(super) fn data_position(&self, id: StructId, position: u32) -> u32 {
        if !self.tree.types.has_resources(Type::Struct(id)) {
            return position;
        }
        self.tree.types[id].members[..position as usize]
            .iter()
            .filter(|member| self.has_data(member.ty))
            .count() as u32
    }

    /// The form of a type outside buffers.
    #[inline]
    pub(super) fn value_type(&mut self, ty: Type) -> ir::Type {
        match ty {
            Type::Shaped(shape) => shape.into(),
            _ => self.lower_type(ty, None),
        }
    }

    /// The form of a type in a buffer with these `rules`, or without any as a value.
    pub(super) fn lower_type(&mut self, ty: Type, rules: Option<Rules>) -> ir::Type {
        let types = &self.tree.types;
        match (ty, types.as_array(ty)) {
            (Type::Shaped(shape), _) if shape.scalar == Scalar::Bool && rules.is_some() => {
                ir::Type::vector(Scalar::Uint, shape.rows)
            }
            (Type::Shaped(shape), _) => shape.into(),
            (Type::Struct(id), _) => self.struct_type(id, rules),
            (Type::Reference(id), _) => {
                let block = self.block_type(id);
                self.builder
                    .module
                    .types
                    .pointer(StorageClass::PhysicalStorageBuffer, block)
            }
            (Type::Atomic(scalar), _) => scalar.into(),
            (Type::Opaque(_), _) => HANDLE,
            (Type::Subroutine(_), _) => ir::Type::UINT,
            (Type::RayQuery | Type::Cooperative(_), _) if IS_COMPLETE => self.carried_type(ty),
            (_, Some(array)) => {
                let stride = rules.map(|rules| self.measurer.stride(types, array.element, rules));
                let element = self.lower_type(array.element, rules);
                self.array_type(element, array.length, stride)
            }
            _ => ir::Type::VOID,
        }
    }

    pub(super) fn array_type(
        &mut self,
        element: ir::Type,
        length: Length,
        stride: Option<u32>,
    ) -> ir::Type {
        let length = match length {
            Length::Fixed(length) => ArrayLength::Fixed(length),
            Length::Specialized(expression, _) => {
                ArrayLength::Specialized(self.specialized_value(expression))
            }
            Length::Unsized => ArrayLength::Runtime,
        };
        self.builder.module.types.intern(TypeKind::Array {
            element,
            length,
            stride,
        })
    }

    /// A constant expression that depends on specialization constants, computed among the globals.
    pub(super) fn specialized_value(&mut self, expression: ExpressionId) -> Value {
        if let Some(&value) = self.specialized.get(&expression) {
            return value;
        }
        let is_integral = !self
            .tree
            .types
            .contents(self.tree[expression].ty)
            .has(Scalar::is_float);
        if self.specialized_nesting == limits::NESTING
            || (!is_integral && self.tree[expression].is_specialized)
        {
            self.fail(
                self.tree[expression].span,
                "Vulkan cannot compute a size from these specialization constants",
            );
            return self.builder.module.int(1);
        }
        self.specialized_nesting += 1;
        let value = self.in_globals(|lowerer| lowerer.value(expression));
        self.specialized_nesting -= 1;
        self.specialized.insert(expression, value);
        value
    }

    /// A uniform or storage block, laid out as its attributes say.
    pub(super) fn block_type(&mut self, id: StructId) -> ir::Type {
        let rules = self.tree.types[id]
            .block
            .as_ref()
            .map(|block| Rules::STD140.under(&block.placement));
        self.struct_type(id, rules)
    }

    fn struct_type(&mut self, id: StructId, rules: Option<Rules>) -> ir::Type {
        if let Some(&ty) = self.structs.get(&(id, rules)) {
            return ty;
        }
        // It is named before it is defined, as a buffer reference may refer to itself.
        let ty = self.builder.module.types.add_struct(StructType::default());
        self.structs.insert((id, rules), ty);
        let source = &self.tree.types[id];
        let mut definition =
            self.define_struct(source.name, &source.members, rules, source.block.is_some());
        if let (Some(block), None) = (&source.block, rules) {
            self.decorate_varying_members(block, &source.members, &mut definition.members);
        }
        if let TypeKind::Struct(id) = self.builder.module.types.kind(ty) {
            self.builder.module.types.define_struct(id, definition);
        }
        ty
    }

    pub(super) fn define_struct(
        &mut self,
        name: Option<Name>,
        members: &[Member],
        rules: Option<Rules>,
        is_block: bool,
    ) -> StructType {
        let types = &self.tree.types;
        let places = rules.map(|rules| self.measurer.place_members(types, members, rules).0);
        let mut definition = StructType {
            name,
            ..StructType::default()
        };
        if is_block {
            definition.decorations.push(Decoration::flag(Kind::Block));
        }
        for (index, member) in members.iter().enumerate() {
            if !self.has_data(member.ty) {
                continue;
            }
            let rules = rules.map(|rules| rules.under(&member.attributes.placement));
            let shape = types.innermost(member.ty).shape();
            let mut lowered = ir::Member::new(Some(member.name), self.lower_type(member.ty, rules));
            lowered.offset = places.as_ref().map(|places| places[index].0 as u32);
            lowered.is_bool = shape.is_some_and(|shape| shape.scalar == Scalar::Bool);
            let decorations = &mut lowered.decorations;
            decorations.extend(memory_decorations(&member.attributes));
            if let Some(rules) = rules
                && let Some(shape) = shape
                && shape.is_matrix()
            {
                let order = if rules.is_row_major {
                    Kind::RowMajor
                } else {
                    Kind::ColMajor
                };
                let stride = self.measurer.matrix_stride(types, shape, rules);
                decorations.push(Decoration::flag(order));
                decorations.push(Decoration::number(Kind::MatrixStride, stride));
            }
            definition.members.push(lowered);
        }
        definition
    }

    /// The type of a sampler or an image, or of an array of them.
    pub(super) fn resource_type(&mut self, ty: Type, attributes: &Attributes) -> ir::Type {
        let kind = match (ty, self.tree.types.as_array(ty)) {
            (_, Some(array)) => {
                let element = self.resource_type(array.element, attributes);
                return self.array_type(element, array.length, None);
            }
            (Type::Opaque(Opaque::Combined(image)), _) => TypeKind::SampledImage(image_type(image)),
            (Type::Opaque(Opaque::Child(_)), _) => {
                TypeKind::SampledImage(image_type(Image::plain(Dimension::Flat)))
            }
            (Type::Opaque(Opaque::External), _) => {
                TypeKind::Image(image_type(Image::plain(Dimension::Flat)))
            }
            (Type::Opaque(Opaque::Texture(image)), _) => TypeKind::Image(image_type(image)),
            (Type::Opaque(Opaque::Storage(image) | Opaque::Formatted(image, _)), _) => {
                let format = attributes.resource.format.unwrap_or(ImageFormat::Unknown);
                TypeKind::Image(ImageType {
                    storage: true,
                    format,
                    ..image_type(image)
                })
            }
            (Type::Opaque(Opaque::AccelerationStructure | Opaque::Tensor { .. }), _)
                if IS_COMPLETE =>
            {
                return self.carried_type(ty);
            }
            _ => TypeKind::Sampler,
        };
        self.builder.module.types.intern(kind)
    }

    /// A type that the IR has no kind for, and carries as the SPIR-V that declares it.
    fn carried_type(&mut self, ty: Type) -> ir::Type {
        let (opcode, element, numbers) = match (ty, self.tree.types.as_cooperative(ty)) {
            (_, Some(matrix)) => (
                spirv::Op::TypeCooperativeMatrixKHR,
                Some(matrix.element),
                vec![matrix.scope, matrix.rows, matrix.columns, matrix.usage],
            ),
            (Type::Opaque(Opaque::Tensor { element, rank }), _) => (
                spirv::Op::TypeTensorARM,
                Some(element),
                vec![Length::Fixed(rank.into())],
            ),
            (Type::RayQuery, _) => (spirv::Op::TypeRayQueryKHR, None, Vec::new()),
            _ => (spirv::Op::TypeAccelerationStructureKHR, None, Vec::new()),
        };
        let mut operands = Vec::new();
        if let Some(element) = element {
            operands.push(Operand::Type(element.into()));
        }
        for number in numbers {
            operands.push(Operand::Global(match number {
                Length::Specialized(expression, _) => self.specialized_value(expression),
                _ => self.builder.module.uint(number.known().unwrap_or(0)),
            }));
        }
        let instruction = ir::Opaque {
            opcode,
            set: None,
            operands,
        };
        self.builder.module.types.opaque(ir::OpaqueType {
            instruction,
            decorations: Vec::new(),
        })
    }

    /// Converts a value from one form of its type to another, part by part.
    pub(super) fn relayout(&mut self, value: Value, to: ir::Type) -> Value {
        if self.builder.ty(value) == to || self.is_over_budget() {
            return value;
        }
        if let Some(scalar) = to.scalar() {
            return self.builder.convert(value, scalar);
        }
        let Some(count) = self.builder.module.types.part_count(to) else {
            self.fail(
                self.builder.location.span,
                "an array whose size can be specialized cannot be copied whole to or from a buffer",
            );
            return value;
        };
        let mut parts = Vec::new();
        for index in 0..count {
            let part = self.builder.extract(value, &[index]);
            let ty = self.builder.module.types.part(to, index);
            parts.push(self.relayout(part, ty.unwrap_or(to)));
        }
        self.builder.construct(to, &parts)
    }

    /// Whether there are too many instructions, which is an error. Copying and comparing large
    /// arrays can make far more of them than the source has tokens.
    pub(super) fn is_over_budget(&mut self) -> bool {
        let is_over = self.builder.module.insts.len() > limits::EXPANDED_TOKENS;
        if is_over {
            let millions = limits::EXPANDED_TOKENS / 1_000_000;
            self.fail(
                self.builder.location.span,
                format!("the program is too large: the limit is {millions} million instructions"),
            );
        }
        is_over
    }
}

/// Vulkan has no rectangle textures, so they become ordinary ones, and their coordinates are
/// scaled.
fn image_type(image: Image) -> ImageType {
    let dimension = match image.dimension {
        Dimension::Line => Dim::Dim1D,
        Dimension::Flat | Dimension::Rectangle => Dim::Dim2D,
        Dimension::Volume => Dim::Dim3D,
        Dimension::Cube => Dim::DimCube,
        Dimension::Buffer => Dim::DimBuffer,
        Dimension::Subpass => Dim::DimSubpassData,
    };
    let Image {
        texel,
        is_shadow: depth,
        is_arrayed: arrayed,
        is_multisampled: multisampled,
        ..
    } = image;
    ImageType {
        texel,
        depth,
        arrayed,
        multisampled,
        ..ImageType::sampled(dimension)
    }
}
