//! What the IR carries for SPIR-V in SPIR-V's own terms: decorations, and instructions that it has
//! no row for.

use crate::{Function, Name, Type, Value};
use smallvec::SmallVec;

/// An operand, tagged as the SPIR-V grammar would tag it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// One word of a number or of an enumerant.
    Literal(u32),
    /// A literal string.
    Text(Name),
    /// The id of an `OpString`.
    String(Name),
    Type(Type),
    Function(Function),
    /// A constant or a global, named from a type, a decoration or an execution mode.
    Global(Value),
    /// The next of an opaque instruction's ordinary operands, which passes can see and replace.
    Next,
}

/// A fact about a value, a type or a function, such as `Location(0)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decoration {
    pub kind: spirv::Decoration,
    pub operands: SmallVec<[Operand; 1]>,
}

impl Decoration {
    /// A decoration with no operands, such as `Flat`.
    pub fn flag(kind: spirv::Decoration) -> Self {
        Self {
            kind,
            operands: SmallVec::new(),
        }
    }

    /// A decoration with one number, such as `Location`.
    pub fn number(kind: spirv::Decoration, number: u32) -> Self {
        Self {
            kind,
            operands: [Operand::Literal(number)].into(),
        }
    }

    pub fn built_in(built_in: spirv::BuiltIn) -> Self {
        Self::number(spirv::Decoration::BuiltIn, built_in as u32)
    }
}

/// Questions to ask of a list of decorations.
pub trait Decorations {
    fn has(&self, kind: spirv::Decoration) -> bool;
    /// The number of the first decoration of this kind, such as the 2 of `Binding(2)`.
    fn number(&self, kind: spirv::Decoration) -> Option<u32>;

    fn built_in(&self) -> Option<spirv::BuiltIn> {
        spirv::BuiltIn::from_u32(self.number(spirv::Decoration::BuiltIn)?)
    }
}

impl Decorations for [Decoration] {
    fn has(&self, kind: spirv::Decoration) -> bool {
        self.iter().any(|decoration| decoration.kind == kind)
    }

    fn number(&self, kind: spirv::Decoration) -> Option<u32> {
        let decoration = self.iter().find(|decoration| decoration.kind == kind)?;
        match decoration.operands.first()? {
            Operand::Literal(number) => Some(*number),
            _ => None,
        }
    }
}

/// A SPIR-V instruction, without its result type and id.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub opcode: spirv::Op,
    /// For `OpExtInst`, the name of the instruction set; the first operand is then the number in
    /// that set.
    pub set: Option<Name>,
    pub operands: Vec<Operand>,
}
