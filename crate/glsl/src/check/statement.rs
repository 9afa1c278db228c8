//! Statements.

use super::Checker;
use crate::profile::words::Keyword;
use crate::profile::{feature, sksl_rule};
use crate::syntax::{self, Braces, StatementKind as Written};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Bits, Diagnostic, Hint, IS_COMPLETE, Scalar, Span};
use shaderscope_tree::types::Type;
use shaderscope_tree::{
    Block, Case, ExpressionId, Loop, Statement, StatementKind, Switch, VariableId,
};

impl Checker<'_> {
    pub(super) fn statements(&mut self, written: &[syntax::Statement]) -> Vec<Statement> {
        let mut output = Vec::with_capacity(written.len());
        for statement in written {
            self.statement(statement, &mut output);
        }
        output
    }

    /// The body of a branch or a loop, or a pair of braces: a scope of its own.
    fn block(&mut self, written: &syntax::Statement) -> Block {
        self.in_scope(written.span, |checker| checker.block_in_this_scope(written))
    }

    fn block_in_this_scope(&mut self, written: &syntax::Statement) -> Block {
        if self.profile.follows(sksl_rule::BRACED_DECLARATIONS) {
            self.check_scoped(written);
        }
        let statements = match &written.kind {
            Written::Braces(braces) => &braces.statements,
            _ => std::slice::from_ref(written),
        };
        Block {
            scope: self.scopes.current,
            statements: self.statements(statements),
        }
    }

    fn statement(&mut self, written: &syntax::Statement, output: &mut Vec<Statement>) {
        let span = written.span;
        let kind = match &written.kind {
            Written::Empty | Written::Error => return,
            Written::Declaration(item) => return self.item(item, output),
            Written::Expression(expression) if self.is_type_alone(*expression) => return,
            Written::Expression(expression)
                if IS_COMPLETE && self.is_statement_word(*expression) =>
            {
                StatementKind::Expression(self.statement_word(*expression))
            }
            Written::Expression(expression) => StatementKind::Expression(self.value(*expression)),
            Written::Braces(_) => StatementKind::Block(self.block(written)),
            Written::If {
                arms,
                otherwise,
                hint,
            } => StatementKind::If {
                arms: arms
                    .iter()
                    .map(|(condition, body)| (self.condition(*condition), self.block(body)))
                    .collect(),
                otherwise: otherwise.as_ref().map(|body| self.block(body)),
                hint: self.hint_in_force(*hint),
            },
            Written::Switch {
                selector,
                body,
                hint,
            } => self.switch(*selector, body, self.hint_in_force(*hint)),
            Written::Label(_) => {
                return self.error(span, "a label must be directly inside a `switch`");
            }
            Written::Loop(written) => {
                self.in_scope(span, |checker| checker.loop_statement(written, span))
            }
            Written::Break if self.loops + self.switches == 0 => {
                return self.error(span, "`break` must be in a loop or a `switch`");
            }
            Written::Continue if self.loops == 0 => {
                return self.error(span, "`continue` must be in a loop");
            }
            Written::Discard
                if !self.profile.kind.is_fragment()
                    || self.profile.follows(sksl_rule::NO_DISCARD) =>
            {
                return self.error(
                    span,
                    format!("a {} cannot `discard`", self.profile.kind.description()),
                );
            }
            Written::Break => StatementKind::Break,
            Written::Continue => StatementKind::Continue,
            Written::Discard => StatementKind::Discard,
            Written::Return(value) => StatementKind::Return(self.returned(*value, span)),
        };
        output.push(Statement { kind, span });
    }

    /// Whether `@if` and `@switch` must be decided at compile time. A fragment processor's are
    /// decided by its host, from values that are uniforms here.
    fn must_fold(&self) -> bool {
        !self.profile.follows(sksl_rule::LATE_SETTINGS)
    }

    /// `float;` declares nothing, which GLSL allows.
    fn is_type_alone(&mut self, expression: syntax::ExpressionId) -> bool {
        !self.profile.follows(sksl_rule::NO_EMPTY_DECLARATIONS)
            && self
                .spelled_type(expression)
                .is_some_and(|ty| !self.profile.es || !self.has_unsized(ty))
    }

    pub(super) fn condition(&mut self, written: syntax::ExpressionId) -> ExpressionId {
        let condition = self.value(written);
        self.expect_bool(condition)
    }

    fn expect_bool(&mut self, condition: ExpressionId) -> ExpressionId {
        let ty = self.ty(condition);
        let span = self.span(condition);
        if ty == Type::BOOL || ty == Type::Error {
            return condition;
        }
        let error = Diagnostic::error(
            span,
            format!(
                "a condition must be a `bool`, and this is {}",
                self.quoted(ty)
            ),
        );
        self.fail(match ty.shape() {
            Some(shape) if shape.scalar == Scalar::Bool => error.help("use `any(…)` or `all(…)`"),
            Some(shape) if shape.is_scalar() => error.help("compare it with zero"),
            _ => error,
        })
    }

    fn returned(
        &mut self,
        value: Option<syntax::ExpressionId>,
        span: Span,
    ) -> Option<ExpressionId> {
        let function = &self.tree[self.function?];
        let result = function.result;
        let name = function.name;
        match value.map(|value| self.value(value)) {
            None if matches!(result, Type::Void | Type::Error) => None,
            None => Some(self.fail_at(
                span,
                format!("`{}` must return {}", self.text(name), self.quoted(result)),
            )),
            Some(value) if self.ty(value) == Type::Error => Some(value),
            Some(value) if result == Type::Void => Some(self.fail_at(
                self.span(value),
                format!(
                    "`{}` is `void`, so it cannot return a value",
                    self.text(name)
                ),
            )),
            Some(value) if self.has(feature::RETURN_CONVERSIONS) || self.ty(value) == result => {
                Some(self.coerce(value, result))
            }
            Some(value) => Some(self.mismatch(value, result)),
        }
    }

    fn loop_statement(&mut self, written: &syntax::Loop, span: Span) -> StatementKind {
        let start = self.statements(written.start.as_slice());
        let tests_last = written.keyword == Keyword::Do;
        let (declares, condition) = match &written.condition {
            Some(test) => self.loop_condition(test),
            None => (None, None),
        };
        let step = written.step.map(|step| self.value(step));
        let index = if self.must_unroll() {
            Self::loop_index(&start)
        } else {
            None
        };
        if let Some(index) = index {
            // From here on, the flag says whether the body assigns to the index.
            self.tree.variables[index].is_assigned = false;
            self.loop_indexes.push(index);
        }
        self.loops += 1;
        // In GLSL the body of a `for` or a `while` shares the scope of its head.
        let has_own_scope = tests_last || self.profile.follows(sksl_rule::LOOP_BODY_SCOPES);
        let body = if has_own_scope {
            self.block(&written.body)
        } else {
            self.block_in_this_scope(&written.body)
        };
        self.loops -= 1;
        if index.is_some() {
            self.loop_indexes.pop();
        }
        let looped = Loop {
            scope: self.scopes.current,
            start,
            declares,
            condition,
            tests_last,
            step,
            continuing: None,
            body,
            hint: written.hint,
        };
        if self.must_unroll() {
            let keyword = Span {
                end: span
                    .end
                    .min(span.start + written.keyword.text().len() as u32),
                ..span
            };
            self.check_unrollable(
                &looped,
                written.keyword == Keyword::For,
                index.is_some_and(|index| self.tree[index].is_assigned),
                keyword,
            );
        }
        StatementKind::Loop(Box::new(looped))
    }

    fn loop_condition(
        &mut self,
        written: &syntax::Statement,
    ) -> (Option<VariableId>, Option<ExpressionId>) {
        if let Written::Expression(condition) = written.kind {
            return (None, Some(self.condition(condition)));
        }
        match self
            .statements(std::slice::from_ref(written))
            .pop()
            .map(|statement| statement.kind)
        {
            Some(StatementKind::Declare(variable)) if self.tree[variable].initializer.is_some() => {
                let test = self.variable_use(variable, written.span);
                (Some(variable), Some(self.expect_bool(test)))
            }
            _ => (
                None,
                Some(self.fail_at(
                    written.span,
                    "a variable that is a loop's condition needs an initializer",
                )),
            ),
        }
    }

    fn hint_in_force(&self, hint: Option<Hint>) -> Option<Hint> {
        hint.filter(|&hint| hint != Hint::Static || self.must_fold())
    }

    fn switch(
        &mut self,
        selector: syntax::ExpressionId,
        body: &Braces,
        hint: Option<Hint>,
    ) -> StatementKind {
        let selector = self.value(selector);
        let mut selector = self.widen_integer(selector);
        let ty = self.ty(selector);
        let span = self.span(selector);
        if !ty.is_integer_scalar() && ty != Type::Error {
            selector = self.fail_at(
                span,
                format!(
                    "a `switch` needs an integer, and this is {}",
                    self.quoted(ty)
                ),
            );
        }
        if !self.require(Keyword::Case.feature(), "`switch`", span) {
            return StatementKind::Expression(selector);
        }
        self.switches += 1;
        let (scope, cases) = self.in_scope(body.span, |checker| {
            (checker.scopes.current, checker.cases(selector, body))
        });
        self.switches -= 1;
        StatementKind::Switch(Switch {
            selector,
            scope,
            cases,
            hint,
        })
    }

    fn cases(&mut self, selector: ExpressionId, body: &Braces) -> Vec<Case> {
        let mut cases: Vec<Case> = Vec::new();
        let mut seen: FxHashMap<Option<Bits>, Span> = FxHashMap::default();
        let mut last_label = None;
        for written in &body.statements {
            let Written::Label(value) = written.kind else {
                if cases.is_empty() {
                    self.error(written.span, "a `switch` must start with a label");
                    cases.push(Case::default());
                }
                if let Some(case) = cases.last_mut() {
                    self.statement(written, &mut case.statements);
                }
                last_label = None;
                continue;
            };
            // Labels in a row belong to one case.
            if last_label.is_none() {
                cases.push(Case::default());
            }
            last_label = Some(written.span);
            // `default` is the label `None`.
            let mut label = None;
            if let Some(value) = value {
                label = self.label(value, self.ty(selector));
                if label.is_none() {
                    continue;
                }
            }
            if label.is_some()
                && seen.contains_key(&None)
                && self.profile.follows(sksl_rule::DEFAULT_LAST)
            {
                self.error(written.span, "Skia wants `default` to be the last label");
            }
            if let Some(earlier) = seen.insert(label, written.span) {
                self.report.add(
                    Diagnostic::error(written.span, "this label comes twice")
                        .label(earlier, "first here"),
                );
            }
            if let Some(case) = cases.last_mut() {
                case.values.extend(label);
                case.is_default |= label.is_none();
            }
        }
        if let Some(span) = last_label
            && !self.profile.follows(sksl_rule::EMPTY_LAST_CASE)
        {
            self.report.add(
                Diagnostic::error(span, "the last label needs a statement after it")
                    .help("add `break;`"),
            );
        }
        cases
    }

    fn label(&mut self, written: syntax::ExpressionId, selector: Type) -> Option<Bits> {
        let (label, _) = self.constant_integer(written, "a label")?;
        if self.ty(label) != selector && !self.has(feature::INT_TO_UINT) {
            self.coerce(label, selector);
        }
        if self.tree[label].is_specialized {
            self.error(
                self.span(label),
                "a label cannot be a specialization constant",
            );
        }
        Some(self.tree.constant(label)?[0])
    }
}
