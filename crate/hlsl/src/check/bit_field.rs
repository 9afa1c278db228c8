//! Bit fields. Neighbours whose types have one size share a word of that size, from its lowest bit up.
//!
//! So a struct's *members*, which lists and casts count, can be more than the *parts* that it stores.

use super::assign::Indirect;
use super::record::Draft;
use super::scope::Field;
use super::{Checker, Value};
use crate::syntax::Expression;
use crate::types::{Form, Kind, Numeric, Part, Ty};
use shaderscope_ir::Span;
use shaderscope_tree::BinaryOperator::{BitAnd, BitOr, ShiftLeft, ShiftRight};

/// Where a bit field lies in its word.
#[derive(Clone, Copy)]
pub struct Bits {
    offset: u32,
    width: u32,
}

impl Bits {
    fn mask(self) -> i64 {
        (u64::MAX >> (64 - self.width) << self.offset) as i64
    }
}

fn width_of(word: Ty) -> u32 {
    word.numeric()
        .map_or(32, |numeric| numeric.kind.scalar().width())
}

impl<'a> Checker<'a> {
    pub(super) fn bit_field(&mut self, draft: &mut Draft, part: Part, width: &'a Expression) {
        let span = part.word.span;
        let is_named = !self.text(part.word.name).is_empty();
        let Some(width) = self.count(width, "a bit field's width") else {
            return;
        };
        let room = match self.underlying(part.ty) {
            Ty::Numeric(Numeric {
                kind,
                form: Form::Scalar,
            }) if !kind.is_float() => kind.scalar().width(),
            Ty::Error => 32,
            _ => return self.report.error(span, "a bit field must be an integer"),
        };
        if self.options.is_2018 {
            self.report.error(span, "bit fields need HLSL 2021");
        } else if part.port.semantic.is_some() {
            self.report
                .error(span, "a bit field cannot have a semantic");
        } else if width == 0 && is_named {
            self.report
                .error(span, "a bit field with a name needs at least one bit");
        } else if width > room {
            let name = self.types.name(part.ty);
            self.report
                .error(span, format!("`{name}` does not have {width} bits"));
        }
        if width == 0 && !is_named {
            draft.used_bits = None;
            return;
        }
        let width = width.clamp(1, room);
        let ty = Ty::lanes(Kind::integer(room, false), 1);
        let is_same_size = draft.parts.last().is_some_and(|last| last.ty == ty);
        if !is_same_size || draft.used_bits.is_none_or(|used| used + width > room) {
            let word = if is_named {
                part.word
            } else {
                self.made_up_word("bits", span)
            };
            self.add_part(draft, Part { ty, word, ..part });
        }
        let offset = draft.used_bits.unwrap_or(0);
        draft.used_bits = Some(offset + width);
        draft.has_bit_fields = true;
        if is_named {
            self.add_field(draft, part, Some(Bits { offset, width }));
        }
    }

    pub(super) fn read_bits(&mut self, word: Value, bits: Bits, ty: Ty) -> Value {
        let room = width_of(word.ty);
        let is_signed = self
            .underlying(ty)
            .numeric()
            .is_some_and(|numeric| numeric.kind.scalar().is_signed());
        // Moving the field to the top and back down fills in with its sign, or with zeros.
        let whole = self.with_kind(word, Kind::integer(room, is_signed));
        let at_top = self.with_number(ShiftLeft, whole, (room - bits.offset - bits.width).into());
        let field = self.with_number(ShiftRight, at_top, (room - bits.width).into());
        let value = self.cast(field, ty);
        self.indirect.insert(value.id, Indirect::Bits(word, bits));
        value
    }

    /// The word with `value` in place of a field.
    pub(super) fn with_bits(&mut self, word: Value, bits: Bits, value: Value, span: Span) -> Value {
        let kind = Kind::integer(width_of(word.ty), false);
        let [own, others] = [bits.mask(), !bits.mask()].map(|mask| self.integer(kind, mask, span));
        let number = self.cast(value, word.ty);
        let moved = self.with_number(ShiftLeft, number, bits.offset.into());
        let placed = self.binary(BitAnd, moved, own, span);
        let kept = self.binary(BitAnd, word, others, span);
        self.binary(BitOr, kept, placed, span)
    }

    /// The members of a struct that has bit fields of its own.
    fn packed_fields(&self, ty: Ty) -> Option<Vec<Field>> {
        match ty {
            Ty::Record(id) => self.packed_fields.get(&id).cloned(),
            _ => None,
        }
    }

    pub(super) fn member_types(&self, ty: Ty) -> Vec<Ty> {
        match self.packed_fields(ty) {
            Some(fields) => fields.iter().map(|field| field.ty).collect(),
            None => (0..self.types.part_count(ty))
                .map(|position| self.types.part(ty, position))
                .collect(),
        }
    }

    /// `whole` has been shared.
    pub(super) fn members(&mut self, whole: Value) -> Vec<Value> {
        match self.packed_fields(whole.ty) {
            Some(fields) => fields
                .into_iter()
                .map(|field| self.field(whole, field, whole.span))
                .collect(),
            None => self.parts(whole),
        }
    }

    pub(super) fn of_members(&mut self, ty: Ty, members: &[Value], span: Span) -> Value {
        let Some(fields) = self.packed_fields(ty) else {
            return self.construct(ty, members, span);
        };
        let mut parts = Vec::new();
        let mut remaining = fields.iter().zip(members).peekable();
        for position in 0..self.types.part_count(ty) {
            let mut part = None;
            while let Some((field, &member)) =
                remaining.next_if(|(field, _)| field.position == position)
            {
                part = Some(match field.bits {
                    Some(bits) => {
                        let word =
                            part.unwrap_or_else(|| self.zero(self.types.part(ty, position), span));
                        self.with_bits(word, bits, member, span)
                    }
                    None => member,
                });
            }
            parts.push(part.unwrap_or_else(|| self.zero(self.types.part(ty, position), span)));
        }
        self.construct(ty, &parts, span)
    }
}
