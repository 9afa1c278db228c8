//! 16-bit floats, for which Rust has no type. An operation on them is the operation on 32-bit floats,
//! with its result rounded.

use super::batch::{Batch, Evaluator, Input};
use super::table::Op;
use crate::{Bits, Scalar, Type};

const INFINITY: u16 = 0x7c00;
const NAN: u16 = 0x7e00;
const SIGN: u16 = 0x8000;

/// Rounds to the nearest half, ties to even.
pub fn encode(number: f64) -> u16 {
    let sign = if number.is_sign_negative() { SIGN } else { 0 };
    if number.is_nan() {
        return sign | NAN;
    }
    let exponent = (((number.to_bits() >> 52) & 0x7ff) as i32 - 1023).max(-14);
    // A half's exponent has a bias of 15. The significand's leading one, where it has one,
    // carries into that field, so only 14 is added here.
    let significand = libm::ldexp(number.abs(), 10 - exponent).round_ties_even() as u32;
    let magnitude = significand.saturating_add(((exponent + 14) as u32) << 10);
    sign | magnitude.min(INFINITY.into()) as u16
}

pub fn decode(half: u16) -> f32 {
    let magnitude = match ((half >> 10) & 0x1f, half & 0x3ff) {
        (31, 0) => f32::INFINITY,
        (31, _) => f32::NAN,
        (0, fraction) => libm::ldexpf(fraction.into(), -24),
        (exponent, fraction) => libm::ldexpf((fraction + 0x400).into(), i32::from(exponent) - 25),
    };
    if half & SIGN == 0 {
        magnitude
    } else {
        -magnitude
    }
}

fn is_half(ty: Type) -> bool {
    ty.scalar() == Some(Scalar::Half)
}

fn widened(ty: Type) -> Type {
    if is_half(ty) {
        ty.with_scalar(Scalar::Float)
    } else {
        ty
    }
}

impl Op {
    /// Whether the operation must be evaluated by [`on_halves`], given the types of its first
    /// operand and of its result. Those that only move bits about need not be.
    pub fn computes_with_halves(self, operand: Type, result: Type) -> bool {
        let only_moves = matches!(
            self,
            Op::Construct | Op::Extract | Op::Insert | Op::Swizzle | Op::Select | Op::Bitcast
        );
        (is_half(operand) || is_half(result)) && !only_moves
    }
}

/// Runs an evaluator on a batch that has halves among its operands or as its result.
pub fn on_halves(evaluator: Evaluator, batch: &Batch, out: &mut [Bits]) {
    let mut operands = Vec::new();
    for input in batch.inputs {
        let mut components = input.components.to_vec();
        if is_half(input.ty) {
            for bits in &mut components {
                *bits = decode(*bits as u16).to_bits().into();
            }
        }
        operands.push(components);
    }
    let mut inputs = Vec::new();
    for (input, components) in batch.inputs.iter().zip(&operands) {
        let ty = widened(input.ty);
        inputs.push(Input { ty, components });
    }
    let wide = Batch {
        inputs: &inputs,
        result: widened(batch.result),
        ..*batch
    };
    evaluator(&wide, out);
    if is_half(batch.result) {
        for bits in out {
            *bits = encode(Scalar::Float.decode(*bits)).into();
        }
    }
}
