//! The methods of objects, and of buffers in particular.

use super::assign::Indirect;
use super::call::Call;
use super::{Checker, Value};
use crate::types::{Class, Form, Kind, Numeric, Object, Ty};
use shaderscope_ir::Span;
use shaderscope_tree::ExpressionKind;
use shaderscope_tree::types::{Length, Type};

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

    /// The tree holds a matrix of integers as an array of rows. A buffer that has them column by
    /// column so holds the transposed matrix.
    pub(super) fn is_stored_transposed(&self, object: Object) -> bool {
        let is_array = |numeric: Numeric| numeric.form.is_grid() && !numeric.kind.is_float();
        self.is_storage(object)
            && !object.is_row_major
            && object.element.numeric().is_some_and(is_array)
    }

    pub(super) fn stored_element(&self, object: Object) -> Ty {
        match object.element {
            Ty::Numeric(Numeric {
                kind,
                form: Form::Matrix(rows, columns),
            }) if self.is_stored_transposed(object) => Ty::new(kind, Form::Matrix(columns, rows)),
            element => element,
        }
    }

    /// The tree's type for all that a buffer holds.
    pub(super) fn buffer_contents(&mut self, object: Object) -> Type {
        let element = self.lower(self.stored_element(object));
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
                .map_or(Ty::Error, |object| self.stored_element(object)),
            None,
        );
        self.add(ExpressionKind::Dereference(buffer.id), ty, buffer.span)
    }

    pub(super) fn buffer_element(&mut self, buffer: Value, index: Value, span: Span) -> Value {
        let elements = self.elements(buffer);
        // As in Direct3D, a negative index is far past the end.
        let index = self.as_index(index);
        let index = self.cast(index, Ty::UINT);
        let stored = self.index(elements, index, span);
        let object = self.types.as_object(buffer.ty);
        if stored.ty == Ty::Error || !object.is_some_and(|object| self.is_stored_transposed(object))
        {
            return stored;
        }
        let matrix = self.holding(|checker| checker.transpose(stored, span).unwrap_or(stored));
        let cells = self.cells_by_columns(stored);
        self.indirect.insert(matrix.id, Indirect::Cells(cells));
        matrix
    }

    pub(super) fn length(&mut self, buffer: Value) -> Value {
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
            ("Load", &[index, status]) if is_typed || object.class == Class::Structured => {
                let element = self.buffer_element(buffer, index, span);
                self.with_buffer_status(element, status)
            }
            ("GetDimensions", [count, rest @ ..]) if rest.len() == usize::from(!is_typed) => {
                let length = self.length(buffer);
                let mut steps = vec![self.store_result(*count, length)];
                let stride = self.tight_size(object.element);
                let stride = self.integer(Kind::Uint, stride.into(), span);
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

    /// Gives `value`, and stores in `status` that it was all in memory.
    pub(super) fn with_buffer_status(&mut self, value: Value, status: Value) -> Value {
        if !self.options.is_for_webgpu {
            return self.unsupported(
                status.span,
                "the status of a load from a buffer, which Vulkan does not give",
            );
        }
        self.always_resident(value, status)
    }
}
