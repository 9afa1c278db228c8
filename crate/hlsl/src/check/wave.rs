//! What threads do together: the intrinsics on waves, and atomic operations.

use super::assign::Indirect;
use super::{Checker, Value};
use crate::types::{Kind, Ty};
use shaderscope_ir::spirv::{BuiltIn, GroupOperation};
use shaderscope_ir::{Diagnostic, Op, Span};
use shaderscope_tree::intrinsic::{ImageAccess, Intrinsic, SubgroupDetail};
use shaderscope_tree::{BinaryOperator, Storage};

impl Checker<'_> {
    /// Gives `None` if the arguments do not fit. It may hold values.
    pub(super) fn wave(
        &mut self,
        name: &'static str,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        let plain = |op| Intrinsic::Subgroup(op, SubgroupDetail::None);
        let Some(&first) = arguments.first() else {
            return Some(match name {
                "WaveGetLaneCount" => {
                    self.built_in_input(BuiltIn::SubgroupSize, Ty::UINT, name, span)
                }
                "WaveGetLaneIndex" => {
                    self.built_in_input(BuiltIn::SubgroupLocalInvocationId, Ty::UINT, name, span)
                }
                _ => self.built_in(name, plain(Op::SubgroupElect), &[], Ty::BOOL, span),
            });
        };
        let value = self.settle(first);
        value.ty.numeric()?;
        if let Some(&lane) = arguments.get(1) {
            let op = if name == "WaveReadLaneAt" {
                Op::SubgroupShuffle
            } else {
                Op::QuadBroadcast
            };
            let lane = self.convert(lane, Ty::UINT);
            let shared = self.share_all(&[value, lane]);
            return Some(
                self.by_rows(&shared[..1], value.ty, span, &|checker, parts, ty| {
                    checker.built_in(name, plain(op), &[parts[0], shared[1]], ty, span)
                }),
            );
        }
        if matches!(name, "QuadAny" | "QuadAll") {
            return Some(self.quad_vote(name, value, span));
        } else if name == "WaveActiveAllEqual" {
            let value = self.hold(value);
            let leader = self.each(
                name,
                plain(Op::SubgroupBroadcastFirst),
                &[value],
                value.ty,
                span,
            );
            let same = self.binary(BinaryOperator::Equal, value, leader, span);
            let same = self.hold(same);
            let votes: Vec<Value> = self
                .leaves(same)
                .into_iter()
                .map(|lane| self.built_in(name, plain(Op::SubgroupAll), &[lane], Ty::BOOL, span))
                .collect();
            return Some(self.assemble(same.ty, &votes, span));
        }
        let condition = self.convert(value, Ty::BOOL);
        let operation = match name {
            "WaveActiveAllTrue" => {
                return Some(self.built_in(
                    name,
                    plain(Op::SubgroupAll),
                    &[condition],
                    Ty::BOOL,
                    span,
                ));
            }
            "WaveActiveAnyTrue" => {
                return Some(self.built_in(
                    name,
                    plain(Op::SubgroupAny),
                    &[condition],
                    Ty::BOOL,
                    span,
                ));
            }
            "WaveActiveBallot" => {
                return Some(self.built_in(
                    name,
                    plain(Op::SubgroupBallot),
                    &[condition],
                    Ty::lanes(Kind::Uint, 4),
                    span,
                ));
            }
            "WaveActiveCountBits" => GroupOperation::Reduce,
            _ => GroupOperation::ExclusiveScan,
        };
        let one_or_zero = self.cast(condition, Ty::UINT);
        let sum = Intrinsic::Subgroup(Op::SubgroupAdd, SubgroupDetail::Operation(operation));
        Some(self.built_in(name, sum, &[one_or_zero], Ty::UINT, span))
    }

    /// Joins each lane's vote with the one beside it, and then with the pair above or below.
    fn quad_vote(&mut self, name: &'static str, condition: Value, span: Span) -> Value {
        let join = if name == "QuadAny" {
            BinaryOperator::BitOr
        } else {
            BinaryOperator::BitAnd
        };
        let mut vote = self.convert(condition, Ty::BOOL);
        for direction in 0..2 {
            vote = self.hold(vote);
            let swap = Intrinsic::Subgroup(Op::QuadSwap, SubgroupDetail::Direction(direction));
            let other = self.built_in(name, swap, &[vote], Ty::BOOL, span);
            vote = self.binary(join, vote, other, span);
        }
        vote
    }

    /// `rest` are the operands, and then perhaps where the old value goes.
    pub(super) fn interlocked(
        &mut self,
        name: &str,
        place: Value,
        rest: &[Value],
        span: Span,
    ) -> Option<Value> {
        let (op, operands) = match name.strip_prefix("Interlocked")? {
            "Add" => (Op::AtomicAdd, 1),
            "And" => (Op::AtomicAnd, 1),
            "Or" => (Op::AtomicOr, 1),
            "Xor" => (Op::AtomicXor, 1),
            "Min" => (Op::AtomicMin, 1),
            "Max" => (Op::AtomicMax, 1),
            "Exchange" => (Op::AtomicExchange, 1),
            "CompareExchange" | "CompareStore" => (Op::AtomicCompareExchange, 2),
            _ => return None,
        };
        let kind = place
            .ty
            .numeric()
            .filter(|numeric| numeric.form.count() == 1)?
            .kind;
        let ty = Ty::lanes(kind, 1);
        if !(operands..=operands + 1).contains(&rest.len())
            || kind.scalar().width() < 32
            || !(kind.is_integer() || (kind == Kind::Float && op == Op::AtomicExchange))
        {
            return None;
        } else if !self.check_writable(place) {
            return Some(self.poison(span));
        }
        let (intrinsic, mut arguments) = match self.indirect.get(&place.id) {
            Some(Indirect::Cells(cells)) => return self.interlocked(name, cells[0], rest, span),
            Some(Indirect::Chosen(choice)) => {
                let choice = choice.clone();
                return Some(self.by_options(&choice, span, &mut |checker, position| {
                    let done = checker.interlocked(name, choice.options[position], rest, span);
                    done.unwrap_or_else(|| checker.poison(span))
                }));
            }
            Some(&Indirect::Texel { image, coordinate }) => (
                Intrinsic::Image(ImageAccess::Atomic(op)),
                vec![image, coordinate],
            ),
            None if matches!(
                self.storage_of(place),
                Some(Storage::Shared | Storage::Buffer)
            ) =>
            {
                (Intrinsic::Atomic(op), vec![place])
            }
            _ => {
                return Some(self.object(Diagnostic::error(
                    place.span,
                    "an atomic operation needs `groupshared` memory, a buffer or a texel",
                )));
            }
        };
        arguments.extend(
            rest[..operands]
                .iter()
                .map(|&operand| self.convert(operand, ty)),
        );
        let mut step = self.built_in("Interlocked", intrinsic, &arguments, ty, span);
        if let Some(&old) = rest.get(operands) {
            step = self.store_result(old, step);
        }
        Some(self.actions(&[step], span))
    }
}
