//! The source as the parser found it. A template's syntax is checked once for each instance.

use crate::types::Kind;
use crate::words::Modifiers;
use shaderscope_ir::{Bits, Name, Span};
use shaderscope_tree::{BinaryOperator, UnaryOperator};

#[derive(Clone, Copy)]
pub struct Word {
    pub name: Name,
    pub span: Span,
}

/// A name with what holds it, as in `Lights::Pool<4>::size`.
pub struct Path {
    /// It starts with `::`.
    pub is_global: bool,
    pub holders: Vec<Segment>,
    pub last: Segment,
    pub span: Span,
}

pub struct Segment {
    pub word: Word,
    pub arguments: Option<Vec<Argument>>,
}

/// What stands between a template's angle brackets.
pub enum Argument {
    Type(Specifier),
    Value(Expression),
}

/// A type as written, with the words before it.
pub struct Specifier {
    pub modifiers: Modifiers,
    pub base: Base,
    /// The brackets of a type that stands alone, as in `(float[4])x`.
    pub lengths: Vec<Option<Expression>>,
    /// Whether `#pragma pack_matrix(row_major)` holds here.
    pub is_row_major_by_default: bool,
    pub span: Span,
}

pub enum Base {
    Named(Path),
    Record(Box<Record>),
    Enumeration(Box<Enumeration>),
}

/// A `struct`, a `class` or an `interface`.
pub struct Record {
    pub name: Option<Segment>,
    pub is_interface: bool,
    pub bases: Vec<Path>,
    /// `None` where it is only announced.
    pub members: Option<Vec<Declaration>>,
    pub span: Span,
}

pub struct Enumeration {
    pub name: Option<Word>,
    /// It is an `enum class`.
    pub is_scoped: bool,
    pub underlying: Option<Specifier>,
    pub values: Vec<(Word, Option<Expression>)>,
}

pub struct Attribute {
    /// In lower case, with its namespace: `numthreads`, `vk::binding`.
    pub name: String,
    pub arguments: Vec<Expression>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Register {
    /// The letter and the number, unless only a space is given.
    pub slot: Option<(char, u32)>,
    pub space: u32,
    pub span: Span,
}

/// What can follow a name, each after a colon.
#[derive(Default)]
pub struct Annotations {
    pub semantic: Option<Word>,
    pub registers: Vec<Register>,
    /// `packoffset`, in bytes.
    pub offset: Option<(u32, Span)>,
    /// The width of a bit field.
    pub width: Option<Expression>,
}

pub struct Declarator {
    pub path: Path,
    pub lengths: Vec<Option<Expression>>,
    pub annotations: Annotations,
    pub initializer: Option<Expression>,
}

impl Declarator {
    pub fn word(&self) -> Word {
        self.path.last.word
    }
}

pub struct Variables {
    pub attributes: Vec<Attribute>,
    pub specifier: Specifier,
    pub declarators: Vec<Declarator>,
}

pub struct Parameter {
    pub attributes: Vec<Attribute>,
    pub specifier: Specifier,
    pub declarator: Declarator,
}

pub struct Function {
    pub attributes: Vec<Attribute>,
    pub result: Specifier,
    /// The brackets after the parameters, for a result that is an array.
    pub result_lengths: Vec<Option<Expression>>,
    pub path: Path,
    pub parameters: Vec<Parameter>,
    pub semantic: Option<Word>,
    pub body: Option<Block>,
}

/// A `cbuffer` or a `tbuffer`.
pub struct Buffer {
    pub attributes: Vec<Attribute>,
    pub is_texture_buffer: bool,
    pub name: Word,
    pub annotations: Annotations,
    pub members: Vec<Declaration>,
}

pub struct TemplateParameter {
    pub name: Word,
    /// The type of a parameter that is a value.
    pub value_type: Option<Specifier>,
    pub default: Option<Argument>,
}

pub struct Template {
    pub parameters: Vec<TemplateParameter>,
    pub declaration: Declaration,
    pub span: Span,
}

pub enum Declaration {
    Variables(Variables),
    Typedef(Variables),
    Function(Box<Function>),
    Buffer(Box<Buffer>),
    Namespace(Option<Word>, Vec<Declaration>),
    UsingNamespace(Path),
    Using(Path),
    Template(Box<Template>),
    StaticAssert(Expression),
    /// A `string` with its text.
    Text(Word, Name),
}

pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

pub struct Statement {
    pub attributes: Vec<Attribute>,
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Empty,
    Declaration(Box<Declaration>),
    Expression(Expression),
    Block(Block),
    If(Vec<(Expression, Statement)>, Option<Box<Statement>>),
    Switch(Expression, Block),
    /// `case`, or without a value `default`.
    Label(Option<Expression>),
    Loop(Box<Loop>),
    Break,
    Continue,
    Discard,
    Return(Option<Expression>),
}

pub struct Loop {
    pub start: Option<Statement>,
    pub condition: Option<Expression>,
    pub step: Option<Expression>,
    pub body: Statement,
    pub tests_last: bool,
}

pub struct Expression {
    pub kind: Box<ExpressionKind>,
    pub span: Span,
}

pub enum ExpressionKind {
    /// With the place of its own token, whatever brackets are round it.
    Number(Kind, Bits, Span),
    Text(Name),
    Name(Path),
    This,
    Unary(UnaryOperator, Expression),
    /// `++` or `--`.
    Step {
        operator: BinaryOperator,
        target: Expression,
        gives_old: bool,
    },
    /// Operators that apply from left to right. The list is flat, so that it can be long.
    Chain(Expression, Vec<(BinaryOperator, Expression)>),
    Assign(Option<BinaryOperator>, Expression, Expression),
    Conditional(Expression, Expression, Expression),
    Index(Expression, Expression),
    Member(Expression, Path),
    Call(Expression, Vec<Expression>),
    Construct(Specifier, Vec<Expression>),
    Cast(Specifier, Expression),
    SizeOf(Argument),
    /// An initializer list.
    List(Vec<Expression>),
}
