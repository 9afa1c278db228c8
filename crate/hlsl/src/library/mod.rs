//! HLSL's intrinsic functions: their names, what they take, and what they do.

pub mod bits;
pub mod formula;
pub mod methods;
mod table;

pub use table::INTRINSICS;

use crate::types::Kind;
use shaderscope_tree::intrinsic::Intrinsic;

pub struct Function {
    pub name: &'static str,
    /// Their names, with commas between. One in square brackets may be left out.
    pub parameters: &'static str,
    pub domain: Domain,
    pub action: Action,
    pub help: &'static str,
}

/// The kinds of scalar that a function works in. Arguments of other kinds are converted, if they
/// can be.
#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    /// Floats of at most 32 bits.
    Float,
    /// Floats of any width.
    Real,
    Number,

    Integer,
    Only(Kind),
    Any,
}

#[derive(Clone, Copy)]
pub enum Action {
    /// Works on each component, and gives the arguments' type.
    Each(Intrinsic),
    /// Works on each component, and gives this kind.
    EachTo(Kind, Intrinsic),
    /// Works on whole vectors, and gives their type.
    Vector(Intrinsic),
    /// Works on whole vectors, and gives one number.
    Reduce(Intrinsic),
    /// Takes the arguments for a rule of its own in the checker.
    Own,
}

pub fn find(name: &str) -> Option<&'static Function> {
    INTRINSICS.iter().find(|function| function.name == name)
}

impl Function {
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters)
    }

    pub fn takes(&self, count: usize) -> bool {
        let most = self.parameters.split_terminator(',').count();
        (most - self.parameters.matches('[').count()..=most).contains(&count)
    }
}

impl Domain {
    /// The kind in which to work on arguments of this one.
    pub fn kind_for(self, given: Kind) -> Kind {
        let given = given.settled();
        match self {
            Self::Float | Self::Real if !given.is_float() => Kind::Float,
            Self::Float if given == Kind::Double => Kind::Float,
            Self::Number if given == Kind::Bool => Kind::Int,
            Self::Integer if given.is_float() || given == Kind::Bool => Kind::Uint,

            Self::Only(kind) => kind,
            _ => given,
        }
    }
}
