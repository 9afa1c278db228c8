//! Expressions, evaluated from left to right.

use super::statement::LONGEST_NESTED_CHAIN;
use super::types::HANDLE;
use super::{Home, Lowerer};
use crate::compute::{self, guard};
use crate::operator::BinaryOperator::{self, Comma, LogicalAnd, LogicalOr};
use crate::tree::{ExpressionId, ExpressionKind, VariableId};
use crate::types::Type;

use shaderscope_ir::{self as ir, Op, Span, Value, Values};
use smallvec::SmallVec;

/// How deep an expression may be and still be computed where the source would have skipped it.
const CHEAP_DEPTH: usize = 3;

impl Lowerer<'_> {
    /// The value of an expression that is not void.
    pub(super) fn value(&mut self, id: ExpressionId) -> Value {
        self.evaluate(id)
            .unwrap_or_else(|| self.builder.module.int(0))
    }

    /// Evaluates an expression for its effects alone, if it has any.
    pub(super) fn discard_value(&mut self, id: ExpressionId) {
        if self.tree[id].has_effects {
            self.evaluate(id);
        }
    }

    /// The value of an expression that is constant and cannot be specialized.
    pub(super) fn constant(&mut self, id: ExpressionId) -> Option<Value> {
        let components = self.tree.fixed_constant(id)?;
        let expression = &self.tree[id];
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

    /// Lowers an expression. One that is void gives `None`.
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
            | ExpressionKind::Swizzle(..)
            | ExpressionKind::Dereference(_) => Some(self.read(id)),
            ExpressionKind::With(ref variables, body) => {
                for &variable in variables {
                    self.hold(variable);
                }
                self.evaluate(body)
            }
            ExpressionKind::AddressOf(_) => {
                self.pointee(id);
                None
            }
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
            ExpressionKind::Length(array) => {
                let length = self.runtime_length(array);
                let ty = self.value_type(expression.ty);
                Some(self.builder.bitcast(length, ty))
            }
            ExpressionKind::Call(function, ref arguments) => self.call(function, arguments, span),
            ExpressionKind::SubroutineCall(ty, ref arguments) => {
                self.subroutine_call(ty, arguments, span)
            }
            ExpressionKind::BuiltIn(overload, ref arguments) => {
                self.built_in(&self.tree[overload], arguments, span)
            }
        }
    }

    /// Gives a variable that the source does not know of its value. It needs memory only if it is assigned.
    fn hold(&mut self, id: VariableId) {
        let variable = &self.tree[id];
        let Some(initializer) = variable.initializer else {
            return;
        };
        if let Type::Pointer(_) = variable.ty {
            let place = self.pointee(initializer);
            return self.point(id, place);
        }
        let value = self.value(initializer);
        self.homes[id] = Some(if variable.is_assigned {
            Home::Pointer(self.builder.temporary(self.builder.ty(value), Some(value)))
        } else {
            Home::Value(value)
        });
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
        let parts = self.values(arguments);
        let to = self.value_type(ty);
        self.at(span);
        match (ty, self.tree[arguments[0]].ty) {
            (Type::Reference(_), _) | (Type::Shaped(_), Type::Reference(_)) => {
                self.cast_address(parts[0], to)
            }
            (Type::Opaque(_), _) => parts[0],
            (Type::Shaped(shape), _)
                if self.tree.semantics.guards_arithmetic && parts.len() == 1 =>
            {
                let guarded = guard::convertible(&mut self.builder, parts[0], shape.scalar);
                compute::construct(&mut self.builder, shape, &[guarded])
            }
            (Type::Shaped(shape), _) => compute::construct(&mut self.builder, shape, &parts),
            _ => self.builder.construct(to, &parts),
        }
    }

    /// Converts between a buffer reference and the integers that hold its address, or another
    /// reference.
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
        let result = self.builder.opaque(opcode, ty, values, operands);
        result.unwrap_or_else(|| self.builder.module.int(0))
    }

    /// Lowers a chain such as `a + b + c`. Its left side can nest deeper than the stack allows, so
    /// a loop walks down that side, and then applies the operators on the way back up.
    fn binary_chain(&mut self, mut id: ExpressionId) -> Option<Value> {
        // Each operator with its right operand, outermost first.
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
            let right = self.value(right);
            let left = self.value(id);
            self.at(span);
            Some(self.binary(operator, left, right))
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
                    Some(self.binary(operator, left?, right))
                }
            };
        }
        left
    }

    /// Whether `left` is a variable, or a part of one, that is read only after `right` has run.
    /// WebGL does so in `x * (x += 1.0)`, and some very short shaders rely on it.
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

    /// Whether it does no harm to compute an expression that the source would skip, and costs less
    /// than a branch.
    fn is_cheap(&self, id: ExpressionId, depth: usize) -> bool {
        use BinaryOperator::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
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

    /// `&&` or `||` as an `if`, so that the right side runs only if the left has not decided.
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

    /// `?:` is a `select` if both sides are cheap, and else an `if`.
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
        self.result_of(construct, ty)
    }

    /// Lowers a long `a ? x : b ? y : …` without nesting, as `guards` does a long `else if` chain.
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
        self.result_of(chain, ty)
    }

    /// Gives an `if`, a `switch` or a block a result of type `ty`, unless that is void.
    pub(super) fn result_of(&mut self, construct: ir::Inst, ty: ir::Type) -> Option<Value> {
        if ty == ir::Type::VOID {
            return None;
        }
        Some(self.builder.module.add_result(construct, ty))
    }

    fn assign(
        &mut self,
        operator: Option<BinaryOperator>,
        target: ExpressionId,
        value: ExpressionId,
        gives_old: bool,
        span: Span,
    ) -> Value {
        let place = self.place(target);
        let mut old = None;
        if operator.is_some() && self.tree.semantics.reads_targets_early {
            self.at(span);
            old = Some(self.load(&place, self.tree[target].ty));
        }
        let right = self.value(value);
        self.at(span);
        let Some(operator) = operator else {
            self.store(&place, right);
            return right;
        };
        let old = old.unwrap_or_else(|| self.load(&place, self.tree[target].ty));
        let new = self.binary(operator, old, right);
        self.store(&place, new);
        if gives_old { old } else { new }
    }

    /// Applies an operator to operands that have been computed.
    pub(super) fn binary(&mut self, operator: BinaryOperator, left: Value, right: Value) -> Value {
        compute::binary(
            &mut self.builder,
            &self.tree.semantics,
            operator,
            left,
            right,
        )
    }
}
