//! The syntax tree: what was written, with no name resolved.
//!
//! WGSL writes a type as it writes any other name, so a type is an [`Expression`] here.

use shaderscope_ir::{Arena, Bits, Name, Scalar, Span, define_id};
use shaderscope_tree::{BinaryOperator, UnaryOperator};

define_id! { pub struct Node; }

#[derive(Default)]
pub struct Syntax {
    pub extensions: Vec<Word>,
    pub language_features: Vec<Word>,
    /// The severity and the rule of each `diagnostic` directive.
    pub filters: Vec<[Word; 2]>,
    pub globals: Vec<Global>,
    pub expressions: Arena<Node, Expression>,
}

/// A name, where it was written.
#[derive(Clone, Copy)]
pub struct Word {
    pub name: Name,
    pub span: Span,
}

pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

pub enum ExpressionKind {
    /// Stands in for an expression whose error has been reported.
    Error,
    Literal(Scalar, Bits),
    /// A name with its template list, which may be empty.
    Name(Word, Vec<Node>),
    /// What is called is a `Name`, unless it has an error.
    Call(Node, Vec<Node>),
    Parenthesized(Node),
    Unary(UnaryOperator, Node),
    AddressOf(Node),
    Dereference(Node),
    Binary(BinaryOperator, Node, Node),
    Index(Node, Node),
    /// A member or a swizzle.
    Member(Node, Word),
    /// A dot with no name after it yet. What is before it is still checked, for completion's sake.
    Unfinished(Node),
}

pub struct Attribute {
    pub name: Word,
    pub span: Span,
    pub arguments: Vec<Node>,
    /// In place of `arguments`, for those such as `@builtin` whose words are not looked up.
    pub words: Vec<Word>,
}

/// A declaration outside functions.
pub struct Global {
    pub kind: GlobalKind,
    /// `None` for an assertion.
    pub name: Option<Word>,
    pub attributes: Vec<Attribute>,
    /// The names in it that it does not declare itself.
    pub uses: Vec<Word>,
}

pub enum GlobalKind {
    /// It did not parse. Its name is kept, so that using it is no second error.
    Error,
    Variable(Variable),
    Alias(Node),
    Struct(Vec<Typed>),
    Function(Function),
    Assertion(Node),
}

/// The keyword of a declaration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Introducer {
    Const,
    Override,
    #[default]
    Let,
    Var,
}

impl Introducer {
    pub const ALL: [Self; 4] = [Self::Const, Self::Override, Self::Let, Self::Var];

    pub fn text(self) -> &'static str {
        match self {
            Self::Const => "const",
            Self::Override => "override",
            Self::Let => "let",
            Self::Var => "var",
        }
    }
}

pub struct Variable {
    pub introducer: Introducer,
    pub keyword: Span,
    /// The address space and the access mode of a `var`.
    pub template: Vec<Node>,
    pub name: Word,
    pub ty: Option<Node>,
    pub initializer: Option<Node>,
}

/// A member or a parameter.
pub struct Typed {
    pub attributes: Vec<Attribute>,
    pub name: Word,
    pub ty: Node,
}

pub struct Function {
    pub parameters: Vec<Typed>,
    pub result: Option<Node>,
    pub result_attributes: Vec<Attribute>,
    pub body: Block,
}

#[derive(Default)]
pub struct Block {
    pub attributes: Vec<Attribute>,
    pub statements: Vec<Statement>,
    /// What ends the body of a `loop`.
    pub continuing: Option<Box<Block>>,
    pub span: Span,
    /// Whether a statement was left out because it did not parse.
    pub has_errors: bool,
}

pub struct Statement {
    pub kind: StatementKind,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

pub enum StatementKind {
    Declare(Variable),
    /// The operator is that of a compound assignment.
    Assign(Node, Option<BinaryOperator>, Node),
    /// `_ = value`.
    Ignore(Node),
    /// `++` adds, and `--` subtracts.
    Step(Node, BinaryOperator),
    Call(Node),
    Block(Block),
    /// A whole `else if` chain, and its last `else`.
    If(Vec<(Node, Block)>, Option<Block>),
    Switch(Switch),
    Loop(Box<Loop>),
    Break,
    BreakIf(Node),
    Continue,
    Discard,
    Return(Option<Node>),
    Assertion(Node),
}

pub struct Switch {
    pub selector: Node,
    /// Those before the opening brace.
    pub attributes: Vec<Attribute>,
    pub cases: Vec<Case>,
}

pub struct Case {
    /// `None` is `default`.
    pub labels: Vec<(Option<Node>, Span)>,
    pub body: Block,
}

/// A `loop`, a `for` or a `while`.
#[derive(Default)]
pub struct Loop {
    pub start: Option<Statement>,
    pub condition: Option<Node>,
    pub step: Option<Statement>,
    pub body: Block,
}
