//! Operators. They all work component by component, on matrices too.

use super::choice::Choice;
use super::value::any_failed;
use super::{Checker, Value};
use crate::types::{Form, Kind, Numeric, Ty};
use crate::words;
use shaderscope_ir::{Diagnostic, Op, Span};
use shaderscope_tree::BinaryOperator::{
    self, BitAnd, BitOr, BitXor, Comma, Equal, Greater, GreaterEqual, Less, LessEqual, LogicalAnd,
    LogicalOr, Multiply, NotEqual, ShiftLeft, ShiftRight,
};
use shaderscope_tree::intrinsic::Intrinsic;
use shaderscope_tree::{ExpressionKind, UnaryOperator};

impl Checker<'_> {
    /// Applies `apply` to operands of one form, or to each of their rows if they are matrices. Its
    /// second argument is the type to give.
    pub(super) fn by_rows(
        &mut self,
        operands: &[Value],
        result: Ty,
        span: Span,
        apply: &dyn Fn(&mut Self, &[Value], Ty) -> Value,
    ) -> Value {
        if any_failed(operands) {
            return self.poison(span);
        } else if !result
            .numeric()
            .is_some_and(|numeric| numeric.form.is_grid())
        {
            return apply(self, operands, result);
        }
        self.holding(|checker| {
            let operands = checker.share_all(operands);
            let mut rows = Vec::new();
            for position in 0..checker.types.part_count(result) {
                let parts: Vec<Value> = operands
                    .iter()
                    .map(|&operand| checker.part(operand, position))
                    .collect();
                rows.push(apply(checker, &parts, checker.types.part(result, 0)));
            }
            checker.construct(result, &rows, span)
        })
    }

    /// The kind and the form in which to work on all of `values`, if they are numbers that fit.
    pub(super) fn common(&self, values: &[Value]) -> Option<Numeric> {
        let mut common = self.underlying(values.first()?.ty).numeric()?;
        for value in &values[1..] {
            let next = self.underlying(value.ty).numeric()?;
            common = Numeric {
                kind: common.kind.common(next.kind),
                form: common.form.common(next.form)?,
            };
        }
        Some(common)
    }

    /// Converts an operand. An `enum class` counts as its integer here.
    pub(super) fn operand(&mut self, value: Value, to: Numeric) -> Value {
        self.convert(
            Value {
                ty: self.underlying(value.ty),
                ..value
            },
            Ty::Numeric(to),
        )
    }

    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: Value, span: Span) -> Value {
        let symbol = words::unary_symbol(operator);
        if operand.ty == Ty::Error {
            return operand;
        } else if let Some(result) = self.call_operator(symbol, operand, &[], span) {
            return result;
        }
        let fits =
            |numeric: &Numeric| operator != UnaryOperator::Complement || !numeric.kind.is_float();
        let Some(mut numeric) = self.common(&[operand]).filter(fits) else {
            return self.fail(
                span,
                format!(
                    "`{symbol}` cannot be applied to `{}`",
                    self.types.name(operand.ty)
                ),
            );
        };
        if operator == UnaryOperator::Not {
            numeric.kind = Kind::Bool;
        } else if numeric.kind == Kind::Bool {
            numeric.kind = Kind::Int;
        }
        let operand = self.operand(operand, numeric);
        self.by_rows(&[operand], operand.ty, span, &|checker, parts, ty| {
            checker.add(ExpressionKind::Unary(operator, parts[0].id), ty, span)
        })
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: Value,
        span: Span,
    ) -> Value {
        if any_failed(&[left, right]) {
            return self.poison(span);
        } else if operator == Comma {
            if self.types.has_objects(right.ty) {
                return self.unsupported(span, "a resource after a comma");
            }
            let right = if right.ty.numeric().is_some() {
                self.settle(right)
            } else {
                right
            };
            return self.sequence(&[left, right], span);
        } else if let Some(result) = self.call_operator(operator.text(), left, &[right], span) {
            return result;
        }
        let is_bitwise = matches!(operator, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight);
        let Some(mut common) = self
            .common(&[left, right])
            .filter(|common| !(is_bitwise && common.kind.is_float()))
        else {
            return self.fail(
                span,
                format!(
                    "`{}` cannot be applied to ({})",
                    operator.text(),
                    self.type_list(&[left, right])
                ),
            );
        };
        match operator {
            LogicalAnd | LogicalOr => {
                return self.logical(operator, [left, right], common.form, span);
            }
            ShiftLeft | ShiftRight => return self.shift(operator, [left, right], common, span),
            BitAnd | BitOr | BitXor | Equal | NotEqual => {}
            _ if common.kind == Kind::Bool => common.kind = Kind::Int,
            _ => {}
        }
        let compares = matches!(
            operator,
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual
        );
        let result = Ty::new(if compares { Kind::Bool } else { common.kind }, common.form);
        let sides = [left, right].map(|side| {
            // A vector times a number is one instruction.
            let stays_scalar = operator == Multiply
                && !common.form.is_grid()
                && self.types.components(side.ty) == 1;
            self.operand(
                side,
                if stays_scalar {
                    Numeric {
                        form: Form::Scalar,
                        ..common
                    }
                } else {
                    common
                },
            )
        });
        let value = self.lanewise(operator, sides, result, span);
        match left.ty {
            // DXC lets `FIRST | SECOND` stay a value of its enum.
            Ty::Enumeration(id)
                if right.ty == left.ty
                    && !self.types.enumerations[id].is_scoped
                    && value.ty == self.underlying(left.ty) =>
            {
                Value {
                    ty: left.ty,
                    ..value
                }
            }
            _ => value,
        }
    }

    fn lanewise(
        &mut self,
        operator: BinaryOperator,
        sides: [Value; 2],
        result: Ty,
        span: Span,
    ) -> Value {
        self.by_rows(&sides, result, span, &|checker, parts, ty| {
            checker.add(
                ExpressionKind::Binary(operator, parts[0].id, parts[1].id),
                ty,
                span,
            )
        })
    }

    /// `left operator number`, for code that the checker writes itself.
    pub(super) fn with_number(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        number: i64,
    ) -> Value {
        let right = self.integer(Kind::LiteralInt, number, left.span);
        self.binary(operator, left, right, left.span)
    }

    fn logical(
        &mut self,
        operator: BinaryOperator,
        sides: [Value; 2],
        form: Form,
        span: Span,
    ) -> Value {
        if form.count() > 1 && !self.options.is_2018 {
            let function = if operator == LogicalAnd { "and" } else { "or" };
            let error = Diagnostic::error(
                span,
                format!("`{}` takes no vectors in HLSL 2021", operator.text()),
            );
            return self
                .refuse(error.help(format!("write `{function}(a, b)`, or compile as HLSL 2018")));
        }
        let common = Numeric {
            kind: Kind::Bool,
            form,
        };
        let sides = sides.map(|side| self.operand(side, common));
        // HLSL 2018 always computes both sides.
        let operator = match operator {
            LogicalAnd if self.options.is_2018 => BitAnd,
            LogicalOr if self.options.is_2018 => BitOr,
            _ => operator,
        };
        self.lanewise(operator, sides, Ty::Numeric(common), span)
    }

    /// The result has the kind of the left side, and the count is taken modulo its width.
    fn shift(
        &mut self,
        operator: BinaryOperator,
        [mut left, right]: [Value; 2],
        mut common: Numeric,
        span: Span,
    ) -> Value {
        if !common.kind.is_literal() {
            left = self.settle(left);
            common.kind = left.ty.numeric().map_or(Kind::Int, |numeric| numeric.kind);
        }
        if common.kind == Kind::Bool {
            common.kind = Kind::Int;
        }
        let left = self.operand(left, common);
        let count = self.operand(
            right,
            Numeric {
                kind: Kind::Uint,
                ..common
            },
        );
        let count = self.with_number(BitAnd, count, i64::from(common.kind.scalar().width()) - 1);
        self.lanewise(operator, [left, count], Ty::Numeric(common), span)
    }

    pub(super) fn conditional(&mut self, operands: [Value; 3], span: Span) -> Value {
        let [condition, accept, reject] = operands;
        if any_failed(&operands) {
            return self.poison(span);
        }
        let is_wide = condition
            .ty
            .numeric()
            .is_some_and(|numeric| numeric.form.count() > 1);
        if is_wide && !self.options.is_2018 {
            let error = Diagnostic::error(
                condition.span,
                "the condition of `?:` cannot be a vector in HLSL 2021",
            );
            return self
                .refuse(error.help("write `select(condition, a, b)`, or compile as HLSL 2018"));
        } else if is_wide {
            return self.select(operands, span);
        }
        let condition = self.condition(condition);
        // A descriptor is only a number.
        let resource = [accept.ty, reject.ty]
            .into_iter()
            .find(|&ty| self.types.has_objects(ty) && !self.is_descriptor(ty));
        if let Some(ty) = resource {
            let choice = Choice {
                selector: Some(self.cast(condition, Ty::UINT)),
                options: vec![self.convert(reject, ty), self.convert(accept, ty)],
            };
            return self.by_options(&choice, span, &mut |_, position| choice.options[position]);
        }
        let ty = match self.common(&[accept, reject]) {
            _ if accept.ty == reject.ty && accept.ty.numeric().is_none() => accept.ty,
            Some(common) if self.is_constant(condition) && common.kind.is_literal() => {
                Ty::Numeric(common)
            }
            Some(common) if common.kind.is_literal() => {
                let settled = [accept, reject].map(|side| self.settle(side));
                self.common(&settled).map_or(Ty::Error, Ty::Numeric)
            }
            Some(common) => Ty::Numeric(common),
            None => {
                return self.fail(
                    span,
                    format!(
                        "the sides of `?:` do not fit each other: ({})",
                        self.type_list(&[accept, reject])
                    ),
                );
            }
        };
        if ty == Ty::Void {
            return self.unsupported(span, "`?:` with sides that are `void`");
        }
        self.holding(|checker| {
            let mut all = vec![
                condition,
                checker.convert(accept, ty),
                checker.convert(reject, ty),
            ];
            if checker.options.is_2018
                && (checker.has_effects(accept) || checker.has_effects(reject))
            {
                all = checker.share_all(&all);
            }
            checker.add(
                ExpressionKind::Conditional(all[0].id, all[1].id, all[2].id),
                ty,
                span,
            )
        })
    }

    /// Chooses component by component, and computes both sides.
    pub(super) fn select(&mut self, operands: [Value; 3], span: Span) -> Value {
        let [condition, accept, reject] = operands;
        let sides = [accept, reject];
        let (Some(whole), Some(chosen)) = (self.common(&operands), self.common(&sides)) else {
            return self.fail(
                span,
                format!(
                    "there is no choosing by components among ({})",
                    self.type_list(&operands)
                ),
            );
        };
        let common = Numeric {
            kind: chosen.kind.settled(),
            form: whole.form,
        };
        let all = [
            self.operand(
                condition,
                Numeric {
                    kind: Kind::Bool,
                    ..common
                },
            ),
            self.operand(accept, common),
            self.operand(reject, common),
        ];
        self.by_rows(&all, Ty::Numeric(common), span, &|checker, parts, ty| {
            checker.built_in("select", Intrinsic::Plain(Op::Select), parts, ty, span)
        })
    }
}
