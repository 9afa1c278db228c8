//! The operations on subgroups that WGSL or naga lacks, in terms of those that they have.

use shaderscope_ir::spirv::{BuiltIn, Decoration as Kind, ExecutionModel, StorageClass};
use shaderscope_ir::{
    Builder, Decoration, Decorations, Detail, Inst, InstData, Op, Scalar, Type, Value,
};

/// The value that replaces the instruction's result, or `None` if it can stay.
pub fn expand(builder: &mut Builder, inst: Inst) -> Option<Value> {
    let InstData {
        op,
        operands,
        detail,
        ..
    } = builder.module[inst].clone();
    Some(match (op, &operands[..]) {
        // The first active invocation has none before it.
        (Op::SubgroupElect, _) => {
            let [zero, one] = [0, 1].map(|number| builder.module.uint(number));
            let scan = Detail::Scan {
                is_inclusive: false,
            };
            let earlier = builder.detailed(Op::SubgroupAdd, &[one], scan);
            builder.op(Op::Eq, &[earlier, zero])
        }
        (Op::SubgroupAllEqual, &[value]) => {
            let first = on_numbers(builder, Op::SubgroupBroadcastFirst, &[value]);
            let mut is_same = builder.op(Op::Eq, &[value, first]);
            if builder.ty(is_same).is_vector() {
                is_same = builder.op(Op::All, &[is_same]);
            }
            builder.op(Op::SubgroupAll, &[is_same])
        }
        (Op::BallotBit, &[ballot, number]) => bit(builder, ballot, number),
        (Op::BallotOwnBit, &[ballot]) => {
            let own = input(builder, BuiltIn::SubgroupLocalInvocationId);
            bit(builder, ballot, own)
        }
        (Op::BallotCount, &[ballot]) => count(builder, ballot, &detail),
        (Op::SubgroupRotate, &[value, step, ref cluster @ ..]) => {
            let source = rotated(builder, step, cluster.first().copied());
            on_numbers(builder, Op::SubgroupShuffle, &[value, source])
        }
        // WGSL broadcasts only from a constant.
        (Op::SubgroupBroadcast, &[_, number]) if !builder.module.is_constant(number) => {
            on_numbers(builder, Op::SubgroupShuffle, &operands)
        }
        (Op::SubgroupAll | Op::SubgroupAny | Op::SubgroupBallot, _) => return None,
        (_, &[value, ..]) if builder.ty(value).scalar() == Some(Scalar::Bool) => {
            on_numbers(builder, op, &operands)
        }
        _ => return None,
    })
}

/// `op`, with bools passed as 0 and 1, as WGSL's invocations exchange only numbers.
fn on_numbers(builder: &mut Builder, op: Op, operands: &[Value]) -> Value {
    if builder.ty(operands[0]).scalar() != Some(Scalar::Bool) {
        return builder.op(op, operands);
    }
    let mut operands = operands.to_vec();
    operands[0] = builder.convert(operands[0], Scalar::Uint);
    let numbers = builder.op(op, &operands);
    builder.convert(numbers, Scalar::Bool)
}

fn with_number(builder: &mut Builder, op: Op, value: Value, number: u32) -> Value {
    let number = builder.module.uint(number);
    builder.op(op, &[value, number])
}

/// Reads a built-in `uint`, and declares it if the shader has not.
fn input(builder: &mut Builder, built_in: BuiltIn) -> Value {
    let module = &mut *builder.module;
    let declared = module
        .global_variables()
        .find(|&global| module.decorations(global).built_in() == Some(built_in));
    let pointer = declared.unwrap_or_else(|| {
        let globals = module.globals;
        let detail = Detail::Variable {
            source: None,
            zeroed: false,
        };
        let pointer =
            Builder::new(module, globals).var(StorageClass::Input, Type::UINT, None, detail);
        module.decorate(pointer, Decoration::built_in(built_in));
        if module
            .entry_points
            .iter()
            .any(|entry| entry.stage == ExecutionModel::Fragment)
        {
            module.decorate(pointer, Decoration::flag(Kind::Flat));
        }
        pointer
    });
    let loaded = builder.load(pointer);
    builder.bitcast(loaded, Type::UINT)
}

fn bit(builder: &mut Builder, ballot: Value, number: Value) -> Value {
    let position = with_number(builder, Op::ShiftRight, number, 5);
    let word = builder.op(Op::ExtractLane, &[ballot, position]);
    let within = with_number(builder, Op::And, number, 31);
    let shifted = builder.op(Op::ShiftRight, &[word, within]);
    let lowest = with_number(builder, Op::And, shifted, 1);
    with_number(builder, Op::Ne, lowest, 0)
}

/// Counts the bits below a limit: the subgroup's size, or for a scan this invocation's place.
fn count(builder: &mut Builder, ballot: Value, detail: &Detail) -> Value {
    let limit = match *detail {
        Detail::Scan { is_inclusive } => {
            let own = input(builder, BuiltIn::SubgroupLocalInvocationId);
            with_number(builder, Op::Add, own, is_inclusive.into())
        }
        _ => input(builder, BuiltIn::SubgroupSize),
    };
    let zero = builder.module.uint(0);
    let mut sum = zero;
    for position in 0..4 {
        let end = with_number(builder, Op::Max, limit, 32 * position);
        let from_here = with_number(builder, Op::Sub, end, 32 * position);
        let bits = with_number(builder, Op::Min, from_here, 32);
        let word = builder.extract(ballot, &[position]);
        let kept = builder.op(Op::BitFieldExtract, &[word, zero, bits]);
        let ones = builder.op(Op::BitCount, &[kept]);
        sum = builder.op(Op::Add, &[sum, ones]);
    }
    sum
}

/// The number of the invocation that is `step` further round the cluster, whose size is a power of two.
fn rotated(builder: &mut Builder, step: Value, cluster: Option<Value>) -> Value {
    let own = input(builder, BuiltIn::SubgroupLocalInvocationId);
    let size = cluster.unwrap_or_else(|| input(builder, BuiltIn::SubgroupSize));
    let mask = with_number(builder, Op::Sub, size, 1);
    let moved = builder.op(Op::Add, &[own, step]);
    let difference = builder.op(Op::Xor, &[own, moved]);
    let within = builder.op(Op::And, &[difference, mask]);
    builder.op(Op::Xor, &[own, within])
}
