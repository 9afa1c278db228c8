//! HLSL's types. It tells apart some that are one in the tree, such as `half` and `float`, or
//! `float3` and `float1x3`, and overloads can differ by just that.

use crate::syntax::Word;
use crate::words::{Modifiers, OBJECTS, SCALARS};
use shaderscope_ir::spirv::ExecutionMode;
use shaderscope_ir::{Arena, Interner, Name, Scalar, define_id};
use shaderscope_tree::types::{Dimension, Image, StructId};

define_id! { pub struct ArrayId; }
define_id! { pub struct ObjectId; }
define_id! { pub struct RecordId; }
define_id! { pub struct EnumerationId; }

/// A kind of scalar. Of two operands, the later kind wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    /// A constant with no suffix. It takes the kind of what it meets.
    LiteralInt,
    Min12Int,
    Min16Int,
    Int16,
    Min16Uint,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    LiteralFloat,
    Min10Float,
    Min16Float,
    /// `half` where it has 32 bits.
    Half,
    Float16,
    Float,
    Double,
}

impl Kind {
    /// How the tree holds it.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Bool => Scalar::Bool,
            Self::Int16 => Scalar::Int16,
            Self::Uint16 => Scalar::Uint16,
            Self::Min12Int | Self::Min16Int | Self::Int => Scalar::Int,
            Self::Min16Uint | Self::Uint => Scalar::Uint,
            Self::LiteralInt | Self::Int64 => Scalar::Int64,
            Self::Uint64 => Scalar::Uint64,
            Self::Min10Float | Self::Min16Float | Self::Half | Self::Float => Scalar::Float,
            Self::Float16 => Scalar::Half,
            Self::LiteralFloat | Self::Double => Scalar::Double,
        }
    }

    /// The integer of 16, 32 or 64 bits.
    pub fn integer(width: u32, is_signed: bool) -> Self {
        match (width, is_signed) {
            (16, true) => Self::Int16,
            (16, false) => Self::Uint16,
            (64, true) => Self::Int64,
            (64, false) => Self::Uint64,
            (_, true) => Self::Int,
            (_, false) => Self::Uint,
        }
    }

    /// The kind of at least 32 bits that holds this one.
    pub fn widened(self) -> Self {
        match self {
            Self::Bool | Self::Uint16 => Self::Uint,
            Self::Int16 => Self::Int,
            Self::Float16 => Self::Float,
            _ => self,
        }
    }

    pub fn is_float(self) -> bool {
        self >= Self::LiteralFloat
    }

    pub fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    /// The kind that a literal takes where nothing asks for another.
    pub fn settled(self) -> Self {
        match self {
            Self::LiteralInt => Self::Int,
            Self::LiteralFloat => Self::Float,
            _ => self,
        }
    }

    /// The kind in which an operator works on these two.
    pub fn common(self, other: Self) -> Self {
        if self.is_literal() && other.is_literal() {
            self.max(other)
        } else {
            self.max(other).settled()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Scalar,
    Vector(u8),
    /// Rows, then columns.
    Matrix(u8, u8),
}

impl Form {
    pub fn count(self) -> u8 {
        match self {
            Self::Scalar => 1,
            Self::Vector(lanes) => lanes,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }

    /// Whether it has several rows and several columns. The tree holds any other as a vector.
    pub fn is_grid(self) -> bool {
        matches!(self, Self::Matrix(2.., 2..))
    }

    /// The form in which an operator works on these two. One number spreads, and else the larger
    /// is cut down.
    pub fn common(self, other: Self) -> Option<Self> {
        Some(match (self, other) {
            (_, Self::Scalar) => self,
            _ if self.count() == 1 => other,
            _ if other.count() == 1 => self,
            (Self::Vector(left), Self::Vector(right)) => Self::Vector(left.min(right)),
            (Self::Matrix(a, b), Self::Matrix(c, d)) if a <= c && b <= d => self,
            (Self::Matrix(a, b), Self::Matrix(c, d)) if a >= c && b >= d => other,
            (Self::Matrix(..), Self::Matrix(..)) => return None,
            _ if self.count() == other.count() => self,
            _ if self.is_grid() || other.is_grid() => return None,
            _ if self.count() < other.count() => self,
            _ => other,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub kind: Kind,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// The type of what already has an error, or is not supported. It fits anywhere.
    Error,
    Void,
    Numeric(Numeric),
    Array(ArrayId),
    Record(RecordId),
    Enumeration(EnumerationId),
    Object(ObjectId),
}

impl Ty {
    pub const BOOL: Ty = Ty::new(Kind::Bool, Form::Scalar);
    pub const INT: Ty = Ty::new(Kind::Int, Form::Scalar);
    pub const UINT: Ty = Ty::new(Kind::Uint, Form::Scalar);
    pub const FLOAT: Ty = Ty::new(Kind::Float, Form::Scalar);

    pub const fn new(kind: Kind, form: Form) -> Self {
        Self::Numeric(Numeric { kind, form })
    }

    /// With one lane, the scalar itself.
    pub const fn lanes(kind: Kind, lanes: u8) -> Self {
        Self::new(
            kind,
            if lanes == 1 {
                Form::Scalar
            } else {
                Form::Vector(lanes)
            },
        )
    }

    pub fn numeric(self) -> Option<Numeric> {
        match self {
            Self::Numeric(numeric) => Some(numeric),
            _ => None,
        }
    }

    /// The same form with another kind of scalar.
    pub fn with_kind(self, kind: Kind) -> Self {
        self.numeric()
            .map_or(self, |numeric| Self::new(kind, numeric.form))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// A texture or a typed buffer. The image's texel is left as a float.
    Texture(Image),
    Sampler,
    ComparisonSampler,
    /// Direct3D 9's texture with its sampler.
    Combined(Dimension),
    Structured,
    Append,
    Consume,
    Bytes,
    Constant,
    /// `ResourceDescriptorHeap`, or `SamplerDescriptorHeap`.
    Heap,
    /// An element of a heap. It is its index, until it is converted to a type of resource.
    Descriptor,
    TextureBuffer,
    InputPatch,
    OutputPatch,
    /// What a geometry shader appends to, with the kind of primitive that it makes.
    Stream(ExecutionMode),
}

/// A resource, a patch or a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub class: Class,
    pub element: Ty,
    /// The control points of a patch.
    pub count: u32,
    pub is_writable: bool,
    /// How an element that is a matrix is stored.
    pub is_row_major: bool,
    /// The element is `unorm` or `snorm`.
    pub is_normalized: bool,
}

/// What a declaration says about a value that passes between stages.
#[derive(Clone, Copy, Default)]
pub struct Port {
    pub semantic: Option<Word>,
    pub modifiers: Modifiers,
    pub location: Option<u32>,
    pub blend_source: Option<u32>,
    /// The text of `[[vk::builtin]]`.
    pub built_in: Option<Name>,
}

/// What a struct stores: its base, a member, or a word of bit fields.
#[derive(Clone, Copy)]
pub struct Part {
    pub word: Word,
    pub ty: Ty,
    pub port: Port,
    pub is_row_major: bool,
}

pub struct Record {
    pub name: String,
    pub lowered: StructId,
    /// It is stored as the first part.
    pub base: Option<RecordId>,
    pub parts: Vec<Part>,
    pub is_complete: bool,
    pub is_interface: bool,

    pub has_objects: bool,
    /// The scalars and objects in it.
    pub components: usize,
    /// As `components`, with each empty struct counted as one.
    pub weight: usize,
}

pub struct Enumeration {
    pub name: String,
    pub underlying: Kind,
    pub is_scoped: bool,
}

#[derive(Default)]
pub struct Types {
    /// The element, and the length if there is one.
    pub arrays: Interner<ArrayId, (Ty, Option<u32>)>,
    pub objects: Interner<ObjectId, Object>,
    pub records: Arena<RecordId, Record>,
    pub enumerations: Arena<EnumerationId, Enumeration>,
}

impl Types {
    pub fn array(&mut self, element: Ty, length: Option<u32>) -> Ty {
        if element == Ty::Error {
            element
        } else {
            Ty::Array(self.arrays.intern((element, length)))
        }
    }

    pub fn as_array(&self, ty: Ty) -> Option<(Ty, Option<u32>)> {
        match ty {
            Ty::Array(id) => Some(self.arrays[id]),
            _ => None,
        }
    }

    pub fn as_object(&self, ty: Ty) -> Option<Object> {
        match ty {
            Ty::Object(id) => Some(self.objects[id]),
            _ => None,
        }
    }

    /// What is left without any array dimensions.
    pub fn innermost(&self, ty: Ty) -> Ty {
        self.as_array(ty)
            .map_or(ty, |(element, _)| self.innermost(element))
    }

    pub fn is_unsized(&self, ty: Ty) -> bool {
        matches!(self.as_array(ty), Some((_, None)))
    }

    /// Whether it is, or holds, a resource, a patch or a stream.
    pub fn has_objects(&self, ty: Ty) -> bool {
        match self.innermost(ty) {
            Ty::Record(id) => self.records[id].has_objects,
            inner => matches!(inner, Ty::Object(_)),
        }
    }

    /// The scalars and objects in a value, which is what initializer lists and casts count.
    pub fn components(&self, ty: Ty) -> usize {
        self.total(ty, |record| record.components)
    }

    /// A bound on the work of going through all of a value.
    pub fn weight(&self, ty: Ty) -> usize {
        self.total(ty, |record| record.weight.max(1))
    }

    fn total(&self, ty: Ty, of_record: fn(&Record) -> usize) -> usize {
        match ty {
            Ty::Numeric(numeric) => numeric.form.count().into(),
            Ty::Array(id) => {
                let (element, length) = self.arrays[id];
                self.total(element, of_record)
                    .saturating_mul(length.unwrap_or(1) as usize)
            }
            Ty::Record(id) => of_record(&self.records[id]),
            _ => 1,
        }
    }

    /// How many parts a value has: lanes, rows, elements or what a struct stores.
    pub fn part_count(&self, ty: Ty) -> u32 {
        match ty {
            Ty::Numeric(Numeric {
                form: Form::Vector(count) | Form::Matrix(count, _),
                ..
            }) => count.into(),
            Ty::Array(id) => self.arrays[id].1.unwrap_or(0),
            Ty::Record(id) => self.records[id].parts.len() as u32,
            _ => 0,
        }
    }

    pub fn part(&self, ty: Ty, position: u32) -> Ty {
        match ty {
            Ty::Numeric(Numeric {
                kind,
                form: Form::Matrix(_, columns),
            }) => Ty::new(kind, Form::Vector(columns)),
            Ty::Numeric(numeric) => Ty::new(numeric.kind, Form::Scalar),
            Ty::Array(id) => self.arrays[id].0,
            Ty::Record(id) => self.records[id].parts[position as usize].ty,
            _ => Ty::Error,
        }
    }

    /// Whether it is one number or one object, with no parts.
    pub fn is_leaf(&self, ty: Ty) -> bool {
        match ty {
            Ty::Numeric(numeric) => numeric.form == Form::Scalar,
            _ => !matches!(ty, Ty::Array(_) | Ty::Record(_)),
        }
    }

    /// Whether `derived` is `base`, or inherits from it.
    pub fn inherits(&self, derived: RecordId, base: RecordId) -> bool {
        std::iter::successors(Some(derived), |&id| self.records[id].base).any(|id| id == base)
    }

    /// As HLSL writes it.
    pub fn name(&self, ty: Ty) -> String {
        match ty {
            Ty::Error => "?".into(),
            Ty::Void => "void".into(),
            Ty::Numeric(Numeric { kind, form }) => {
                let row = SCALARS.iter().find(|row| row.1 == kind.settled());
                let scalar = row.map_or("?", |row| row.0);
                match form {
                    Form::Scalar => scalar.into(),
                    Form::Vector(lanes) => format!("{scalar}{lanes}"),
                    Form::Matrix(rows, columns) => format!("{scalar}{rows}x{columns}"),
                }
            }
            Ty::Array(_) => self.name(self.innermost(ty)) + &self.brackets(ty),
            Ty::Record(id) => self.records[id].name.clone(),
            Ty::Enumeration(id) => self.enumerations[id].name.clone(),
            Ty::Object(id) => self.object_name(self.objects[id]),
        }
    }

    /// A declaration of `name`, as in `float weights[4]`.
    pub fn typed_name(&self, name: &str, ty: Ty) -> String {
        format!(
            "{} {name}{}",
            self.name(self.innermost(ty)),
            self.brackets(ty)
        )
    }

    fn brackets(&self, ty: Ty) -> String {
        match self.as_array(ty) {
            Some((element, Some(length))) => format!("[{length}]{}", self.brackets(element)),
            Some((element, None)) => format!("[]{}", self.brackets(element)),
            None => String::new(),
        }
    }

    fn object_name(&self, object: Object) -> String {
        let class = OBJECTS
            .iter()
            .find(|row| row.1 == object.class)
            .map_or("?", |row| row.0);
        let has_prefix =
            object.is_writable && !matches!(object.class, Class::Append | Class::Consume);
        let prefix = if has_prefix { "RW" } else { "" };
        match object.class {
            Class::Heap => "descriptor heap".into(),
            Class::Descriptor => "descriptor".into(),
            Class::Sampler | Class::ComparisonSampler | Class::Combined(_) | Class::Bytes => {
                format!("{prefix}{class}")
            }
            Class::InputPatch | Class::OutputPatch => {
                format!("{class}<{}, {}>", self.name(object.element), object.count)
            }
            _ => format!("{prefix}{class}<{}>", self.name(object.element)),
        }
    }
}
