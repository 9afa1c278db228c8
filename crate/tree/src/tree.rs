//! The typed tree: what a front end made of a source, with every name resolved and every conversion
//! explicit.
//!
//! Expressions, variables and functions live in arenas and refer to each other by id. An operand is
//! always added before the expression that uses it. The tree is whole even after errors, so that an
//! editor can still ask what a name means.

use crate::attributes::{Attributes, FunctionAttributes};
use crate::entry_point::EntryPoint;
use crate::intrinsic::Overload;
use crate::operator::{BinaryOperator, UnaryOperator};
use crate::semantics::Semantics;
use crate::stage::Stage;
use crate::types::{Type, Types};
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_ir::{Arena, Bits, Diagnostic, Hint, Name, Names, Span, define_id};
use smallvec::SmallVec;
use std::ops::Index;

define_id! { pub struct VariableId; }
define_id! { pub struct FunctionId; }
define_id! { pub struct ExpressionId; }
define_id! { pub struct OverloadId; }
define_id! { pub struct ScopeId; }
define_id! { pub struct BindingId; }

/// One program. Index it with an id to get the expression, variable, function or overload.
pub struct Tree {
    pub semantics: Semantics,
    pub stage: Stage,
    pub names: Names,
    pub types: Types,
    /// Built-in variables are here only once something has named them.
    pub variables: Arena<VariableId, Variable>,
    pub functions: Arena<FunctionId, Function>,
    /// The built-in functions that the source has named.
    pub overloads: Arena<OverloadId, Overload>,
    pub expressions: Arena<ExpressionId, Expression>,
    /// The components of every constant, end to end.
    pub components: Vec<Bits>,
    pub scopes: Arena<ScopeId, Scope>,
    /// Every declaration of a name, in the order of the source.
    pub bindings: Arena<BindingId, Binding>,
    /// The variable in which [`Intrinsic::Assert`](crate::intrinsic::Intrinsic::Assert) notes its
    /// failures, if the source calls it.
    pub failed_assertion: Option<VariableId>,
    /// The function that the GPU calls. A file of helpers has none.
    pub entry: Option<FunctionId>,
    /// In place of `entry` and `stage`, in a language where a source can have several.
    pub entry_points: Vec<EntryPoint>,
    /// The expressions that [`Sources::live_number`](shaderscope_ir::Sources::live_number) has become.
    pub live_literals: Vec<ExpressionId>,
    /// The end of the last file.
    pub end: Span,
}

/// A stretch of source in which names can be declared.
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

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symbol {
    Variable(VariableId),
    /// A member, by its position, of a block that has no instance name.
    Member(VariableId, u32),
    Function(FunctionId),
    Type(Type),
    /// The name of an interface block, which the shader itself cannot use.
    Block(Storage),
}

/// Whether an argument is copied into the callee, back out of it, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Local,
    Parameter(Direction),
    /// A global of which each invocation has its own.
    Private,
    Input,
    Output,
    Uniform,
    /// A storage buffer.
    Buffer,
    /// A global that the invocations of a workgroup share.
    Shared,
}

/// A global, a local or a parameter.
pub struct Variable {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub storage: Storage,
    pub attributes: Attributes,
    pub scope: ScopeId,
    pub initializer: Option<ExpressionId>,
    /// The input or output of the pipeline that it stands for, such as the position.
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
    /// `None` for a function that has only a prototype.
    pub body: Option<Block>,
    /// The `subroutine` types that it can stand for.
    pub subroutine_types: Vec<FunctionId>,
    /// The function and the place of each call in its body.
    pub calls: Vec<(FunctionId, Span)>,
}

/// Statements with a scope of their own.
pub struct Block {
    pub scope: ScopeId,
    pub statements: Vec<Statement>,
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    /// Makes a local variable, and runs its initializer.
    Declare(VariableId),
    Expression(ExpressionId),
    Block(Block),
    /// A whole `else if` chain. The first arm whose condition holds runs.
    If {
        arms: Vec<(ExpressionId, Block)>,
        otherwise: Option<Block>,
        /// What the source asks for the first `if` of the chain.
        hint: Option<Hint>,
    },
    Switch(Switch),
    Loop(Box<Loop>),
    Break,
    Continue,
    Discard,
    Return(Option<ExpressionId>),
}

/// A `switch` as in C: a case that does not end in a jump falls through to the next.
pub struct Switch {
    pub selector: ExpressionId,
    pub scope: ScopeId,
    pub cases: Vec<Case>,
    pub hint: Option<Hint>,
}

/// A run of labels, and the statements up to the next label.
#[derive(Default)]
pub struct Case {
    pub values: Vec<Bits>,
    pub is_default: bool,
    pub statements: Vec<Statement>,
}

/// A `for`, `while` or `do` loop.
pub struct Loop {
    pub scope: ScopeId,
    /// What runs once, before the first turn.
    pub start: Vec<Statement>,
    /// The variable that `while (bool more = …)` declares before each test.
    pub declares: Option<VariableId>,
    pub condition: Option<ExpressionId>,
    /// Whether it is a `do` loop.
    pub tests_last: bool,
    /// What runs after each turn, also after a `continue`.
    pub step: Option<ExpressionId>,
    /// As `step`, but statements. They may name what the body declares before its first `continue`.
    pub continuing: Option<Block>,
    pub body: Block,
    /// Whether the source asks for it to be unrolled, or not to be.
    pub hint: Option<Hint>,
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
    /// Whether evaluating it may change anything. A call of the source's own function always
    /// counts.
    pub has_effects: bool,
    /// Whether it is made of nothing but literals. Some languages convert such a number more
    /// freely.
    pub is_literal: bool,
}

pub type Arguments = SmallVec<[ExpressionId; 4]>;
/// The lanes that a swizzle chooses: `.zx` is `[2, 0]`.
pub type Lanes = SmallVec<[u8; 4]>;

pub enum ExpressionKind {
    /// Stands in for an expression whose error has been reported.
    Error,
    /// The value is in [`Expression::constant`].
    Literal,
    /// A string, as the format to print with.
    Text(Name),
    Variable(VariableId),
    /// A constructor or an implicit conversion, to the expression's type.
    Construct(Arguments),
    Unary(UnaryOperator, ExpressionId),
    /// Both sides are made of the same kind of scalar, except in a shift.
    Binary(BinaryOperator, ExpressionId, ExpressionId),
    /// An assignment, with the operator if it is compound. `x++` is `x += 1` that gives the old
    /// value.
    Assign {
        operator: Option<BinaryOperator>,
        target: ExpressionId,
        value: ExpressionId,
        gives_old: bool,
    },
    /// `condition ? accept : reject`, in that order.
    Conditional(ExpressionId, ExpressionId, ExpressionId),
    Index(ExpressionId, ExpressionId),
    Member(ExpressionId, u32),
    Swizzle(ExpressionId, Lanes),
    /// The length of an array that ends a buffer, which is known only at run time.
    Length(ExpressionId),
    /// Runs the initializer of each variable, and then the expression, which alone can name them.
    With(Vec<VariableId>, ExpressionId),
    /// A pointer to a variable, or to a part of one.
    AddressOf(ExpressionId),
    /// What a pointer points to.
    Dereference(ExpressionId),
    /// An argument that the callee writes keeps its own type; the others are converted.
    Call(FunctionId, Arguments),
    /// The first argument is the subroutine uniform that chooses the function.
    SubroutineCall(FunctionId, Arguments),
    BuiltIn(OverloadId, Arguments),
}

impl ExpressionKind {
    /// The expressions that this one is made of, from left to right.
    pub fn operands(&self) -> Arguments {
        match *self {
            Self::Error | Self::Literal | Self::Text(_) | Self::Variable(_) => Arguments::new(),
            Self::Unary(_, operand)
            | Self::Member(operand, _)
            | Self::Swizzle(operand, _)
            | Self::Length(operand)
            | Self::With(_, operand)
            | Self::AddressOf(operand)
            | Self::Dereference(operand) => Arguments::from_slice(&[operand]),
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
    /// A tree with no declarations. `end` is where errors about the whole program point.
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
            entry_points: Vec::new(),
            live_literals: Vec::new(),

            end,
        }
    }

    /// Stores the components of a constant.
    pub fn add_constant(&mut self, components: &[Bits]) -> Constant {
        let start = self.components.len() as u32;
        self.components.extend_from_slice(components);
        Constant(start)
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
        if self[id].is_specialized {
            return None;
        }
        self.constant(id)
    }

    /// The value of a constant `int` or `uint`.
    pub fn integer(&self, id: ExpressionId) -> Option<i64> {
        let ty = self[id].ty;
        if !ty.is_integer_scalar() {
            return None;
        }
        let bits = self.constant(id)?[0];
        Some(ty.shape()?.scalar.decode(bits) as i64)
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
        let name = &self.names[self[function].name];
        let error = Diagnostic::error(call, format!("`{name}` is called, but never defined"));
        error.label(self[function].span, "declared here")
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
