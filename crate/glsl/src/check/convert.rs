//! Implicit conversions, and what to say where there is none.

use super::Checker;
use crate::profile::{feature, sksl_rule};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Scalar, Shape};
use shaderscope_tree::types::Type;
use shaderscope_tree::{ExpressionId, ExpressionKind};
use smallvec::smallvec;

/// How far a conversion goes: 0 for none. Overload resolution prefers the nearer.
pub type Cost = u8;

impl Checker<'_> {
    fn scalar_cost(&self, from: Scalar, to: Scalar) -> Option<Cost> {
        use Scalar::{Double, Float, Int, Int64, Uint, Uint64};
        match (from, to) {
            _ if from == to => Some(0),
            (Float, Double) => Some(1),
            (Int, Uint) if self.has(feature::INT_TO_UINT) => Some(2),
            (Int | Uint, Float) if self.has(feature::INT_TO_FLOAT) => Some(2),
            (Int, Int64) | (Uint | Int64, Uint64) => Some(2),
            (Int, Uint64) | (Int | Uint | Int64 | Uint64, Double) => Some(3),
            _ if IS_COMPLETE => self.sized_cost(from, to),
            _ => None,
        }
    }

    pub(super) fn type_cost(&self, from: Type, to: Type) -> Option<Cost> {
        match (from, to) {
            _ if from == to => Some(0),
            (Type::Shaped(from), Type::Shaped(to))
                if (from.columns, from.rows) == (to.columns, to.rows) =>
            {
                self.scalar_cost(from.scalar, to.scalar)
            }
            _ => None,
        }
    }

    /// The cost of converting `expression` to the type `to`, if that is implicit.
    pub(super) fn cost(&self, expression: ExpressionId, to: Type) -> Option<Cost> {
        let from = self.ty(expression);
        if let Some(cost) = self.type_cost(from, to) {
            return Some(cost);
        }
        let is_untyped = self.profile.follows(sksl_rule::UNTYPED_LITERALS)
            && from.is_integer_scalar()
            && self.tree[expression].is_literal;
        match to {
            Type::FLOAT if is_untyped => Some(1),
            Type::UINT if is_untyped => Some(2),
            _ => None,
        }
    }

    /// `expression` as the type `to`, which it must be able to become.
    pub(super) fn convert(&mut self, expression: ExpressionId, to: Type) -> ExpressionId {
        if self.ty(expression) == to {
            return expression;
        }
        let converted = self.add(
            ExpressionKind::Construct(smallvec![expression]),
            to,
            self.span(expression),
        );
        self.tree.expressions[converted].is_literal = self.tree[expression].is_literal;
        converted
    }

    /// `expression` as the type `to`, or an error.
    pub(super) fn coerce(&mut self, expression: ExpressionId, to: Type) -> ExpressionId {
        if self.cost(expression, to).is_some() {
            self.convert(expression, to)
        } else {
            self.mismatch(expression, to)
        }
    }

    #[cold]
    pub(super) fn mismatch(&mut self, expression: ExpressionId, expected: Type) -> ExpressionId {
        let found = self.ty(expression);
        let span = self.span(expression);
        if found == Type::Error || expected == Type::Error {
            return self.poison(span);
        }
        let error = Diagnostic::error(
            span,
            format!(
                "expected {}, found {}",
                self.quoted(expected),
                self.quoted(found)
            ),
        );
        self.fail(self.suggest_conversion(error, expression, expected))
    }

    /// Adds the help and the fix that make `expression` a `wanted`, where there is an obvious way.
    pub(super) fn suggest_conversion(
        &self,
        error: Diagnostic,
        expression: ExpressionId,
        wanted: Type,
    ) -> Diagnostic {
        let (Some(from), Some(to)) = (self.ty(expression).shape(), wanted.shape()) else {
            return error;
        };
        let span = self.span(expression);
        let name = self.type_name(wanted);
        let text = self.written(span);
        let digits = text.trim_start_matches(['-', '+']);
        let is_decimal = digits.bytes().all(|byte| byte.is_ascii_digit())
            && (digits == "0" || digits.starts_with(|first| first != '0'));
        let replacement = match wanted {
            Type::FLOAT if is_decimal => format!("{text}.0"),
            Type::UINT if is_decimal => format!("{text}u"),
            _ if from.is_scalar() || (from.rows, from.columns) == (to.rows, to.columns) => {
                format!("{name}({text})")
            }
            _ if from.is_vector() && !to.is_matrix() && to.rows < from.rows => {
                return error.help(format!(
                    "choose the components to keep, as in `.{}`",
                    &"xyz"[..to.rows.into()]
                ));
            }
            _ => return error,
        };
        let shown = if replacement.len() <= 40 && !replacement.contains('\n') {
            replacement.clone()
        } else {
            format!("{name}(…)")
        };
        let is_strict = self.profile.is_glsl_es() && from.scalar != to.scalar;
        let reason = if is_strict {
            "GLSL ES has no implicit conversions: "
        } else {
            ""
        };
        error
            .help(format!("{reason}write `{shown}`"))
            .fix(span, replacement)
    }

    /// The kind of scalar that both sides can be made of.
    pub(super) fn common_scalar(&self, left: ExpressionId, right: ExpressionId) -> Option<Scalar> {
        let a = self.ty(left).shape()?;
        let b = self.ty(right).shape()?;
        let converts = |side, shape: Shape, scalar| {
            self.cost(side, Type::Shaped(Shape { scalar, ..shape }))
                .is_some()
        };
        if converts(right, b, a.scalar) {
            Some(a.scalar)
        } else if converts(left, a, b.scalar) {
            Some(b.scalar)
        } else {
            None
        }
    }

    /// An integer of 8 or 16 bits as one of 32, where an index or a label is wanted.
    pub(super) fn widen_integer(&mut self, expression: ExpressionId) -> ExpressionId {
        match self.ty(expression).shape() {
            Some(Shape { scalar, .. })
                if IS_COMPLETE && scalar.is_integer() && scalar.width() < 32 =>
            {
                self.convert_scalars(expression, Scalar::integer(32, scalar.is_signed()))
            }
            _ => expression,
        }
    }

    /// `expression` in its own shape, made of `scalar`.
    pub(super) fn convert_scalars(
        &mut self,
        expression: ExpressionId,
        scalar: Scalar,
    ) -> ExpressionId {
        match self.ty(expression) {
            Type::Shaped(shape) => {
                self.convert(expression, Type::Shaped(Shape { scalar, ..shape }))
            }
            _ => expression,
        }
    }
}
