//! Operations that SPIR-V leaves undefined for some operands, made total as WGSL defines them.

use shaderscope_ir::{Builder, Op, Scalar, Value};

/// The divisor, or 1 in each lane where the quotient would be undefined.
pub fn divisor(builder: &mut Builder, dividend: Value, divisor: Value) -> Value {
    let ty = builder.ty(divisor);
    let is_harmless = |number: f64| number != 0.0 && number != -1.0;
    if builder.module.as_number(divisor).is_some_and(is_harmless) {
        return divisor;
    }
    let [zero, one, minus_one, lowest] =
        [0.0, 1.0, -1.0, i32::MIN.into()].map(|number| builder.module.number(ty, number));
    let mut is_undefined = builder.op(Op::Eq, &[divisor, zero]);
    if ty.scalar() == Some(Scalar::Int) {
        let is_lowest = builder.op(Op::Eq, &[dividend, lowest]);
        let negates = builder.op(Op::Eq, &[divisor, minus_one]);
        let overflows = builder.op(Op::And, &[is_lowest, negates]);
        is_undefined = builder.op(Op::Or, &[is_undefined, overflows]);
    }
    builder.op(Op::Select, &[is_undefined, one, divisor])
}

/// The count of a shift, modulo 32.
pub fn shift_count(builder: &mut Builder, count: Value) -> Value {
    let numbers = builder.module.as_constant(count);
    if numbers.is_some_and(|numbers| numbers.iter().all(|&number| number < 32)) {
        return count;
    }
    let mask = builder.module.number(builder.ty(count), 31.0);
    builder.op(Op::And, &[count, mask])
}

/// The lowest and the highest float of the kind `from` that the integer `to` can hold.
pub fn convertible_range(from: Scalar, to: Scalar) -> [f64; 2] {
    let [lowest, highest]: [f64; 2] = match (from, to) {
        (Scalar::Half, _) => [-65504.0, 65504.0],
        (Scalar::Float, Scalar::Int) => [i32::MIN.into(), 2147483520.0],
        (Scalar::Float, _) => [0.0, 4294967040.0],
        (_, Scalar::Int) => [i32::MIN.into(), i32::MAX.into()],
        _ => [0.0, u32::MAX.into()],
    };
    [if to.is_signed() { lowest } else { 0.0 }, highest]
}

/// A value that is about to be converted to `to`, clamped to what that can hold.
pub fn convertible(builder: &mut Builder, value: Value, to: Scalar) -> Value {
    let ty = builder.ty(value);
    match ty.scalar() {
        Some(from) if from.is_float() && to.is_integer() => {
            let [low, high] = convertible_range(from, to).map(|end| builder.module.number(ty, end));
            builder.op(Op::Clamp, &[value, low, high])
        }
        _ => value,
    }
}
