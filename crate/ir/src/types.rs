//! Types. They are interned, so two types are equal when their ids are. Structs are nominal: two
//! declarations make two types, even with the same members.

use crate::{
    Arena, Decoration, Id, Interner, Name, Opaque, Scalar, Shape, SideTable, Value, define_id,
};
use spirv::{Dim, ImageFormat, StorageClass};

define_id! {
    /// A type in a [`Types`] table. Void, scalars, vectors and matrices have fixed ids and need no
    /// table.
    pub struct Type;
}
define_id! {
/// A [`StructType`] in a [`Types`] table.
pub struct StructId;
}
define_id! {
/// An [`OpaqueType`] in a [`Types`] table.
pub struct OpaqueTypeId;
}
define_id! { struct TableEntry; }

/// Void, then each scalar in every shape up to 4×4.
const FIXED_TYPES: usize = 1 + Scalar::ALL.len() * 16;

impl Type {
    pub const VOID: Type = Type::at(0);
    pub const BOOL: Type = Type::vector(Scalar::Bool, 1);
    pub const INT: Type = Type::vector(Scalar::Int, 1);
    pub const UINT: Type = Type::vector(Scalar::Uint, 1);
    pub const FLOAT: Type = Type::vector(Scalar::Float, 1);
    pub const VEC2: Type = Type::vector(Scalar::Float, 2);
    pub const VEC3: Type = Type::vector(Scalar::Float, 3);
    pub const VEC4: Type = Type::vector(Scalar::Float, 4);
    /// A bit for each invocation of a subgroup.
    pub const BALLOT: Type = Type::vector(Scalar::Uint, 4);

    /// A vector of up to four lanes; with one lane, the scalar itself.
    pub const fn vector(scalar: Scalar, lanes: u8) -> Type {
        Type::matrix(scalar, 1, lanes)
    }

    pub const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Type {
        debug_assert!(matches!((columns, rows), (1..=4, 1..=4)));
        Type::at(1 + scalar as usize * 16 + (columns as usize - 1) * 4 + (rows as usize - 1))
    }

    /// `None` unless this is a scalar, vector or matrix.
    #[inline]
    pub fn shape(self) -> Option<Shape> {
        let index = self.index().checked_sub(1)?;
        let scalar = *Scalar::ALL.get(index / 16)?;
        Some(Shape {
            scalar,
            columns: (index / 4 % 4) as u8 + 1,
            rows: (index % 4) as u8 + 1,
        })
    }

    /// What a scalar, vector or matrix is made of.
    pub fn scalar(self) -> Option<Scalar> {
        Some(self.shape()?.scalar)
    }

    /// The lanes of a vector, or 1 for a scalar.
    pub fn lanes(self) -> Option<u8> {
        let shape = self.shape()?;
        if shape.is_matrix() {
            None
        } else {
            Some(shape.rows)
        }
    }

    pub fn is_vector(self) -> bool {
        self.shape().is_some_and(Shape::is_vector)
    }

    /// The same shape, made of another scalar. Other types stay as they are.
    pub fn with_scalar(self, scalar: Scalar) -> Type {
        self.shape()
            .map_or(self, |shape| Shape { scalar, ..shape }.into())
    }
}

impl From<Shape> for Type {
    fn from(shape: Shape) -> Type {
        Type::matrix(shape.scalar, shape.columns, shape.rows)
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type::vector(scalar, 1)
    }
}

/// What a [`Type`] stands for. [`Types::kind`] looks it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    /// A scalar, vector or matrix.
    Shaped(Shape),
    /// `stride` is the bytes from one element to the next, where the array is in a buffer.
    Array {
        element: Type,
        length: ArrayLength,
        stride: Option<u32>,
    },
    Struct(StructId),
    Pointer {
        pointee: Type,
        class: StorageClass,
    },
    Image(ImageType),
    Sampler,
    /// An image together with its sampler, as GLSL's `sampler2D`.
    SampledImage(ImageType),
    /// A SPIR-V type that the IR carries without understanding it.
    Opaque(OpaqueTypeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArrayLength {
    Fixed(u32),
    /// A global that is a specialization constant, or is computed from some.
    Specialized(Value),
    /// The last member of a buffer, or an array of resources: as long as what is bound.
    Runtime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    /// The kind of a texel's components.
    pub texel: Scalar,
    pub dimension: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    /// Read and written directly (a storage image or a subpass input), rather than sampled.
    pub storage: bool,
    pub format: ImageFormat,
}

impl ImageType {
    /// A plain float texture.
    pub fn sampled(dimension: Dim) -> Self {
        Self {
            texel: Scalar::Float,
            dimension,
            depth: false,
            arrayed: false,
            multisampled: false,
            storage: false,
            format: ImageFormat::Unknown,
        }
    }

    /// The lanes of a coordinate within one layer.
    pub fn axes(self) -> u8 {
        match self.dimension {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// The fewest lanes that a coordinate may have. A layer takes one more, except in an integer
    /// coordinate of a cube array, whose third lane counts faces and layers together.
    pub fn coordinate_lanes(self, is_float: bool) -> u8 {
        let has_layer = self.arrayed && (self.dimension != Dim::DimCube || is_float);
        self.axes() + u8::from(has_layer)
    }

    /// The lanes of the image's size, its count of layers included.
    pub fn size_lanes(self) -> u8 {
        let axes = if self.dimension == Dim::DimCube {
            2
        } else {
            self.axes()
        };
        axes + u8::from(self.arrayed)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StructType {
    pub name: Option<Name>,
    pub members: Vec<Member>,
    pub decorations: Vec<Decoration>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: Option<Name>,
    pub ty: Type,
    /// In bytes, where the struct is in a buffer.
    pub offset: Option<u32>,
    pub decorations: Vec<Decoration>,
    /// For reflection alone: the source declared bools, which a buffer holds as uints.
    pub is_bool: bool,
    /// For reflection alone: the source marked it as a colour.
    pub is_color: bool,
}

impl Member {
    pub fn new(name: Option<Name>, ty: Type) -> Self {
        Self {
            name,
            ty,
            offset: None,
            decorations: Vec::new(),
            is_bool: false,
            is_color: false,
        }
    }
}

/// The SPIR-V instruction that declares a type which the IR has no kind for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OpaqueType {
    pub instruction: Opaque,
    pub decorations: Vec<Decoration>,
}

/// A module's types.
#[derive(Clone, Debug, Default)]
pub struct Types {
    table: Interner<TableEntry, TypeKind>,
    structs: Arena<StructId, StructEntry>,
    opaque: Interner<OpaqueTypeId, OpaqueType>,
}

/// A struct, with facts that are kept because they could take exponential time to work out
/// again.
#[derive(Clone, Debug, Default)]
struct StructEntry {
    definition: StructType,
    components: usize,
    is_data: bool,
    widest_scalar_bytes: u32,
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        match kind {
            TypeKind::Void => Type::VOID,
            TypeKind::Shaped(shape) => shape.into(),
            _ => Type::at(FIXED_TYPES + self.table.intern(kind).index()),
        }
    }

    /// The id of a type that is already in the table.
    pub fn find(&self, kind: TypeKind) -> Option<Type> {
        match kind {
            TypeKind::Void => Some(Type::VOID),
            TypeKind::Shaped(shape) => Some(shape.into()),
            _ => Some(Type::at(FIXED_TYPES + self.table.find(&kind)?.index())),
        }
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        match ty.index().checked_sub(FIXED_TYPES) {
            Some(entry) => self.table[TableEntry::at(entry)],
            None => ty.shape().map_or(TypeKind::Void, TypeKind::Shaped),
        }
    }

    /// Every type that has no fixed id, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Type, TypeKind)> {
        self.table
            .iter()
            .map(|(entry, &kind)| (Type::at(FIXED_TYPES + entry.index()), kind))
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Type) -> Type {
        self.intern(TypeKind::Pointer { pointee, class })
    }

    /// An array of a fixed length, with no stride.
    pub fn array(&mut self, element: Type, length: u32) -> Type {
        self.intern(TypeKind::Array {
            element,
            length: ArrayLength::Fixed(length),
            stride: None,
        })
    }

    pub fn opaque(&mut self, ty: OpaqueType) -> Type {
        let id = self.opaque.intern(ty);
        self.intern(TypeKind::Opaque(id))
    }

    /// A new struct, distinct from every other.
    pub fn add_struct(&mut self, definition: StructType) -> Type {
        let id = self.structs.push(StructEntry::default());
        self.define_struct(id, definition);
        self.intern(TypeKind::Struct(id))
    }

    /// Fills in a struct that had to be named first, because it holds a pointer to itself.
    pub fn define_struct(&mut self, id: StructId, definition: StructType) {
        let components = self.components_of(&definition.members);
        let mut members = definition.members.iter();
        let is_data = components <= crate::limits::COMPONENTS
            && members.all(|member| self.is_data(member.ty));
        let widths = definition
            .members
            .iter()
            .map(|member| self.widest_scalar_bytes(member.ty));
        let widest_scalar_bytes = widths.max().unwrap_or(1);
        self.structs[id] = StructEntry {
            definition,
            components,
            is_data,
            widest_scalar_bytes,
        };
    }

    pub fn as_struct(&self, ty: Type) -> Option<&StructType> {
        match self.kind(ty) {
            TypeKind::Struct(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// A pointer's storage class, and the type that it points to.
    pub fn as_pointer(&self, ty: Type) -> Option<(StorageClass, Type)> {
        match self.kind(ty) {
            TypeKind::Pointer { pointee, class } => Some((class, pointee)),
            _ => None,
        }
    }

    /// The type that a pointer points to.
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        Some(self.as_pointer(ty)?.1)
    }

    /// The description of an image type, with or without a sampler.
    pub fn as_image(&self, ty: Type) -> Option<ImageType> {
        match self.kind(ty) {
            TypeKind::Image(image) | TypeKind::SampledImage(image) => Some(image),
            _ => None,
        }
    }

    /// How many lanes, columns, elements or members a composite has, where that is fixed.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self.kind(ty) {
            TypeKind::Shaped(shape) if shape.is_matrix() => Some(shape.columns.into()),
            TypeKind::Shaped(shape) if shape.is_vector() => Some(shape.rows.into()),
            TypeKind::Array {
                length: ArrayLength::Fixed(length),
                ..
            } => Some(length),
            TypeKind::Struct(id) => Some(self[id].members.len() as u32),
            _ => None,
        }
    }

    /// The type of one lane, column, element or member; `None` where there is no such part.
    pub fn part(&self, ty: Type, index: u32) -> Option<Type> {
        if self.part_count(ty).is_some_and(|count| index >= count) {
            return None;
        }
        match self.kind(ty) {
            TypeKind::Shaped(shape) if shape.is_matrix() => {
                Some(Type::vector(shape.scalar, shape.rows))
            }
            TypeKind::Shaped(shape) if shape.is_vector() => Some(shape.scalar.into()),
            TypeKind::Array { element, .. } => Some(element),
            TypeKind::Struct(id) => Some(self[id].members[index as usize].ty),
            _ => None,
        }
    }

    /// The type of the part that `path` leads to, and the position of its first component in the
    /// whole.
    pub fn part_at(&self, mut ty: Type, path: &[u32]) -> Option<(Type, usize)> {
        let mut offset = 0usize;
        for &index in path {
            let part = self.part(ty, index)?;
            let skipped = match self.as_struct(ty) {
                Some(definition) => self.components_of(&definition.members[..index as usize]),
                None => self.components(part).saturating_mul(index as usize),
            };
            offset = offset.saturating_add(skipped);
            ty = part;
        }
        Some((ty, offset))
    }

    /// Every type that has no fixed id, each after its element, members or pointee. That is not the
    /// order of age, since a struct may be named before its members' types are made.
    pub fn parts_first(&self) -> Vec<Type> {
        let mut order = Vec::new();
        let mut is_seen = SideTable::<Type, bool>::default();
        let mut pending: Vec<_> = self.iter().map(|(ty, _)| (ty, false)).collect();
        while let Some((ty, has_parts)) = pending.pop() {
            if has_parts {
                order.push(ty);
                continue;
            }
            if ty.index() < FIXED_TYPES || std::mem::replace(&mut is_seen[ty], true) {
                continue;
            }
            pending.push((ty, true));
            match self.kind(ty) {
                TypeKind::Array { element, .. } => pending.push((element, false)),
                TypeKind::Struct(id) => {
                    let members = &self[id].members;
                    pending.extend(members.iter().map(|member| (member.ty, false)));
                }
                // A buffer reference may point at the struct that holds it.
                TypeKind::Pointer { class, pointee }
                    if class != StorageClass::PhysicalStorageBuffer =>
                {
                    pending.push((pointee, false));
                }
                _ => {}
            }
        }
        order
    }

    /// How many scalars a value of this type flattens to. A pointer, a resource or an opaque value
    /// counts as one, and an array whose length is not fixed as none.
    pub fn components(&self, ty: Type) -> usize {
        match self.kind(ty) {
            TypeKind::Shaped(shape) => shape.components(),
            TypeKind::Array {
                element,
                length: ArrayLength::Fixed(length),
                ..
            } => self.components(element).saturating_mul(length as usize),
            TypeKind::Void | TypeKind::Array { .. } => 0,
            TypeKind::Struct(id) => self.structs[id].components,
            _ => 1,
        }
    }

    /// The size of the widest scalar in a type. An address counts as one of 8 bytes.
    pub fn widest_scalar_bytes(&self, ty: Type) -> u32 {
        match self.kind(ty) {
            TypeKind::Shaped(shape) => shape.scalar.width() / 8,
            TypeKind::Array { element, .. } => self.widest_scalar_bytes(element),
            TypeKind::Struct(id) => self.structs[id].widest_scalar_bytes,
            _ => 8,
        }
    }

    fn components_of(&self, members: &[Member]) -> usize {
        let mut sum = 0usize;
        for member in members {
            sum = sum.saturating_add(self.components(member.ty));
        }
        sum
    }

    /// Whether the type is a fixed number of scalars and nothing else, so that it has constants and
    /// can merge at the end of a construct.
    pub fn is_data(&self, ty: Type) -> bool {
        match self.kind(ty) {
            TypeKind::Shaped(_) => true,
            TypeKind::Array {
                element,
                length: ArrayLength::Fixed(_),
                ..
            } => self.is_data(element),
            TypeKind::Struct(id) => self.structs[id].is_data,
            _ => false,
        }
    }

    /// Whether the type is a struct or an array of [data](Self::is_data), with at most
    /// `most_components` scalars.
    pub fn is_aggregate(&self, ty: Type, most_components: usize) -> bool {
        ty.shape().is_none() && self.components(ty) <= most_components && self.is_data(ty)
    }
}

impl std::ops::Index<StructId> for Types {
    type Output = StructType;

    fn index(&self, id: StructId) -> &StructType {
        &self.structs[id].definition
    }
}

impl std::ops::Index<OpaqueTypeId> for Types {
    type Output = OpaqueType;

    fn index(&self, id: OpaqueTypeId) -> &OpaqueType {
        &self.opaque[id]
    }
}
