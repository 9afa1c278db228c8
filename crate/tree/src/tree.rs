//! The typed tree: what the checker made of a source, with every name resolved and every conversion explicit.
//! It is whole even after errors, so that an editor can still ask what a name means.

use crate::attributes::{Attributes, FunctionAttributes};
use crate::intrinsic::Overload;
use crate::operator::{BinaryOperator, UnaryOperator};
use crate::semantics::Semantics;
use crate::stage::Stage;
use crate::types::{Type, Types};
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_ir::{Arena, Bits, Diagnostic, Name, Names, Span, define_id};
use smallvec::SmallVec;
use std::ops::Index;

define_id! { pub struct VariableId; }
define_id! { pub struct FunctionId; }
define_id! { pub struct ExpressionId; }
define_id! { pub struct OverloadId; }
define_id! { pub struct ScopeId; }
define_id! { pub struct BindingId; }

pub struct Tree {
    pub semantics: Semantics,
    pub stage: Stage,
    pub names: Names,
    pub types: Types,
    /// Built-in variables are here only once something has named them.
    pub variables: Arena<VariableId, Variable>,
    pub functions: Arena<FunctionId, Function>,
    pub overloads: Arena<OverloadId, Overload>,
    pub expressions: Arena<ExpressionId, Expression>,
    /// The components of every constant, end to end.
    pub components: Vec<Bits>,
    pub scopes: Arena<ScopeId, Scope>,
    pub bindings: Arena<BindingId, Binding>,
    /// Where `st_assert` notes its failures, if the source calls it.
    pub failed_assertion: Option<VariableId>,
    pub entry: Option<FunctionId>,
    /// The end of the last file.
    pub end: Span,
}

pub struct Scope {
    /// `None` for the scope of the built-ins, which is around the global one.
    pub parent: Option<ScopeId>,
    pub span: Span,
}

/// A name's meaning from its declaration to the end of its scope.
pub struct Binding {
    pub name: Name,
    pub span: Span,
    pub scope: ScopeId,
    pub symbol: Symbol,
    /// What the name meant before. For a function, that may be an earlier overload.
    pub hides: Option<BindingId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symbol {
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Function(FunctionId),
    Type(Type),
    /// The name of an interface block, which the shader itself cannot use.
    Block(Storage),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Local,
    Parameter(Direction),
    /// A global of which each invocation has its own.
    Private,
    Input,
    Output,
    Uniform,
    Buffer,
    Shared,
}

pub struct Variable {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub storage: Storage,
    pub attributes: Attributes,
    pub scope: ScopeId,
    pub initializer: Option<ExpressionId>,
    pub built_in: Option<BuiltIn>,
    pub is_used: bool,
    pub is_assigned: bool,
    /// One past the highest constant index used, where the variable is an unsized array.
    pub used_length: u32,
}

impl Variable {
    /// The `used_length` of an array of resources that has an index that is not constant.
    pub const UNBOUNDED: u32 = u32::MAX;
}

pub struct Function {
    pub name: Name,
    /// Of the name in the definition, or else in the first prototype.
    pub span: Span,
    pub result: Type,
    pub attributes: FunctionAttributes,
    pub parameters: Vec<VariableId>,
    pub body: Option<Block>,
    /// The `subroutine` types that it can stand for.
    pub subroutine_types: Vec<FunctionId>,
    pub calls: Vec<(FunctionId, Span)>,
}

pub struct Block {
    pub scope: ScopeId,
    pub statements: Vec<Statement>,
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Declare(VariableId),
    Expression(ExpressionId),
    Block(Block),
    If {
        arms: Vec<(ExpressionId, Block)>,
        otherwise: Option<Block>,
        is_static: bool,
    },
    Switch(Switch),
    Loop(Box<Loop>),
    Break,
    Continue,
    Discard,
    Return(Option<ExpressionId>),
}

pub struct Switch {
    pub selector: ExpressionId,
    pub scope: ScopeId,
    pub cases: Vec<Case>,
    pub is_static: bool,
}

/// A run of labels, and the statements up to the next label.
#[derive(Default)]
pub struct Case {
    pub values: Vec<Bits>,
    pub is_default: bool,
    pub statements: Vec<Statement>,
}

pub struct Loop {
    pub scope: ScopeId,
    pub start: Vec<Statement>,
    /// The variable that `while (bool more = …)` declares before each test.
    pub declares: Option<VariableId>,
    pub condition: Option<ExpressionId>,
    /// Whether it is a `do` loop.
    pub tests_last: bool,
    pub step: Option<ExpressionId>,
    pub body: Block,
    pub hint: Option<shaderscope_ir::Hint>,
}

/// Where a constant starts in [`Tree::components`]. Its type says how long it is.
#[derive(Clone, Copy, Debug)]
pub struct Constant(pub u32);

pub struct Expression {
    pub kind: ExpressionKind,
    pub ty: Type,
    pub span: Span,
    /// Set for exactly the constant expressions.
    pub constant: Option<Constant>,
    /// Whether it depends on a specialization constant, so that `constant` is only its default.
    pub is_specialized: bool,
    pub has_effects: bool,
    /// Whether it is made of nothing but literals. SkSL lets such an integer be any kind of number.
    pub is_literal: bool,
}

pub type Arguments = SmallVec<[ExpressionId; 4]>;
pub type Lanes = SmallVec<[u8; 4]>;

pub enum ExpressionKind {
    Error,
    /// Its value is all there is to it.
    Literal,
    Text(Name),
    Variable(VariableId),
    /// A constructor or an implicit conversion, to the expression's type.
    Construct(Arguments),
    Unary(UnaryOperator, ExpressionId),
    /// Both sides are made of the same kind of scalar, except in a shift.
    Binary(BinaryOperator, ExpressionId, ExpressionId),
    /// `x++` is `x += 1` that gives the old value.
    Assign {
        operator: Option<BinaryOperator>,
        target: ExpressionId,
        value: ExpressionId,
        gives_old: bool,
    },
    Conditional(ExpressionId, ExpressionId, ExpressionId),
    Index(ExpressionId, ExpressionId),
    Member(ExpressionId, u32),
    Swizzle(ExpressionId, Lanes),
    /// Of an array whose length is not a plain constant.
    Length(ExpressionId),
    /// An argument that the callee writes keeps its own type; the others are converted.
    Call(FunctionId, Arguments),
    /// The first argument is the subroutine uniform that chooses the function.
    SubroutineCall(FunctionId, Arguments),
    BuiltIn(OverloadId, Arguments),
}

impl ExpressionKind {
    pub fn operands(&self) -> Arguments {
        match *self {
            Self::Error | Self::Literal | Self::Text(_) | Self::Variable(_) => Arguments::new(),
            Self::Unary(_, operand)
            | Self::Member(operand, _)
            | Self::Swizzle(operand, _)
            | Self::Length(operand) => Arguments::from_slice(&[operand]),
            Self::Binary(_, left, right)
            | Self::Index(left, right)
            | Self::Assign {
                target: left,
                value: right,
                ..
            } => Arguments::from_slice(&[left, right]),
            Self::Conditional(condition, accept, reject) => {
                Arguments::from_slice(&[condition, accept, reject])
            }
            Self::Construct(ref arguments)
            | Self::Call(_, ref arguments)
            | Self::SubroutineCall(_, ref arguments)
            | Self::BuiltIn(_, ref arguments) => arguments.clone(),
        }
    }

    /// What an index, a member or a swizzle is a part of.
    pub fn whole(&self) -> Option<ExpressionId> {
        match *self {
            Self::Index(whole, _) | Self::Member(whole, _) | Self::Swizzle(whole, _) => Some(whole),
            _ => None,
        }
    }
}

impl Tree {
    pub fn new(semantics: Semantics, stage: Stage, names: Names, end: Span) -> Self {
        Self {
            semantics,
            stage,
            names,
            types: Types::default(),
            variables: Arena::default(),
            functions: Arena::default(),
            overloads: Arena::default(),
            expressions: Arena::default(),
            components: Vec::new(),
            scopes: Arena::default(),
            bindings: Arena::default(),

            failed_assertion: None,
            entry: None,

            end,
        }
    }

    pub fn add_constant(&mut self, components: &[Bits]) -> Constant {
        self.components.extend_from_slice(components);
        Constant((self.components.len() - components.len()) as u32)
    }

    /// Adds an expression that is nothing but its value.
    pub fn add_literal(&mut self, ty: Type, components: &[Bits], span: Span) -> ExpressionId {
        let constant = self.add_constant(components);
        self.expressions.push(Expression {
            kind: ExpressionKind::Literal,
            ty,
            span,
            constant: Some(constant),
            is_specialized: false,
            has_effects: false,
            is_literal: true,
        })
    }

    /// The components of a constant expression; for a specialized one, of its default.
    pub fn constant(&self, id: ExpressionId) -> Option<&[Bits]> {
        let start = self[id].constant?.0 as usize;
        self.components
            .get(start..start + self.types.components(self[id].ty))
    }

    /// The components of a constant that specialization cannot change.
    pub fn fixed_constant(&self, id: ExpressionId) -> Option<&[Bits]> {
        self.constant(id).filter(|_| !self[id].is_specialized)
    }

    /// The value of a constant `int` or `uint`.
    pub fn integer(&self, id: ExpressionId) -> Option<i64> {
        let shape = self[id]
            .ty
            .shape()
            .filter(|_| self[id].ty.is_integer_scalar())?;
        Some(shape.scalar.decode(self.constant(id)?[0]) as i64)
    }

    /// An expression, then each that it is a part of: `a.b[1]`, `a.b`, `a`.
    pub fn path(&self, id: ExpressionId) -> impl Iterator<Item = ExpressionId> {
        std::iter::successors(Some(id), |&part| self[part].kind.whole())
    }

    /// The variable that an expression is, or is a part of.
    pub fn root(&self, id: ExpressionId) -> Option<VariableId> {
        match self[self.path(id).last()?].kind {
            ExpressionKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// Whether the language declares the variable, and not the source.
    pub fn is_built_in(&self, id: VariableId) -> bool {
        self.scopes[self[id].scope].parent.is_none()
    }

    /// The type of a name's value, or of what calling it gives.
    pub fn type_of(&self, symbol: Symbol) -> Option<Type> {
        match symbol {
            Symbol::Variable(variable) => Some(self[variable].ty),
            Symbol::Member(variable, position) => {
                let block = self.types.as_block(self[variable].ty)?;
                Some(self.types[block].members.get(position as usize)?.ty)
            }
            Symbol::Function(function) => Some(self[function].result),
            Symbol::Type(ty) => Some(ty),
            Symbol::Block(_) => None,
        }
    }

    /// The error for a call of a function that has only a prototype.
    pub fn undefined(&self, function: FunctionId, call: Span) -> Diagnostic {
        Diagnostic::error(
            call,
            format!(
                "`{}` is called, but never defined",
                &self.names[self[function].name]
            ),
        )
        .label(self[function].span, "declared here")
    }

    pub fn direction(&self, parameter: VariableId) -> Direction {
        match self[parameter].storage {
            Storage::Parameter(direction) => direction,
            _ => Direction::In,
        }
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $data:ty),*) => {$(
        impl Index<$id> for Tree {
            type Output = $data;

            fn index(&self, id: $id) -> &$data {
                &self.$table[id]
            }
        }
    )*};
}

index_by! {
    ExpressionId => expressions: Expression,
    VariableId => variables: Variable,
    FunctionId => functions: Function,
    OverloadId => overloads: Overload
}
