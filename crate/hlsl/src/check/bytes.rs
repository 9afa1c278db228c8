//! Byte address buffers. Each is an array of words, from which a value is put together number by
//! number, in the layout of a structured buffer.

use super::call::Call;
use super::template::Given;
use super::{Checker, Value};
use crate::library::formula;
use crate::types::{Form, Kind, Numeric, Ty};
use shaderscope_ir::Span;
use shaderscope_tree::BinaryOperator::{Add, BitAnd, Multiply, ShiftLeft, ShiftRight};
use shaderscope_tree::UnaryOperator;
use shaderscope_tree::formula::reinterpret;
use shaderscope_tree::intrinsic::Intrinsic::Formula;

/// Where a value starts. Both numbers have been held.
#[derive(Clone, Copy)]
struct Start {
    buffer: Value,
    byte: Value,
    word: Value,
    span: Span,
}

impl<'a> Checker<'a> {
    /// Gives `None` if there is no such method for these arguments. It may hold values.
    pub(super) fn bytes_method(
        &mut self,
        buffer: Value,
        name: &str,
        call: Call<'_, 'a>,
    ) -> Option<Value> {
        let span = call.span;
        let (&first, rest) = call.arguments.split_first()?;
        if name == "GetDimensions" && rest.is_empty() {
            let words = self.length(buffer);
            let bytes = self.with_number(Multiply, words, 4);
            let stored = self.store_result(first, bytes);
            return Some(self.actions(&[stored], span));
        } else if self.has_effects(buffer) {
            return Some(self.unsupported(buffer.span, "side effects in the choice of a buffer"));
        }
        let byte = self.convert(first, Ty::UINT);
        let byte = self.hold(byte);
        let word = self.with_number(ShiftRight, byte, 2);
        let word = self.hold(word);
        let start = Start {
            buffer,
            byte,
            word,
            span,
        };
        if name.starts_with("Interlocked") {
            return self.interlocked_word(start, name, rest);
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
        } else if !self.spend(self.types.weight(ty), span) {
            return Some(self.poison(span));
        }
        let mut offsets = Vec::new();
        self.add_offsets(ty, false, 0, &mut offsets);
        match (name.starts_with("Load"), rest) {
            (true, []) => Some(self.load_value(start, ty, &mut offsets.into_iter())),
            (true, &[status]) => {
                let value = self.load_value(start, ty, &mut offsets.into_iter());
                Some(self.with_buffer_status(value, status))
            }
            (false, &[value]) if self.types.as_object(buffer.ty)?.is_writable => {
                let value = self.convert(value, ty);
                let value = self.hold(value);
                let mut steps = Vec::new();
                for (number, offset) in self.leaves(value).into_iter().zip(offsets) {
                    self.store_number(start, offset, number, &mut steps);
                }
                Some(self.actions(&steps, span))
            }
            _ => None,
        }
    }

    /// Adds the offset in bytes of each number of a value, in the order of [`Self::leaves`].
    fn add_offsets(&mut self, ty: Ty, is_row_major: bool, start: u32, offsets: &mut Vec<u32>) {
        match self.underlying(ty) {
            Ty::Numeric(Numeric { kind, form }) => {
                let size = kind.scalar().width() / 8;
                for position in 0..form.count() {
                    let stored_at = match form {
                        Form::Matrix(rows, columns) if !is_row_major => {
                            position % columns * rows + position / columns
                        }
                        _ => position,
                    };
                    offsets.push(start + size * u32::from(stored_at));
                }
            }
            Ty::Record(id) => {
                let parts = self.types.records[id].parts.clone();
                for (part, offset) in parts.into_iter().zip(self.tight_offsets(id)) {
                    self.add_offsets(part.ty, part.is_row_major, start + offset, offsets);
                }
            }
            _ => {
                let element = self.types.part(ty, 0);
                let stride = self.tight_size(element);
                for position in 0..self.types.part_count(ty) {
                    self.add_offsets(element, is_row_major, start + position * stride, offsets);
                }
            }
        }
    }

    fn load_value(
        &mut self,
        start: Start,
        ty: Ty,
        offsets: &mut dyn Iterator<Item = u32>,
    ) -> Value {
        if self.types.is_leaf(ty) {
            let Some((numeric, offset)) = self.underlying(ty).numeric().zip(offsets.next()) else {
                return self.poison(start.span);
            };
            let number = self.load_number(start, offset, numeric.kind);
            return self.cast(number, ty);
        }
        let mut parts = Vec::new();
        for position in 0..self.types.part_count(ty) {
            parts.push(self.load_value(start, self.types.part(ty, position), offsets));
        }
        self.construct(ty, &parts, start.span)
    }

    fn word_at(&mut self, start: Start, offset: u32) -> Value {
        let index = match offset / 4 {
            0 => start.word,
            words => self.with_number(Add, start.word, words.into()),
        };
        self.buffer_element(start.buffer, index, start.span)
    }

    /// The word that holds a 16-bit number, and how many bits up the number lies in it.
    fn half_word_at(&mut self, start: Start, offset: u32) -> (Value, Value) {
        let byte = self.with_number(Add, start.byte, offset.into());
        let index = self.with_number(ShiftRight, byte, 2);
        let within = self.with_number(BitAnd, byte, 2);
        (
            self.buffer_element(start.buffer, index, start.span),
            self.with_number(Multiply, within, 8),
        )
    }

    fn load_number(&mut self, start: Start, offset: u32, kind: Kind) -> Value {
        let span = start.span;
        match kind.scalar().width() {
            16 => {
                let (word, shift) = self.half_word_at(start, offset);
                let bits = self.binary(ShiftRight, word, shift, span);
                if !kind.is_float() {
                    return bits;
                }
                // WebGPU has no 16-bit integer whose bits could be taken.
                self.built_in(
                    "f16tof32",
                    Formula(formula::from_half_bits),
                    &[bits],
                    Ty::FLOAT,
                    span,
                )
            }
            64 => {
                let words = [offset, offset + 4].map(|offset| self.word_at(start, offset));
                let pair = self.construct(Ty::lanes(Kind::Uint, 2), &words, span);
                self.built_in(
                    "asdouble",
                    Formula(reinterpret),
                    &[pair],
                    Ty::lanes(kind, 1),
                    span,
                )
            }
            _ => {
                let word = self.word_at(start, offset);
                self.same_bits(word, kind)
            }
        }
    }

    fn store_number(&mut self, start: Start, offset: u32, number: Value, steps: &mut Vec<Value>) {
        let span = start.span;
        let Some(Numeric { kind, .. }) = self.underlying(number.ty).numeric() else {
            return;
        };
        match kind.scalar().width() {
            16 => {
                let bits = if kind.is_float() {
                    let wide = self.cast(number, Ty::FLOAT);
                    self.built_in(
                        "f32tof16",
                        Formula(formula::to_half_bits),
                        &[wide],
                        Ty::UINT,
                        span,
                    )
                } else {
                    let wide = self.cast(number, Ty::UINT);
                    self.with_number(BitAnd, wide, 0xffff)
                };
                let (word, shift) = self.half_word_at(start, offset);
                let ones = self.integer(Kind::Uint, 0xffff, span);
                let mask = self.binary(ShiftLeft, ones, shift, span);
                let others = self.unary(UnaryOperator::Complement, mask, span);
                let placed = self.binary(ShiftLeft, bits, shift, span);
                // Another thread may be writing the other half of the word.
                steps.extend(self.interlocked("InterlockedAnd", word, &[others], span));
                steps.extend(self.interlocked("InterlockedOr", word, &[placed], span));
            }
            64 => {
                let pair = self.built_in(
                    "asuint",
                    Formula(reinterpret),
                    &[number],
                    Ty::lanes(Kind::Uint, 2),
                    span,
                );
                for half in 0..2 {
                    let (word, bits) = (
                        self.word_at(start, offset + 4 * half),
                        self.part(pair, half),
                    );
                    steps.push(self.store(word, bits, span));
                }
            }
            _ => {
                let (word, bits) = (
                    self.word_at(start, offset),
                    self.same_bits(number, Kind::Uint),
                );
                steps.push(self.store(word, bits, span));
            }
        }
    }

    fn same_bits(&mut self, value: Value, kind: Kind) -> Value {
        if kind == Kind::Bool || value.ty == Ty::lanes(kind, 1) {
            return self.with_kind(value, kind);
        }
        self.reinterpret(value, kind, value.span).unwrap_or(value)
    }

    /// `rest` are the operands, and then perhaps where the old value goes.
    fn interlocked_word(&mut self, start: Start, name: &str, rest: &[Value]) -> Option<Value> {
        let span = start.span;
        let is_signed = rest.first()?.ty.numeric()?.kind == Kind::Int;
        if name.ends_with("64") {
            return Some(self.unsupported(span, &format!("`{name}` in a byte address buffer")));
        } else if is_signed && matches!(name, "InterlockedMin" | "InterlockedMax") {
            return Some(self.unsupported(
                span,
                &format!("`{name}` of an `int` in a byte address buffer"),
            ));
        }
        let word = self.word_at(start, 0);
        let (plain, count) = match name {
            "InterlockedExchangeFloat" => ("InterlockedExchange", 1),
            "InterlockedCompareStoreFloatBitwise" | "InterlockedCompareExchangeFloatBitwise" => {
                ("InterlockedCompareExchange", 2)
            }
            _ => return self.interlocked(name, word, rest, span),
        };
        let (floats, targets) = rest
            .split_at_checked(count)
            .filter(|(_, targets)| targets.len() <= 1)?;
        let mut operands = Vec::new();
        for &float in floats {
            let float = self.convert(float, Ty::FLOAT);
            operands.push(self.same_bits(float, Kind::Uint));
        }
        let zero = self.zero(Ty::UINT, span);
        let old_bits = self.temporary(zero);
        operands.push(old_bits);
        let mut steps = vec![self.interlocked(plain, word, &operands, span)?];
        let old = self.same_bits(old_bits, Kind::Float);
        steps.extend(targets.iter().map(|&target| self.store_result(target, old)));
        Some(self.actions(&steps, span))
    }
}
