//! Unary and binary operators.

use super::Checker;
use crate::syntax::{ExpressionKind as Written, Node};
use crate::types::{common_scalar, concrete, converts, is_abstract, scalar_name};
use shaderscope_ir::{Diagnostic, Scalar, Shape, Span};
use shaderscope_tree::BinaryOperator::{
    self, Add, BitAnd, BitOr, BitXor, Divide, Equal, Greater, GreaterEqual, Less, LessEqual,
    LogicalAnd, LogicalOr, Multiply, NotEqual, Remainder, ShiftLeft, ShiftRight, Subtract,
};
use shaderscope_tree::types::Type;
use shaderscope_tree::{ExpressionId, ExpressionKind, UnaryOperator};

fn made_of(shape: Shape, scalar: Scalar) -> Type {
    Type::Shaped(Shape { scalar, ..shape })
}

/// The shape of the result, where both sides are made of one kind of scalar.
fn result_shape(operator: BinaryOperator, left: Shape, right: Shape) -> Option<Shape> {
    let is_number = left.scalar != Scalar::Bool;
    let has_matrix = left.is_matrix() || right.is_matrix();
    let are_alike = left == right && !has_matrix;
    let bools = Shape {
        scalar: Scalar::Bool,
        ..left
    };
    match operator {
        LogicalAnd | LogicalOr if are_alike && left.is_scalar() && !is_number => Some(left),
        BitAnd | BitOr if are_alike && !left.scalar.is_float() => Some(left),
        BitXor if are_alike && left.scalar.is_integer() => Some(left),
        Equal | NotEqual if are_alike => Some(bools),
        Less | LessEqual | Greater | GreaterEqual if are_alike && is_number => Some(bools),
        Add | Subtract if has_matrix && left == right => Some(left),
        Multiply if has_matrix => product_shape(left, right),
        Add | Subtract | Multiply | Divide | Remainder if is_number && !has_matrix => {
            if left == right || right.is_scalar() {
                Some(left)
            } else if left.is_scalar() {
                Some(right)
            } else {
                None
            }
        }
        _ => None,
    }
}

/// A vector is a row on the left of a matrix, and a column on its right.
fn product_shape(left: Shape, right: Shape) -> Option<Shape> {
    if left.is_scalar() {
        Some(right)
    } else if right.is_scalar() {
        Some(left)
    } else if left.is_vector() && left.rows == right.rows {
        Some(Shape {
            rows: right.columns,
            ..left
        })
    } else if left.is_matrix() && left.columns == right.rows {
        Some(Shape {
            columns: right.columns,
            ..left
        })
    } else {
        None
    }
}

impl Checker<'_> {
    pub(super) fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: Node,
        span: Span,
    ) -> ExpressionId {
        let operand = self.value(operand);
        let ty = self.ty(operand);
        let (sign, takes): (_, fn(Scalar) -> bool) = match operator {
            UnaryOperator::Not => ("!", |scalar| scalar == Scalar::Bool),
            UnaryOperator::Complement => ("~", Scalar::is_integer),
            _ => ("-", |scalar| scalar.is_float() || scalar.is_signed()),
        };
        match ty {
            Type::Error => operand,
            Type::Shaped(shape) if !shape.is_matrix() && takes(shape.scalar) => {
                self.add(ExpressionKind::Unary(operator, operand), ty, span)
            }
            _ => self.fail(
                span,
                format!("`{sign}` does not apply to `{}`", self.type_name(ty)),
            ),
        }
    }

    /// Checks a chain such as `a + b + c`. Its left side can nest deeper than the stack allows, so a
    /// loop walks down that side, and then applies the operators on the way back up.
    pub(super) fn binary_chain(&mut self, mut node: Node) -> ExpressionId {
        let mut links = Vec::new();
        while let Written::Binary(operator, left, right) = self.syntax.expressions[node].kind {
            links.push((operator, right, self.span(node)));
            node = left;
        }
        let mut left = self.value(node);
        while let Some((operator, right, span)) = links.pop() {
            let is_skipped = matches!(
                (operator, self.tree.fixed_constant(left)),
                (LogicalAnd, Some([0])) | (LogicalOr, Some([1]))
            );
            let was_evaluated = self.is_evaluated;
            self.is_evaluated &= !is_skipped;
            let right = self.value(right);
            self.is_evaluated = was_evaluated;
            left = self.binary(operator, left, right, span);
        }
        left
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        if self.any_failed(&[left, right]) {
            return self.poison(span);
        }
        let Some([left_type, right_type, result]) = self.operand_types(operator, left, right)
        else {
            return self.refuse(self.mismatch(operator, left, right, span));
        };
        let left = self.expect(left, left_type);
        let right = self.expect(right, right_type);
        if self.any_failed(&[left, right]) {
            return self.poison(span);
        }
        if let Some(message) = self.undefined(operator, left, right) {
            return self.cannot_evaluate(result, span, message);
        }
        self.add(ExpressionKind::Binary(operator, left, right), result, span)
    }

    /// What each side converts to, and the type of the result.
    fn operand_types(
        &self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
    ) -> Option<[Type; 3]> {
        let first = self.ty(left).shape()?;
        let second = self.ty(right).shape()?;
        if matches!(operator, ShiftLeft | ShiftRight) {
            if !first.scalar.is_integer()
                || !converts(second.scalar, Scalar::Uint)
                || first.rows != second.rows
            {
                return None;
            }
            let is_constant = self.tree.fixed_constant(right).is_some();
            let shifted = made_of(
                first,
                if is_constant {
                    first.scalar
                } else {
                    concrete(first.scalar)
                },
            );
            return Some([shifted, made_of(second, Scalar::Uint), shifted]);
        }
        let scalar = common_scalar(first.scalar, second.scalar)?;
        let [first, second] = [first, second].map(|shape| Shape { scalar, ..shape });
        Some([first, second, result_shape(operator, first, second)?].map(Type::Shaped))
    }

    /// Why the constants among the operands make an operation on integers an error, if they do.
    fn undefined(
        &self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
    ) -> Option<String> {
        let scalar = self.ty(left).shape()?.scalar;
        if !scalar.is_integer() || !matches!(operator, Divide | Remainder | ShiftLeft | ShiftRight)
        {
            return None;
        }
        let [lefts, rights] = [left, right].map(|side| self.integers(side));
        let lanes = lefts.len().max(rights.len());
        let mut pairs = lefts.iter().cycle().zip(rights.iter().cycle()).take(lanes);
        let overflows = |number: i128| crate::literal::integer_bits(number, scalar).is_none();
        let too_large = format!("the result is too large for `{}`", scalar_name(scalar));
        match operator {
            Divide | Remainder if rights.contains(&0) => Some("division by zero".into()),
            Divide | Remainder => pairs.find(|&(x, y)| overflows(x / y)).map(|_| too_large),
            _ if is_abstract(scalar) => None,
            _ if rights.iter().any(|&count| count >= 32) => {
                Some("a shift must be by fewer than 32 bits".into())
            }
            ShiftLeft => pairs
                .find(|&(x, count)| overflows(x << count))
                .map(|_| too_large),
            _ => None,
        }
    }

    fn mismatch(
        &self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        span: Span,
    ) -> Diagnostic {
        let [first, second] = [left, right].map(|side| self.type_name(self.ty(side)));
        let message = match operator {
            Add => format!("cannot add `{first}` and `{second}`"),
            Subtract => format!("cannot subtract `{second}` from `{first}`"),
            Multiply => format!("cannot multiply `{first}` by `{second}`"),
            Divide => format!("cannot divide `{first}` by `{second}`"),
            ShiftLeft | ShiftRight => format!("cannot shift `{first}` by `{second}`"),
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => {
                format!("cannot compare `{first}` with `{second}`")
            }
            _ => format!(
                "`{}` does not apply to `{first}` and `{second}`",
                operator.text()
            ),
        };
        let error = Diagnostic::error(span, message)
            .label(self.tree[left].span, first)
            .label(self.tree[right].span, second);
        let (Some(a), Some(b)) = (self.ty(left).shape(), self.ty(right).shape()) else {
            return error;
        };
        if matches!(operator, ShiftLeft | ShiftRight) {
            return if a.scalar.is_integer() {
                self.with_conversion(error, right, made_of(a, Scalar::Uint))
            } else {
                error
            };
        }
        // The side to convert is the integer beside a float, or the scalar beside a vector.
        let keeps_left = if a.scalar.is_float() != b.scalar.is_float() {
            a.scalar.is_float()
        } else {
            !a.is_scalar() || b.is_scalar()
        };
        let (kept, changed, shape) = if keeps_left {
            (a, right, b)
        } else {
            (b, left, a)
        };
        let scalar = concrete(kept.scalar);
        let kept = Shape { scalar, ..kept };
        for wanted in [Shape { scalar, ..shape }, kept] {
            let [first, second] = if keeps_left {
                [kept, wanted]
            } else {
                [wanted, kept]
            };
            if result_shape(operator, first, second).is_some() {
                return self.with_conversion(error, changed, Type::Shaped(wanted));
            }
        }
        error
    }
}
