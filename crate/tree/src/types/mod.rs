//! The types of the typed tree. Unlike the IR's, they have no offsets or strides: one struct can be
//! both a local variable and a part of a buffer. [`layout`] works those out for each use.

pub mod layout;

use crate::attributes::{Attributes, BlockAttributes};
use crate::tree::{ExpressionId, FunctionId, Storage};
use rustc_hash::FxHashMap;
use shaderscope_ir::spirv::{BuiltIn, ImageFormat};
use shaderscope_ir::{Arena, Interner, Name, Scalar, Shape, Span, define_id};
use std::ops::Index;

define_id! { pub struct ArrayId; }
define_id! { pub struct StructId; }
define_id! { pub struct PointerId; }
define_id! {
    pub struct CooperativeId;
}

/// A type. It is small, and two types are the same exactly if they are `==`. Arrays and structs
/// have their details in [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of what already has an error. It fits anywhere, so that one mistake gets one
    /// message.
    Error,
    Void,
    /// A scalar, vector or matrix.
    Shaped(Shape),
    Array(ArrayId),
    /// A struct or an interface block.
    Struct(StructId),
    /// The address of a block in a buffer.
    Reference(StructId),
    /// A pointer to a variable, or to a part of one. It cannot be stored.
    Pointer(PointerId),
    /// An integer that only atomic operations may touch.
    Atomic(Scalar),
    Opaque(Opaque),
    /// The state of a search along a ray. It can be neither copied nor looked into.
    RayQuery,
    /// A matrix whose components are spread over the invocations of a scope.
    Cooperative(CooperativeId),
    /// One of the functions that fit this `subroutine` declaration.
    Subroutine(FunctionId),
    /// A string, as the format to print with.
    Text,
}

/// A resource that the host provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    /// A texture with its sampler, such as GLSL's `sampler2D`.
    Combined(Image),
    Texture(Image),
    /// A storage image or a subpass input.
    Storage(Image),
    /// A storage image whose format and access are part of its type.
    Formatted(Image, Texels),
    /// A frame of video. It is read as a 2D texture with one level.
    External,
    Sampler {
        is_shadow: bool,
    },
    AtomicCounter,
    /// A scene that rays can be traced through.
    AccelerationStructure,
    /// An array with `rank` dimensions.
    Tensor {
        element: Scalar,
        rank: u8,
    },
    /// A program that the host attaches, for this one to run.
    Child(Child),
}

/// How the texels of a storage image are stored, and what a shader may do with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texels {
    pub format: ImageFormat,
    /// Blue is stored first, which no format of SPIR-V says.
    pub is_bgra: bool,
    pub can_read: bool,
    pub can_write: bool,
}

impl Opaque {
    /// The form of a texture or a storage image.
    pub fn image(self) -> Option<Image> {
        match self {
            Self::Combined(image)
            | Self::Texture(image)
            | Self::Storage(image)
            | Self::Formatted(image, _) => Some(image),
            Self::External => Some(Image::plain(Dimension::Flat)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub pointee: Type,
    /// Where the variable lives. A parameter counts as [`Storage::Local`].
    pub storage: Storage,
    pub can_write: bool,
}

/// The kinds of program that Skia lets a shader run. Lowering puts a stand-in in place of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Child {
    Shader,
    ColorFilter,
    Blender,
    Processor,
}

/// The form of a texture or a storage image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub texel: Scalar,
    pub dimension: Dimension,
    pub is_multisampled: bool,
    pub is_arrayed: bool,
    /// Whether it holds depths, which sampling compares with a reference.
    pub is_shadow: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Line,
    Flat,
    Volume,
    Cube,
    /// A 2D texture whose coordinates count texels.
    Rectangle,
    Buffer,
    /// An attachment, which can be read only at the pixel being drawn.
    Subpass,
}

impl Image {
    /// An image of floats with one layer and one sample.
    pub const fn plain(dimension: Dimension) -> Self {
        Self {
            texel: Scalar::Float,
            dimension,
            is_multisampled: false,
            is_arrayed: false,
            is_shadow: false,
        }
    }

    /// The lanes of a coordinate within one layer.
    pub fn axes(self) -> u8 {
        match self.dimension {
            Dimension::Line | Dimension::Buffer => 1,
            Dimension::Volume | Dimension::Cube => 3,
            _ => 2,
        }
    }

    /// The lanes of a coordinate, with the one for the layer.
    pub fn coordinate_lanes(self) -> u8 {
        self.axes() + u8::from(self.is_arrayed)
    }
}

impl Type {
    pub const BOOL: Type = Type::vector(Scalar::Bool, 1);
    pub const INT: Type = Type::vector(Scalar::Int, 1);
    pub const UINT: Type = Type::vector(Scalar::Uint, 1);
    pub const FLOAT: Type = Type::vector(Scalar::Float, 1);

    /// With one lane, the scalar itself.
    pub const fn vector(scalar: Scalar, lanes: u8) -> Type {
        Type::Shaped(Shape {
            scalar,
            columns: 1,
            rows: lanes,
        })
    }

    pub fn shape(self) -> Option<Shape> {
        match self {
            Type::Shaped(shape) => Some(shape),
            _ => None,
        }
    }

    /// Whether it is the 32-bit `int` or `uint`.
    pub fn is_integer_scalar(self) -> bool {
        self == Type::INT || self == Type::UINT
    }

    pub fn is_array(self) -> bool {
        matches!(self, Type::Array(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    pub length: Length,
}

/// The form of a [`Type::Cooperative`]. Specialization constants may give its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cooperative {
    pub element: Scalar,
    pub scope: Length,
    pub rows: Length,
    pub columns: Length,
    /// Whether it is the left factor of a product, the right one or the sum, by SPIR-V's numbers.
    pub usage: Length,
}

/// How many elements an array has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// Computed from specialization constants. The number is its value at their defaults.
    Specialized(ExpressionId, u32),
    /// Left to an initializer, to the highest index used, or to the buffer that is bound.
    Unsized,
}

impl Length {
    pub fn known(self) -> Option<u32> {
        match self {
            Length::Fixed(length) | Length::Specialized(_, length) => Some(length),
            Length::Unsized => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Option<Name>,
    pub span: Span,
    pub members: Vec<Member>,
    /// `None` for a plain struct.
    pub block: Option<BlockAttributes>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    /// They include those that it inherits from its block.
    pub attributes: Attributes,
    pub built_in: Option<BuiltIn>,
    /// One past the highest constant index used, where the member is an unsized array.
    pub used_length: u32,
}

impl Member {
    /// A member with no attributes.
    pub fn new(name: Name, span: Span, ty: Type) -> Self {
        Self {
            name,
            span,
            ty,
            attributes: Attributes::default(),
            built_in: None,
            used_length: 0,
        }
    }
}

/// What a type is made of, all the way down. Each struct keeps its own, as working it out afresh
/// can take exponential time where structs share parts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    /// Scalars, when flattened. A resource counts as one.
    pub components: usize,
    /// As `components`, with each array counted as one element.
    pub fields: usize,
    /// Resources; an array of nothing but resources counts as one.
    pub resources: usize,
    /// How deeply arrays and structs nest in it.
    pub depth: usize,
    pub has_array: bool,
    pub has_atomic: bool,
    pub has_reference: bool,
    /// Whether some array in it is unsized or specialized.
    pub has_open_length: bool,
    /// A bit for each [`Scalar`] in it.
    scalars: u16,
}

impl Contents {
    /// Whether any kind of scalar in it is `wanted`.
    pub fn has(self, wanted: impl Fn(Scalar) -> bool) -> bool {
        Scalar::ALL
            .into_iter()
            .any(|scalar| self.scalars >> scalar as u8 & 1 == 1 && wanted(scalar))
    }

    /// The contents of two members together.
    fn beside(self, other: Self) -> Self {
        Self {
            components: self.components.saturating_add(other.components),
            fields: self.fields.saturating_add(other.fields),
            resources: self.resources.saturating_add(other.resources),
            depth: self.depth.max(other.depth),
            has_array: self.has_array || other.has_array,
            has_atomic: self.has_atomic || other.has_atomic,
            has_reference: self.has_reference || other.has_reference,
            has_open_length: self.has_open_length || other.has_open_length,
            scalars: self.scalars | other.scalars,
        }
    }
}

/// The arrays and structs of a program.
#[derive(Clone, Debug, Default)]
pub struct Types {
    arrays: Interner<ArrayId, Array>,
    pointers: Interner<PointerId, Pointer>,
    cooperatives: Interner<CooperativeId, Cooperative>,
    structs: Arena<StructId, (Struct, Contents)>,
    member_positions: FxHashMap<(StructId, Name), u32>,
}

impl Types {
    /// The type of an array. One of [`Type::Error`] is itself that.
    pub fn array(&mut self, element: Type, length: Length) -> Type {
        if element == Type::Error {
            element
        } else {
            Type::Array(self.arrays.intern(Array { element, length }))
        }
    }

    pub fn as_array(&self, ty: Type) -> Option<Array> {
        match ty {
            Type::Array(id) => Some(self.arrays[id]),
            _ => None,
        }
    }

    pub fn pointer(&mut self, pointer: Pointer) -> Type {
        Type::Pointer(self.pointers.intern(pointer))
    }

    pub fn as_pointer(&self, ty: Type) -> Option<Pointer> {
        match ty {
            Type::Pointer(id) => Some(self.pointers[id]),
            _ => None,
        }
    }

    pub fn cooperative(&mut self, matrix: Cooperative) -> Type {
        Type::Cooperative(self.cooperatives.intern(matrix))
    }

    pub fn as_cooperative(&self, ty: Type) -> Option<Cooperative> {
        match ty {
            Type::Cooperative(id) => Some(self.cooperatives[id]),
            _ => None,
        }
    }

    /// Whether a function is given the argument's place itself, and not a copy.
    pub fn is_passed_in_place(&self, ty: Type) -> bool {
        matches!(self.innermost(ty), Type::Pointer(_) | Type::RayQuery)
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        self.as_array(ty)
            .is_some_and(|array| array.length == Length::Unsized)
    }

    /// The same array with a length.
    pub fn resized(&mut self, ty: Type, length: u32) -> Type {
        match self.as_array(ty) {
            Some(array) => self.array(array.element, Length::Fixed(length)),
            None => ty,
        }
    }

    /// What is left without any array dimensions.
    pub fn innermost(&self, ty: Type) -> Type {
        self.as_array(ty)
            .map_or(ty, |array| self.innermost(array.element))
    }

    /// The resource that `ty` is, or is an array of.
    pub fn as_opaque(&self, ty: Type) -> Option<Opaque> {
        match self.innermost(ty) {
            Type::Opaque(opaque) => Some(opaque),
            _ => None,
        }
    }

    /// The interface block that `ty` is, or is an array of.
    pub fn as_block(&self, ty: Type) -> Option<StructId> {
        match self.innermost(ty) {
            Type::Struct(id) if self[id].block.is_some() => Some(id),
            _ => None,
        }
    }

    /// A struct with no members so far.
    pub fn add_struct(
        &mut self,
        name: Option<Name>,
        span: Span,
        block: Option<BlockAttributes>,
    ) -> StructId {
        let definition = Struct {
            name,
            span,
            members: Vec::new(),
            block,
        };
        self.structs.push((definition, Contents::default()))
    }

    pub fn set_block(&mut self, id: StructId, block: BlockAttributes) {
        self.structs[id].0.block = Some(block);
    }

    /// Completes a struct. The structs that its members hold must be complete.
    pub fn set_members(&mut self, id: StructId, members: Vec<Member>) {
        let mut contents = Contents::default();
        for (position, member) in (0..).zip(&members) {
            contents = contents.beside(self.contents(member.ty));
            self.member_positions.insert((id, member.name), position);
        }
        contents.depth += 1;
        self.structs[id].0.members = members;
        self.structs[id].1 = contents;
    }

    /// The position of a member.
    pub fn member_named(&self, id: StructId, name: Name) -> Option<u32> {
        self.member_positions.get(&(id, name)).copied()
    }

    pub fn member_mut(&mut self, id: StructId, position: u32) -> &mut Member {
        &mut self.structs[id].0.members[position as usize]
    }

    pub fn struct_ids(&self) -> impl Iterator<Item = StructId> + use<> {
        self.structs.ids()
    }

    pub fn contents(&self, ty: Type) -> Contents {
        let single = Contents {
            components: 1,
            fields: 1,
            ..Contents::default()
        };
        match ty {
            Type::Shaped(shape) => Contents {
                components: shape.components(),
                scalars: 1 << shape.scalar as u8,
                ..single
            },
            Type::Struct(id) => self.structs[id].1,
            Type::Atomic(scalar) => Contents {
                has_atomic: true,
                ..self.contents(Type::vector(scalar, 1))
            },
            Type::Reference(_) => Contents {
                has_reference: true,
                ..single
            },
            Type::Opaque(_) => Contents {
                resources: 1,
                ..single
            },
            Type::Array(id) => {
                let Array { element, length } = self.arrays[id];
                let inner = self.contents(element);
                let count = length.known().unwrap_or(1) as usize;
                Contents {
                    components: inner.components.saturating_mul(count),
                    resources: if self.as_opaque(element).is_some() {
                        1
                    } else {
                        inner.resources.saturating_mul(count)
                    },
                    depth: inner.depth + 1,
                    has_array: true,
                    has_open_length: inner.has_open_length || !matches!(length, Length::Fixed(_)),
                    ..inner
                }
            }
            _ => single,
        }
    }

    /// The number of scalars in a value of this type.
    pub fn components(&self, ty: Type) -> usize {
        self.contents(ty).components
    }

    pub fn has_resources(&self, ty: Type) -> bool {
        self.contents(ty).resources > 0
    }

    /// What indexing gives, and how many of those there are if that is known.
    pub fn indexed(&self, ty: Type) -> Option<(Type, Length)> {
        match ty {
            Type::Array(id) => Some((self.arrays[id].element, self.arrays[id].length)),
            Type::Shaped(shape) if shape.is_matrix() => Some((
                Type::vector(shape.scalar, shape.rows),
                Length::Fixed(shape.columns.into()),
            )),
            Type::Shaped(shape) if shape.is_vector() => Some((
                Type::vector(shape.scalar, 1),
                Length::Fixed(shape.rows.into()),
            )),
            _ => None,
        }
    }
}

impl Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id].0
    }
}
