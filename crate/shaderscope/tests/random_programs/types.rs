//! The types of a random program.

use crate::program::Generator;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Float,
    Int,
    Uint,
    Bool,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    /// With one lane, a scalar.
    Vector(Kind, usize),
    Matrix {
        columns: usize,
        rows: usize,
    },
    Array(Box<Type>, usize),
    /// Its number, and its members, which are called `m0`, `m1` and so on.
    Struct(usize, Vec<Type>),
}

pub const FLOAT: Type = Type::Vector(Kind::Float, 1);
pub const INT: Type = Type::Vector(Kind::Int, 1);
pub const BOOL: Type = Type::Vector(Kind::Bool, 1);
pub const LANES: [char; 4] = ['x', 'y', 'z', 'w'];

impl Type {
    /// Lanes, columns, elements or members; none for a scalar.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Vector(_, 1) => Vec::new(),
            &Type::Vector(kind, lanes) => vec![Type::Vector(kind, 1); lanes],
            &Type::Matrix { columns, rows } => vec![Type::Vector(Kind::Float, rows); columns],
            Type::Array(element, length) => vec![(**element).clone(); *length],
            Type::Struct(_, members) => members.clone(),
        }
    }

    /// Whether indexing and swizzling lead from this type to `wanted`.
    pub fn leads_to(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Type::Vector(kind, lanes), Type::Vector(wanted_kind, wanted_lanes)) => {
                kind == wanted_kind && wanted_lanes <= lanes
            }
            _ => self == wanted || self.parts().iter().any(|part| part.leads_to(wanted)),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Vector(kind, 1) => {
                formatter.write_str(["float", "int", "uint", "bool"][*kind as usize])
            }
            Type::Vector(kind, lanes) => write!(
                formatter,
                "{}vec{lanes}",
                ["", "i", "u", "b"][*kind as usize]
            ),
            Type::Matrix { columns, rows } => write!(formatter, "mat{columns}x{rows}"),
            Type::Array(element, length) => write!(formatter, "{element}[{length}]"),
            Type::Struct(number, _) => write!(formatter, "S{number}"),
        }
    }
}

impl Generator {
    pub fn any_kind(&mut self) -> Kind {
        self.random.pick(&[
            Kind::Float,
            Kind::Float,
            Kind::Float,
            Kind::Int,
            Kind::Int,
            Kind::Uint,
            Kind::Bool,
        ])
    }

    pub fn any_type(&mut self) -> Type {
        match self.random.below(8) {
            0 => Type::Array(Box::new(self.element_type()), 1 + self.random.below(4)),
            _ => self.element_type(),
        }
    }

    fn element_type(&mut self) -> Type {
        match self.random.below(12) {
            0 => Type::Matrix {
                columns: 2 + self.random.below(2),
                rows: 2 + self.random.below(2),
            },
            1 | 2 if !self.structs.is_empty() => self.random.pick(&self.structs),
            3..=6 => Type::Vector(self.any_kind(), 2 + self.random.below(3)),
            _ => Type::Vector(self.any_kind(), 1),
        }
    }
}
