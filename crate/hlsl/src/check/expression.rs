//! Expressions: names and literals here, and the other kinds by way of their own modules.

use super::scope::{Entity, Found};
use super::{Checker, Value};
use crate::syntax::{Argument, Expression, ExpressionKind as Written, Word};
use crate::types::{Class, Kind, RecordId, Ty};
use crate::{library, words};
use shaderscope_ir::{Bits, Span};
use shaderscope_tree::intrinsic::Intrinsic;
use shaderscope_tree::types::layout::{Measurer, Packing, Rules};
use shaderscope_tree::{ExpressionKind, Storage};

const TIGHT: Rules = Rules {
    packing: Packing::Structured,
    is_row_major: false,
};

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, written: &'a Expression) -> Value {
        let span = written.span;
        match self.nested(span, |checker| checker.expression_kind(&written.kind, span)) {
            Some(value) => Value { span, ..value },
            None => self.poison(span),
        }
    }

    fn expression_kind(&mut self, written: &'a Written, span: Span) -> Value {
        match written {
            &Written::Number(kind, bits, token) => {
                let number = self.written_number(kind, bits, span);
                if self.live_number == Some(token) {
                    self.tree.live_literals.push(number.id);
                }
                number
            }
            Written::Text(_) => self.fail(span, "a string can only be the format of `printf`"),
            Written::This => self.this(span),
            Written::Name(path) => match self.resolve(path) {
                Found::Entity(entity) => self.entity_value(entity, path.last.word, span),
                Found::Nothing => self.undeclared(path.last.word),
                Found::Failed => self.poison(span),
            },
            Written::Unary(operator, operand) => {
                let operand = self.expression(operand);
                self.unary(*operator, operand, span)
            }
            Written::Step {
                operator,
                target,
                gives_old,
            } => {
                let target = self.expression(target);
                let result = self.step(*operator, target, *gives_old, span);
                if *gives_old {
                    result
                } else {
                    self.note_assigned(result, target)
                }
            }
            Written::Chain(first, links) => {
                let mut whole = self.expression(first);
                for (operator, right) in links {
                    let right = self.expression(right);
                    whole = self.binary(*operator, whole, right, first.span.to(right.span));
                }
                whole
            }
            Written::Assign(operator, target, value) => {
                let [target, value] = [target, value].map(|side| self.expression(side));
                let result = self.assign(*operator, target, value, span);
                self.note_assigned(result, target)
            }
            Written::Conditional(condition, accept, reject) => {
                let operands = [condition, accept, reject].map(|operand| self.expression(operand));
                self.conditional(operands, span)
            }
            Written::Index(whole, index) => self.written_index(whole, index, span),
            Written::Member(whole, path) => {
                let whole = self.expression(whole);
                self.member(whole, path, span)
            }
            Written::Call(callee, arguments) => self.call(callee, arguments, span),
            Written::Construct(specifier, arguments) => {
                let ty = self.specifier(specifier);
                let arguments = self.items(arguments);
                self.constructor(ty, &arguments, span)
            }
            Written::Cast(specifier, operand) => {
                let ty = self.specifier(specifier);
                let operand = self.expression(operand);
                self.cast(Value { span, ..operand }, ty)
            }
            Written::SizeOf(argument) => self.size_of(argument, span),
            Written::List(_) => self.fail(span, "a list can only initialize a variable"),
        }
    }

    fn written_number(&mut self, kind: Kind, bits: Bits, span: Span) -> Value {
        match kind {
            Kind::Half if self.options.has_native_16bit => {
                self.number(Kind::Float16, f64::from_bits(bits), span)
            }
            _ if kind.is_float() => self.number(kind, f64::from_bits(bits), span),
            _ => self.literal(kind, bits, span),
        }
    }

    fn undeclared(&mut self, word: Word) -> Value {
        let name = self.text(word.name);
        if matches!(name, "ResourceDescriptorHeap" | "SamplerDescriptorHeap") {
            self.heap(word)
        } else if library::find(name).is_some() {
            self.fail(
                word.span,
                format!("`{name}` is a function, and needs its arguments"),
            )
        } else if words::is_type(name) {
            self.fail(word.span, format!("`{name}` is a type, and not a value"))
        } else {
            self.unknown(word, "name")
        }
    }

    pub(super) fn this(&mut self, span: Span) -> Value {
        match self.body.this {
            Some(this) => Value { span, ..this },
            None => self.fail(span, "this needs an object, and there is no `this` here"),
        }
    }

    /// `printf`, for a debugging layer of the driver.
    pub(super) fn print(&mut self, written: &'a [Expression], span: Span) -> Value {
        let format = match written.first().map(|first| &*first.kind) {
            Some(&Written::Text(text)) => Some(text),
            Some(Written::Name(path)) => match self.resolve(path) {
                Found::Entity(Entity::Text(text)) => Some(text),
                _ => None,
            },
            _ => None,
        };
        let Some(format) = format else {
            return self.fail(span, "`printf` takes a string first");
        };
        let mut operands =
            vec![self.add_unfolded(ExpressionKind::Text(format), Ty::Void, None, span)];
        for argument in &written[1..] {
            let value = self.expression(argument);
            let value = self.settle(value);
            operands.push(match value.ty.numeric() {
                Some(numeric) if !numeric.form.is_grid() => {
                    self.with_kind(value, numeric.kind.widened())
                }
                _ if value.ty == Ty::Error => value,
                _ => self.fail(value.span, "`printf` prints only numbers and vectors"),
            });
        }
        self.built_in("printf", Intrinsic::Print, &operands, Ty::Void, span)
    }

    pub(super) fn entity_value(&mut self, entity: Entity, word: Word, span: Span) -> Value {
        match entity {
            Entity::Variable(_, Ty::Error) | Entity::Uniform(.., Ty::Error) => self.poison(span),
            Entity::Variable(id, ty) => {
                let value = self.variable(id, ty, span);
                match (self.tree[id].storage, self.types.as_object(ty)) {
                    (Storage::Uniform | Storage::Buffer, Some(_)) => self.bound_object(value),
                    _ => value,
                }
            }
            Entity::Uniform(block, position, ty) => {
                let whole = self.variable(block, Ty::Void, span);
                let Some(&stored) = self.globals.matrices.get(&(block, position)) else {
                    return self.add(ExpressionKind::Member(whole.id, position), ty, span);
                };
                let columns = self.add(ExpressionKind::Member(whole.id, position), stored, span);
                self.matrix_of_registers(columns, ty)
            }
            Entity::Alias(value) => Value { span, ..value },
            Entity::Field(field) => {
                let this = self.this(span);
                self.field(this, field, span)
            }
            _ => self.fail(span, format!("`{}` is not a value", self.text(word.name))),
        }
    }

    /// The value of a resource, given the place of what the host binds.
    pub(super) fn bound_object(&mut self, place: Value) -> Value {
        let Some(object) = self.types.as_object(place.ty) else {
            return place;
        };
        if self.is_storage(object) {
            return self.add(ExpressionKind::AddressOf(place.id), place.ty, place.span);
        }
        if matches!(object.class, Class::Constant | Class::TextureBuffer) {
            Value {
                ty: object.element,
                ..place
            }
        } else {
            place
        }
    }

    fn size_of(&mut self, argument: &'a Argument, span: Span) -> Value {
        let ty = match argument {
            Argument::Type(specifier) => self.specifier(specifier),
            Argument::Value(value) => self.expression(value).ty,
        };
        if ty == Ty::Error || !self.is_complete(ty, span) {
            return self.poison(span);
        } else if self.types.has_objects(ty)
            || ty
                .numeric()
                .is_some_and(|numeric| numeric.kind.is_literal())
        {
            return self.fail(span, "a resource or a literal has no size");
        }
        let size = self.tight_size(ty);
        self.integer(Kind::Uint, size.into(), span)
    }

    /// The bytes that a value takes in a structured buffer.
    pub(super) fn tight_size(&mut self, ty: Ty) -> u32 {
        let lowered = self.lower(ty);
        Measurer::default()
            .extent(&self.tree.types, lowered, TIGHT)
            .size as u32
    }

    /// The offset of each part of a struct in a structured buffer.
    pub(super) fn tight_offsets(&self, id: RecordId) -> Vec<u32> {
        let members = &self.tree.types[self.types.records[id].lowered].members;
        let (places, _) = Measurer::default().place_members(&self.tree.types, members, TIGHT);
        places
            .into_iter()
            .map(|(offset, _)| offset as u32)
            .collect()
    }
}
