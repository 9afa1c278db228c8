//! Decodes the instructions on subgroups. The IR has no rows for them, and carries them as opaque.

use super::Decoder;
use super::step::{Action, Exchange, Subgroup};
use shaderscope_ir::spirv::{GroupOperation, Op as Opcode};
use shaderscope_ir::{Detail, InstData, Op, Operand};

/// What an opaque instruction does, if it is one on a subgroup that the interpreter can run.
pub fn exchange_of(data: &InstData) -> Option<Exchange> {
    let Detail::Opaque(opaque) = &data.detail else {
        return None;
    };
    let combines = match opaque.opcode {
        Opcode::GroupNonUniformAll => {
            return Some(Exchange::Combine(Op::And, GroupOperation::Reduce));
        }
        Opcode::GroupNonUniformAny => {
            return Some(Exchange::Combine(Op::Or, GroupOperation::Reduce));
        }
        Opcode::GroupNonUniformBallot => return Some(Exchange::Ballot),
        Opcode::GroupNonUniformBroadcastFirst => return Some(Exchange::First),
        Opcode::GroupNonUniformBroadcast | Opcode::GroupNonUniformShuffle => {
            return Some(Exchange::Lane);
        }
        Opcode::GroupNonUniformQuadBroadcast => return Some(Exchange::QuadLane),
        Opcode::GroupNonUniformQuadSwap => return Some(Exchange::QuadSwap),
        Opcode::GroupNonUniformIAdd | Opcode::GroupNonUniformFAdd => Op::Add,
        Opcode::GroupNonUniformIMul | Opcode::GroupNonUniformFMul => Op::Mul,
        Opcode::GroupNonUniformSMin | Opcode::GroupNonUniformUMin | Opcode::GroupNonUniformFMin => {
            Op::Min
        }
        Opcode::GroupNonUniformSMax | Opcode::GroupNonUniformUMax | Opcode::GroupNonUniformFMax => {
            Op::Max
        }
        Opcode::GroupNonUniformBitwiseAnd => Op::And,
        Opcode::GroupNonUniformBitwiseOr => Op::Or,
        Opcode::GroupNonUniformBitwiseXor => Op::Xor,
        _ => return None,
    };
    let &Operand::Literal(number) = opaque.operands.get(1)? else {
        return None;
    };
    match (GroupOperation::from_u32(number)?, combines) {
        (operation @ (GroupOperation::Reduce | GroupOperation::InclusiveScan), _)
        | (operation @ GroupOperation::ExclusiveScan, Op::Add | Op::Mul) => {
            Some(Exchange::Combine(combines, operation))
        }
        _ => None,
    }
}

impl<'m> Decoder<'m> {
    /// Nothing has checked an opaque instruction's types, so this does.
    pub(super) fn subgroup(&mut self, data: &InstData) -> Option<Action<'m>> {
        let exchange = exchange_of(data)?;
        // The first operand is the scope.
        let value = *data.operands.get(1)?;
        let ty = self.module.ty(value);
        let scalar = ty.lanes().and(ty.scalar())?;
        let fits = match exchange {
            Exchange::Ballot => true,
            Exchange::Combine(op, _) if op.opcode(Some(scalar)).is_none() => false,
            _ => ty == self.module.ty(data.result()?),
        };
        if !fits {
            return None;
        }
        let number = match data.operands.get(2) {
            Some(&number) => {
                self.module.ty(number).lanes()?;
                Some(self.rows(number).first)
            }
            None => None,
        };
        Some(Action::Subgroup(Box::new(Subgroup {
            exchange,
            ty,
            value: self.rows(value),
            number,
            out: self.out(data),
        })))
    }
}
