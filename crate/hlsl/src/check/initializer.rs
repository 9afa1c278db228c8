//! Initializer lists and constructors. Both lay the scalars of their items end to end, so inner
//! braces mean nothing: `{ {1, 2}, v.xy }` makes a `float4`, or a struct of four numbers.

use super::value::any_failed;
use super::{Checker, Value};
use crate::syntax::{Expression, ExpressionKind};
use crate::types::Ty;
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::report::count;

const LISTS_OF_RESOURCES: &str = "lists of resources that are long or have side effects";

impl<'a> Checker<'a> {
    /// The first value of a variable of type `ty`. It gives the length to an array that has none.
    pub(super) fn initializer(&mut self, written: &'a Expression, mut ty: Ty) -> Value {
        let span = written.span;
        let ExpressionKind::List(_) = &*written.kind else {
            let value = self.expression(written);
            let has_same_elements = self.types.as_array(value.ty).map(|array| (array.0, None))
                == self.types.as_array(ty);
            return if self.types.is_unsized(ty) && has_same_elements {
                value
            } else {
                self.convert(value, ty)
            };
        };
        let items = self.items(std::slice::from_ref(written));
        if ty == Ty::Error || any_failed(&items) {
            return self.poison(span);
        }
        if let Some((element, None)) = self.types.as_array(ty) {
            let length = self
                .total_components(&items)
                .div_ceil(self.types.components(element).max(1));
            ty = self
                .types
                .array(element, Some(length.clamp(1, u32::MAX as usize) as u32));
            ty = self.within_limits(ty, span);
        }
        self.value_of_items(ty, &items, span)
    }

    /// The values in lists, without the braces.
    pub(super) fn items(&mut self, written: &'a [Expression]) -> Vec<Value> {
        let mut items = Vec::new();
        for item in written {
            match &*item.kind {
                ExpressionKind::List(inner) => items.append(&mut self.items(inner)),
                _ => items.push(self.expression(item)),
            }
        }
        items
    }

    fn total_components(&self, items: &[Value]) -> usize {
        items
            .iter()
            .map(|item| self.types.components(item.ty))
            .fold(0, usize::saturating_add)
    }

    pub(super) fn constructor(&mut self, ty: Ty, arguments: &[Value], span: Span) -> Value {
        if ty == Ty::Error || any_failed(arguments) {
            return self.poison(span);
        }
        match (self.underlying(ty).numeric(), arguments) {
            (Some(numeric), &[only]) if numeric.form.count() == 1 => Value {
                span,
                ..self.cast(only, ty)
            },
            (Some(_), _) => self.value_of_items(ty, arguments, span),
            // As in C++, with one argument it is a cast.
            (None, &[only]) if matches!(ty, Ty::Record(_)) => Value {
                span,
                ..self.cast(only, ty)
            },
            _ => {
                let error = Diagnostic::error(
                    span,
                    format!("`{}` has no constructor", self.types.name(ty)),
                );
                self.refuse(error.help("initialize a variable with a list, such as `{ 1, 2 }`"))
            }
        }
    }

    fn value_of_items(&mut self, ty: Ty, items: &[Value], span: Span) -> Value {
        let given = self.total_components(items);
        let wanted = self.types.components(ty);
        if ty == Ty::Error {
            return self.poison(span);
        } else if self.types.has_objects(ty)
            && (!self.is_split(ty) || items.iter().any(|&item| self.has_effects(item)))
        {
            return self.unsupported(span, LISTS_OF_RESOURCES);
        } else if given != wanted {
            let name = self.types.name(ty);
            let error = Diagnostic::error(
                span,
                format!(
                    "`{name}` takes {}, and this has {given}",
                    count(wanted, "number")
                ),
            );
            return self.refuse(if given == 1 {
                error.help(format!("to use one for all, write a cast: `({name})x`"))
            } else {
                error
            });
        }
        let is_plain = |ty: Ty| ty.numeric().is_some_and(|numeric| !numeric.form.is_grid());
        if let Some(numeric) = ty.numeric()
            && self.lower(ty).shape().is_some()
            && items.iter().all(|item| is_plain(item.ty))
        {
            let parts: Vec<Value> = items
                .iter()
                .map(|&item| self.with_kind(item, numeric.kind))
                .collect();
            return self.construct(ty, &parts, span);
        }
        self.holding(|checker| checker.assemble(ty, items, span))
    }

    /// Makes a `ty` of the first scalars of `items`, which have enough. It may hold values.
    pub(super) fn assemble(&mut self, ty: Ty, items: &[Value], span: Span) -> Value {
        // A bundle is no expression, so nothing can be held round it.
        let mut rest = if self.types.has_objects(ty) {
            items.to_vec()
        } else {
            self.share_all(items)
        };
        rest.reverse();
        Value {
            span,
            ..self.take(ty, &mut rest, span)
        }
    }

    /// `rest` has the next item last. An item that already has the right type is taken whole.
    fn take(&mut self, ty: Ty, rest: &mut Vec<Value>, span: Span) -> Value {
        if !self.spend(1, span) {
            return self.poison(span);
        } else if let Some(whole) = rest.pop_if(|next| next.ty == ty) {
            return whole;
        } else if self.types.as_array(ty).is_some()
            && self.types.has_objects(ty)
            && !self.is_split(ty)
        {
            return self.unsupported(span, LISTS_OF_RESOURCES);
        } else if !self.types.is_leaf(ty) {
            let types = self.member_types(ty).into_iter();
            let members: Vec<Value> = types.map(|member| self.take(member, rest, span)).collect();
            return self.of_members(ty, &members, span);
        }
        while let Some(next) = rest.pop() {
            if self.types.is_leaf(next.ty) {
                return self.cast(next, ty);
            }
            rest.extend(self.members(next).into_iter().rev());
        }
        self.fail(span, "this has too few numbers")
    }
}
