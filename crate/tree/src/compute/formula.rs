//! The built-in functions that take more than one operation. Each is a [`Formula`](super::Formula).

use super::operator::lanewise;
use shaderscope_ir::{Builder, Op, Scalar, Type, Value, Values};

pub fn modf(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let whole = builder.op(Op::Trunc, arguments);
    [builder.op(Op::Sub, &[arguments[0], whole]), whole].into()
}

pub fn frexp(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    [
        builder.op(Op::Significand, arguments),
        builder.op(Op::Exponent, arguments),
    ]
    .into()
}

/// `mix` with bools.
pub fn choose(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    [builder.op(Op::Select, &[arguments[2], arguments[1], arguments[0]])].into()
}

pub fn reinterpret(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    [builder.bitcast(arguments[0], result)].into()
}

pub fn component_product(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    [lanewise(builder, Op::Mul, arguments)].into()
}

pub fn add_with_carry(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let sum = builder.op(Op::Add, arguments);
    let has_wrapped = builder.op(Op::Lt, &[sum, arguments[0]]);
    [sum, builder.convert(has_wrapped, Scalar::Uint)].into()
}

pub fn subtract_with_borrow(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let has_wrapped = builder.op(Op::Lt, arguments);
    [
        builder.op(Op::Sub, arguments),
        builder.convert(has_wrapped, Scalar::Uint),
    ]
    .into()
}

pub fn wide_product(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    [
        builder.op(Op::MulHigh, arguments),
        builder.op(Op::Mul, arguments),
    ]
    .into()
}

/// `op` on a value and a number in each of its lanes.
fn with_number(builder: &mut Builder, op: Op, value: Value, number: f64) -> Value {
    let number = builder.module.number(builder.ty(value), number);
    builder.op(op, &[value, number])
}

pub fn saturate(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let [low, high] = [0.0, 1.0].map(|bound| builder.module.number(result, bound));
    [builder.op(Op::Clamp, &[arguments[0], low, high])].into()
}

/// Skia keeps the divisor above zero, so that a clear colour stays finite.
pub fn unpremultiply(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let (color, alpha) = (
        builder.swizzle(arguments[0], &[0, 1, 2]),
        builder.extract(arguments[0], &[3]),
    );
    let divisor = with_number(builder, Op::Max, alpha, 0.0001);
    let straight = lanewise(builder, Op::Div, &[color, divisor]);
    [builder.construct(result, &[straight, alpha])].into()
}

/// Applies one of sRGB's two curves, which are straight up to `knee`, and mirrored for negative values.
fn transfer(
    builder: &mut Builder,
    color: Value,
    knee: f64,
    line: (Op, f64),
    curve: &[(Op, f64)],
) -> Values {
    let (sign, magnitude) = (
        builder.op(Op::Sign, &[color]),
        builder.op(Op::Abs, &[color]),
    );
    let is_dark = with_number(builder, Op::Lt, magnitude, knee);
    let dark = with_number(builder, line.0, magnitude, line.1);
    let bright = curve.iter().fold(magnitude, |value, &(op, number)| {
        with_number(builder, op, value, number)
    });
    let chosen = builder.op(Op::Select, &[is_dark, dark, bright]);
    [builder.op(Op::Mul, &[sign, chosen])].into()
}

pub fn decode_srgb(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    transfer(
        builder,
        arguments[0],
        0.04045,
        (Op::Div, 12.92),
        &[(Op::Add, 0.055), (Op::Div, 1.055), (Op::Pow, 2.4)],
    )
}

pub fn encode_srgb(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    transfer(
        builder,
        arguments[0],
        0.0031308,
        (Op::Mul, 12.92),
        &[(Op::Pow, 1.0 / 2.4), (Op::Mul, 1.055), (Op::Sub, 0.055)],
    )
}
