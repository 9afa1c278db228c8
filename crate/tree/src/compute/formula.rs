//! The built-in functions that take more than one operation.
//!
//! Each takes the arguments and the result type. It gives the result, if there is one, and then the
//! value of each `out` parameter.

use super::operator::lanewise;
use shaderscope_ir::{Builder, Op, Scalar, Type, Value, Values};

/// The fraction of a number, and its whole part.
pub fn modf(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let whole = builder.op(Op::Trunc, arguments);
    [builder.op(Op::Sub, &[arguments[0], whole]), whole].into()
}

/// The significand of a number, and its power of two.
pub fn frexp(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    [
        builder.op(Op::Significand, arguments),
        builder.op(Op::Exponent, arguments),
    ]
    .into()
}

/// `mix` with bools: the second argument where the third is true, and else the first.
pub fn choose(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    [builder.op(Op::Select, &[arguments[2], arguments[1], arguments[0]])].into()
}

/// The same bits, as the result type.
pub fn reinterpret(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    [builder.bitcast(arguments[0], result)].into()
}

/// Two matrices, multiplied component by component.
pub fn component_product(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    [lanewise(builder, Op::Mul, arguments)].into()
}

/// An unsigned sum, and 1 if it wrapped round.
pub fn add_with_carry(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let sum = builder.op(Op::Add, arguments);
    let has_wrapped = builder.op(Op::Lt, &[sum, arguments[0]]);
    [sum, builder.convert(has_wrapped, Scalar::Uint)].into()
}

/// An unsigned difference, and 1 if it wrapped round.
pub fn subtract_with_borrow(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let has_wrapped = builder.op(Op::Lt, arguments);
    [
        builder.op(Op::Sub, arguments),
        builder.convert(has_wrapped, Scalar::Uint),
    ]
    .into()
}

/// The high and the low half of a product.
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

/// A value clamped between 0 and 1.
pub fn saturate(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let [low, high] = [0.0, 1.0].map(|bound| builder.module.number(result, bound));
    [builder.op(Op::Clamp, &[arguments[0], low, high])].into()
}

/// A colour divided by its alpha. As in Skia, the divisor stays above zero, so that a clear colour
/// stays finite.
pub fn unpremultiply(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let color = builder.swizzle(arguments[0], &[0, 1, 2]);
    let alpha = builder.extract(arguments[0], &[3]);
    let divisor = with_number(builder, Op::Max, alpha, 0.0001);
    let straight = lanewise(builder, Op::Div, &[color, divisor]);
    [builder.construct(result, &[straight, alpha])].into()
}

/// Applies one of sRGB's two curves to the magnitude of a colour, and keeps its sign. Below `knee`
/// it applies the step `line`, and above it the steps of `curve`. A step is an operation with a
/// number.
fn transfer(
    builder: &mut Builder,
    color: Value,
    knee: f64,
    line: (Op, f64),
    curve: &[(Op, f64)],
) -> Values {
    let sign = builder.op(Op::Sign, &[color]);
    let magnitude = builder.op(Op::Abs, &[color]);
    let is_dark = with_number(builder, Op::Lt, magnitude, knee);
    let dark = with_number(builder, line.0, magnitude, line.1);
    let mut bright = magnitude;
    for &(op, number) in curve {
        bright = with_number(builder, op, bright, number);
    }
    let chosen = builder.op(Op::Select, &[is_dark, dark, bright]);
    [builder.op(Op::Mul, &[sign, chosen])].into()
}

/// From sRGB to linear light.
pub fn decode_srgb(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    transfer(
        builder,
        arguments[0],
        0.04045,
        (Op::Div, 12.92),
        &[(Op::Add, 0.055), (Op::Div, 1.055), (Op::Pow, 2.4)],
    )
}

/// From linear light to sRGB.
pub fn encode_srgb(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    transfer(
        builder,
        arguments[0],
        0.0031308,
        (Op::Mul, 12.92),
        &[(Op::Pow, 1.0 / 2.4), (Op::Mul, 1.055), (Op::Sub, 0.055)],
    )
}
