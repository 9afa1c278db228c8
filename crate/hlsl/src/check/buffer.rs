//! The methods of objects, and of buffers in particular.

use super::call::Call;
use super::template::Given;
use super::{Checker, Value};
use crate::types::{Class, Form, Kind, Numeric, Object, Ty};
use shaderscope_ir::{Op, Span};
use shaderscope_tree::intrinsic::Intrinsic;
use shaderscope_tree::types::{Length, Type};
use shaderscope_tree::{BinaryOperator, ExpressionKind};

impl<'a> Checker<'a> {
    /// It may hold values.
    pub(super) fn method(&mut self, receiver: Value, call: Call<'_, 'a>) -> Value {
        let Call {
            arguments, span, ..
        } = call;
        let name = self.text(call.name.word.name).to_string();
        let result = match self.types.as_object(receiver.ty) {
            Some(object) if object.class == Class::Bytes => {
                self.bytes_method(receiver, &name, call)
            }
            Some(object) if self.is_storage(object) => {
                self.buffer_method(receiver, object, &name, arguments, span)
            }
            Some(object) if matches!(object.class, Class::Stream(_)) => {
                self.stream_method(object, &name, arguments, span)
            }
            _ => self.texture_method(receiver, &name, arguments, span),
        };
        result.unwrap_or_else(|| {
            let message = format!(
                "`{}` has no method `{name}` that takes ({})",
                self.types.name(receiver.ty),
                self.type_list(arguments)
            );
            self.fail(call.name.word.span, message)
        })
    }

    /// The tree's type for all that a buffer holds.
    pub(super) fn buffer_contents(&mut self, object: Object) -> Type {
        let element = self.lower(object.element);
        if self.is_storage(object) {
            self.tree.types.array(element, Length::Unsized)
        } else {
            element
        }
    }

    fn elements(&mut self, buffer: Value) -> Value {
        let ty = self.types.array(
            self.types
                .as_object(buffer.ty)
                .map_or(Ty::Error, |object| object.element),
            None,
        );
        self.add(ExpressionKind::Dereference(buffer.id), ty, buffer.span)
    }

    pub(super) fn buffer_element(&mut self, buffer: Value, index: Value, span: Span) -> Value {
        let elements = self.elements(buffer);
        self.index(elements, index, span)
    }

    fn length(&mut self, buffer: Value) -> Value {
        let elements = self.elements(buffer);
        self.add(ExpressionKind::Length(elements.id), Ty::UINT, buffer.span)
    }

    fn buffer_method(
        &mut self,
        buffer: Value,
        object: Object,
        name: &str,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        let is_typed = matches!(object.class, Class::Texture(_));
        let is_counted = object.class == Class::Structured && object.is_writable;
        Some(match (name, arguments) {
            ("Load", &[index]) if is_typed || object.class == Class::Structured => {
                self.buffer_element(buffer, index, span)
            }
            ("Load", [_, _]) => self.unsupported(span, "the status of a load from a buffer"),
            ("GetDimensions", [count, rest @ ..]) if rest.len() == usize::from(!is_typed) => {
                let length = self.length(buffer);
                let mut steps = vec![self.store_result(*count, length)];
                let element = self.lower(object.element);
                let stride = self.integer(Kind::Uint, self.tight_size(element).into(), span);
                steps.extend(rest.iter().map(|&target| self.store_result(target, stride)));
                self.actions(&steps, span)
            }
            ("IncrementCounter", []) if is_counted => self.step_counter(buffer, 1, span),
            ("DecrementCounter", []) if is_counted => self.step_counter(buffer, -1, span),
            ("Append", &[value]) if object.class == Class::Append => {
                let value = self.convert(value, object.element);
                let value = self.hold(value);
                let index = self.step_counter(buffer, 1, span);
                let place = self.buffer_element(buffer, index, span);
                let stored = self.store(place, value, span);
                self.actions(&[stored], span)
            }
            ("Consume", []) if object.class == Class::Consume => {
                let index = self.step_counter(buffer, -1, span);
                let element = self.buffer_element(buffer, index, span);
                self.hold(element)
            }
            _ => return None,
        })
    }

    /// An increment gives the old count, and a decrement the new.
    fn step_counter(&mut self, buffer: Value, change: i64, span: Span) -> Value {
        let counter = self.counter_of(buffer, span);
        let step = self.integer(Kind::Uint, change, span);
        let old = self.built_in(
            "counter",
            Intrinsic::Atomic(Op::AtomicAdd),
            &[counter, step],
            Ty::UINT,
            span,
        );
        if change < 0 {
            self.binary(BinaryOperator::Add, old, step, span)
        } else {
            old
        }
    }

    /// A byte address buffer is an array of words.
    fn bytes_method(&mut self, buffer: Value, name: &str, call: Call<'_, 'a>) -> Option<Value> {
        let span = call.span;
        let (&first, rest) = call.arguments.split_first()?;
        if name == "GetDimensions" && rest.is_empty() {
            let words = self.length(buffer);
            let bytes = self.with_number(BinaryOperator::Multiply, words, 4);
            let stored = self.store_result(first, bytes);
            return Some(self.actions(&[stored], span));
        } else if name.ends_with("64") || name.contains("Float") {
            return Some(self.unsupported(span, &format!("`{name}`")));
        } else if self.has_effects(buffer) {
            return Some(self.unsupported(buffer.span, "side effects in the choice of a buffer"));
        }
        let address = self.convert(first, Ty::UINT);
        let start = self.with_number(BinaryOperator::ShiftRight, address, 2);
        let start = self.hold(start);
        if name.starts_with("Interlocked") {
            let is_signed = rest.first()?.ty.numeric()?.kind == Kind::Int;
            if is_signed && matches!(name, "InterlockedMin" | "InterlockedMax") {
                return Some(self.unsupported(
                    span,
                    &format!("`{name}` of an `int` in a byte address buffer"),
                ));
            }
            let word = self.buffer_element(buffer, start, span);
            return self.interlocked(name, word, rest, span);
        }
        let suffix = name.strip_prefix("Load").or(name.strip_prefix("Store"))?;
        let Some(given) =
            self.template_arguments(call.name.arguments.as_deref().unwrap_or_default())
        else {
            return Some(self.poison(span));
        };
        let ty = match (suffix, &given[..], rest) {
            ("", &[Given::Type(ty)], _) => ty,
            ("", [], &[value]) if name == "Store" => self.settle(value).ty,
            ("", [], _) => Ty::UINT,
            ("2" | "3" | "4", [], _) => Ty::lanes(Kind::Uint, suffix.parse().ok()?),
            _ => return None,
        };
        if !self.is_complete(ty, span) || self.types.has_objects(ty) {
            return None;
        }
        let mut kinds = Vec::new();
        if !self.spend(self.types.weight(ty), span) || !self.word_kinds(ty, &mut kinds) {
            return Some(self.unsupported(
                span,
                "matrices, bit fields, or numbers of other than 32 bits in a byte address buffer",
            ));
        }
        let mut words = Vec::new();
        for offset in 0..kinds.len() {
            let index = if offset == 0 {
                start
            } else {
                self.with_number(BinaryOperator::Add, start, offset as i64)
            };
            words.push(self.buffer_element(buffer, index, span));
        }
        match (name.starts_with("Load"), rest) {
            (true, []) => {
                let numbers: Vec<Value> = words
                    .into_iter()
                    .zip(kinds)
                    .map(|(word, kind)| self.same_bits(word, kind))
                    .collect();
                Some(self.assemble(ty, &numbers, span))
            }
            (true, [_]) => Some(self.unsupported(span, "the status of a load from a buffer")),
            (false, &[value]) if self.types.as_object(buffer.ty)?.is_writable => {
                let value = self.convert(value, ty);
                let value = self.hold(value);
                let mut steps = Vec::new();
                for (word, number) in words.into_iter().zip(self.leaves(value)) {
                    let bits = self.same_bits(number, Kind::Uint);
                    steps.push(self.store(word, bits, span));
                }
                Some(self.actions(&steps, span))
            }
            _ => None,
        }
    }

    fn same_bits(&mut self, value: Value, kind: Kind) -> Value {
        if kind == Kind::Bool || value.ty == Ty::lanes(kind, 1) {
            return self.with_kind(value, kind);
        }
        self.reinterpret(value, kind, value.span).unwrap_or(value)
    }

    /// Adds the kind of each scalar of a type. Gives false unless each is one word, in that order.
    fn word_kinds(&self, ty: Ty, kinds: &mut Vec<Kind>) -> bool {
        match self.underlying(ty) {
            Ty::Numeric(Numeric {
                form: Form::Matrix(2.., 2..),
                ..
            }) => false,
            Ty::Numeric(Numeric { kind, form }) => {
                kinds.extend(std::iter::repeat_n(kind, form.count().into()));
                kind.scalar().width() == 32
            }
            _ => {
                !self.types.has_bit_fields(ty)
                    && (0..self.types.part_count(ty))
                        .all(|position| self.word_kinds(self.types.part(ty, position), kinds))
            }
        }
    }
}
