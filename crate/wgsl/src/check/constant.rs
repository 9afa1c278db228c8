//! Constant expressions.
//!
//! The tree's folder computes them, with the IR's own evaluators. This adds what is WGSL's alone: a
//! result that is not finite is an error, abstract integers may not wrap round, and abstract floats
//! have `sin` and its kin in 64 bits, which no GPU does.

use super::Checker;
use crate::literal;
use crate::types::{ABSTRACT_FLOAT, ABSTRACT_INT, scalar_name};
use shaderscope_ir::{Bits, Op, Scalar, Span};
use shaderscope_tree::intrinsic::Intrinsic;
use shaderscope_tree::types::Type;
use shaderscope_tree::{BinaryOperator, ExpressionId, ExpressionKind, UnaryOperator};

impl Checker<'_> {
    /// Adds an expression, with its value if it is constant.
    pub(super) fn add(&mut self, kind: ExpressionKind, ty: Type, span: Span) -> ExpressionId {
        let is_fixed = kind
            .operands()
            .iter()
            .all(|&id| self.tree.fixed_constant(id).is_some());
        let scalar = ty.shape().map(|shape| shape.scalar);
        let id = match (is_fixed, scalar) {
            (true, Some(ABSTRACT_INT)) => match self.abstract_integers(&kind, ty) {
                Some(numbers) => {
                    let bits = numbers
                        .iter()
                        .map(|&number| literal::integer_bits(number, ABSTRACT_INT));
                    let Some(components) = bits.collect::<Option<Vec<Bits>>>() else {
                        return self.cannot_evaluate(
                            ty,
                            span,
                            "the result is too large for `abstract-int`",
                        );
                    };
                    self.add_evaluated(kind, ty, &components, span)
                }
                None => self.fold(kind, ty, span),
            },
            (true, Some(ABSTRACT_FLOAT)) => match self.abstract_floats(&kind) {
                Some(components) => self.add_evaluated(kind, ty, &components, span),
                None => self.fold(kind, ty, span),
            },
            _ => self.fold(kind, ty, span),
        };
        let Some((scalar, components)) = scalar.zip(self.tree.fixed_constant(id)) else {
            return id;
        };
        let mut numbers = components.iter().map(|&bits| scalar.decode(bits));
        match numbers.find(|number| !number.is_finite()) {
            Some(number) if number.is_nan() => {
                self.cannot_evaluate(ty, span, "the result is not a number")
            }
            Some(_) => {
                let message = format!(
                    "the result is infinite, or too large for `{}`",
                    scalar_name(scalar)
                );
                self.cannot_evaluate(ty, span, message)
            }
            None => id,
        }
    }

    fn fold(&mut self, kind: ExpressionKind, ty: Type, span: Span) -> ExpressionId {
        self.folder
            .add_expression(&mut self.tree, kind, ty, span, self.report)
    }

    pub(super) fn add_evaluated(
        &mut self,
        kind: ExpressionKind,
        ty: Type,
        components: &[Bits],
        span: Span,
    ) -> ExpressionId {
        let id = self.add_unfolded(kind, ty, span);
        self.tree.expressions[id].constant = Some(self.tree.add_constant(components));
        id
    }

    /// The value of a type whose components are all zero.
    pub(super) fn zero(&mut self, ty: Type, span: Span) -> ExpressionId {
        let count = self.tree.types.components(ty);
        if self.of_value_size(ty, span) != ty || !self.spend(count, span) {
            return self.poison(span);
        }
        self.tree.add_literal(ty, &vec![0; count], span)
    }

    /// Reports a constant that has no value, unless it is in code that a constant skips.
    pub(super) fn cannot_evaluate(
        &mut self,
        ty: Type,
        span: Span,
        message: impl Into<String>,
    ) -> ExpressionId {
        if self.is_evaluated {
            self.fail(span, message)
        } else {
            self.zero(ty, span)
        }
    }

    /// The lanes of a constant, or none if it is not one.
    pub(super) fn numbers(&self, id: ExpressionId) -> Vec<f64> {
        let scalar = self
            .ty(id)
            .shape()
            .map_or(Scalar::Uint, |shape| shape.scalar);
        let components = self.tree.fixed_constant(id).unwrap_or_default();
        components.iter().map(|&bits| scalar.decode(bits)).collect()
    }

    /// As [`Self::numbers`], for integers, and exactly.
    pub(super) fn integers(&self, id: ExpressionId) -> Vec<i128> {
        let scalar = self
            .ty(id)
            .shape()
            .map_or(Scalar::Uint, |shape| shape.scalar);
        let components = self.tree.fixed_constant(id).unwrap_or_default();
        components
            .iter()
            .map(|&bits| literal::integer(bits, scalar))
            .collect()
    }

    /// The lanes of an operation that could overflow, with room to see whether they did.
    fn abstract_integers(&self, kind: &ExpressionKind, ty: Type) -> Option<Vec<i128>> {
        let pairs = |left, right| {
            let lanes = self
                .integers(left)
                .into_iter()
                .cycle()
                .zip(self.integers(right).into_iter().cycle());
            lanes.take(
                self.tree
                    .types
                    .components(ty)
                    .max(self.tree.types.components(self.ty(left))),
            )
        };
        match *kind {
            ExpressionKind::Unary(UnaryOperator::Negate, operand) => Some(
                self.integers(operand)
                    .into_iter()
                    .map(|number| -number)
                    .collect(),
            ),
            ExpressionKind::Binary(operator, left, right) => pairs(left, right)
                .map(|(x, y)| integer_operation(operator, x, y))
                .collect(),
            ExpressionKind::BuiltIn(overload, ref arguments)
                if self.tree[overload].name == "dot" =>
            {
                let mut sum = 0;
                for (x, y) in pairs(arguments[0], arguments[1]) {
                    for step in [x * y, sum + x * y] {
                        if literal::integer_bits(step, ABSTRACT_INT).is_none() {
                            return Some(vec![step]);
                        }
                    }
                    sum += x * y;
                }
                Some(vec![sum])
            }
            _ => None,
        }
    }

    /// The lanes of a call that the IR has only for narrower floats.
    fn abstract_floats(&self, kind: &ExpressionKind) -> Option<Vec<Bits>> {
        let ExpressionKind::BuiltIn(overload, ref arguments) = *kind else {
            return None;
        };
        let Intrinsic::Spread(op) = self.tree[overload].intrinsic else {
            return None;
        };
        let lanes = self
            .numbers(arguments[0])
            .into_iter()
            .zip(self.numbers(*arguments.last()?));
        lanes
            .map(|(x, y)| float_function(op, x, y).map(f64::to_bits))
            .collect()
    }
}

/// `None` for the operators that cannot overflow, and for a division by zero.
fn integer_operation(operator: BinaryOperator, x: i128, y: i128) -> Option<i128> {
    match operator {
        BinaryOperator::Add => Some(x + y),
        BinaryOperator::Subtract => Some(x - y),
        BinaryOperator::Multiply => Some(x * y),
        BinaryOperator::Divide => x.checked_div(y),
        BinaryOperator::Remainder => x.checked_rem(y),
        BinaryOperator::ShiftLeft => Some(x << y.min(64)),
        BinaryOperator::ShiftRight => Some(x >> y.min(64)),
        _ => None,
    }
}

/// A function of one argument ignores `y`.
fn float_function(op: Op, x: f64, y: f64) -> Option<f64> {
    Some(match op {
        Op::Radians => x.to_radians(),
        Op::Degrees => x.to_degrees(),
        Op::Pow => libm::pow(x, y),
        Op::Exp => libm::exp(x),
        Op::Exp2 => libm::exp2(x),
        Op::Log => libm::log(x),
        Op::Log2 => libm::log2(x),
        Op::Sin => libm::sin(x),
        Op::Cos => libm::cos(x),
        Op::Tan => libm::tan(x),
        Op::Asin => libm::asin(x),
        Op::Acos => libm::acos(x),
        Op::Atan => libm::atan(x),
        Op::Atan2 => libm::atan2(x, y),
        Op::Sinh => libm::sinh(x),
        Op::Cosh => libm::cosh(x),
        Op::Tanh => libm::tanh(x),
        Op::Asinh => libm::asinh(x),
        Op::Acosh => libm::acosh(x),
        Op::Atanh => libm::atanh(x),
        _ => return None,
    })
}
