//! The built-in functions that are not one operation of the IR for every type that they take.

use shaderscope_ir::{Bits, Builder, Op, Scalar, Type, Value, Values};

fn with_number(builder: &mut Builder, op: Op, value: Value, number: f64) -> Value {
    let number = builder.module.number(builder.ty(value), number);
    builder.op(op, &[value, number])
}

fn is_float(builder: &Builder, value: Value) -> bool {
    builder.ty(value).scalar().is_some_and(Scalar::is_float)
}

/// `op` joins the lanes of a vector. A scalar is its own result.
fn reduce(builder: &mut Builder, op: Op, value: Value) -> Values {
    if builder.ty(value).is_vector() {
        [builder.op(op, &[value])].into()
    } else {
        [value].into()
    }
}

pub fn all(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    reduce(builder, Op::All, arguments[0])
}

pub fn any(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    reduce(builder, Op::Any, arguments[0])
}

pub fn abs(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    if result.scalar() == Some(Scalar::Uint) {
        return arguments.into();
    }
    [builder.op(Op::Abs, arguments)].into()
}

/// On integers, WGSL defines the result even where `low` is above `high`, and SPIR-V does not.
pub fn clamp(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let has_fixed_bounds = arguments[1..]
        .iter()
        .all(|&bound| builder.module.is_constant(bound));
    if is_float(builder, arguments[0]) || has_fixed_bounds {
        return [builder.op(Op::Clamp, arguments)].into();
    }
    let raised = builder.op(Op::Max, &arguments[..2]);
    [builder.op(Op::Min, &[raised, arguments[2]])].into()
}

/// A scalar's length is its magnitude, which cannot overflow as its square can.
pub fn length(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let is_vector = builder.ty(arguments[0]).is_vector();
    [builder.op(if is_vector { Op::Length } else { Op::Abs }, arguments)].into()
}

pub fn distance(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    if builder.ty(arguments[0]).is_vector() {
        return [builder.op(Op::Distance, arguments)].into();
    }
    let difference = builder.op(Op::Sub, arguments);
    [builder.op(Op::Abs, &[difference])].into()
}

/// Every half is an ordinary 32-bit float, so it is taken apart as one.
pub fn frexp(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let scalar = builder.ty(arguments[0]).scalar().unwrap_or(Scalar::Float);
    let wide = match scalar {
        Scalar::Half => builder.convert(arguments[0], Scalar::Float),
        _ => arguments[0],
    };
    let significand = builder.op(Op::Significand, &[wide]);
    let mut exponent = builder.op(Op::Exponent, &[wide]);
    if scalar == crate::types::ABSTRACT_FLOAT {
        exponent = builder.convert(exponent, crate::types::ABSTRACT_INT);
    }
    [builder.convert(significand, scalar), exponent].into()
}

/// Each lane goes into a word as a half, and comes back.
pub fn quantize(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let mut lanes = Values::new();
    for lane in 0..u32::from(result.lanes().unwrap_or(1)) {
        let mut number = arguments[0];
        if result.is_vector() {
            number = builder.extract(number, &[lane]);
        }
        let pair = builder.splat(number, 2);
        let word = builder.op(Op::PackHalf2x16, &[pair]);
        let rounded = builder.op(Op::UnpackHalf2x16, &[word]);
        lanes.push(builder.extract(rounded, &[0]));
    }
    if result.is_vector() {
        lanes = [builder.construct(result, &lanes)].into();
    }
    lanes
}

/// Joins the lanes of a vector with `op`, from the first to the last.
fn join_lanes(builder: &mut Builder, op: Op, vector: Value) -> Value {
    let mut joined = builder.extract(vector, &[0]);
    for lane in 1..u32::from(builder.ty(vector).lanes().unwrap_or(1)) {
        let next = builder.extract(vector, &[lane]);
        joined = builder.op(op, &[joined, next]);
    }
    joined
}

pub fn dot(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    if is_float(builder, arguments[0]) {
        return [builder.op(Op::Dot, arguments)].into();
    }
    let products = builder.op(Op::Mul, arguments);
    [join_lanes(builder, Op::Add, products)].into()
}

/// 31 less the index of the highest bit. For zero that index is -1.
pub fn leading_zeros(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let bits = builder.convert(arguments[0], Scalar::Uint);
    let highest = builder.op(Op::HighestBit, &[bits]);
    let last = builder.module.number(builder.ty(bits), 31.0);
    let count = builder.op(Op::Sub, &[last, highest]);
    [builder.bitcast(count, result)].into()
}

/// The index of the lowest bit. For zero that is all ones, which must become 32.
pub fn trailing_zeros(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let bits = builder.convert(arguments[0], Scalar::Uint);
    let lowest = builder.op(Op::LowestBit, &[bits]);
    let count = with_number(builder, Op::Min, lowest, 32.0);
    [builder.bitcast(count, result)].into()
}

/// `op` on a field whose offset and count, the last two arguments, are kept within the word.
fn on_field(builder: &mut Builder, op: Op, arguments: &[Value]) -> Values {
    let mut operands = Values::from(arguments);
    let first = arguments.len() - 2;
    if !arguments[first..]
        .iter()
        .all(|&each| builder.module.is_constant(each))
    {
        operands[first] = with_number(builder, Op::Min, arguments[first], 32.0);
        let width = builder.module.uint(32);
        let room = builder.op(Op::Sub, &[width, operands[first]]);
        operands[first + 1] = builder.op(Op::Min, &[arguments[first + 1], room]);
    }
    [builder.op(op, &operands)].into()
}

pub fn extract_bits(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    on_field(builder, Op::BitFieldExtract, arguments)
}

pub fn insert_bits(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    on_field(builder, Op::BitFieldInsert, arguments)
}

fn shift_lanes(builder: &mut Builder, op: Op, vector: Value, counts: [Bits; 4]) -> Value {
    let counts = builder
        .module
        .constant(Type::vector(Scalar::Uint, 4), &counts);
    builder.op(op, &[vector, counts])
}

pub fn pack(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let lanes = builder.convert(arguments[0], Scalar::Uint);
    let bytes = with_number(builder, Op::And, lanes, 255.0);
    let placed = shift_lanes(builder, Op::ShiftLeft, bytes, [0, 8, 16, 24]);
    [join_lanes(builder, Op::Or, placed)].into()
}

pub fn pack_clamped(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let ty = builder.ty(arguments[0]);
    let is_signed = ty.scalar() == Some(Scalar::Int);
    let range = if is_signed {
        [-128.0, 127.0]
    } else {
        [0.0, 255.0]
    };
    let [low, high] = range.map(|end| builder.module.number(ty, end));
    let clamped = builder.op(Op::Clamp, &[arguments[0], low, high]);
    pack(builder, &[clamped], result)
}

/// Moves each byte to the top of its lane and back down, which fills in its sign if it has one.
fn bytes_of(builder: &mut Builder, word: Value, result: Type) -> Value {
    let word = builder.convert(word, result.scalar().unwrap_or(Scalar::Uint));
    let copies = builder.splat(word, 4);
    let at_top = shift_lanes(builder, Op::ShiftLeft, copies, [24, 16, 8, 0]);
    shift_lanes(builder, Op::ShiftRight, at_top, [24; 4])
}

pub fn unpack(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    [bytes_of(builder, arguments[0], result)].into()
}

pub fn packed_dot(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let vectors = [arguments[0], arguments[1]].map(|word| bytes_of(builder, word, result));
    dot(builder, &vectors, result)
}
