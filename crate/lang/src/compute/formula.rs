//! The built-in functions that take more than one operation. Each is a [`Formula`](super::Formula).

use super::operator::lanewise;
use shaderscope_ir::{Builder, Op, Scalar, Type, Value, Values};
use smallvec::smallvec;

pub fn modf(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let whole = builder.op(Op::Trunc, arguments);
    smallvec![builder.op(Op::Sub, &[arguments[0], whole]), whole]
}

pub fn frexp(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    smallvec![builder.op(Op::Significand, arguments), builder.op(Op::Exponent, arguments)]
}

/// `mix` with bools.
pub fn choose(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    smallvec![builder.op(Op::Select, &[arguments[2], arguments[1], arguments[0]])]
}

pub fn reinterpret(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    smallvec![builder.bitcast(arguments[0], result)]
}

pub fn component_product(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    smallvec![lanewise(builder, Op::Mul, arguments)]
}

pub fn add_with_carry(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let sum = builder.op(Op::Add, arguments);
    let has_wrapped = builder.op(Op::Lt, &[sum, arguments[0]]);
    smallvec![sum, builder.convert(has_wrapped, Scalar::Uint)]
}

pub fn subtract_with_borrow(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let has_wrapped = builder.op(Op::Lt, arguments);
    smallvec![builder.op(Op::Sub, arguments), builder.convert(has_wrapped, Scalar::Uint)]
}

pub fn wide_product(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    smallvec![builder.op(Op::MulHigh, arguments), builder.op(Op::Mul, arguments)]
}
