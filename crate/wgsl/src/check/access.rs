//! Indexes, members and swizzles, and pointers.

use super::Checker;
use super::expression::{Memory, Operand};
use crate::syntax::{Node, Word};
use crate::{literal, types};
use shaderscope_ir::{Diagnostic, Scalar, Shape, Span};
use shaderscope_tree::report::suggest;
use shaderscope_tree::types::{Length, Pointer, Type};
use shaderscope_tree::{ExpressionId, ExpressionKind, Lanes};

pub const LANE_NAMES: &[&str] = &["xyzw", "rgba"];

impl Checker<'_> {
    pub(super) fn address_of(&mut self, node: Node, span: Span) -> ExpressionId {
        let place = self.expression(node);
        let pointee = self.ty(place.id);
        let whole = self.tree[place.id].kind.whole();
        let is_lane = whole
            .and_then(|whole| self.ty(whole).shape())
            .is_some_and(Shape::is_vector);
        match place.memory {
            _ if pointee == Type::Error => place.id,
            None if matches!(pointee, Type::Opaque(_)) => {
                self.fail(span, "a texture or a sampler has no address")
            }
            None => self.fail(span, "only a `var`, or a part of one, has an address"),
            Some(_) if is_lane => self.fail(span, "a lane of a vector has no address"),
            Some(Memory { storage, can_write }) => {
                let ty = self.tree.types.pointer(Pointer {
                    pointee,
                    storage,
                    can_write,
                });
                self.add(ExpressionKind::AddressOf(place.id), ty, span)
            }
        }
    }

    pub(super) fn dereference(&mut self, node: Node, span: Span) -> Operand {
        let pointer = self.value(node);
        match self.ty(pointer) {
            Type::Error => pointer.into(),
            Type::Pointer(_) => self.through_pointer(pointer.into(), span),
            ty => self
                .fail(
                    span,
                    format!("`*` needs a pointer, not `{}`", self.type_name(ty)),
                )
                .into(),
        }
    }

    /// What a pointer points to. Anything else stays as it is.
    fn through_pointer(&mut self, operand: Operand, span: Span) -> Operand {
        let Some(Pointer {
            pointee,
            storage,
            can_write,
        }) = self.tree.types.as_pointer(self.ty(operand.id))
        else {
            return operand;
        };
        Operand {
            id: self.add(ExpressionKind::Dereference(operand.id), pointee, span),
            memory: Some(Memory { storage, can_write }),
        }
    }

    /// What stands before a dot or an index.
    fn whole(&mut self, node: Node) -> Operand {
        let operand = self.expression(node);
        self.through_pointer(operand, self.span(node))
    }

    pub(super) fn index(&mut self, whole: Node, index: Node, span: Span) -> Operand {
        let mut whole = self.whole(whole);
        let index = self.value(index);
        if self.any_failed(&[whole.id, index]) {
            return self.poison(span).into();
        }
        // What is abstract exists only at compile time.
        if self.tree.fixed_constant(index).is_none() {
            whole.id = self.concretize(whole.id);
        }
        let ty = self.ty(whole.id);
        let Some((element, length)) = self.tree.types.indexed(ty) else {
            if ty == Type::Error {
                return whole;
            }
            return self
                .fail(span, format!("`{}` cannot be indexed", self.type_name(ty)))
                .into();
        };
        let index = self.checked_index(index, length);
        if self.any_failed(&[index]) {
            return index.into();
        }
        Operand {
            id: self.add(ExpressionKind::Index(whole.id, index), element, span),
            memory: whole.memory,
        }
    }

    fn checked_index(&mut self, index: ExpressionId, length: Length) -> ExpressionId {
        let ty = self.ty(index);
        let span = self.tree[index].span;
        let Some(shape) = ty
            .shape()
            .filter(|shape| shape.is_scalar() && shape.scalar.is_integer())
        else {
            let error = Diagnostic::error(
                span,
                format!(
                    "an index must be `i32` or `u32`, not `{}`",
                    self.type_name(ty)
                ),
            );
            return self.refuse(self.with_conversion(error, index, Type::INT));
        };
        let Some(&[bits]) = self.tree.fixed_constant(index) else {
            return index;
        };
        let number = literal::integer(bits, shape.scalar);
        let message = match length {
            Length::Fixed(length) if number < 0 || number >= length.into() => {
                format!(
                    "the index {number} is out of range: it must be from 0 to {}",
                    length - 1
                )
            }
            _ if number < 0 => format!("the index {number} is negative"),
            _ if number > i32::MAX.into() && types::is_abstract(shape.scalar) => {
                return self.expect(index, Type::vector(Scalar::Uint, 1));
            }
            _ => return self.concretize(index),
        };
        self.cannot_evaluate(Type::INT, span, message)
    }

    pub(super) fn member(&mut self, whole: Node, word: Word, span: Span) -> Operand {
        let whole = self.whole(whole);
        let ty = self.ty(whole.id);
        let name = self.text(word);
        let error = || {
            Diagnostic::error(
                word.span,
                format!("`{}` has no member `{name}`", self.type_name(ty)),
            )
        };
        let error = match ty {
            Type::Error => return whole,
            Type::Struct(id) => {
                let members = &self.tree.types[id].members;
                if let Some(position) = self.tree.types.member_named(id, word.name) {
                    let member = members[position as usize].ty;
                    return Operand {
                        id: self.add(ExpressionKind::Member(whole.id, position), member, span),
                        memory: whole.memory,
                    };
                }
                suggest(
                    error(),
                    name,
                    members.iter().map(|member| &self.tree.names[member.name]),
                )
            }
            Type::Shaped(shape) if shape.is_vector() => match lanes(name) {
                Some(lanes) if lanes.iter().all(|&lane| lane < shape.rows) => {
                    return self.swizzle(whole, shape.scalar, lanes, span);
                }
                Some(_) => error().note(format!("it has only {} lanes", shape.rows)),
                None => error()
                    .note("a swizzle is up to four letters, all from `xyzw` or all from `rgba`"),
            },
            _ => error(),
        };
        self.refuse(error).into()
    }

    /// One lane of a reference is a reference. Several are a value.
    fn swizzle(
        &mut self,
        mut vector: Operand,
        scalar: Scalar,
        lanes: Lanes,
        span: Span,
    ) -> Operand {
        if lanes.len() > 1 {
            vector = self.load(vector).into();
        }
        let ty = Type::vector(scalar, lanes.len() as u8);
        Operand {
            id: self.add(ExpressionKind::Swizzle(vector.id, lanes), ty, span),
            memory: vector.memory,
        }
    }
}

fn lanes(name: &str) -> Option<Lanes> {
    if name.len() > 4 {
        return None;
    }
    let in_set = |set: &&str| {
        name.chars()
            .map(|letter| Some(set.find(letter)? as u8))
            .collect()
    };
    LANE_NAMES.iter().find_map(in_set)
}
