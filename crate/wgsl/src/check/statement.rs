//! Statements.

use super::Checker;
use super::usage::Access;
use crate::behaviour;
use crate::syntax::{
    self, ExpressionKind as WrittenExpression, Introducer, Node, StatementKind as Written, Word,
};
use crate::types::{self, common_scalar};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Bits, Diagnostic, Id, Span};
use shaderscope_tree::types::Type;
use shaderscope_tree::{
    BinaryOperator, BindingId, Block, Case, ExpressionId, ExpressionKind, Loop, ScopeId, Statement,
    StatementKind, Switch,
};

/// A construct that a jump cares about.
pub enum Enclosing {
    Loop {
        body: ScopeId,
        /// Its first `continue`, and how many names had been declared by then.
        first_continue: Option<(Span, usize)>,
    },
    Switch,
    Continuing,
}

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, block: &'a syntax::Block) -> Vec<Statement> {
        self.body.is_incomplete |= block.has_errors;
        block
            .statements
            .iter()
            .filter_map(|written| self.statement(written))
            .collect()
    }

    fn block(&mut self, written: &'a syntax::Block) -> Block {
        self.block_with(written, |checker| checker.statements(written))
    }

    /// Runs `check` in the scope of a block, with its filters.
    fn block_with(
        &mut self,
        written: &'a syntax::Block,
        check: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> Block {
        self.attributes(&written.attributes, "a block", ["diagnostic"]);
        let (scope, statements) = self.in_scope(written.span, |checker| {
            checker.with_filters(&written.attributes, check)
        });
        Block { scope, statements }
    }

    fn statement(&mut self, written: &'a syntax::Statement) -> Option<Statement> {
        let span = written.span;
        self.attributes(&written.attributes, "a statement", ["diagnostic"]);
        let kind = self.with_filters(&written.attributes, |checker| {
            checker.statement_kind(&written.kind, span)
        })?;
        let statement = Statement { kind, span };
        let is_loop = matches!(statement.kind, StatementKind::Loop(_));
        if is_loop && !self.body.is_incomplete && behaviour::of(&statement).is_endless() {
            let error = Diagnostic::error(span, "this loop has no way out");
            self.report
                .add(error.help("give it a `break`, a `break if` or a `return`"));
        }
        Some(statement)
    }

    /// An assertion leaves no statement.
    fn statement_kind(&mut self, written: &'a Written, span: Span) -> Option<StatementKind> {
        Some(match *written {
            Written::Declare(ref variable) => StatementKind::Declare(self.local_variable(variable)),
            Written::Assign(..) | Written::Ignore(_) | Written::Step(..) | Written::Call(_) => {
                StatementKind::Expression(self.action(written, span)?)
            }
            Written::Block(ref block) => StatementKind::Block(self.block(block)),
            Written::If(ref arms, ref otherwise) => StatementKind::If {
                arms: arms
                    .iter()
                    .map(|(condition, block)| (self.condition(*condition), self.block(block)))
                    .collect(),
                otherwise: otherwise.as_ref().map(|block| self.block(block)),
                hint: None,
            },
            Written::Switch(ref switch) => StatementKind::Switch(self.switch(switch, span)),
            Written::Loop(ref looped) => StatementKind::Loop(Box::new(self.looped(looped, span))),
            Written::Break => self.leave(span),
            Written::BreakIf(condition) => self.break_if(condition, span),
            Written::Continue => self.next_turn(span),
            Written::Discard => {
                self.body
                    .summary
                    .restrict(|stage| stage == "fragment", "`discard`", span);
                StatementKind::Discard
            }
            Written::Return(value) => StatementKind::Return(self.returned(value, span)),
            Written::Assertion(condition) => {
                self.assertion(condition);
                return None;
            }
        })
    }

    /// A statement that the tree has as an expression.
    fn action(&mut self, written: &Written, span: Span) -> Option<ExpressionId> {
        Some(match *written {
            Written::Assign(target, operator, value) => {
                let target = self.target(target, operator.is_some());
                let value = self.value(value);
                self.assign(target, operator, value, span)
            }
            Written::Step(target, operator) => {
                let target = self.target(target, true);
                let ty = self.ty(target);
                if !ty.is_integer_scalar() && ty != Type::Error {
                    let sign = operator.text();
                    let message = format!(
                        "`{sign}{sign}` needs `i32` or `u32`, not `{}`",
                        self.type_name(ty)
                    );
                    return Some(self.refuse(
                        Diagnostic::error(span, message).help(format!("write `{sign}= 1`")),
                    ));
                }
                let one = self
                    .tree
                    .add_literal(Type::vector(types::ABSTRACT_INT, 1), &[1], span);
                self.assign(target, Some(operator), one, span)
            }
            Written::Ignore(value) => {
                let value = self.value(value);
                self.concretize(value)
            }
            Written::Call(call) => {
                let WrittenExpression::Call(callee, ref arguments) =
                    self.syntax.expressions[call].kind
                else {
                    return None;
                };
                let value = self.call(callee, arguments, self.span(call));
                if self.must_be_used(value) {
                    let start = Span {
                        end: span.start,
                        ..span
                    };
                    let error =
                        Diagnostic::error(self.span(call), "the result of this call must be used");
                    self.report.add(
                        error
                            .help("to drop it, write `_ = ` before the call")
                            .fix(start, "_ = "),
                    );
                }
                value
            }
            _ => return None,
        })
    }

    /// The left side of an assignment.
    fn target(&mut self, node: Node, is_also_read: bool) -> ExpressionId {
        let operand = self.expression(node);
        let span = self.span(node);
        let ty = self.ty(operand.id);
        let root = self
            .variables
            .root(&self.tree, operand.id)
            .map(|root| root.variable);
        let error = |message: String| Diagnostic::error(span, message);
        let error = match (operand.memory, root) {
            _ if ty == Type::Error => return operand.id,
            (Some(memory), _)
                if memory.can_write && types::is_constructible(&self.tree.types, ty) =>
            {
                let reading = if is_also_read {
                    Access::READ
                } else {
                    Access::default()
                };
                self.note_access(operand.id, Access::WRITE.or(reading));
                return operand.id;
            }
            (Some(_), _) if matches!(ty, Type::Atomic(_)) => {
                error("an atomic cannot be assigned".into()).help("use `atomicStore`")
            }
            (Some(memory), _) if memory.can_write => {
                error(format!("`{}` cannot be assigned whole", self.type_name(ty)))
            }
            (Some(_), _) => error("this memory can only be read".into())
                .note("of the buffers, only a `var<storage, read_write>` can be written"),
            _ if matches!(&self.tree[operand.id].kind, ExpressionKind::Swizzle(_, lanes) if lanes.len() > 1) => {
                error("WGSL cannot assign to several lanes at once".into())
                    .help("assign each lane, or the whole vector")
            }
            _ if matches!(ty, Type::Pointer(_)) => error("a pointer cannot be changed".into())
                .help("to write what it points to, put `*` before it"),
            (_, Some(id)) if self.variables.introducers[id] != Introducer::Var => {
                let name = &self.tree.names[self.tree[id].name];
                let error = error(format!("`{name}` cannot be changed"))
                    .label(self.tree[id].span, "declared here")
                    .help("only a `var` can be assigned");
                match self.variables.keywords[id] {
                    Some(keyword) => error.fix(keyword, "var"),
                    None => error,
                }
            }
            _ => error("this is a value, and cannot be assigned".into()),
        };
        self.refuse(error)
    }

    fn assign(
        &mut self,
        target: ExpressionId,
        operator: Option<BinaryOperator>,
        value: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        let ty = self.ty(target);
        let value = match operator {
            None => self.expect(value, ty),
            Some(operator) => {
                let result = self.binary(operator, target, value, span);
                match self.tree[result].kind {
                    ExpressionKind::Binary(_, _, right) if self.ty(result) == ty => right,
                    _ => return self.expect(result, ty),
                }
            }
        };
        let kind = ExpressionKind::Assign {
            operator,
            target,
            value,
            gives_old: false,
        };
        self.add(kind, ty, span)
    }

    fn returned(&mut self, value: Option<Node>, span: Span) -> Option<ExpressionId> {
        if self
            .body
            .enclosing
            .iter()
            .any(|each| matches!(each, Enclosing::Continuing))
        {
            self.report
                .error(span, "a `continuing` block cannot return");
        }
        let result = self.body.result?;
        let value = value.map(|node| self.value(node));
        match (value, result) {
            (None, Type::Void | Type::Error) => None,
            (None, _) => Some(self.fail(
                span,
                format!("this function must return `{}`", self.type_name(result)),
            )),
            (Some(value), Type::Void) if self.ty(value) != Type::Error => {
                let ty = self.concrete_type(self.ty(value));
                let error = Diagnostic::error(self.tree[value].span, "this function has no result");
                Some(self.refuse(error.help(format!(
                    "write `-> {}` after its parameters",
                    self.type_name(ty)
                ))))
            }
            (Some(value), _) => Some(self.expect(value, result)),
        }
    }

    fn leave(&mut self, span: Span) -> StatementKind {
        match self.body.enclosing.last() {
            None => self
                .report
                .error(span, "`break` must be in a loop or a `switch`"),
            Some(Enclosing::Continuing) => {
                let error =
                    Diagnostic::error(span, "a `continuing` block cannot hold a plain `break`");
                self.report
                    .add(error.help("end it with `break if condition;`"));
            }
            Some(_) => {}
        }
        StatementKind::Break
    }

    fn break_if(&mut self, condition: Node, span: Span) -> StatementKind {
        let condition = self.condition(condition);
        let (scope, ()) = self.in_scope(span, |_| {});
        let kind = StatementKind::Break;
        let statements = vec![Statement { kind, span }];
        StatementKind::If {
            arms: vec![(condition, Block { scope, statements })],
            otherwise: None,
            hint: None,
        }
    }

    fn next_turn(&mut self, span: Span) -> StatementKind {
        let declared = self.tree.bindings.len();
        match self
            .body
            .enclosing
            .iter_mut()
            .rfind(|each| !matches!(each, Enclosing::Switch))
        {
            Some(Enclosing::Loop { first_continue, .. }) => {
                first_continue.get_or_insert((span, declared));
            }
            Some(_) => self
                .report
                .error(span, "a `continuing` block cannot hold a `continue`"),
            None => self.report.error(span, "`continue` must be in a loop"),
        }
        StatementKind::Continue
    }

    /// A `continuing` block cannot use a declaration that a `continue` would have skipped.
    pub(super) fn check_not_skipped(&mut self, binding: BindingId, word: Word) {
        for pair in self.body.enclosing.windows(2) {
            if let [
                Enclosing::Loop {
                    body,
                    first_continue: Some((jump, declared)),
                },
                Enclosing::Continuing,
            ] = *pair
                && self.tree.bindings[binding].scope == body
                && binding.index() >= declared
            {
                let message = format!(
                    "this `continue` skips the declaration of `{}`",
                    self.text(word)
                );
                self.report
                    .add(Diagnostic::error(jump, message).label(word.span, "which is used here"));
            }
        }
    }

    fn looped(&mut self, written: &'a syntax::Loop, span: Span) -> Loop {
        self.in_scope(span, |checker| {
            let start = written
                .start
                .iter()
                .filter_map(|start| checker.statement(start))
                .collect();
            let condition = written.condition.map(|node| checker.condition(node));
            let step = written
                .step
                .as_ref()
                .and_then(|step| checker.action(&step.kind, step.span));
            let mut continuing = None;
            let body = checker.block_with(&written.body, |checker| {
                checker.body.enclosing.push(Enclosing::Loop {
                    body: checker.scope,
                    first_continue: None,
                });
                let statements = checker.statements(&written.body);
                if let Some(block) = &written.body.continuing {
                    checker.body.enclosing.push(Enclosing::Continuing);
                    continuing = Some(checker.block(block));
                    checker.body.enclosing.pop();
                }
                checker.body.enclosing.pop();
                statements
            });
            Loop {
                scope: checker.scope,
                start,
                declares: None,
                condition,
                tests_last: false,
                step,
                continuing,
                body,
                hint: None,
            }
        })
        .1
    }

    fn switch(&mut self, written: &'a syntax::Switch, span: Span) -> Switch {
        let selector = self.value(written.selector);
        let labels: Vec<Vec<Option<ExpressionId>>> = (written.cases.iter())
            .map(|case| {
                case.labels
                    .iter()
                    .map(|&(node, _)| Some(self.value(node?)))
                    .collect()
            })
            .collect();
        let ty = self.selector_type(selector, labels.iter().flatten().flatten().copied());
        let selector = self.expect(selector, ty);

        self.attributes(&written.attributes, "a block", ["diagnostic"]);
        self.body.enclosing.push(Enclosing::Switch);
        // Where each value first has a case. `None` is the default.
        let mut seen = FxHashMap::default();
        let (scope, cases) = self.in_scope(span, |checker| {
            checker.with_filters(&written.attributes, |checker| {
                let cases = written.cases.iter().zip(&labels);
                cases
                    .map(|(case, labels)| checker.case(case, labels, ty, &mut seen))
                    .collect()
            })
        });
        self.body.enclosing.pop();
        if !seen.contains_key(&None) {
            let error = Diagnostic::error(
                self.span(written.selector),
                "a `switch` needs a `default` case",
            );
            self.report.add(error.help("add `default: {}`"));
        }
        Switch {
            selector,
            scope,
            cases,
            hint: None,
        }
    }

    /// `i32` or `u32`, whichever the selector or else a label is.
    fn selector_type(
        &mut self,
        selector: ExpressionId,
        labels: impl Iterator<Item = ExpressionId>,
    ) -> Type {
        let ty = self.ty(selector);
        let Some(shape) = ty
            .shape()
            .filter(|shape| shape.is_scalar() && shape.scalar.is_integer())
        else {
            if ty == Type::Error {
                return ty;
            }
            let message = format!(
                "a `switch` needs `i32` or `u32`, not `{}`",
                self.type_name(ty)
            );
            return self.no_type(self.tree[selector].span, message);
        };
        let mut common = shape.scalar;
        for label in labels {
            if let Some(shape) = self
                .ty(label)
                .shape()
                .filter(|shape| shape.scalar.is_integer())
            {
                common = common_scalar(common, shape.scalar).unwrap_or(common);
            }
        }
        Type::vector(types::concrete(common), 1)
    }

    fn case(
        &mut self,
        written: &'a syntax::Case,
        labels: &[Option<ExpressionId>],
        ty: Type,
        seen: &mut FxHashMap<Option<Bits>, Span>,
    ) -> Case {
        let mut case = Case::default();
        for (&label, &(_, span)) in labels.iter().zip(&written.labels) {
            let label = label.map(|value| self.expect(value, ty));
            let value = match label.map(|label| (self.ty(label), self.tree.fixed_constant(label))) {
                None => None,
                Some((_, Some(&[bits]))) => Some(bits),
                Some((Type::Error, _)) => continue,
                Some(_) => {
                    self.report.error(span, "a case must be a constant");
                    continue;
                }
            };
            case.values.extend(value);
            case.is_default |= value.is_none();
            if let Some(first) = seen.insert(value, span) {
                self.report.add(
                    Diagnostic::error(span, "this case is given twice").label(first, "first here"),
                );
            }
        }
        // The tree's cases fall through, as C's do, and WGSL's do not.
        let span = written.body.span;
        let body = StatementKind::Block(self.block(&written.body));
        let brace = Span {
            start: span.end.saturating_sub(1),
            ..span
        };
        case.statements.push(Statement { kind: body, span });
        case.statements.push(Statement {
            kind: StatementKind::Break,
            span: brace,
        });
        case
    }
}
