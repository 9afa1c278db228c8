//! Numbers of fewer than 32 bits. An operation on them is the operation on 32-bit numbers, with its
//! result rounded or wrapped round, so they need no evaluators of their own.

use super::batch::{Batch, Evaluator, Input};
use super::table::Op;
use crate::{Bits, Scalar, Type};

/// The narrow scalar that a type is made of, and the one of 32 bits that stands in for it.
fn narrow_and_wide(ty: Type) -> Option<(Scalar, Scalar)> {
    let narrow = ty.scalar().filter(|scalar| scalar.width() < 32)?;
    if narrow.is_float() {
        Some((narrow, Scalar::Float))
    } else {
        Some((narrow, Scalar::integer(32, narrow.is_signed())))
    }
}

fn convert_all(components: &mut [Bits], from: Scalar, to: Scalar) {
    for bits in components {
        *bits = to.encode(from.decode(*bits));
    }
}

impl Op {
    /// Whether the operation must be evaluated by [`widened`], given the types of its first operand
    /// and of its result. Those that only move bits about need not be.
    pub fn needs_widening(self, operand: Type, result: Type) -> bool {
        let only_moves = matches!(
            self,
            Op::Construct | Op::Extract | Op::Insert | Op::Swizzle | Op::Select | Op::Bitcast
        );
        (narrow_and_wide(operand).is_some() || narrow_and_wide(result).is_some()) && !only_moves
    }
}

/// Runs an evaluator on a batch that has narrow numbers among its operands or as its result.
pub fn widened(evaluator: Evaluator, batch: &Batch, out: &mut [Bits]) {
    let mut operands = Vec::new();
    for input in batch.inputs {
        let mut ty = input.ty;
        let mut components = input.components.to_vec();
        if let Some((narrow, wide)) = narrow_and_wide(ty) {
            ty = ty.with_scalar(wide);
            convert_all(&mut components, narrow, wide);
        }
        operands.push((ty, components));
    }
    let mut inputs = Vec::new();
    for &(ty, ref components) in &operands {
        inputs.push(Input { ty, components });
    }
    let mut batch = Batch {
        inputs: &inputs,
        ..*batch
    };
    let Some((narrow, wide)) = narrow_and_wide(batch.result) else {
        return evaluator(&batch, out);
    };
    batch.result = batch.result.with_scalar(wide);
    evaluator(&batch, out);
    convert_all(out, wide, narrow);
}
