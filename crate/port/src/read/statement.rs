//! Statements.

use super::Reader;
use crate::program::{Block, Case, Expression, Loop, Statement, StatementKind, sequence};
use shaderscope_ir::{Scalar, Span};
use shaderscope_preprocess::Symbol;
use shaderscope_tree::{self as tree, StatementKind as Written};

impl Reader<'_> {
    pub(super) fn block(&mut self, written: &tree::Block) -> Block {
        let statements = self.statements(&written.statements);
        let mut span = self.tree.scopes[written.scope].span;
        let mut is_bare = false;
        if let Some(last) = written.statements.last() {
            let before = self.text.token_before(last.span);
            is_bare = written.statements.len() == 1
                && before.is_some_and(|token| !token.is(Symbol::OpenBrace));
            span = span.to(last.span);
        }
        Block {
            statements,
            span,
            is_bare,
        }
    }

    fn statements(&mut self, written: &[tree::Statement]) -> Vec<Statement> {
        let mut statements = Vec::new();
        for statement in written {
            let mut steps = Vec::new();
            let kind = self.statement(statement, &mut steps);
            let kinds = steps.into_iter().map(StatementKind::Expression).chain(kind);
            statements.extend(kinds.map(|kind| kind.at(statement.span)));
        }
        statements
    }

    /// `steps` run before it.
    fn statement(
        &mut self,
        written: &tree::Statement,
        steps: &mut Vec<Expression>,
    ) -> Option<StatementKind> {
        Some(match &written.kind {
            Written::Declare(id) => {
                let (variable, value) = self.local(*id, steps)?;
                StatementKind::Declare(variable, value)
            }
            Written::Expression(id) => StatementKind::Expression(self.expression(*id)),
            Written::Block(block) => StatementKind::Block(self.block(block)),
            Written::If {
                arms, otherwise, ..
            } => {
                let arms = arms
                    .iter()
                    .map(|(test, block)| (self.expression(*test), self.block(block)));
                StatementKind::If(
                    arms.collect(),
                    otherwise.as_ref().map(|block| self.block(block)),
                )
            }
            Written::Switch(switch) => {
                let selector = self.expression(switch.selector);
                let scalar = selector.scalar().unwrap_or(Scalar::Int);
                let cases = switch.cases.iter().map(|case| self.case(case, scalar));
                StatementKind::Switch(selector, cases.collect())
            }
            Written::Loop(looped) => StatementKind::Loop(Box::new(self.looped(looped))),
            Written::Break => StatementKind::Break,
            Written::Continue => StatementKind::Continue,
            Written::Discard => StatementKind::Discard,
            Written::Return(value) => StatementKind::Return(value.map(|id| self.expression(id))),
        })
    }

    fn case(&mut self, written: &tree::Case, scalar: Scalar) -> Case {
        let mut statements = self.statements(&written.statements);
        // Each case gets braces again, where it needs them.
        if let Some(StatementKind::Block(block)) =
            statements.first_mut().map(|first| &mut first.kind)
        {
            let inner = std::mem::take(&mut block.statements);
            statements.splice(..1, inner);
        }
        let labels = written
            .values
            .iter()
            .map(|&bits| Expression::scalar_of(scalar, bits));
        Case {
            labels: labels.collect(),
            is_default: written.is_default,
            statements,
        }
    }

    fn looped(&mut self, written: &tree::Loop) -> Loop {
        let start = self.statements(&written.start);
        let mut steps = Vec::new();
        if let Some((variable, value)) = written.declares.and_then(|id| self.local(id, &mut steps))
        {
            steps.push(Expression::declare(variable, value));
        }
        let condition = written
            .condition
            .map(|id| sequence(steps, self.expression(id)));
        let step = written
            .step
            .map(|id| StatementKind::Expression(self.expression(id)).at(Span::NOWHERE));
        Loop {
            start,
            condition,
            tests_last: written.tests_last,
            step: step.into_iter().collect(),
            body: self.block(&written.body),
            continuing: written
                .continuing
                .as_ref()
                .map_or(Vec::new(), |block| self.statements(&block.statements)),
            hint: written.hint,
        }
    }
}
