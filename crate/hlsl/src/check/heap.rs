//! Descriptor heaps, and the functions that return a resource.
//!
//! In Vulkan a heap is one binding, which has an unbounded array for each type of resource that is
//! taken from it.

use super::function::Signature;
use super::scope::Entity;
use super::{Checker, Value};
use crate::syntax::{Statement, StatementKind, Word};
use crate::types::{Class, Kind, Object, Ty};
use shaderscope_ir::Span;
use shaderscope_tree::Direction;

impl<'a> Checker<'a> {
    fn heap_type(&mut self, class: Class) -> Ty {
        let object = Object {
            class,
            element: Ty::UINT,
            count: 0,
            is_writable: false,
            is_row_major: false,
            is_normalized: false,
        };
        Ty::Object(self.types.objects.intern(object))
    }

    pub(super) fn heap(&mut self, word: Word) -> Value {
        if self.options.is_for_webgpu {
            return self.unsupported(word.span, "descriptor heaps for WebGPU, only for Vulkan");
        }
        Value {
            ty: self.heap_type(Class::Heap),
            ..self.integer(Kind::Uint, 0, word.span)
        }
    }

    pub(super) fn descriptor(&mut self, index: Value) -> Value {
        let index = self.convert(index, Ty::UINT);
        if index.ty == Ty::Error {
            index
        } else {
            Value {
                ty: self.heap_type(Class::Descriptor),
                ..index
            }
        }
    }

    pub(super) fn is_descriptor(&self, ty: Ty) -> bool {
        self.types
            .as_object(ty)
            .is_some_and(|object| object.class == Class::Descriptor)
    }

    /// The resource of type `ty` that a descriptor stands for.
    pub(super) fn take_from_heap(&mut self, descriptor: Value, ty: Ty) -> Value {
        let span = descriptor.span;
        let array = self.types.array(ty, None);
        let is_bound = |object: &Object| {
            !matches!(
                object.class,
                Class::InputPatch | Class::OutputPatch | Class::Stream(_)
            )
        };
        let Some(object) = self.types.as_object(ty).filter(is_bound) else {
            return self.fail(span, format!("a heap holds no `{}`", self.types.name(ty)));
        };
        let id = self.heap_variable(object, array, span);
        let whole = self.variable(id, array, span);
        self.index(
            whole,
            Value {
                ty: Ty::UINT,
                ..descriptor
            },
            span,
        )
    }

    /// SPIR-V's functions cannot return a resource. One that is a single `return` is put in the place
    /// of its call.
    pub(super) fn inline_call(
        &mut self,
        signature: &Signature<'a>,
        receiver: Option<Value>,
        arguments: &[Value],
        span: Span,
    ) -> Value {
        let statements = signature
            .written
            .body
            .as_ref()
            .map(|body| &body.statements[..]);
        let is_plain = arguments.len() == signature.parameters.len()
            && signature
                .parameters
                .iter()
                .all(|parameter| parameter.direction == Direction::In)
            && !arguments
                .iter()
                .chain(&receiver)
                .any(|&argument| self.has_effects(argument));
        let returned = match statements {
            Some(
                [
                    Statement {
                        kind: StatementKind::Return(Some(returned)),
                        ..
                    },
                ],
            ) if is_plain => returned,
            _ => {
                return self.unsupported(
                    span,
                    "functions that return resources, unless they are one `return`",
                );
            }
        };
        let own = signature.receiver.map(|record| {
            let whole = receiver.unwrap_or_else(|| self.this(span));
            self.convert(whole, Ty::Record(record))
        });
        let this = std::mem::replace(&mut self.body.this, own);
        let space = self.in_space(signature.space, Self::add_space);
        let result = self.in_space(space, |checker| {
            for (parameter, &argument) in signature.parameters.iter().zip(arguments) {
                let value = checker.convert(argument, parameter.ty);
                checker.declare(parameter.word, Entity::Alias(value));
            }
            let value = checker.expression(returned);
            checker.convert(value, signature.result)
        });
        self.body.this = this;
        if self.has_effects(result) {
            self.unsupported(span, "side effects in a function that returns a resource")
        } else {
            result
        }
    }
}
