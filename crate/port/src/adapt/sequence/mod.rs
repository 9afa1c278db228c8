//! Takes out of expressions what the target has only as a statement, and keeps the order of
//! evaluation where the target leaves that open.
//!
//! ```text
//! total += a[i++];            =>    let old = i; i++; total += a[old];
//! x = c ? f() : g();          =>    if c { x = f(); } else { x = g(); }
//! p.xz *= m;                  =>    p = vec3f(p.xz * m, p.y).xzy;
//! vec2(random(), random())    =>    float value = random(); float2(value, random())
//! ```
//!
//! A statement that the target can say stays as it is. In any other, every assignment becomes a
//! statement, and an operand goes into a temporary only if its effects conflict with a later one's.

mod expression;
mod sayable;

use crate::program::{Block, Expression, Kind, Loop, Program, Statement, StatementKind};
use crate::{Language, Options};
use shaderscope_ir::Span;
use shaderscope_tree::VariableId;
use shaderscope_tree::types::Type;

struct Sequencer<'a> {
    program: &'a mut Program,
    /// The statements so far, of the list that is being built.
    output: Vec<Statement>,
    /// Of the statement that is being taken apart.
    span: Span,
}

pub fn run(program: &mut Program, _: &Options) {
    program.rewrite_lists(|program, statements| {
        let mut sequencer = Sequencer {
            program,
            output: Vec::new(),
            span: Span::NOWHERE,
        };
        for statement in std::mem::take(statements) {
            sequencer.span = statement.span;
            sequencer.statement(statement.kind);
        }
        *statements = sequencer.output;
    });
}

impl Sequencer<'_> {
    fn push(&mut self, kind: StatementKind) {
        self.output.push(kind.at(self.span));
    }

    /// Runs `build`, and gives the statements that it adds apart from the others.
    fn apart<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = std::mem::take(&mut self.output);
        let built = build(self);
        (std::mem::replace(&mut self.output, outer), built)
    }

    /// An expression that is part of no other, in a form that the target can say.
    fn root(&mut self, expression: Expression) -> Expression {
        if self.is_sayable(&expression, false) {
            expression
        } else {
            self.value(expression)
        }
    }

    /// The lists inside the statement have been done.
    fn statement(&mut self, kind: StatementKind) {
        match kind {
            StatementKind::Declare(id, value) => self.declare(id, value),
            StatementKind::Expression(expression) => self.run(expression),
            StatementKind::Return(Some(value)) if value.ty == Type::Void => {
                self.run(value);
                self.push(StatementKind::Return(None));
            }
            StatementKind::Return(Some(value)) => self.deliver(value, None),
            StatementKind::If(arms, otherwise) => self.branch(arms, otherwise),
            StatementKind::Switch(selector, cases) => {
                let selector = self.root(selector);
                self.push(StatementKind::Switch(selector, cases));
            }
            StatementKind::Loop(mut looped) => {
                self.test(&mut looped);
                self.push(StatementKind::Loop(looped));
            }
            other => self.push(other),
        }
    }

    fn declare(&mut self, id: VariableId, value: Option<Expression>) {
        match value {
            Some(value) if value.kind == Kind::Conditional && !self.is_sayable(&value, false) => {
                self.push(StatementKind::Declare(id, None));
                self.deliver(value, Some(&self.program.name(id)));
            }
            _ => {
                let value = value.map(|value| self.root(value));
                self.push(StatementKind::Declare(id, value));
            }
        }
    }

    /// An arm whose condition needs statements starts a chain of its own, in the `else` before it.
    fn branch(&mut self, arms: Vec<(Expression, Block)>, mut otherwise: Option<Block>) {
        let mut chain = Vec::new();
        let mut ahead = Vec::new();
        for (condition, block) in arms.into_iter().rev() {
            if !ahead.is_empty() {
                chain.reverse();
                ahead.push(StatementKind::If(std::mem::take(&mut chain), otherwise).made());
                otherwise = Some(Block::of(std::mem::take(&mut ahead)));
            }
            let (steps, condition) = self.apart(|this| this.root(condition));
            ahead = steps;
            chain.push((condition, block));
        }
        chain.reverse();
        self.output.append(&mut ahead);
        self.push(StatementKind::If(chain, otherwise));
    }

    /// A condition that needs statements goes into the loop, with a `break`.
    fn test(&mut self, looped: &mut Loop) {
        let Some(condition) = looped.condition.take() else {
            return;
        };
        let lacks_do = looped.tests_last && self.program.to == Language::Wgsl;
        let (mut steps, condition) = self.apart(|this| this.root(condition));
        if steps.is_empty() && !lacks_do {
            looped.condition = Some(condition);
            return;
        }
        steps.push(Loop::exit_unless(condition));
        if std::mem::take(&mut looped.tests_last) {
            looped.continuing.append(&mut steps);
        } else {
            looped.body.statements.splice(..0, steps);
        }
    }
}
