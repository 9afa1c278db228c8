//! The type rules of the operators.

use super::Checker;
use crate::profile::words::Keyword;
use crate::profile::{feature, sksl_rule};
use crate::syntax::{self, ExpressionKind as Written};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Scalar, Shape, Span};
use shaderscope_tree::BinaryOperator::{
    self, Add, BitAnd, BitOr, BitXor, Comma, Divide, Equal, Greater, GreaterEqual, Less, LessEqual,
    LogicalAnd, LogicalOr, LogicalXor, Multiply, NotEqual, Remainder, ShiftLeft, ShiftRight,
    Subtract,
};
use shaderscope_tree::types::Type;
use shaderscope_tree::{ExpressionId, ExpressionKind, UnaryOperator};
use smallvec::SmallVec;

fn is_for_integers(operator: BinaryOperator) -> bool {
    matches!(
        operator,
        Remainder | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight
    )
}

/// The result of an operator on two shapes, if it applies to them. Except in a shift, they are made
/// of the same kind of scalar.
fn result_shape(operator: BinaryOperator, left: Shape, right: Shape) -> Option<Shape> {
    let truth = Type::BOOL.shape()?;
    let is_number = left.scalar != Scalar::Bool;
    let are_integers = left.scalar.is_integer() && right.scalar.is_integer();
    let (applies, result) = match operator {
        LogicalAnd | LogicalOr | LogicalXor => (left == truth && right == truth, truth),
        Equal | NotEqual => (left == right, truth),
        Less | Greater | LessEqual | GreaterEqual => {
            (is_number && left.is_scalar() && right.is_scalar(), truth)
        }
        _ if !is_number => return None,
        _ if is_for_integers(operator) && !are_integers => return None,
        ShiftLeft | ShiftRight => (right.is_scalar() || left.rows == right.rows, left),
        _ if right.is_scalar() => (true, left),
        _ if left.is_scalar() => (true, right),
        Multiply if left.is_matrix() => {
            let columns = right.columns;
            (left.columns == right.rows, Shape { columns, ..left })
        }
        Multiply if right.is_matrix() => {
            let rows = right.columns;
            (left.rows == right.rows, Shape { rows, ..left })
        }
        _ => (left == right, left),
    };
    if applies { Some(result) } else { None }
}

impl Checker<'_> {
    pub(super) fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: syntax::ExpressionId,
        span: Span,
    ) -> ExpressionId {
        let mut operand = self.value(operand);
        if operator == UnaryOperator::Negate
            && self.profile.follows(sksl_rule::LITERALS_TYPED_BY_SIZE)
        {
            operand = self.signed_literal(operand);
        }
        let ty = self.ty(operand);
        if IS_COMPLETE && let Some(result) = self.cooperative_unary(operator, operand, span) {
            return result;
        }
        let scalar = ty.shape().map(|shape| shape.scalar);
        let (symbol, fits) = match operator {
            UnaryOperator::Plus => ("+", scalar.is_some_and(|scalar| scalar != Scalar::Bool)),
            UnaryOperator::Negate => ("-", scalar.is_some_and(|scalar| scalar != Scalar::Bool)),
            UnaryOperator::Not => ("!", ty == Type::BOOL),
            UnaryOperator::Complement => ("~", scalar.is_some_and(Scalar::is_integer)),
        };
        if operator == UnaryOperator::Complement {
            self.require(feature::MODERN, "`~`", span);
        }
        if fits
            && operator == UnaryOperator::Plus
            && self.profile.follows(sksl_rule::TRANSPARENT_PLUS)
        {
            operand
        } else if fits {
            self.add(ExpressionKind::Unary(operator, operand), ty, span)
        } else {
            self.inapplicable(symbol, ty, span)
        }
    }

    #[cold]
    fn inapplicable(&mut self, symbol: &str, ty: Type, span: Span) -> ExpressionId {
        let error = Diagnostic::error(
            span,
            format!("cannot apply `{symbol}` to {}", self.quoted(ty)),
        );
        match ty {
            Type::Error => self.poison(span),
            Type::Shaped(shape) if symbol == "!" && shape.scalar == Scalar::Bool => {
                self.fail(error.help("use `not(…)` on a vector"))
            }
            _ => self.fail(error),
        }
    }

    pub(super) fn step(
        &mut self,
        operator: BinaryOperator,
        target: syntax::ExpressionId,
        gives_old: bool,
        span: Span,
    ) -> ExpressionId {
        let target = self.value(target);
        let ty = self.ty(target);
        let Some(shape) = ty.shape().filter(|shape| shape.scalar != Scalar::Bool) else {
            return self.inapplicable(if operator == Add { "++" } else { "--" }, ty, span);
        };
        if !shape.is_scalar() {
            self.require(
                feature::VECTOR_STEPS,
                "`++` or `--` on a vector or a matrix",
                span,
            );
        }
        self.write(target);
        let value = self.tree.add_literal(
            Type::vector(shape.scalar, 1),
            &[shape.scalar.encode(1.0)],
            span,
        );
        self.add(
            ExpressionKind::Assign {
                operator: Some(operator),
                target,
                value,
                gives_old,
            },
            ty,
            span,
        )
    }

    /// Checks a chain such as `a + b + c`. Its left side can nest deeper than the stack allows, so
    /// a loop walks down that side, and then checks the operators on the way back up.
    pub(super) fn binary_chain(&mut self, mut written: syntax::ExpressionId) -> ExpressionId {
        let mut links = SmallVec::<[syntax::ExpressionId; 8]>::new();
        while let Written::Binary(_, _, left, _) = self.syntax.expressions[written].kind {
            links.push(written);
            written = left;
        }
        let mut left = self.value(written);
        while let Some(link) = links.pop() {
            let link = &self.syntax.expressions[link];
            if let Written::Binary(operator, at, _, right) = link.kind {
                if let Some(test) = self.null_test(operator, left, right, link.span) {
                    left = test;
                } else {
                    let right = self.value(right);
                    left = self.binary(operator, at, [left, right], link.span);
                }
            }
        }
        left
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        at: Span,
        sides: [ExpressionId; 2],
        span: Span,
    ) -> ExpressionId {
        if IS_COMPLETE && let Some(result) = self.later_binary(operator, sides, span) {
            return result;
        }
        match self.operands(operator, at, sides) {
            Some(([left, right], ty)) => {
                let result = self.add(ExpressionKind::Binary(operator, left, right), ty, span);
                self.tree.expressions[result].is_literal |=
                    operator == Comma && self.tree[right].is_literal;
                result
            }
            None => self.poison(span),
        }
    }

    /// The operands after conversion and the type of the result; `None` after an error.
    fn operands(
        &mut self,
        operator: BinaryOperator,
        at: Span,
        [left, right]: [ExpressionId; 2],
    ) -> Option<([ExpressionId; 2], Type)> {
        let left_type = self.ty(left);
        let right_type = self.ty(right);
        if left_type == Type::Error || right_type == Type::Error {
            return None;
        }
        if operator == Comma {
            if self.tree.types.has_resources(right_type)
                && !self.require(feature::BINDLESS, "`,` on a sampler", at)
            {
                return None;
            }
            return Some(([left, right], right_type));
        }
        if is_for_integers(operator) && !self.has(feature::MODERN) {
            let error = self
                .profile
                .lacks(feature::MODERN, &format!("`{}`", operator.text()), at);
            self.report.add(if operator == Remainder {
                error.note("`mod(x, y)` does this for floats")
            } else {
                error
            });
            return None;
        }
        if matches!(operator, Equal | NotEqual)
            && left_type == right_type
            && matches!(left_type, Type::Array(_) | Type::Struct(_))
        {
            if !self.is_whole_value(left_type, "comparing", at) {
                return None;
            }
            return Some(([left, right], Type::BOOL));
        }
        if self.profile.follows(sksl_rule::NO_ZERO_DIVISORS) {
            self.check_divisor(operator, right);
        }
        let converted = self.convert_operands(operator, [left, right]);
        if converted.is_none() {
            self.report
                .add(self.operator_error(operator, at, left, right));
        }
        converted
    }

    /// Makes scalars, vectors or matrices agree in their kind of scalar, and finds the result type.
    fn convert_operands(
        &mut self,
        operator: BinaryOperator,
        [mut left, mut right]: [ExpressionId; 2],
    ) -> Option<([ExpressionId; 2], Type)> {
        if !matches!(operator, ShiftLeft | ShiftRight) {
            let scalar = self.common_scalar(left, right)?;
            left = self.convert_scalars(left, scalar);
            right = self.convert_scalars(right, scalar);
        }
        let shape = result_shape(operator, self.ty(left).shape()?, self.ty(right).shape()?)?;
        Some(([left, right], Type::Shaped(shape)))
    }

    /// Whether values of `ty` can be copied or compared whole; `doing` says which, for the error.
    pub(super) fn is_whole_value(&mut self, ty: Type, doing: &str, span: Span) -> bool {
        let contents = self.tree.types.contents(ty);
        if (contents.resources > 0 && !self.has(feature::BINDLESS))
            || contents.has_open_length
            || matches!(ty, Type::Subroutine(_) | Type::Text)
            || self.tree.types.innermost(ty) == Type::RayQuery
        {
            self.error(span, format!("{doing} {} is not allowed", self.quoted(ty)));
            return false;
        }
        !contents.has_array
            || self.require(feature::ARRAY_VALUES, &format!("{doing} an array"), span)
    }

    #[cold]
    fn operator_error(
        &self,
        operator: BinaryOperator,
        at: Span,
        left: ExpressionId,
        right: ExpressionId,
    ) -> Diagnostic {
        let a = self.quoted(self.ty(left));
        let b = self.quoted(self.ty(right));
        let message = match operator {
            Add => format!("cannot add {a} and {b}"),
            Subtract => format!("cannot subtract {b} from {a}"),
            Multiply => format!("cannot multiply {a} by {b}"),
            Divide => format!("cannot divide {a} by {b}"),
            Equal | NotEqual | Less | Greater | LessEqual | GreaterEqual => {
                format!("cannot compare {a} with {b}")
            }
            _ => format!("cannot apply `{}` to {a} and {b}", operator.text()),
        };
        let mut error = Diagnostic::error(at, message);
        for side in [left, right]
            .into_iter()
            .filter(|&side| self.span(side) != at)
        {
            error = error.label(self.span(side), self.type_name(self.ty(side)));
        }
        let (Some(a), Some(b)) = (self.ty(left).shape(), self.ty(right).shape()) else {
            return error;
        };
        // Convert the side that loses nothing by it, or else the literal.
        let converts_left = if a.scalar.is_float() == b.scalar.is_float() {
            self.tree[left].is_literal
        } else {
            b.scalar.is_float()
        };
        let (side, shape, scalar) = if converts_left {
            (left, a, b.scalar)
        } else {
            (right, b, a.scalar)
        };
        if operator == Remainder && scalar.is_float() {
            error.help("use `mod(x, y)` on floats")
        } else if a.scalar != b.scalar
            && result_shape(operator, Shape { scalar, ..a }, Shape { scalar, ..b }).is_some()
        {
            self.suggest_conversion(error, side, Type::Shaped(Shape { scalar, ..shape }))
        } else if matches!(operator, Less | Greater | LessEqual | GreaterEqual) && a.is_vector() {
            error.help("compare vectors with `lessThan`, `greaterThan` and their kin")
        } else {
            error
        }
    }

    pub(super) fn assign(
        &mut self,
        operator: Option<BinaryOperator>,
        at: Span,
        [target, value]: [syntax::ExpressionId; 2],
        span: Span,
    ) -> ExpressionId {
        let mut target = self.expression(target);
        if operator.is_some() {
            // glslang lets this pass, and published shaders rely on that.
            if self.profile.may_be_for_vulkan() && self.is_qualified(target, Keyword::WriteOnly) {
                let message = "this is `writeonly`, but the assignment also reads it";
                self.report
                    .add(Diagnostic::warning(self.span(target), message));
            } else {
                target = self.read(target);
            }
        }
        let value = self.value(value);
        self.assign_to(operator, at, target, value, span)
    }

    pub(super) fn assign_to(
        &mut self,
        operator: Option<BinaryOperator>,
        at: Span,
        target: ExpressionId,
        value: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        if let ExpressionKind::Conditional(condition, accept, reject) = self.tree[target].kind
            && (self.profile.follows(sksl_rule::ASSIGNABLE_CHOICES)
                || (self.profile.follows(sksl_rule::ASSIGNABLE_CONSTANT_CHOICES)
                    && self.tree[condition].constant.is_some()))
        {
            return self.assign_either(operator, at, [condition, accept, reject, value], span);
        }
        let ty = self.ty(target);
        if ty == Type::Error || !self.write(target) || !self.is_whole_value(ty, "assigning", at) {
            return self.poison(span);
        }
        if IS_COMPLETE
            && let Some(operator) = operator
            && matches!(ty, Type::Reference(_) | Type::Cooperative(_))
        {
            return self.assign_result(operator, at, [target, value], span);
        }
        let value = match operator {
            None => self.coerce(value, ty),
            Some(operator) => match self.operands(operator, at, [target, value]) {
                Some(([_, value], result)) if result == ty => value,
                Some((_, result)) => {
                    let message = format!(
                        "the result is {}, which cannot be stored in {}",
                        self.quoted(result),
                        self.quoted(ty)
                    );
                    self.fail_at(at, message)
                }
                None => self.poison(span),
            },
        };
        self.add(
            ExpressionKind::Assign {
                operator,
                target,
                value,
                gives_old: false,
            },
            ty,
            span,
        )
    }

    pub(super) fn conditional(
        &mut self,
        [condition, accept, reject]: [syntax::ExpressionId; 3],
        span: Span,
    ) -> ExpressionId {
        let condition = self.condition(condition);
        let accept = self.value(accept);
        let reject = self.value(reject);
        let types = [self.ty(accept), self.ty(reject)];
        if types.contains(&Type::Error) || self.ty(condition) == Type::Error {
            return self.poison(span);
        }
        let Some(ty) = types
            .into_iter()
            .find(|&ty| self.cost(accept, ty).and(self.cost(reject, ty)).is_some())
        else {
            return self.fail(self.sides_differ(accept, reject, span));
        };
        if !self.is_whole_value(ty, "choosing", span) {
            return self.poison(span);
        }
        let is_literal = self.tree[accept].is_literal && self.tree[reject].is_literal;
        let kind = ExpressionKind::Conditional(
            condition,
            self.convert(accept, ty),
            self.convert(reject, ty),
        );
        let chosen = self.add(kind, ty, span);
        self.tree.expressions[chosen].is_literal = is_literal;
        chosen
    }

    #[cold]
    fn sides_differ(&self, accept: ExpressionId, reject: ExpressionId, span: Span) -> Diagnostic {
        let mut error = Diagnostic::error(span, "the two sides of `?:` have different types");
        for side in [accept, reject] {
            error = error.label(self.span(side), self.type_name(self.ty(side)));
        }
        let (side, other) = if self.tree[accept].is_literal && self.ty(accept) == Type::INT {
            (accept, reject)
        } else {
            (reject, accept)
        };
        self.suggest_conversion(error, side, self.ty(other))
    }
}
