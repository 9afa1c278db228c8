//! Statements, and the walks over them.

use super::Expression;
use shaderscope_ir::{Hint, Span};
use shaderscope_tree::VariableId;

#[derive(Clone)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum StatementKind {
    Declare(VariableId, Option<Expression>),
    Expression(Expression),
    Block(Block),
    /// A whole `else if` chain.
    If(Vec<(Expression, Block)>, Option<Block>),
    Switch(Expression, Vec<Case>),
    Loop(Box<Loop>),
    Break,
    Continue,
    Discard,
    Return(Option<Expression>),
    /// A line of ours, about the statements after it.
    Comment(&'static str),
}

#[derive(Clone, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// Ends where the block does.
    pub span: Span,
    /// Whether the author left out the braces round its one statement.
    pub is_bare: bool,
}

#[derive(Clone)]
pub struct Case {
    pub labels: Vec<Expression>,
    pub is_default: bool,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Default)]
pub struct Loop {
    pub start: Vec<Statement>,
    pub condition: Option<Expression>,
    pub tests_last: bool,
    /// What runs after each turn, in the head of a `for`.
    pub step: Vec<Statement>,
    /// What runs after each turn, and can name what the body declares.
    pub continuing: Vec<Statement>,
    pub body: Block,
    pub hint: Option<Hint>,
}

impl Block {
    pub fn of(statements: Vec<Statement>) -> Self {
        Self {
            statements,
            ..Self::default()
        }
    }
}

impl StatementKind {
    pub fn at(self, span: Span) -> Statement {
        Statement { kind: self, span }
    }

    /// A statement that has no place in the source.
    pub fn made(self) -> Statement {
        self.at(Span::NOWHERE)
    }

    pub fn only_if(condition: Expression, statements: Vec<Statement>) -> Self {
        Self::If(vec![(condition, Block::of(statements))], None)
    }
}

/// Writes a method that lists a statement's own expressions, and one for its lists of statements.
macro_rules! parts {
    ($expressions:ident, $lists:ident, $iter:ident $(, $mutable:tt)?) => {
        pub fn $expressions(&$($mutable)? self) -> Vec<&$($mutable)? Expression> {
            match &$($mutable)? self.kind {
                StatementKind::Declare(_, value) | StatementKind::Return(value) => value.$iter().collect(),
                StatementKind::Expression(value) => vec![value],
                StatementKind::If(arms, _) => arms.$iter().map(|(condition, _)| condition).collect(),
                StatementKind::Switch(selector, cases) => {
                    let labels = cases.$iter().flat_map(|case| case.labels.$iter());
                    [selector].into_iter().chain(labels).collect()
                }
                StatementKind::Loop(looped) => looped.condition.$iter().collect(),
                _ => Vec::new(),
            }
        }

        pub fn $lists(&$($mutable)? self) -> Vec<&$($mutable)? Vec<Statement>> {
            match &$($mutable)? self.kind {
                StatementKind::Block(block) => vec![&$($mutable)? block.statements],
                StatementKind::If(arms, otherwise) => {
                    let blocks = arms.$iter().map(|(_, block)| block).chain(otherwise);
                    blocks.map(|block| &$($mutable)? block.statements).collect()
                }
                StatementKind::Switch(_, cases) => {
                    cases.$iter().map(|case| &$($mutable)? case.statements).collect()
                }
                StatementKind::Loop(looped) => {
                    let Loop { start, body, step, continuing, .. } = &$($mutable)? **looped;
                    vec![start, &$($mutable)? body.statements, continuing, step]
                }
                _ => Vec::new(),
            }
        }
    };
}

impl Statement {
    parts!(expressions, lists, iter);
    parts!(expressions_mut, lists_mut, iter_mut, mut);

    /// Whether it has a `break` that leaves the construct round it.
    pub fn breaks(&self) -> bool {
        match self.kind {
            StatementKind::Break => true,
            StatementKind::Loop(_) | StatementKind::Switch(..) => false,
            _ => self.lists().into_iter().flatten().any(Self::breaks),
        }
    }

    /// Whether it has a `continue` of the loop round it.
    pub fn continues(&self) -> bool {
        match self.kind {
            StatementKind::Continue => true,
            StatementKind::Loop(_) => false,
            _ => self.lists().into_iter().flatten().any(Self::continues),
        }
    }

    fn can_complete(&self) -> bool {
        let breaks = || self.lists().into_iter().flatten().any(Self::breaks);
        match &self.kind {
            StatementKind::Break | StatementKind::Continue | StatementKind::Return(_) => false,
            StatementKind::Block(_) | StatementKind::If(_, Some(_)) => {
                self.lists().into_iter().any(|list| can_complete(list))
            }
            StatementKind::Loop(looped) => looped.condition.is_some() || breaks(),
            StatementKind::Switch(_, cases) => {
                breaks()
                    || cases.iter().all(|case| !case.is_default)
                    || cases
                        .last()
                        .is_none_or(|last| can_complete(&last.statements))
            }
            _ => true,
        }
    }
}

/// Whether control can reach the end, by the rules of the strictest target.
pub fn can_complete(statements: &[Statement]) -> bool {
    statements.iter().all(Statement::can_complete)
}

/// Calls `visit` on each statement, and then on those inside it.
pub fn each_statement(statements: &[Statement], visit: &mut impl FnMut(&Statement)) {
    for statement in statements {
        visit(statement);
        for list in statement.lists() {
            each_statement(list, visit);
        }
    }
}

/// Calls `visit` on every expression, parts included.
pub fn each_expression(statements: &[Statement], visit: &mut impl FnMut(&Expression)) {
    each_statement(statements, &mut |statement| {
        for expression in statement.expressions() {
            expression.walk(visit);
        }
    });
}

/// Calls `change` on the lists inside a list of statements, and then on that.
pub fn each_list(statements: &mut Vec<Statement>, change: &mut impl FnMut(&mut Vec<Statement>)) {
    for statement in statements.iter_mut() {
        for list in statement.lists_mut() {
            each_list(list, change);
        }
    }
    change(statements);
}

/// Calls `change` on each expression that is part of no other, and says whether that initializes a
/// variable.
pub fn rewrite_roots(statements: &mut [Statement], change: &mut impl FnMut(&mut Expression, bool)) {
    for statement in statements {
        let initializes = matches!(statement.kind, StatementKind::Declare(..));
        for expression in statement.expressions_mut() {
            change(expression, initializes);
        }
        for list in statement.lists_mut() {
            rewrite_roots(list, change);
        }
    }
}
