//! Scalars, vectors and matrices: the types that arithmetic works on.

use crate::op::half;

/// One scalar of any kind. A narrower value fills the low bits and leaves the rest zero; a bool is
/// 0 or 1.
pub type Bits = u64;

/// The kind of number, or bool, that a type is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
    Int64,
    Uint64,
    Double,
    Half,
    Int16,
    Uint16,
    Int8,
    Uint8,
}

impl Scalar {
    pub const ALL: [Scalar; 12] = [
        Self::Bool,
        Self::Int,
        Self::Uint,
        Self::Float,
        Self::Int64,
        Self::Uint64,
        Self::Double,
        Self::Half,
        Self::Int16,
        Self::Uint16,
        Self::Int8,
        Self::Uint8,
    ];

    pub fn is_float(self) -> bool {
        Kinds::FLOAT.contains(self)
    }

    pub fn is_integer(self) -> bool {
        Kinds::INTEGER.contains(self)
    }

    /// Whether it is a signed integer. Floats do not count.
    pub fn is_signed(self) -> bool {
        Kinds::SIGNED.contains(self)
    }

    /// The width in bits. A bool has none of its own, and is stored in 32.
    pub fn width(self) -> u32 {
        match self {
            Self::Int64 | Self::Uint64 | Self::Double => 64,
            Self::Half | Self::Int16 | Self::Uint16 => 16,
            Self::Int8 | Self::Uint8 => 8,
            _ => 32,
        }
    }

    /// The integer of this width, or else the one of 32 bits.
    pub fn integer(width: u32, signed: bool) -> Self {
        match (width, signed) {
            (64, true) => Self::Int64,
            (64, false) => Self::Uint64,
            (16, true) => Self::Int16,
            (16, false) => Self::Uint16,
            (8, true) => Self::Int8,
            (8, false) => Self::Uint8,
            (_, true) => Self::Int,
            (_, false) => Self::Uint,
        }
    }

    /// `number` as this kind of scalar, rounded toward zero for integers.
    pub fn encode(self, number: f64) -> Bits {
        match self {
            Self::Bool => Bits::from(number != 0.0),
            Self::Int | Self::Uint => Bits::from(number as i64 as u32),
            Self::Float => Bits::from((number as f32).to_bits()),
            Self::Int64 => number as i64 as Bits,
            Self::Uint64 => number as Bits,
            Self::Double => number.to_bits(),
            Self::Half => half::encode(number).into(),
            Self::Int16 | Self::Uint16 => Bits::from(number as i64 as u16),
            Self::Int8 | Self::Uint8 => Bits::from(number as i64 as u8),
        }
    }

    /// The number that `bits` stands for. It is exact, except for 64-bit integers past 2⁵³.
    pub fn decode(self, bits: Bits) -> f64 {
        match self {
            Self::Bool | Self::Uint8 | Self::Uint16 | Self::Uint | Self::Uint64 => bits as f64,
            Self::Int8 => f64::from(bits as i8),
            Self::Int16 => f64::from(bits as i16),
            Self::Int => f64::from(bits as i32),
            Self::Float => f64::from(f32::from_bits(bits as u32)),
            Self::Int64 => bits as i64 as f64,
            Self::Double => f64::from_bits(bits),
            Self::Half => half::decode(bits as u16).into(),
        }
    }

    /// GLSL's name for the scalar, and the prefix that it gives to `vec` and `mat`.
    fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Bool => ("bool", "b"),
            Self::Int => ("int", "i"),
            Self::Uint => ("uint", "u"),
            Self::Float => ("float", ""),
            Self::Int64 => ("int64_t", "i64"),
            Self::Uint64 => ("uint64_t", "u64"),
            Self::Double => ("double", "d"),
            Self::Half => ("float16_t", "f16"),
            Self::Int16 => ("int16_t", "i16"),
            Self::Uint16 => ("uint16_t", "u16"),
            Self::Int8 => ("int8_t", "i8"),
            Self::Uint8 => ("uint8_t", "u8"),
        }
    }
}

/// A set of scalar kinds, with a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds(u16);

impl Kinds {
    pub const NONE: Kinds = Kinds(0);
    pub const BOOL: Kinds = Kinds::of(Scalar::Bool);
    pub const FLOAT32: Kinds = Kinds::of(Scalar::Float);
    /// The floats of at most 32 bits.
    pub const NARROW: Kinds = Kinds::FLOAT32.or(Kinds::of(Scalar::Half));
    pub const FLOAT: Kinds = Kinds::NARROW.or(Kinds::of(Scalar::Double));
    pub const SIGNED: Kinds = Kinds::of(Scalar::Int8)
        .or(Kinds::of(Scalar::Int16))
        .or(Kinds::of(Scalar::Int))
        .or(Kinds::of(Scalar::Int64));
    pub const UNSIGNED: Kinds = Kinds::of(Scalar::Uint8)
        .or(Kinds::of(Scalar::Uint16))
        .or(Kinds::of(Scalar::Uint))
        .or(Kinds::of(Scalar::Uint64));
    pub const INTEGER32: Kinds = Kinds::of(Scalar::Int).or(Kinds::of(Scalar::Uint));
    pub const INTEGER: Kinds = Kinds::SIGNED.or(Kinds::UNSIGNED);
    pub const NUMBER: Kinds = Kinds::FLOAT.or(Kinds::INTEGER);
    pub const ANY: Kinds = Kinds::NUMBER.or(Kinds::BOOL);

    pub const fn of(scalar: Scalar) -> Kinds {
        Kinds(1 << scalar as u8)
    }

    pub const fn or(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }

    pub fn contains(self, scalar: Scalar) -> bool {
        self.0 & Kinds::of(scalar).0 != 0
    }
}

/// A scalar has one row and one column; a vector is one column. Components are stored column by
/// column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub scalar: Scalar,
    pub rows: u8,
    pub columns: u8,
}

impl Shape {
    pub fn components(self) -> usize {
        usize::from(self.rows * self.columns)
    }

    pub fn is_scalar(self) -> bool {
        self.components() == 1
    }

    pub fn is_vector(self) -> bool {
        self.rows > 1 && self.columns == 1
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }
}

/// As GLSL writes it.
impl std::fmt::Display for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (name, prefix) = self.scalar.spelling();
        match (self.columns, self.rows) {
            (1, 1) => formatter.write_str(name),
            (1, lanes) => write!(formatter, "{prefix}vec{lanes}"),
            (columns, rows) if columns == rows => write!(formatter, "{prefix}mat{columns}"),
            (columns, rows) => write!(formatter, "{prefix}mat{columns}x{rows}"),
        }
    }
}
