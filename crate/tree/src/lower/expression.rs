//! Expressions, evaluated from left to right.

use super::Lowerer;
use super::statement::LONGEST_NESTED_CHAIN;
use super::types::HANDLE;
use crate::compute;
use crate::operator::BinaryOperator::{self, Comma, LogicalAnd, LogicalOr};
use crate::tree::{ExpressionId, ExpressionKind};
use crate::types::Type;

use shaderscope_ir::{self as ir, Detail, Op, Span, Value, Values};
use smallvec::SmallVec;

/// How deep an expression may be and still be computed where the source would have skipped it.
const CHEAP_DEPTH: usize = 3;

impl Lowerer<'_> {
    /// The value of an expression that is not void.
    pub(super) fn value(&mut self, id: ExpressionId) -> Value {
        self.evaluate(id)
            .unwrap_or_else(|| self.builder.module.int(0))
    }

    pub(super) fn discard_value(&mut self, id: ExpressionId) {
        if self.tree[id].has_effects {
            self.evaluate(id);
        }
    }

    pub(super) fn constant(&mut self, id: ExpressionId) -> Option<Value> {
        let (components, expression) = (self.tree.fixed_constant(id)?, &self.tree[id]);
        let ty = self.value_type(expression.ty);
        if expression.ty.shape().is_some() {
            return Some(self.builder.module.constant(ty, components));
        }
        let key = (expression.constant?.0, expression.ty);
        Some(
            *self
                .aggregates
                .entry(key)
                .or_insert_with(|| self.builder.module.constant(ty, components)),
        )
    }

    fn evaluate(&mut self, id: ExpressionId) -> Option<Value> {
        if let Some(constant) = self.constant(id) {
            return Some(constant);
        }
        let expression = &self.tree[id];
        let span = expression.span;
        match expression.kind {
            ExpressionKind::Error | ExpressionKind::Literal | ExpressionKind::Text(_) => None,
            ExpressionKind::Variable(_)
            | ExpressionKind::Index(..)
            | ExpressionKind::Member(..)
            | ExpressionKind::Swizzle(..) => Some(self.read(id)),
            ExpressionKind::Construct(ref arguments) => {
                Some(self.construct(expression.ty, arguments, span))
            }
            ExpressionKind::Unary(operator, operand) => {
                let operand = self.value(operand);
                self.at(span);
                Some(compute::unary(&mut self.builder, operator, operand))
            }
            ExpressionKind::Binary(..) => self.binary_chain(id),
            ExpressionKind::Assign {
                operator,
                target,
                value,
                gives_old,
            } => Some(self.assign(operator, target, value, gives_old, span)),
            ExpressionKind::Conditional(condition, accept, reject) => {
                self.conditional(condition, accept, reject, span)
            }
            ExpressionKind::Length(array) => Some(self.runtime_length(array)),
            ExpressionKind::Call(function, ref arguments) => self.call(function, arguments, span),
            ExpressionKind::SubroutineCall(ty, ref arguments) => {
                self.subroutine_call(ty, arguments, span)
            }
            ExpressionKind::BuiltIn(overload, ref arguments) => {
                self.built_in(&self.tree[overload], arguments, span)
            }
        }
    }

    fn read(&mut self, id: ExpressionId) -> Value {
        let ty = self.tree[id].ty;
        if matches!(ty, Type::Opaque(_)) && self.is_resource(id) {
            let image = self.image(id);
            return self.builder.op(Op::ToHandle, &[image]);
        }
        let place = self.place(id);
        self.at(self.tree[id].span);
        self.load(&place, ty)
    }

    pub(super) fn values(&mut self, expressions: &[ExpressionId]) -> Values {
        expressions
            .iter()
            .map(|&expression| self.value(expression))
            .collect()
    }

    fn construct(&mut self, ty: Type, arguments: &[ExpressionId], span: Span) -> Value {
        let (parts, to) = (self.values(arguments), self.value_type(ty));
        self.at(span);
        match (ty, self.tree[arguments[0]].ty) {
            (Type::Reference(_), _) | (Type::Shaped(_), Type::Reference(_)) => {
                self.cast_address(parts[0], to)
            }
            (Type::Opaque(_), _) => parts[0],
            (Type::Shaped(shape), _) => compute::construct(&mut self.builder, shape, &parts),
            _ => self.builder.construct(to, &parts),
        }
    }

    fn cast_address(&mut self, value: Value, to: ir::Type) -> Value {
        use shaderscope_ir::spirv::Op::{Bitcast, ConvertPtrToU, ConvertUToPtr};
        let opcode = match (self.builder.ty(value), to) {
            (from, _) if from == to => return value,
            (HANDLE, _) | (_, HANDLE) => Bitcast,
            (from, _) if from.shape().is_some() => ConvertUToPtr,
            _ if to.shape().is_some() => ConvertPtrToU,
            _ => Bitcast,
        };
        self.opaque(opcode, to, &[value], vec![ir::Operand::Next])
    }

    /// An instruction that the IR has no row for.
    pub(super) fn opaque(
        &mut self,
        opcode: ir::spirv::Op,
        ty: ir::Type,
        values: &[Value],
        operands: Vec<ir::Operand>,
    ) -> Value {
        self.builder.typed(
            Op::Opaque,
            ty,
            values,
            Detail::Opaque(Box::new(ir::Opaque {
                opcode,
                set: None,
                operands,
            })),
        )
    }

    /// `a + b + …` leans to the left without limit, so that side is walked in a loop.
    fn binary_chain(&mut self, mut id: ExpressionId) -> Option<Value> {
        let mut links = SmallVec::<[(BinaryOperator, ExpressionId, Span); 8]>::new();
        while let ExpressionKind::Binary(operator, left, right) = self.tree[id].kind
            && self.tree.fixed_constant(id).is_none()
        {
            links.push((operator, right, self.tree[id].span));
            id = left;
        }
        let &(operator, right, span) = links.last()?;
        let mut left = if operator == Comma && !self.tree[id].has_effects {
            None
        } else if self.is_read_late(id, operator, right) {
            links.pop();
            let (right, left) = (self.value(right), self.value(id));
            self.at(span);
            Some(compute::binary(
                &mut self.builder,
                &self.tree.semantics,
                operator,
                left,
                right,
            ))
        } else {
            self.evaluate(id)
        };
        while let Some((operator, right, span)) = links.pop() {
            left = match operator {
                Comma => self.evaluate(right),
                LogicalAnd | LogicalOr if !self.is_cheap(right, CHEAP_DEPTH) => {
                    Some(self.short_circuit(operator, left?, right, span))
                }
                _ if self.is_over_budget() => None,
                _ => {
                    let right = self.value(right);
                    self.at(span);
                    Some(compute::binary(
                        &mut self.builder,
                        &self.tree.semantics,
                        operator,
                        left?,
                        right,
                    ))
                }
            };
        }
        left
    }

    /// In `x * (x += 1.0)` WebGL reads the bare variable after the right side has run, and golfed shaders rely on it.
    fn is_read_late(
        &self,
        left: ExpressionId,
        operator: BinaryOperator,
        right: ExpressionId,
    ) -> bool {
        self.tree[right].has_effects
            && self.tree.semantics.reads_variables_late
            && !matches!(operator, Comma | LogicalAnd | LogicalOr)
            && !self.tree[left].has_effects
            && self.tree.root(left).is_some()
    }

    /// Whether computing it for nothing is harmless, and costs less than a branch.
    fn is_cheap(&self, id: ExpressionId, depth: usize) -> bool {
        use BinaryOperator::*;
        let expression = &self.tree[id];
        let is_simple = match expression.kind {
            _ if expression.constant.is_some() => return true,
            ExpressionKind::Variable(_)
            | ExpressionKind::Swizzle(..)
            | ExpressionKind::Unary(..) => true,
            ExpressionKind::Binary(operator, ..) => {
                matches!(
                    operator,
                    Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual
                )
            }
            _ => false,
        };
        let operands = expression.kind.operands();
        is_simple
            && depth > 0
            && expression.ty.shape().is_some()
            && operands
                .into_iter()
                .all(|operand| self.is_cheap(operand, depth - 1))
    }

    fn short_circuit(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: ExpressionId,
        span: Span,
    ) -> Value {
        self.at(span);
        let (construct, accept, reject) = self.builder.begin_if(left);
        let (undecided, decided) = if operator == LogicalAnd {
            (accept, reject)
        } else {
            (reject, accept)
        };
        self.fill(undecided, construct, |lowerer| lowerer.evaluate(right));
        self.fill(decided, construct, |lowerer| {
            Some(lowerer.builder.module.bool(operator == LogicalOr))
        });
        self.builder.module.add_result(construct, ir::Type::BOOL)
    }

    fn conditional(
        &mut self,
        condition: ExpressionId,
        accept: ExpressionId,
        reject: ExpressionId,
        span: Span,
    ) -> Option<Value> {
        if self.is_over_budget() {
            return None;
        }
        let ty = self.value_type(self.tree[accept].ty);
        if ty.lanes().is_some()
            && self.is_cheap(accept, CHEAP_DEPTH)
            && self.is_cheap(reject, CHEAP_DEPTH)
        {
            let operands = self.values(&[condition, accept, reject]);
            self.at(span);
            return Some(self.builder.op(Op::Select, &operands));
        }
        let next = |&id: &ExpressionId| match self.tree[id].kind {
            ExpressionKind::Conditional(.., reject) => Some(reject),
            _ => None,
        };
        if std::iter::successors(Some(reject), next)
            .nth(LONGEST_NESTED_CHAIN)
            .is_some()
        {
            return self.chain_of_choices([condition, accept, reject], ty, span);
        }
        let (construct, first, second) = self.branch(condition);
        self.fill(first, construct, |lowerer| lowerer.evaluate(accept));
        self.fill(second, construct, |lowerer| lowerer.evaluate(reject));
        (ty != ir::Type::VOID).then(|| self.builder.module.add_result(construct, ty))
    }

    /// `a ? x : b ? y : …` as guards in one block, like an `else if` chain, so that it does not nest.
    fn chain_of_choices(
        &mut self,
        first: [ExpressionId; 3],
        ty: ir::Type,
        span: Span,
    ) -> Option<Value> {
        self.at(span);
        let (chain, body) = self.builder.begin_block();
        self.fill(body, chain, |lowerer| {
            let [mut condition, mut accept, mut reject] = first;
            loop {
                let (guard, taken, passed) = lowerer.branch(condition);
                lowerer.fill(taken, chain, |lowerer| lowerer.evaluate(accept));
                lowerer.fill(passed, guard, |_| None);
                match lowerer.tree[reject].kind {
                    ExpressionKind::Conditional(test, then, otherwise) => {
                        [condition, accept, reject] = [test, then, otherwise]
                    }
                    _ => return lowerer.evaluate(reject),
                }
            }
        });
        (ty != ir::Type::VOID).then(|| self.builder.module.add_result(chain, ty))
    }

    fn assign(
        &mut self,
        operator: Option<BinaryOperator>,
        target: ExpressionId,
        value: ExpressionId,
        gives_old: bool,
        span: Span,
    ) -> Value {
        let (place, right) = (self.place(target), self.value(value));
        self.at(span);
        let old = operator.map(|_| self.load(&place, self.tree[target].ty));
        let new = operator.zip(old).map_or(right, |(operator, old)| {
            compute::binary(
                &mut self.builder,
                &self.tree.semantics,
                operator,
                old,
                right,
            )
        });
        self.store(&place, new);
        old.filter(|_| gives_old).unwrap_or(new)
    }
}
