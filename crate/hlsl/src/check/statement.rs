//! Statements, and the local variables that they declare.

use super::scope::Entity;
use super::{Checker, Value, attribute};
use crate::syntax::{
    self, Attribute, Declaration, Declarator, Expression, StatementKind as Written, Variables,
};
use crate::types::{Class, Form, Kind, Numeric, Ty};
use rustc_hash::FxHashSet;
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Hint, Span};

use shaderscope_tree::{
    Block, Case, ExpressionId, Loop, Statement, StatementKind, Storage, Switch, Tree, UnaryOperator,
};

/// Whether control can get past the statements.
pub fn can_finish(tree: &Tree, statements: &[Statement]) -> bool {
    statements.iter().all(|statement| match &statement.kind {
        StatementKind::Return(_) | StatementKind::Break | StatementKind::Continue => false,
        StatementKind::Block(block) => can_finish(tree, &block.statements),
        StatementKind::If {
            arms, otherwise, ..
        } => {
            for (condition, block) in arms {
                let known = tree.constant(*condition);
                if known != Some(&[0]) && can_finish(tree, &block.statements) {
                    return true;
                } else if known == Some(&[1]) {
                    return false;
                }
            }
            otherwise
                .as_ref()
                .is_none_or(|block| can_finish(tree, &block.statements))
        }
        StatementKind::Loop(looped) => {
            let is_endless = looped
                .condition
                .is_none_or(|condition| tree.constant(condition) == Some(&[1]));
            let always_returns = looped.tests_last && !can_finish(tree, &looped.body.statements);
            breaks(&looped.body.statements) || !(is_endless || always_returns)
        }
        // One with no `default` may still cover each value that it can get.
        StatementKind::Switch(switch) => {
            let ends_open = switch
                .cases
                .last()
                .is_none_or(|last| can_finish(tree, &last.statements));
            ends_open || switch.cases.iter().any(|case| breaks(&case.statements))
        }
        _ => true,
    })
}

/// Whether the statements plainly reach a `break` of what they are directly in.
fn breaks(statements: &[Statement]) -> bool {
    let mut reached = statements
        .iter()
        .take_while(|statement| !matches!(statement.kind, StatementKind::Return(_)));
    reached.any(|statement| match &statement.kind {
        StatementKind::Break => true,
        StatementKind::Block(block) => breaks(&block.statements),
        StatementKind::If {
            arms, otherwise, ..
        } => arms
            .iter()
            .map(|arm| &arm.1)
            .chain(otherwise)
            .any(|block| breaks(&block.statements)),
        _ => false,
    })
}

pub fn run(value: Value) -> Statement {
    Statement {
        kind: StatementKind::Expression(value.id),
        span: value.span,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, written: &'a [syntax::Statement]) -> Vec<Statement> {
        let mut statements = Vec::new();
        for statement in written {
            self.statement(statement, &mut statements);
        }
        self.declare_hidden(&mut statements);
        statements
    }

    fn block(&mut self, written: &'a [syntax::Statement], span: Span) -> Block {
        let space = self.add_scope(span);
        Block {
            scope: self.spaces[space].scope,
            statements: self.in_space(space, |checker| checker.statements(written)),
        }
    }

    /// The statement that an `if` or a loop governs.
    fn governed(&mut self, written: &'a syntax::Statement) -> Block {
        match &written.kind {
            Written::Block(block) => self.block(&block.statements, block.span),
            _ => self.block(std::slice::from_ref(written), written.span),
        }
    }

    fn written_condition(&mut self, written: &'a Expression) -> ExpressionId {
        let value = self.expression(written);
        self.condition(value).id
    }

    /// An `if` with one arm, for code that the checker writes itself.
    pub(super) fn only_if(&mut self, condition: Value, statements: Vec<Statement>) -> Statement {
        let space = self.add_scope(condition.span);
        let arms = vec![(
            condition.id,
            Block {
                scope: self.spaces[space].scope,
                statements,
            },
        )];
        Statement {
            kind: StatementKind::If {
                arms,
                otherwise: None,
                hint: None,
            },
            span: condition.span,
        }
    }

    fn statement(&mut self, written: &'a syntax::Statement, output: &mut Vec<Statement>) {
        let span = written.span;
        if !self.spend(1, span) {
            return;
        }
        let kind = match &written.kind {
            Written::Empty => return,
            Written::Declaration(declaration) => {
                return match &**declaration {
                    Declaration::Variables(variables) => self.locals(variables, output),
                    Declaration::Function(prototype) if prototype.body.is_none() => self
                        .in_space(self.global_space, |checker| {
                            checker.function(prototype, None)
                        }),
                    Declaration::Function(_) => self
                        .report
                        .error(span, "a function cannot be defined inside another"),
                    other => self.declaration(other, None),
                };
            }
            Written::Expression(expression) => {
                self.body.statement = Some(expression.span);
                let value = self.expression(expression);
                self.body.statement = None;
                if value.ty == Ty::Void && !self.has_effects(value) {
                    return;
                }
                StatementKind::Expression(value.id)
            }
            Written::Block(block) => {
                StatementKind::Block(self.block(&block.statements, block.span))
            }
            Written::If(arms, otherwise) => {
                let hint = self.hint(&written.attributes, "branch", "flatten");
                let arms = arms
                    .iter()
                    .map(|(condition, body)| {
                        (self.written_condition(condition), self.governed(body))
                    })
                    .collect();
                StatementKind::If {
                    arms,
                    otherwise: otherwise.as_ref().map(|body| self.governed(body)),
                    hint,
                }
            }
            Written::Switch(selector, body) => {
                let hint = self.hint(&written.attributes, "branch", "flatten");
                self.switch(selector, body, hint)
            }
            Written::Loop(looped) => self.looped(looped, written, output),
            Written::Label(_) => {
                return self.report.error(
                    span,
                    "Shaderscope supports a label only directly in a `switch`",
                );
            }
            Written::Break if !self.body.can_break => {
                return self
                    .report
                    .error(span, "`break` needs a loop or a `switch` round it");
            }
            Written::Continue if !self.body.can_continue => {
                return self.report.error(span, "`continue` needs a loop round it");
            }
            Written::Break => StatementKind::Break,
            Written::Continue => StatementKind::Continue,
            Written::Discard => {
                self.require_stage(ExecutionModel::Fragment, "discard", span);
                StatementKind::Discard
            }
            Written::Return(value) => self.returned(value.as_ref(), span, output),
        };
        output.push(Statement { kind, span });
    }

    /// What a statement's attributes ask for, given the words that keep it and that flatten it.
    fn hint(&mut self, attributes: &[Attribute], keep: &str, flatten: &str) -> Option<Hint> {
        match [keep, flatten].map(|name| attribute::find(attributes, name)) {
            [Some(_), Some(later)] => {
                let message = format!("`[{keep}]` and `[{flatten}]` contradict each other");
                self.report.error(later.span, message);
                None
            }
            [Some(_), None] => Some(Hint::Keep),
            [None, Some(_)] => Some(Hint::Flatten),
            [None, None] => None,
        }
    }

    fn returned(
        &mut self,
        written: Option<&'a Expression>,
        span: Span,
        output: &mut Vec<Statement>,
    ) -> StatementKind {
        let result = self.body.result.unwrap_or(Ty::Error);
        let value = written.map(|written| self.expression(written));
        match (value, result) {
            (Some(value), Ty::Void) if matches!(value.ty, Ty::Void | Ty::Error) => {
                output.push(run(value))
            }
            (Some(value), Ty::Void) => self
                .report
                .error(value.span, "this function is `void`, and returns no value"),
            (Some(value), _) => return StatementKind::Return(Some(self.convert(value, result).id)),
            (None, Ty::Void | Ty::Error) => {}
            (None, _) => self.report.error(
                span,
                format!("this function must return `{}`", self.types.name(result)),
            ),
        }
        StatementKind::Return(None)
    }

    fn looped(
        &mut self,
        written: &'a syntax::Loop,
        whole: &'a syntax::Statement,
        output: &mut Vec<Statement>,
    ) -> StatementKind {
        let hint = self.hint(&whole.attributes, "loop", "unroll");
        let mut first = written.start.as_ref();
        if let Some(start) = first.take_if(|_| self.options.is_2018) {
            self.body.is_in_loop_start = true;
            self.statement(start, output);
            self.body.is_in_loop_start = false;
        }
        let space = self.add_scope(whole.span);
        self.in_space(space, |checker| {
            let mut start = checker.statements(first.map_or(&[], std::slice::from_ref));
            checker.work = checker.work.saturating_add(1);
            checker.body.loops_started_at.push(checker.work);
            let condition = written
                .condition
                .as_ref()
                .map(|condition| checker.written_condition(condition));
            let step = written
                .step
                .as_ref()
                .map(|step| checker.expression(step).id);
            let could_break = std::mem::replace(&mut checker.body.can_break, true);
            let could_continue = std::mem::replace(&mut checker.body.can_continue, true);
            let body = checker.governed(&written.body);
            checker.body.can_break = could_break;
            checker.body.can_continue = could_continue;
            checker.body.loops_started_at.pop();
            checker.declare_hidden(&mut start);
            let scope = checker.spaces[space].scope;
            let tests_last = written.tests_last;
            StatementKind::Loop(Box::new(Loop {
                scope,
                start,
                declares: None,
                condition,
                tests_last,
                step,
                continuing: None,
                body,
                hint,
            }))
        })
    }

    fn switch(
        &mut self,
        selector: &'a Expression,
        body: &'a syntax::Block,
        hint: Option<Hint>,
    ) -> StatementKind {
        let given = self.expression(selector);
        let given = self.settle(given);
        let is_wide = matches!(
            given.ty.numeric(),
            Some(Numeric {
                kind: Kind::Int64 | Kind::Uint64,
                form: Form::Scalar
            })
        );
        let selector = if is_wide { given } else { self.as_index(given) };
        let space = self.add_scope(body.span);
        let could_break = std::mem::replace(&mut self.body.can_break, true);
        let outer = self.body.switch_space.replace(space);
        let cases = self.in_space(space, |checker| checker.cases(&body.statements, is_wide));
        self.body.switch_space = outer;
        self.body.can_break = could_break;
        StatementKind::Switch(Switch {
            selector: selector.id,
            scope: self.spaces[space].scope,
            cases,
            hint,
        })
    }

    fn cases(&mut self, written: &'a [syntax::Statement], is_wide: bool) -> Vec<Case> {
        let mut cases: Vec<Case> = Vec::new();
        let mut labels = FxHashSet::default();
        for statement in written {
            let Written::Label(label) = &statement.kind else {
                // What comes before the first label never runs.
                let mut unreached = Vec::new();

                self.statement(
                    statement,
                    cases
                        .last_mut()
                        .map_or(&mut unreached, |case| &mut case.statements),
                );
                if unreached
                    .iter()
                    .any(|each| matches!(each.kind, StatementKind::Declare(_)))
                {
                    self.unsupported(
                        statement.span,
                        "a declaration before the first label of a `switch`",
                    );
                }
                continue;
            };
            let value = match label {
                Some(label) => match self.constant_integer(label, "a `case`") {
                    Some(number) if is_wide => Some(number as u64),
                    Some(number) => Some(u64::from(number as u32)),
                    None => continue,
                },
                None => None,
            };
            if !labels.insert(value) {
                self.report
                    .error(statement.span, "the `switch` already has this label");
            }
            let mut case = cases
                .pop_if(|last| last.statements.is_empty())
                .unwrap_or_default();
            case.values.extend(value);
            case.is_default |= value.is_none();
            cases.push(case);
        }
        cases
    }

    fn locals(&mut self, variables: &'a Variables, output: &mut Vec<Statement>) {
        let specifier = &variables.specifier;
        self.forbid_storage(specifier, "nointerpolation", "a local variable");
        let base = self.specifier(specifier);
        for declarator in &variables.declarators {
            self.forbid_placement(&declarator.annotations, "a local variable");
            if let Some(semantic) = declarator.annotations.semantic {
                self.report
                    .error(semantic.span, "a local variable has no semantic");
            }
            self.local(variables, declarator, base, output);
        }
    }

    /// The type of a variable, and its first value.
    pub(super) fn typed_initializer(
        &mut self,
        declarator: &'a Declarator,
        base: Ty,
    ) -> (Ty, Option<Value>) {
        let span = declarator.word().span;
        let mut ty = self.with_lengths(base, &declarator.lengths, span);
        if let Some(object) = self
            .types
            .as_object(ty)
            .filter(|object| matches!(object.class, Class::Constant | Class::TextureBuffer))
        {
            if let Some(written) = &declarator.initializer {
                let mut first = self.expression(written);
                if self.is_descriptor(first.ty) {
                    first = self.take_from_heap(first, ty);
                }
                return (object.element, Some(self.convert(first, object.element)));
            }
            ty = object.element;
        }
        let takes_length = self.types.is_unsized(ty) && declarator.initializer.is_some();
        if !takes_length && !self.is_complete(ty, span) {
            ty = Ty::Error;
        }
        let first = declarator
            .initializer
            .as_ref()
            .map(|written| self.initializer(written, ty));
        match first {
            Some(first)
                if takes_length || (first.ty == Ty::Error && self.types.has_objects(ty)) =>
            {
                (first.ty, Some(first))
            }
            _ => (ty, first),
        }
    }

    fn local(
        &mut self,
        variables: &'a Variables,
        declarator: &'a Declarator,
        base: Ty,
        output: &mut Vec<Statement>,
    ) {
        let word = declarator.word();
        let modifiers = variables.specifier.modifiers;
        let (ty, first) = self.typed_initializer(declarator, base);
        let is_static = modifiers.has("static");
        if self.types.has_objects(ty) && is_static {
            return self.static_resource(word, first);
        } else if self.types.has_objects(ty) {
            return self.local_resource(word, ty, first, output);
        } else if modifiers.has("const") && first.is_none() && !is_static {
            self.report.error(word.span, "a constant needs a value");
        }
        let id = self.add_variable(
            word,
            ty,
            if is_static {
                Storage::Private
            } else {
                Storage::Local
            },
        );
        let variable = &mut self.tree.variables[id];
        variable.attributes.is_constant = modifiers.has("const");
        variable.attributes.is_precise = modifiers.has("precise");
        variable.initializer = first.map(|first| first.id);
        self.declare(word, Entity::Variable(id, ty));
        if self.body.is_in_loop_start {
            self.body.loop_variables.push(id);
        }
        if !is_static {
            let span = declarator
                .initializer
                .as_ref()
                .map_or(word.span, |last| word.span.to(last.span));
            output.push(Statement {
                kind: StatementKind::Declare(id),
                span: variables.specifier.span.to(span),
            });
        } else if let Some(first) = first.filter(|&first| !self.is_constant(first)) {
            // It gets its value when control first comes by.
            self.tree.variables[id].initializer = None;
            let name = self.made_up_word(&format!("{}_is_set", self.text(word.name)), word.span);
            let flag = self.add_variable(name, Ty::BOOL, Storage::Private);
            let flag = self.variable(flag, Ty::BOOL, word.span);
            let target = self.variable(id, ty, word.span);
            let truth = self.literal(Kind::Bool, 1, word.span);
            let steps = vec![
                run(self.store(target, first, word.span)),
                run(self.store(flag, truth, word.span)),
            ];
            let is_unset = self.unary(UnaryOperator::Not, flag, word.span);
            output.push(self.only_if(is_unset, steps));
        }
    }
}
