//! What the lanes of a subgroup, or wave, do together. A machine is one subgroup, and its active
//! lanes take part. Helper lanes do so only within their quad.

use super::Machine;
use crate::lanes::{Mask, first_lanes, lanes_in};
use crate::program::step::{Exchange, Subgroup};
use shaderscope_ir::spirv::{BuiltIn, GroupOperation};
use shaderscope_ir::{Bits, Components, Input, Op};

impl Machine<'_> {
    pub(super) fn set_subgroup_inputs(&mut self) {
        let width = self.registers.width;
        for slot in &self.program.slots {
            let is_size = slot.built_in == Some(BuiltIn::SubgroupSize);
            if is_size || slot.built_in == Some(BuiltIn::SubgroupLocalInvocationId) {
                for lane in 0..width {
                    self.set_input(slot, lane, [if is_size { width } else { lane } as Bits]);
                }
            }
        }
    }

    pub(super) fn subgroup(&mut self, step: &Subgroup) {
        let members = self.active & !self.helpers;
        let mut results = Vec::new();
        for lane in lanes_in(self.active) {
            results.push(self.exchanged(step, members, lane));
        }
        for (lane, result) in lanes_in(self.active).zip(results) {
            self.registers.set_lane(step.out, lane, result);
        }
    }

    fn value_in(&self, step: &Subgroup, lane: usize) -> Components {
        let lane = lane % self.registers.width;
        self.registers.lane(step.value, lane).collect()
    }

    /// The result that `lane` gets.
    fn exchanged(&self, step: &Subgroup, members: Mask, lane: usize) -> Components {
        let number = step
            .number
            .map_or(0, |row| self.registers.get(row, lane) as usize);
        match step.exchange {
            Exchange::Ballot => {
                let votes = members & self.registers.mask_of(step.value.first, |bits| bits != 0);
                Components::from_slice(&[votes & 0xffff_ffff, votes >> 32, 0, 0])
            }
            Exchange::First => self.value_in(step, members.trailing_zeros() as usize),
            Exchange::Lane => self.value_in(step, number),
            Exchange::QuadLane => self.value_in(step, (lane & !3) | (number & 3)),
            // The directions 0, 1 and 2 change the column, the row, and both.
            Exchange::QuadSwap => self.value_in(step, lane ^ (number % 3 + 1)),
            Exchange::Combine(op, GroupOperation::InclusiveScan) => {
                self.combined(step, op, members & first_lanes(lane + 1))
            }
            Exchange::Combine(op, GroupOperation::ExclusiveScan) => {
                self.combined(step, op, members & first_lanes(lane))
            }
            Exchange::Combine(op, _) => self.combined(step, op, members),
        }
    }

    /// The values of some lanes, joined by `op`. A product of none is one, and a sum zero.
    fn combined(&self, step: &Subgroup, op: Op, lanes: Mask) -> Components {
        let ty = step.ty;
        let join = |so_far: Components, next: Components| {
            let inputs = [&so_far, &next].map(|components| Input { ty, components });
            let joined = op.evaluate(&self.program.module.types, ty, &inputs, &[]);
            joined.unwrap_or_default()
        };
        let values = lanes_in(lanes).map(|lane| self.value_in(step, lane));
        values.reduce(join).unwrap_or_else(|| {
            let identity = ty
                .scalar()
                .map_or(0, |scalar| scalar.encode(f64::from(op == Op::Mul)));
            Components::from_elem(identity, step.value.count)
        })
    }
}
