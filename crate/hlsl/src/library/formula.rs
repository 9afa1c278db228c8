//! The intrinsics that take more than one operation of the IR. Each takes the arguments and the
//! result type.

use shaderscope_ir::{Builder, Kinds, Op, Scalar, Type, Value, Values};

pub(super) fn with_number(builder: &mut Builder, op: Op, value: Value, number: f64) -> Value {
    let number = builder.module.number(builder.ty(value), number);
    builder.op(op, &[value, number])
}

fn is_unsigned(builder: &Builder, value: Value) -> bool {
    builder
        .ty(value)
        .scalar()
        .is_some_and(|scalar| Kinds::UNSIGNED.contains(scalar))
}

pub fn abs(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    if is_unsigned(builder, arguments[0]) {
        arguments.into()
    } else {
        [builder.op(Op::Abs, arguments)].into()
    }
}

pub fn sign(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let sign = if is_unsigned(builder, arguments[0]) {
        with_number(builder, Op::Min, arguments[0], 1.0)
    } else {
        builder.op(Op::Sign, arguments)
    };
    [builder.convert(sign, Scalar::Int)].into()
}

pub fn mad(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let product = builder.op(Op::Mul, &arguments[..2]);
    [builder.op(Op::Add, &[product, arguments[2]])].into()
}

pub fn reciprocal(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let one = builder.module.number(result, 1.0);
    [builder.op(Op::Div, &[one, arguments[0]])].into()
}

pub fn log10(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let binary = builder.op(Op::Log2, arguments);
    [with_number(
        builder,
        Op::Mul,
        binary,
        std::f64::consts::LOG10_2,
    )]
    .into()
}

/// DXC squares by multiplying, so that works on a negative number too.
pub fn pow(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    if arguments[1] == builder.module.number(result, 2.0) {
        return [builder.op(Op::Mul, &[arguments[0], arguments[0]])].into();
    }
    [builder.op(Op::Pow, arguments)].into()
}

/// HLSL's exponent is a float.
pub fn ldexp(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let scale = builder.op(Op::Exp2, &arguments[1..]);
    [builder.op(Op::Mul, &[arguments[0], scale])].into()
}

pub fn is_finite(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let tests = [
        builder.op(Op::IsNan, arguments),
        builder.op(Op::IsInf, arguments),
    ];
    let is_either = builder.op(Op::Or, &tests);
    [builder.op(Op::Not, &[is_either])].into()
}

pub fn is_normal(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let smallest = match builder.ty(arguments[0]).scalar() {
        Some(Scalar::Half) => Scalar::Half.decode(0x0400),
        _ => f32::MIN_POSITIVE.into(),
    };
    let magnitude = builder.op(Op::Abs, arguments);
    let is_large_enough = with_number(builder, Op::Ge, magnitude, smallest);
    let is_finite = is_finite(builder, arguments, result)[0];
    [builder.op(Op::And, &[is_large_enough, is_finite])].into()
}

pub(super) fn lanes(builder: &mut Builder, value: Value) -> Values {
    match builder.ty(value).lanes() {
        Some(count @ 2..) => (0..count)
            .map(|lane| builder.extract(value, &[lane.into()]))
            .collect(),
        _ => [value].into(),
    }
}

pub(super) fn joined(builder: &mut Builder, ty: Type, lanes: Values) -> Values {
    if lanes.len() == 1 {
        lanes
    } else {
        [builder.construct(ty, &lanes)].into()
    }
}

pub fn dot(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    if result.scalar().is_some_and(Scalar::is_float) && builder.ty(arguments[0]).is_vector() {
        return [builder.op(Op::Dot, arguments)].into();
    }
    let products = builder.op(Op::Mul, arguments);
    let terms = lanes(builder, products);
    terms
        .into_iter()
        .reduce(|sum, term| builder.op(Op::Add, &[sum, term]))
        .into_iter()
        .collect()
}

/// `mul`. The tree has each matrix transposed, so the factors change places.
pub fn product(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    [builder.op(Op::MatrixProduct, &[arguments[1], arguments[0]])].into()
}

pub fn to_half_bits(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let zero = builder.module.float(0.0);
    let mut packed = Values::new();
    for lane in lanes(builder, arguments[0]) {
        let pair = builder.construct(Type::VEC2, &[lane, zero]);
        packed.push(builder.op(Op::PackHalf2x16, &[pair]));
    }
    joined(builder, result, packed)
}

pub fn from_half_bits(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let mut unpacked = Values::new();
    for lane in lanes(builder, arguments[0]) {
        let pair = builder.op(Op::UnpackHalf2x16, &[lane]);
        unpacked.push(builder.extract(pair, &[0]));
    }
    joined(builder, result, unpacked)
}

pub fn lit(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let ty = builder.ty(arguments[0]);
    let [zero, one] = [0.0, 1.0].map(|number| builder.module.number(ty, number));
    let diffuse = builder.op(Op::Max, &[arguments[0], zero]);
    let least = builder.op(Op::Min, &arguments[..2]);
    let is_unlit = builder.op(Op::Lt, &[least, zero]);
    let power = builder.op(Op::Pow, &arguments[1..]);
    let specular = builder.op(Op::Select, &[is_unlit, zero, power]);
    [builder.construct(result, &[one, diffuse, specular, one])].into()
}

pub fn dst(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let [first, second] = [0, 1].map(|position| lanes(builder, arguments[position]));
    let one = builder.module.number(builder.ty(first[0]), 1.0);
    let product = builder.op(Op::Mul, &[first[1], second[1]]);
    [builder.construct(result, &[one, product, first[2], second[3]])].into()
}

pub fn color_to_bytes(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let swapped = builder.swizzle(arguments[0], &[2, 1, 0, 3]);
    let scaled = with_number(builder, Op::Mul, swapped, 255.001953);
    [builder.convert(scaled, Scalar::Int)].into()
}

/// The sum of the products of two words' bytes, and the third argument.
pub fn dot_of_bytes(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let words = [0, 1].map(|position| builder.bitcast(arguments[position], result));
    let mut sum = arguments[2];
    for byte in 0..4 {
        let [offset, width] = [8 * byte, 8].map(|number| builder.module.uint(number));
        let factors = words.map(|word| builder.op(Op::BitFieldExtract, &[word, offset, width]));
        sum = mad(builder, &[factors[0], factors[1], sum], result)[0];
    }
    [sum].into()
}

/// `double`s from their low and their high words.
pub fn double_of_words(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let [low, high] = [0, 1].map(|position| lanes(builder, arguments[position]));
    let mut doubles = Values::new();
    for (low, high) in low.into_iter().zip(high) {
        let pair = builder.construct(Type::vector(Scalar::Uint, 2), &[low, high]);
        doubles.push(builder.bitcast(pair, Scalar::Double.into()));
    }
    joined(builder, result, doubles)
}

/// The low word of each `double`, or with `HALF` at 1 the high one.
pub fn word_of_double<const HALF: u32>(
    builder: &mut Builder,
    arguments: &[Value],
    result: Type,
) -> Values {
    let mut words = Values::new();
    for double in lanes(builder, arguments[0]) {
        let pair = builder.bitcast(double, Type::vector(Scalar::Uint, 2));
        words.push(builder.extract(pair, &[HALF]));
    }
    joined(builder, result, words)
}
