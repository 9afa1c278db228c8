//! Expressions: names, and the way to each other kind.
//!
//! An expression that names memory is a *reference*. It can be assigned, or have its address taken.
//! Anywhere else the memory is read, which the specification calls the *load rule*.

use super::Checker;
use super::usage::Access;
use crate::syntax::{ExpressionKind as Written, Introducer, Node, Word};
use crate::types;
use shaderscope_ir::{Diagnostic, Scalar, Span};
use shaderscope_tree::types::Type;
use shaderscope_tree::{ExpressionId, ExpressionKind, Storage, Symbol, VariableId};

#[derive(Clone, Copy)]
pub struct Operand {
    pub id: ExpressionId,
    /// Set for a reference.
    pub memory: Option<Memory>,
}

#[derive(Clone, Copy)]
pub struct Memory {
    pub storage: Storage,
    pub can_write: bool,
}

impl From<ExpressionId> for Operand {
    fn from(id: ExpressionId) -> Self {
        Self { id, memory: None }
    }
}

impl Checker<'_> {
    pub(super) fn value(&mut self, node: Node) -> ExpressionId {
        let operand = self.expression(node);
        self.load(operand)
    }

    pub(super) fn values(&mut self, nodes: &[Node]) -> Vec<ExpressionId> {
        nodes.iter().map(|&node| self.value(node)).collect()
    }

    pub(super) fn condition(&mut self, node: Node) -> ExpressionId {
        let value = self.value(node);
        self.expect(value, Type::BOOL)
    }

    pub(super) fn load(&mut self, operand: Operand) -> ExpressionId {
        let id = operand.id;
        let ty = self.ty(id);
        let span = self.tree[id].span;
        if ty == Type::Void {
            return self.fail(span, "this function has no result");
        }
        if operand.memory.is_none() {
            return id;
        }
        if !types::is_constructible(&self.tree.types, ty) {
            let error = Diagnostic::error(
                span,
                format!("`{}` cannot be read as a value", self.type_name(ty)),
            );
            return self.refuse(match ty {
                Type::Atomic(_) => error.help("use `atomicLoad(&…)`"),
                _ => error.help("read one part of it, or take its address with `&`"),
            });
        }
        if self.of_value_size(ty, span) != ty {
            return self.poison(span);
        }
        self.note_access(id, Access::READ);
        id
    }

    pub(super) fn expression(&mut self, node: Node) -> Operand {
        let span = self.span(node);
        match self.syntax.expressions[node].kind {
            Written::Error => self.poison(span).into(),
            Written::Literal(scalar, bits) => {
                if scalar == Scalar::Half {
                    self.require_extension("f16", "this number", span);
                }
                let id = self
                    .tree
                    .add_literal(Type::vector(scalar, 1), &[bits], span);
                if self.sources.live_number == Some(span) {
                    self.tree.live_literals.push(id);
                }
                id.into()
            }
            Written::Name(word, ref template) => self.named(word, !template.is_empty(), span),
            Written::Call(callee, ref arguments) => self.call(callee, arguments, span).into(),
            Written::Parenthesized(inner) => {
                let operand = self.expression(inner);
                self.tree.expressions[operand.id].span = span;
                operand
            }
            Written::Unary(operator, operand) => self.unary(operator, operand, span).into(),
            Written::Binary(..) => self.binary_chain(node).into(),
            Written::AddressOf(place) => self.address_of(place, span).into(),
            Written::Dereference(pointer) => self.dereference(pointer, span),
            Written::Index(whole, index) => self.index(whole, index, span),
            Written::Member(whole, word) => self.member(whole, word, span),
            Written::Unfinished(whole) => {
                self.expression(whole);
                self.poison(span).into()
            }
        }
    }

    fn named(&mut self, word: Word, has_template: bool, span: Span) -> Operand {
        let id = match self.look_up(word) {
            Some(Symbol::Variable(id)) => id,
            Some(Symbol::Type(Type::Error)) => return self.poison(span).into(),
            _ => {
                let error = self.not_a(word, "a value");
                return self.refuse(error).into();
            }
        };
        if has_template {
            let error = Diagnostic::error(
                span,
                format!("`{}` takes no template list", self.text(word)),
            );
            return self
                .refuse(error.help("if these are two comparisons, put parentheses round the first"))
                .into();
        }
        let value = self.variable_value(id, span);
        if self.variables.introducers[id] != Introducer::Var {
            return value.into();
        }
        if self.is_global(id) {
            self.note_global(id, span);
        }
        let variable = &self.tree[id];
        let memory = Memory {
            storage: variable.storage,
            can_write: variable.storage != Storage::Uniform
                && !variable.attributes.memory.is_read_only,
        };
        Operand {
            id: value,
            // Nothing can be done with a texture's or a sampler's memory but to read it.
            memory: if types::is_plain(variable.ty) {
                Some(memory)
            } else {
                None
            },
        }
    }

    /// The expression that names a variable. For a `const` or an override, it has the value too.
    pub(super) fn variable_value(&mut self, id: VariableId, span: Span) -> ExpressionId {
        self.tree.variables[id].is_used = true;
        let variable = &self.tree[id];
        let constant = variable
            .initializer
            .and_then(|value| self.tree[value].constant);
        let is_constant = variable.attributes.is_constant;
        if is_constant && (constant.is_none() || variable.ty == Type::Error) {
            return self.poison(span);
        }
        let value = self.add_unfolded(ExpressionKind::Variable(id), self.tree[id].ty, span);
        if is_constant {
            let expression = &mut self.tree.expressions[value];
            expression.constant = constant;
            expression.is_specialized = self.variables.introducers[id] == Introducer::Override;
        }
        value
    }
}
