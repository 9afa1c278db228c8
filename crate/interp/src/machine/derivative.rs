//! Derivatives, as finite differences between the lanes of a 2×2 quad.
//!
//! Bit 0 of a lane's number is its column in the quad, and bit 1 is its row.

use super::Machine;
use crate::lanes::Rows;
use shaderscope_ir::{Bits, Op};

impl Machine<'_> {
    pub(super) fn float(&self, row: usize, lane: usize) -> f32 {
        f32::from_bits(self.registers.get(row, lane) as u32)
    }

    /// The change of `value` in x and in y, along the row and the column of `lane`. It is zero if
    /// the machine is too narrow to hold that lane's whole quad.
    pub(super) fn differences(&self, lane: usize, value: impl Fn(usize) -> f32) -> [f32; 2] {
        if lane | 3 >= self.registers.width {
            return [0.0; 2];
        }
        [1, 2].map(|axis| value(lane | axis) - value(lane & !axis))
    }

    /// Where a GPU may choose between fine and coarse, this is coarse, as most GPUs are: the whole
    /// quad takes the differences of its first lane.
    pub(super) fn derivative(&mut self, op: Op, operand: Rows, out: Rows) {
        let is_fine = matches!(op, Op::DxFine | Op::DyFine | Op::FwidthFine);
        for component in 0..operand.count {
            for lane in 0..self.registers.width {
                let origin = if is_fine { lane } else { lane & !3 };
                let [x, y] =
                    self.differences(origin, |lane| self.float(operand.first + component, lane));
                let result = match op {
                    Op::Dx | Op::DxFine | Op::DxCoarse => x,
                    Op::Dy | Op::DyFine | Op::DyCoarse => y,
                    _ => x.abs() + y.abs(),
                };
                self.registers
                    .set(out.first + component, lane, Bits::from(result.to_bits()));
            }
        }
    }
}
