//! Operators. The IR's operations take operands of one shape, so scalars are spread and matrices go by columns.

use super::spread;
use crate::operator::{BinaryOperator, UnaryOperator};
use crate::semantics::{RemainderSign, Semantics};
use shaderscope_ir::{Builder, Op, Value, Values};

pub fn unary(builder: &mut Builder, operator: UnaryOperator, operand: Value) -> Value {
    match operator {
        UnaryOperator::Plus => operand,
        UnaryOperator::Negate => lanewise(builder, Op::Neg, &[operand]),
        UnaryOperator::Not | UnaryOperator::Complement => builder.op(Op::Not, &[operand]),
    }
}

/// Both operands have been computed, even those of `&&` and `||`.
pub fn binary(
    builder: &mut Builder,
    semantics: &Semantics,
    operator: BinaryOperator,
    left: Value,
    right: Value,
) -> Value {
    use BinaryOperator::*;
    let op = match operator {
        Comma => return right,
        Equal => return compare(builder, [Op::Eq, Op::All, Op::And], left, right),
        NotEqual => return compare(builder, [Op::Ne, Op::Any, Op::Or], left, right),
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
    lanewise(builder, op, &[left, right])
}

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
    let operands: Values = operands
        .iter()
        .map(|&operand| {
            if is_matrix(builder, operand) {
                operand
            } else {
                spread(builder, operand, shape.rows)
            }
        })
        .collect();
    if !shape.is_matrix() {
        return builder.op(op, &operands);
    }
    let mut columns = Values::new();
    for column in 0..shape.columns.into() {
        let part = |&operand: &Value| {
            if is_matrix(builder, operand) {
                builder.extract(operand, &[column])
            } else {
                operand
            }
        };
        let parts: Values = operands.iter().map(part).collect();
        columns.push(builder.op(op, &parts));
    }
    builder.construct(shape.into(), &columns)
}

/// Compares scalars with the first operation, sums up a vector's lanes with the second, and joins the parts of
/// anything larger with the third.
fn compare(
    builder: &mut Builder,
    ops @ [lanes, reduce, join]: [Op; 3],
    left: Value,
    right: Value,
) -> Value {
    let ty = builder.ty(left);
    if let Some(count) = ty.lanes() {
        let compared = builder.op(lanes, &[left, right]);
        return if count == 1 {
            compared
        } else {
            builder.op(reduce, &[compared])
        };
    }
    let mut outcome = None;
    for index in 0..builder.module.types.part_count(ty).unwrap_or(0) {
        let (left, right) = (
            builder.extract(left, &[index]),
            builder.extract(right, &[index]),
        );
        let part = compare(builder, ops, left, right);
        outcome = Some(outcome.map_or(part, |earlier| builder.op(join, &[earlier, part])));
    }
    outcome.unwrap_or(left)
}
