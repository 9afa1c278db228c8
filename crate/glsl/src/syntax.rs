//! The syntax tree: a source as it was written, before any name has a meaning.
//!
//! The parser does not know which names are types, so `vec2(0.0)` is a call and `float[2]` an index
//! until the checker looks. Expressions are in an arena, as a flat chain such as `a + b + …` makes
//! a tree of any depth.

use crate::profile::words::Keyword;
use rustc_hash::FxHashSet;
use shaderscope_ir::{Arena, Hint, Name, Span, define_id};
use shaderscope_preprocess::Literal;
use shaderscope_tree::{BinaryOperator, UnaryOperator};
use smallvec::SmallVec;

#[derive(Default)]
pub struct Syntax {
    pub items: Vec<Item>,
    /// The body of the entry point, for each form that the user's entry function can have.
    pub entry_code: Vec<Option<Braces>>,
    pub expressions: Arena<ExpressionId, Expression>,
    pub sections: Vec<Section>,
    /// Those of functions, such as `[[maximally_reconverges]]`, among those of statements.
    pub attributes: Vec<Identifier>,
    /// The name in each `#define`.
    pub macros: Vec<(Name, Span)>,
    /// The words in text that error recovery skipped. Any of them may have been a declaration.
    pub skipped_names: FxHashSet<Name>,
}

/// C++ in a fragment processor: an `@` section, or the value of a layout such as `when`.
pub struct Section {
    pub name: Name,
    pub argument: Option<Name>,
    pub code: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

/// A declaration of any kind, global or local.
pub enum Item {
    Variables(Variables),
    Function(Function),
    Block(Block),
    /// `precision highp float;`
    Precision(TypeSpecifier),
    /// `invariant gl_Position;`, or with no names `layout(triangles) in;`
    Qualify(Vec<Qualifier>, Vec<Identifier>),
    /// SkSL's `enum class`.
    Enum(Identifier, Vec<Declarator>),
}

pub struct Qualifier {
    pub keyword: Keyword,
    pub span: Span,
    /// What is in the parentheses of `layout` or `subroutine`.
    pub arguments: Vec<QualifierArgument>,
}

pub struct QualifierArgument {
    pub name: Identifier,
    pub value: Option<ExpressionId>,
}

pub struct TypeSpecifier {
    pub base: BaseType,
    pub dimensions: Vec<Dimension>,
    pub span: Span,
}

pub enum BaseType {
    Named(Identifier),
    Generic(Identifier, Arguments),
    Struct(Option<Identifier>, Vec<Variables>),
}

/// One pair of brackets in a declaration.
#[derive(Clone, Copy)]
pub struct Dimension {
    pub length: Option<ExpressionId>,
    pub span: Span,
}

/// `const float a = 1.0, b[2];`. Also a line of members, and with at most one declarator a
/// parameter.
pub struct Variables {
    pub qualifiers: Vec<Qualifier>,
    pub ty: TypeSpecifier,
    pub declarators: SmallVec<[Declarator; 1]>,
    pub span: Span,
}

pub struct Declarator {
    pub name: Identifier,
    pub dimensions: Vec<Dimension>,
    pub initializer: Option<ExpressionId>,
}

/// `uniform Name { … } instance[2];`
pub struct Block {
    pub qualifiers: Vec<Qualifier>,
    pub name: Identifier,
    pub members: Vec<Variables>,
    pub instance: Option<Declarator>,
}

pub struct Function {
    pub qualifiers: Vec<Qualifier>,
    pub result: TypeSpecifier,
    pub name: Identifier,
    pub parameters: Vec<Variables>,
    pub body: Option<Braces>,
}

pub struct Braces {
    pub statements: Vec<Statement>,
    pub span: Span,
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Empty,
    /// Text that could not be parsed.
    Error,
    Declaration(Box<Item>),
    Expression(ExpressionId),
    Braces(Braces),
    /// The arms of a whole `else if` chain. SkSL's `@if` is static.
    If {
        arms: Vec<(ExpressionId, Statement)>,
        otherwise: Option<Box<Statement>>,
        hint: Option<Hint>,
    },
    Switch {
        selector: ExpressionId,
        body: Braces,
        hint: Option<Hint>,
    },
    /// `case` with its value, or `default`.
    Label(Option<ExpressionId>),
    Loop(Box<Loop>),
    Break,
    Continue,
    Discard,
    Return(Option<ExpressionId>),
}

pub struct Loop {
    /// `For`, `While` or `Do`.
    pub keyword: Keyword,
    pub start: Option<Statement>,
    /// An expression or a declaration.
    pub condition: Option<Statement>,
    pub step: Option<ExpressionId>,
    pub body: Statement,
    pub hint: Option<Hint>,
}

define_id! {
    pub struct ExpressionId;
}

pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

pub type Arguments = SmallVec<[ExpressionId; 4]>;

pub enum ExpressionKind {
    Error,
    Name(Name),
    Literal(Literal),
    String(Name),
    /// A type that takes arguments, such as `tensorARM<float, 4>`.
    Generic(Identifier, Arguments),
    Unary(UnaryOperator, ExpressionId),
    /// `++` adds and `--` subtracts.
    Step {
        operator: BinaryOperator,
        target: ExpressionId,
        is_postfix: bool,
    },
    /// The span is the operator's.
    Binary(BinaryOperator, Span, ExpressionId, ExpressionId),
    Assign(Option<BinaryOperator>, Span, ExpressionId, ExpressionId),
    Conditional(ExpressionId, ExpressionId, ExpressionId),
    Call(ExpressionId, Arguments),
    Index(ExpressionId, Option<ExpressionId>),
    Field(ExpressionId, Identifier),
    /// `{ 1.0, 2.0 }`
    InitializerList(Arguments),
}
