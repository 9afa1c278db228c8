//! Conversions, implicit and by casts.
//!
//! Any number converts to any other. One number spreads over a vector or a matrix, and a larger one
//! is cut down. A cast can also turn any struct or array into another, by its scalars in order.

use super::record::UNNAMED;
use super::{Checker, Value};
use crate::types::{Class, Form, Kind, Numeric, Object, Ty};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::ExpressionKind;

fn forms_convert(from: Form, to: Form) -> bool {
    match (from, to) {
        _ if from.count() == 1 || to.count() == 1 => true,
        (Form::Matrix(a, b), Form::Matrix(c, d)) => a >= c && b >= d,
        _ if from.is_grid() || to.is_grid() => from.count() == to.count(),
        _ => from.count() >= to.count(),
    }
}

impl Checker<'_> {
    pub(super) fn converts_implicitly(&self, from: Ty, to: Ty) -> bool {
        match (from, to) {
            (_, Ty::Object(_)) if self.is_descriptor(from) => true,
            (Ty::Numeric(from), Ty::Numeric(to)) => forms_convert(from.form, to.form),
            (Ty::Enumeration(id), Ty::Numeric(_)) => !self.types.enumerations[id].is_scoped,
            (Ty::Record(derived), Ty::Record(base)) if self.types.inherits(derived, base) => true,
            (Ty::Array(_), Ty::Array(_)) => {
                let [given, wanted] = [from, to].map(|ty| self.types.innermost(ty));
                if self.types.is_unsized(from) || self.types.is_unsized(to) {
                    return given == wanted && self.types.has_objects(given);
                }
                let are_structs = matches!((given, wanted), (Ty::Record(_), Ty::Record(_)));
                let are_flattened = !are_structs
                    && !self.types.has_objects(given)
                    && !self.types.has_objects(wanted);
                (are_flattened || self.converts_implicitly(given, wanted))
                    && self.types.components(from) == self.types.components(to)
            }
            (Ty::Object(a), Ty::Object(b)) => {
                let (given, wanted) = (self.types.objects[a], self.types.objects[b]);
                given
                    == Object {
                        is_normalized: given.is_normalized,
                        is_row_major: given.is_row_major,
                        ..wanted
                    }
                    && self.is_stored_transposed(given) == self.is_stored_transposed(wanted)
            }
            (Ty::Record(a), Ty::Record(b)) => {
                let are_unnamed = [a, b]
                    .iter()
                    .all(|&id| self.types.records[id].name == UNNAMED);
                (self.options.is_2018 || are_unnamed)
                    && self.types.components(from) == self.types.components(to)
            }
            _ => from == to,
        }
    }

    pub(super) fn convert(&mut self, value: Value, to: Ty) -> Value {
        if value.ty == to {
            return value;
        } else if value.ty == Ty::Error || to == Ty::Error {
            return self.poison(value.span);
        } else if !self.converts_implicitly(value.ty, to) {
            return self.mismatch(value, to);
        }
        if let (Some(from), Some(wanted)) = (value.ty.numeric(), to.numeric())
            && from.form.count() > wanted.form.count()
        {
            let message = format!(
                "`{}` is cut down to `{}`",
                self.types.name(value.ty),
                self.types.name(to)
            );
            self.report.add(
                Diagnostic::warning(value.span, message)
                    .help("if that is meant, say so with a swizzle or a cast"),
            );
        }
        self.cast(value, to)
    }

    fn mismatch(&mut self, value: Value, to: Ty) -> Value {
        self.fail(
            value.span,
            format!(
                "`{}` cannot be converted to `{}`",
                self.types.name(value.ty),
                self.types.name(to)
            ),
        )
    }

    pub(super) fn cast(&mut self, value: Value, to: Ty) -> Value {
        if value.ty == to {
            return value;
        }
        match (self.underlying(value.ty), self.underlying(to)) {
            (Ty::Error, _) | (_, Ty::Error) => self.poison(value.span),
            (_, Ty::Void) => Value { ty: to, ..value },
            (_, Ty::Object(_)) if self.is_descriptor(value.ty) => self.take_from_heap(value, to),
            (Ty::Void, _) => self.mismatch(value, to),
            (Ty::Numeric(from), Ty::Numeric(wanted)) if forms_convert(from.form, wanted.form) => {
                let converted = self.convert_numbers(
                    Value {
                        ty: Ty::Numeric(from),
                        ..value
                    },
                    from,
                    wanted,
                );
                if converted.ty == Ty::Error {
                    converted
                } else {
                    Value {
                        ty: to,
                        ..converted
                    }
                }
            }
            (Ty::Numeric(_), Ty::Numeric(_)) => self.mismatch(value, to),
            (Ty::Record(derived), Ty::Record(base)) if self.types.inherits(derived, base) => {
                let mut part = value;
                while part.ty != to && part.ty != Ty::Error {
                    part = self.part(part, 0);
                }
                part
            }
            (Ty::Object(_), Ty::Object(_)) if self.converts_implicitly(value.ty, to) => {
                Value { ty: to, ..value }
            }
            _ => self.holding(|checker| checker.cast_by_scalars(value, to)),
        }
    }

    fn cast_by_scalars(&mut self, value: Value, to: Ty) -> Value {
        let span = value.span;
        if matches!(value.ty, Ty::Object(_)) || matches!(to, Ty::Object(_)) {
            return self.mismatch(value, to);
        } else if self.types.has_objects(value.ty) || self.types.has_objects(to) {
            return self.unsupported(
                span,
                &format!(
                    "converting `{}` to `{}`, which has resources",
                    self.types.name(value.ty),
                    self.types.name(to)
                ),
            );
        } else if !self.is_complete(to, span) {
            return self.poison(span);
        }
        let is_one_number = self
            .underlying(value.ty)
            .numeric()
            .is_some_and(|numeric| numeric.form.count() == 1);
        if is_one_number {
            let value = self.share(value);
            return self.fill(to, value);
        } else if self.types.components(value.ty) < self.types.components(to) {
            return self.mismatch(value, to);
        }
        self.assemble(to, &[value], span)
    }

    /// A value with `number`, which has been shared, in each of its scalars.
    fn fill(&mut self, ty: Ty, number: Value) -> Value {
        let count = self.types.part_count(ty);
        let parts = match ty {
            Ty::Record(_) => self
                .member_types(ty)
                .into_iter()
                .map(|member| self.fill(member, number))
                .collect(),
            Ty::Array(_) if self.spend(count as usize, number.span) => {
                let element = self.fill(self.types.part(ty, 0), number);
                vec![self.share(element); count as usize]
            }
            Ty::Array(_) => return self.poison(number.span),
            _ => return self.cast(number, ty),
        };
        self.of_members(ty, &parts, number.span)
    }

    pub(super) fn zero(&mut self, ty: Ty, span: Span) -> Value {
        let zero = self.integer(Kind::Int, 0, span);
        match self.types.as_object(ty) {
            Some(object) if matches!(object.class, Class::Stream(_)) => Value {
                ty,
                ..self.integer(Kind::Bool, 0, span)
            },
            _ => self.cast(zero, ty),
        }
    }

    fn convert_numbers(&mut self, value: Value, from: Numeric, to: Numeric) -> Value {
        let span = value.span;
        let ty = Ty::Numeric(to);
        let lanes = to.form.count();
        if from.form == to.form && from.kind.scalar() == to.kind.scalar() {
            return Value { ty, ..value };
        }
        if from.form.count() == 1 && to.form.is_grid() {
            return self.holding(|checker| {
                let row = checker.cast(value, checker.types.part(ty, 0));
                let rows = vec![checker.share(row); checker.types.part_count(ty) as usize];
                checker.construct(ty, &rows, span)
            });
        }
        if from.form.is_grid() || to.form.is_grid() {
            return self.holding(|checker| checker.convert_grid(value, from, to));
        }
        let mut kept = value;
        if from.form.count() > lanes {
            kept = self.swizzle(value, &[0, 1, 2, 3][..lanes.into()], span);
        }
        if kept.ty != Ty::Error && self.lower(ty) == self.tree[kept.id].ty {
            return Value { ty, ..kept };
        }
        if lanes == 1
            && from.kind.is_literal()
            && matches!(self.tree[kept.id].kind, ExpressionKind::Literal)
            && let Some(&[bits]) = self.tree.constant(kept.id)
        {
            // Most conversions are of literals, and need no evaluator.
            let converted = match (from.kind, to.kind.is_float()) {
                (Kind::LiteralInt, false) => self.integer(to.kind, bits as i64, span),
                _ => self.number(to.kind, from.kind.scalar().decode(bits), span),
            };
            // A number can be fed from a uniform only if the tree says what became of it.
            if self.live_number.is_some() {
                self.tree.expressions[converted.id].kind =
                    ExpressionKind::Construct([kept.id].into_iter().collect());
            }
            return Value { ty, ..converted };
        }
        self.add(
            ExpressionKind::Construct([kept.id].into_iter().collect()),
            ty,
            span,
        )
    }

    fn convert_grid(&mut self, value: Value, from: Numeric, to: Numeric) -> Value {
        let ty = Ty::Numeric(to);
        let (Form::Matrix(..), Form::Matrix(rows, _)) = (from.form, to.form) else {
            return self.assemble(ty, &[value], value.span);
        };
        let whole = self.share(value);
        let mut parts = Vec::new();
        for position in 0..rows {
            let row = self.part(whole, position.into());
            parts.push(self.cast(row, self.types.part(ty, 0)));
        }
        self.construct(ty, &parts, value.span)
    }

    pub(super) fn with_kind(&mut self, value: Value, kind: Kind) -> Value {
        self.cast(value, self.underlying(value.ty).with_kind(kind))
    }

    /// A literal as an `int`, a `uint` or a `float`, whichever holds it. An enum becomes its integer.
    pub(super) fn settle(&mut self, value: Value) -> Value {
        let Some(numeric) = self.underlying(value.ty).numeric() else {
            return value;
        };
        let kind = match (numeric.kind, self.as_integer(value)) {
            (Kind::LiteralInt, Some(number)) if i32::try_from(number).is_err() => {
                if u32::try_from(number).is_ok() {
                    Kind::Uint
                } else {
                    Kind::Int64
                }
            }
            (kind, _) => kind.settled(),
        };
        self.with_kind(value, kind)
    }

    pub(super) fn condition(&mut self, value: Value) -> Value {
        if self.types.components(value.ty) > 1 && value.ty.numeric().is_some() {
            let error = Diagnostic::error(
                value.span,
                format!(
                    "a condition must be one value, and this is `{}`",
                    self.types.name(value.ty)
                ),
            );
            return self.refuse(error.help("use `any(…)` or `all(…)`"));
        }
        self.convert(value, Ty::BOOL)
    }
}
