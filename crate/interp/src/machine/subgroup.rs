//! What the lanes of a subgroup, or wave, do together. A machine is one subgroup, and its active
//! lanes take part. Helper lanes do so only within their quad.

use super::Machine;
use crate::lanes::{Mask, first_lanes, has_lane, lanes_in};
use crate::program::step::Subgroup;
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_ir::{Bits, Components, Detail, Input, Op, Scalar, Type};

/// A mask as the four words of a ballot.
fn ballot(mask: Mask) -> Components {
    Components::from_slice(&[mask & 0xffff_ffff, mask >> 32, 0, 0])
}

fn scalar(bits: impl Into<Bits>) -> Components {
    Components::from_elem(bits.into(), 1)
}

/// The value that `op` joins to any other without changing it.
fn identity(op: Op, scalar: Scalar) -> Bits {
    let all_ones = if scalar == Scalar::Bool {
        1
    } else {
        Bits::MAX >> (64 - scalar.width())
    };
    match op {
        Op::Mul => scalar.encode(1.0),
        Op::Min if scalar.is_float() => scalar.encode(f64::INFINITY),
        Op::Max if scalar.is_float() => scalar.encode(f64::NEG_INFINITY),
        Op::Min if scalar.is_signed() => all_ones >> 1,
        Op::Max if scalar.is_signed() => 1 << (scalar.width() - 1),
        Op::Min | Op::And => all_ones,
        _ => 0,
    }
}

impl Machine<'_> {
    pub(super) fn set_subgroup_inputs(&mut self) {
        let width = self.registers.width;
        let all = first_lanes(width);
        for slot in &self.program.slots {
            for lane in 0..width {
                let components = match slot.built_in {
                    Some(BuiltIn::SubgroupSize) => scalar(width as Bits),
                    Some(BuiltIn::SubgroupLocalInvocationId) => scalar(lane as Bits),
                    Some(BuiltIn::SubgroupEqMask) => ballot(1 << lane),
                    Some(BuiltIn::SubgroupLtMask) => ballot(first_lanes(lane)),
                    Some(BuiltIn::SubgroupLeMask) => ballot(first_lanes(lane + 1)),
                    Some(BuiltIn::SubgroupGtMask) => ballot(all & !first_lanes(lane + 1)),
                    Some(BuiltIn::SubgroupGeMask) => ballot(all & !first_lanes(lane)),
                    _ => break,
                };
                self.set_input(slot, lane, components);
            }
        }
    }

    pub(super) fn subgroup(&mut self, step: &Subgroup) {
        let mut results = Vec::new();
        for lane in lanes_in(self.active) {
            results.push(self.exchanged(step, lane));
        }
        for (lane, result) in lanes_in(self.active).zip(results) {
            self.registers.set_lane(step.out, lane, result);
        }
    }

    /// The first operand in a lane. A number past the subgroup's end gives an undefined value.
    fn value_in(&self, step: &Subgroup, lane: usize) -> Components {
        let lane = lane % self.registers.width;
        self.registers.lane(step.operands[0], lane).collect()
    }

    /// The result that `lane` gets.
    fn exchanged(&self, step: &Subgroup, lane: usize) -> Components {
        let width = self.registers.width;
        let members = self.active & !self.helpers;
        let first = members.trailing_zeros() as usize;
        let number = |position: usize| {
            let rows = step.operands.get(position)?;
            Some(self.registers.get(rows.first, lane) as usize)
        };
        let given = number(1).unwrap_or(0);
        let votes = || {
            members
                & self
                    .registers
                    .mask_of(step.operands[0].first, |bits| bits != 0)
        };
        let ballot_bits = || {
            let words = self.value_in(step, lane);
            (words[0] | words[1] << 32) & first_lanes(width)
        };
        let counted = match *step.detail {
            Detail::Scan { is_inclusive } => first_lanes(lane + usize::from(is_inclusive)),
            _ => Mask::MAX,
        };
        let cluster_size = |position| number(position).unwrap_or(width).clamp(1, width);
        if let Some(op) = step.op.joins_by() {
            let size = cluster_size(1);
            let cluster = first_lanes(size) << (lane - lane % size);
            return self.joined(step, op, members & counted & cluster);
        }
        let source = match step.op {
            Op::SubgroupElect => return scalar(lane == first),
            Op::SubgroupAll => return scalar(votes() == members),
            Op::SubgroupAny => return scalar(votes() != 0),
            Op::SubgroupAllEqual => {
                return scalar(lanes_in(members).all(|other| self.are_equal(step, first, other)));
            }
            Op::SubgroupBallot => return ballot(votes()),
            Op::BallotOwnBit => return scalar(has_lane(ballot_bits(), lane)),
            Op::BallotBit => return scalar(given < width && has_lane(ballot_bits(), given)),
            Op::BallotCount => return scalar((ballot_bits() & counted).count_ones()),
            Op::BallotLowest => return scalar(ballot_bits().trailing_zeros()),
            Op::BallotHighest => return scalar(ballot_bits().checked_ilog2().unwrap_or(u32::MAX)),
            Op::SubgroupBroadcastFirst => first,
            Op::SubgroupShuffleXor => lane ^ given,
            Op::SubgroupShuffleUp => lane.wrapping_sub(given),
            Op::SubgroupShuffleDown => lane.wrapping_add(given),
            Op::SubgroupRotate => {
                let size = cluster_size(2);
                lane - lane % size + lane.wrapping_add(given) % size
            }
            Op::QuadBroadcast => (lane & !3) | (given & 3),
            Op::QuadSwap => lane ^ (given % 3 + 1),
            _ => given,
        };
        self.value_in(step, source)
    }

    fn apply(&self, op: Op, ty: Type, result: Type, operands: [&Components; 2]) -> Components {
        let inputs = operands.map(|components| Input { ty, components });
        op.evaluate(&self.program.module.types, result, &inputs, &[])
            .unwrap_or_default()
    }

    fn are_equal(&self, step: &Subgroup, one: usize, other: usize) -> bool {
        let operands = [&self.value_in(step, one), &self.value_in(step, other)];
        !self
            .apply(Op::Eq, step.ty, step.ty.with_scalar(Scalar::Bool), operands)
            .contains(&0)
    }

    /// The values of some lanes, joined by `op`.
    fn joined(&self, step: &Subgroup, op: Op, lanes: Mask) -> Components {
        let join = |so_far, next| self.apply(op, step.ty, step.ty, [&so_far, &next]);
        let values = lanes_in(lanes).map(|lane| self.value_in(step, lane));
        values.reduce(join).unwrap_or_else(|| {
            let scalar = step.ty.scalar().unwrap_or(Scalar::Uint);
            Components::from_elem(identity(op, scalar), step.out.count)
        })
    }
}
