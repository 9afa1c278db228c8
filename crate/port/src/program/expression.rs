//! Expressions.

use crate::library::Row;
use shaderscope_ir::{Bits, Scalar, Shape, Span};
use shaderscope_tree::intrinsic::{ImageAccess, Use};
use shaderscope_tree::types::Type;
use shaderscope_tree::{BinaryOperator, FunctionId, UnaryOperator, VariableId};
use std::rc::Rc;

#[derive(Clone)]
pub struct Expression {
    pub kind: Kind,
    pub operands: Vec<Expression>,
    pub ty: Type,
    pub span: Span,
    /// The components of a scalar, vector or matrix, where they are known.
    pub value: Option<Rc<[Bits]>>,
    /// Whether it is a conversion that the author did not write.
    pub is_implicit: bool,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// A scalar, with the author's digits for it if there are any.
    Number(Option<Rc<str>>),
    /// Zero, in each part of any type.
    Zero,
    Variable(VariableId),
    /// Declares a temporary, with the operand as its value if there is one. It stands on the left
    /// of a comma, until the order of evaluation is settled.
    Declare(VariableId),
    Construct,
    Unary(UnaryOperator),
    /// A comparison of vectors goes lane by lane if its result is a vector.
    Binary(BinaryOperator),
    Assign(Option<BinaryOperator>, Form),
    Conditional,
    Index,
    Member(u32),
    /// The lanes, and whether they are written as `rgba`.
    Swizzle(Vec<u8>, bool),
    /// Of the array that ends a buffer.
    Length,
    Call(FunctionId),
    BuiltIn(&'static Row),
    /// The texture comes first. Each operand has its use.
    Texture(ImageAccess, Vec<Use>),
    Spelled(Rc<Spelled>),
}

/// How an assignment is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    Prefix,
    Postfix,
}

/// Text in the target's language, with operands in it.
#[derive(Clone, Default, PartialEq)]
pub struct Spelled {
    pub pieces: Vec<Piece>,
    /// The operands that are places, which it writes.
    pub written: Vec<usize>,
    /// Whether it does something that other invocations can see.
    pub acts: bool,
    /// Whether it needs the neighbouring pixels.
    pub derives: bool,
    /// Whether it can be a part of a constant.
    pub is_constant: bool,
}

#[derive(Clone, PartialEq)]
pub enum Piece {
    Text(String),
    Operand(usize),
    Type(Type),
}

impl Spelled {
    /// Whether the text has the operands in their own order.
    pub fn keeps_order(&self) -> bool {
        let position = |piece: &Piece| match *piece {
            Piece::Operand(position) => Some(position),
            _ => None,
        };
        self.pieces.iter().filter_map(position).is_sorted()
    }
}

/// Two expressions are the same wherever they stand.
impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        let is_number = matches!(self.kind, Kind::Number(_));
        self.kind == other.kind
            && self.ty == other.ty
            && (!is_number || self.value == other.value)
            && self.operands == other.operands
    }
}

impl Expression {
    pub fn new(kind: Kind, operands: Vec<Expression>, ty: Type) -> Self {
        Self {
            kind,
            operands,
            ty,
            span: Span::NOWHERE,
            value: None,
            is_implicit: false,
        }
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    /// Moves the expression out, so that another can be built from it.
    pub fn take(&mut self) -> Self {
        let nothing = Self::new(Kind::Zero, Vec::new(), self.ty).at(self.span);
        std::mem::replace(self, nothing)
    }

    /// Puts in its place another expression that has the same value.
    pub fn replace(&mut self, other: Self) {
        *self = Self {
            span: self.span,
            value: self.value.take().or(other.value),
            ..other
        };
    }

    pub fn shape(&self) -> Option<Shape> {
        self.ty.shape()
    }

    pub fn scalar(&self) -> Option<Scalar> {
        Some(self.shape()?.scalar)
    }

    /// One for anything but a vector or a matrix.
    pub fn lanes(&self) -> u8 {
        self.shape().map_or(1, |shape| shape.rows)
    }

    pub fn is_scalar(&self) -> bool {
        self.shape().is_some_and(Shape::is_scalar)
    }

    pub fn is_vector(&self) -> bool {
        self.shape().is_some_and(Shape::is_vector)
    }

    pub fn is_matrix(&self) -> bool {
        self.shape().is_some_and(Shape::is_matrix)
    }

    pub fn is_float(&self) -> bool {
        self.scalar().is_some_and(Scalar::is_float)
    }

    pub fn is_integer(&self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number(_))
    }

    /// Whether it makes a vector of one scalar.
    pub fn is_splat(&self) -> bool {
        self.kind == Kind::Construct
            && self.is_vector()
            && matches!(&self.operands[..], [only] if only.is_scalar())
    }

    /// The known components as numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let scalar = self.scalar()?;
        let components = self.value.as_ref()?.iter();
        Some(components.map(|&bits| scalar.decode(bits)).collect())
    }

    /// Whether all its components are known, and `holds` for each.
    pub fn is_always(&self, holds: impl Fn(f64) -> bool) -> bool {
        self.numbers()
            .is_some_and(|numbers| numbers.into_iter().all(holds))
    }

    /// Whether its components are known, and `holds` for one.
    pub fn is_somewhere(&self, holds: impl Fn(f64) -> bool) -> bool {
        self.numbers()
            .is_some_and(|numbers| numbers.into_iter().any(holds))
    }

    /// Whether it selects a part of its first operand.
    pub fn is_part(&self) -> bool {
        matches!(self.kind, Kind::Index | Kind::Member(_) | Kind::Swizzle(..))
    }

    pub fn variable(&self) -> Option<VariableId> {
        match self.kind {
            Kind::Variable(id) => Some(id),
            _ => None,
        }
    }

    /// The variable that it is, or is a part of.
    pub fn root(&self) -> Option<VariableId> {
        if self.is_part() {
            self.operands[0].root()
        } else {
            self.variable()
        }
    }

    /// Whether it is a variable, or a part of one that no computed index chooses.
    pub fn is_fixed_place(&self) -> bool {
        match self.kind {
            Kind::Variable(_) => true,
            Kind::Index if self.operands[1].value.is_none() => false,
            _ => self.is_part() && self.operands[0].is_fixed_place(),
        }
    }

    /// Calls `visit` on it, and then on all its parts.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        for operand in &self.operands {
            operand.walk(visit);
        }
    }

    /// Whether `holds` for it or for any of its parts.
    pub fn any(&self, holds: &impl Fn(&Self) -> bool) -> bool {
        holds(self) || self.operands.iter().any(|operand| operand.any(holds))
    }

    /// Calls `change` on all its parts, and then on it.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        for operand in &mut self.operands {
            operand.rewrite(change);
        }
        change(self);
    }

    /// Gives it and all its parts one place in the source.
    pub fn move_to(&mut self, span: Span) {
        self.rewrite(&mut |part| part.span = span);
    }
}
