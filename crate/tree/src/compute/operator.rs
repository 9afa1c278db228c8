//! Operators. The IR's operations take operands of one shape, so scalars are spread and matrices go
//! by columns.

use super::{guard, spread};
use crate::operator::{BinaryOperator, UnaryOperator};
use crate::semantics::{RemainderSign, Semantics};
use shaderscope_ir::{Builder, Op, Scalar, Value, Values};

pub fn unary(builder: &mut Builder, operator: UnaryOperator, operand: Value) -> Value {
    match operator {
        UnaryOperator::Plus => operand,
        UnaryOperator::Negate => lanewise(builder, Op::Neg, &[operand]),
        UnaryOperator::Not | UnaryOperator::Complement => builder.op(Op::Not, &[operand]),
    }
}

/// Applies an operator to operands that have both been computed, even for `&&` and `||`.
pub fn binary(
    builder: &mut Builder,
    semantics: &Semantics,
    operator: BinaryOperator,
    left: Value,
    right: Value,
) -> Value {
    use BinaryOperator::{
        Add, BitAnd, BitOr, BitXor, Comma, Divide, Equal, Greater, GreaterEqual, Less, LessEqual,
        LogicalAnd, LogicalOr, LogicalXor, Multiply, NotEqual, Remainder, ShiftLeft, ShiftRight,
        Subtract,
    };
    let op = match operator {
        Comma => return right,
        Equal if semantics.compares_lanes => Op::Eq,
        NotEqual if semantics.compares_lanes => Op::Ne,
        Equal => return compare(builder, EQUAL, left, right),
        NotEqual => return compare(builder, NOT_EQUAL, left, right),
        Multiply => return multiply(builder, left, right),
        LogicalOr | BitOr => Op::Or,
        LogicalXor | BitXor => Op::Xor,
        LogicalAnd | BitAnd => Op::And,
        Less => Op::Lt,
        Greater => Op::Gt,
        LessEqual => Op::Le,
        GreaterEqual => Op::Ge,
        ShiftLeft => Op::ShiftLeft,
        ShiftRight => Op::ShiftRight,
        Add => Op::Add,
        Subtract => Op::Sub,
        Divide => Op::Div,
        Remainder => match semantics.remainder_sign {
            RemainderSign::Dividend => Op::Rem,
            RemainderSign::Divisor => Op::Mod,
        },
    };
    let is_integer = builder.ty(left).scalar().is_some_and(Scalar::is_integer);
    match op {
        Op::ShiftLeft | Op::ShiftRight if semantics.wraps_shifts => {
            let count = guard::shift_count(builder, right);
            lanewise(builder, op, &[left, count])
        }
        Op::Div | Op::Rem if semantics.guards_arithmetic && is_integer => {
            let lanes = builder.ty(left).lanes().max(builder.ty(right).lanes());
            let [left, right] = [left, right].map(|side| spread(builder, side, lanes.unwrap_or(1)));
            let divisor = guard::divisor(builder, left, right);
            builder.op(op, &[left, divisor])
        }
        _ => lanewise(builder, op, &[left, right]),
    }
}

/// `*` is the product of linear algebra between a matrix and a matrix or a vector.
fn multiply(builder: &mut Builder, left: Value, right: Value) -> Value {
    let (Some(a), Some(b)) = (builder.ty(left).shape(), builder.ty(right).shape()) else {
        return left;
    };
    match (a.is_scalar(), b.is_scalar()) {
        (false, false) if a.is_matrix() || b.is_matrix() => {
            builder.op(Op::MatrixProduct, &[left, right])
        }
        (false, true) if a.scalar.is_float() => builder.op(Op::Scale, &[left, right]),
        (true, false) if a.scalar.is_float() => builder.op(Op::Scale, &[right, left]),
        _ => lanewise(builder, Op::Mul, &[left, right]),
    }
}

/// `op` on each component, with a scalar operand standing for itself in every one.
pub fn lanewise(builder: &mut Builder, op: Op, operands: &[Value]) -> Value {
    let shapes = operands
        .iter()
        .filter_map(|&operand| builder.ty(operand).shape());
    let Some(shape) = shapes.max_by_key(|shape| shape.components()) else {
        return operands[0];
    };
    let is_matrix = |builder: &Builder, value| builder.ty(value).lanes().is_none();
    let mut operands = Values::from(operands);
    for operand in &mut operands {
        if !is_matrix(builder, *operand) {
            *operand = spread(builder, *operand, shape.rows);
        }
    }
    if !shape.is_matrix() {
        return builder.op(op, &operands);
    }
    let mut columns = Values::new();
    for column in 0..shape.columns.into() {
        let mut parts = operands.clone();
        for part in &mut parts {
            if is_matrix(builder, *part) {
                *part = builder.extract(*part, &[column]);
            }
        }
        columns.push(builder.op(op, &parts));
    }
    builder.construct(shape.into(), &columns)
}

/// The operations that make up `==` or `!=` on values of any type.
#[derive(Clone, Copy)]
struct Comparison {
    /// Compares lane by lane.
    lanes: Op,
    /// Makes one bool of a vector's.
    reduce: Op,
    /// Joins the outcomes for the parts of a matrix, an array or a struct.
    join: Op,
}

const EQUAL: Comparison = Comparison {
    lanes: Op::Eq,
    reduce: Op::All,
    join: Op::And,
};
const NOT_EQUAL: Comparison = Comparison {
    lanes: Op::Ne,
    reduce: Op::Any,
    join: Op::Or,
};

fn compare(builder: &mut Builder, comparison: Comparison, left: Value, right: Value) -> Value {
    let ty = builder.ty(left);
    if let Some(count) = ty.lanes() {
        let compared = builder.op(comparison.lanes, &[left, right]);
        return if count == 1 {
            compared
        } else {
            builder.op(comparison.reduce, &[compared])
        };
    }
    let mut outcome = None;
    for index in 0..builder.module.types.part_count(ty).unwrap_or(0) {
        let left_part = builder.extract(left, &[index]);
        let right_part = builder.extract(right, &[index]);
        let part = compare(builder, comparison, left_part, right_part);
        outcome = Some(match outcome {
            Some(earlier) => builder.op(comparison.join, &[earlier, part]),
            None => part,
        });
    }
    outcome.unwrap_or(left)
}
