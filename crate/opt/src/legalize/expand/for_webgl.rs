//! Spells out the functions that WGSL has and GLSL ES 3.00 lacks, so that WebGL2 can stand in for
//! WebGPU.
//!
//! ```text
//! %n: uint = bit_count %x    =>    %1: uint = and %x, 0x55555555u
//!                                  %2: uint = and (shift_right %x, 1u), 0x55555555u
//!                                  %3: uint = add %1, %2
//!                                  … and so on for groups of 2, 4, 8 and 16 bits
//! ```

use super::{bits_of, with_number};
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::{Builder, Module, Op, Scalar, Type, Value};

pub const PASS: Pass = Pass {
    name: "expand-for-webgl",
    help: "Spells out the operations that WebGL2 lacks",
    run,
};

const WORD_BITS: u32 = 32;
/// For each width, the mask of every other group of that many bits.
const GROUPS: [(u32, u32); 5] = [
    (1, 0x5555_5555),
    (2, 0x3333_3333),
    (4, 0x0f0f_0f0f),
    (8, 0x00ff_00ff),
    (16, 0xffff),
];

fn run(module: &mut Module, _: &mut Context) -> bool {
    rewrite(module, |builder, inst| {
        let data = &mut builder.module[inst];
        // WebGL2 has one kind of derivative, which is the GPU's choice of the two.
        data.op = match data.op {
            Op::DxFine | Op::DxCoarse => Op::Dx,
            Op::DyFine | Op::DyCoarse => Op::Dy,
            Op::FwidthFine | Op::FwidthCoarse => Op::Fwidth,
            op => {
                let operands = data.operands.clone();
                return expand(builder, op, &operands).into();
            }
        };
        Action::Changed
    })
}

fn expand(builder: &mut Builder, op: Op, operands: &[Value]) -> Option<Value> {
    // Computes on `x` as unsigned bits, and gives the result the type of `x`.
    let on_bits = |builder: &mut Builder, x: Value, compute: fn(&mut Builder, Value) -> Value| {
        let bits = bits_of(builder, x);
        let result = compute(builder, bits);
        builder.bitcast(result, builder.ty(x))
    };
    Some(match (op, operands) {
        (Op::BitCount, &[x]) => on_bits(builder, x, count_bits),
        (Op::BitReverse, &[x]) => on_bits(builder, x, reverse_bits),
        (Op::LowestBit, &[x]) => on_bits(builder, x, lowest_bit),
        (Op::HighestBit, &[x]) => {
            let magnitude = without_sign_bits(builder, x);
            on_bits(builder, magnitude, highest_bit)
        }
        (Op::BitFieldExtract, &[x, offset, count]) => extract_field(builder, x, offset, count),
        (Op::BitFieldInsert, &[x, field, offset, count]) => {
            insert_field(builder, [x, field, offset, count])
        }
        (Op::Ldexp, &[x, exponent]) => times_power_of_two(builder, x, exponent),
        (Op::PackUnorm4x8, &[numbers]) => pack_bytes(builder, numbers, 0.0, 255.0),
        (Op::PackSnorm4x8, &[numbers]) => pack_bytes(builder, numbers, -1.0, 127.0),
        (Op::UnpackUnorm4x8, &[word]) => unpack_bytes(builder, word, Scalar::Uint, 255.0),
        (Op::UnpackSnorm4x8, &[word]) => unpack_bytes(builder, word, Scalar::Int, 127.0),
        _ => return None,
    })
}

/// Splits the bits into the even and the odd groups of one width. The odd ones are moved down into
/// the places of the even ones.
fn deal(builder: &mut Builder, bits: Value, (width, mask): (u32, u32)) -> (Value, Value) {
    let shifted = with_number(builder, Op::ShiftRight, bits, width);
    (
        with_number(builder, Op::And, bits, mask),
        with_number(builder, Op::And, shifted, mask),
    )
}

/// Adds neighbouring groups, of twice the width each time.
fn count_bits(builder: &mut Builder, mut bits: Value) -> Value {
    for group in GROUPS {
        let (even, odd) = deal(builder, bits, group);
        bits = builder.op(Op::Add, &[even, odd]);
    }
    bits
}

/// Swaps neighbouring groups, of twice the width each time.
fn reverse_bits(builder: &mut Builder, mut bits: Value) -> Value {
    for group in GROUPS {
        let (even, odd) = deal(builder, bits, group);
        let raised = with_number(builder, Op::ShiftLeft, even, group.0);
        bits = builder.op(Op::Or, &[raised, odd]);
    }
    bits
}

/// Sets every bit below the highest, and counts them. For no bit at all, 0 - 1 gives all ones.
fn highest_bit(builder: &mut Builder, mut bits: Value) -> Value {
    for (width, _) in GROUPS {
        let shifted = with_number(builder, Op::ShiftRight, bits, width);
        bits = builder.op(Op::Or, &[bits, shifted]);
    }
    let count = count_bits(builder, bits);
    with_number(builder, Op::Sub, count, 1)
}

/// `x & -x` keeps only the lowest bit.
fn lowest_bit(builder: &mut Builder, bits: Value) -> Value {
    let zero = builder.module.zero(builder.ty(bits));
    let negative = builder.op(Op::Sub, &[zero, bits]);
    let lowest = builder.op(Op::And, &[bits, negative]);
    highest_bit(builder, lowest)
}

/// The highest bit of a negative number is its highest zero.
fn without_sign_bits(builder: &mut Builder, x: Value) -> Value {
    if builder.ty(x).scalar() != Some(Scalar::Int) {
        return x;
    }
    let sign = with_number(builder, Op::ShiftRight, x, WORD_BITS - 1);
    builder.op(Op::Xor, &[x, sign])
}

/// A count of bits, in each lane of `like`.
fn spread_count(builder: &mut Builder, count: Value, like: Value) -> Value {
    let count = bits_of(builder, count);
    builder.splat(count, builder.ty(like).lanes().unwrap_or(1))
}

/// The shift that leaves `used` bits of a word. A shift by 32 is undefined, so it is taken modulo
/// that.
fn spare_bits(builder: &mut Builder, used: Value) -> Value {
    let all = builder.module.number(builder.ty(used), WORD_BITS.into());
    let spare = builder.op(Op::Sub, &[all, used]);
    with_number(builder, Op::And, spare, WORD_BITS - 1)
}

/// Moves the field to the top and back down, which brings its sign along.
fn extract_field(builder: &mut Builder, x: Value, offset: Value, count: Value) -> Value {
    let offset = spread_count(builder, offset, x);
    let count = spread_count(builder, count, x);
    let end = builder.op(Op::Add, &[offset, count]);
    let above = spare_bits(builder, end);
    let around = spare_bits(builder, count);
    let at_top = builder.op(Op::ShiftLeft, &[x, above]);
    let field = builder.op(Op::ShiftRight, &[at_top, around]);
    let is_empty = with_number(builder, Op::Eq, count, 0);
    let zero = builder.module.zero(builder.ty(x));
    builder.op(Op::Select, &[is_empty, zero, field])
}

fn insert_field(builder: &mut Builder, [x, field, offset, count]: [Value; 4]) -> Value {
    let offset = spread_count(builder, offset, x);
    let count = spread_count(builder, count, x);
    let offset = with_number(builder, Op::And, offset, WORD_BITS - 1);
    let ones = builder.module.number(builder.ty(count), u32::MAX.into());
    let around = spare_bits(builder, count);
    let low_mask = builder.op(Op::ShiftRight, &[ones, around]);
    let mask = builder.op(Op::ShiftLeft, &[low_mask, offset]);
    let mask = builder.bitcast(mask, builder.ty(x));

    let moved = builder.op(Op::ShiftLeft, &[field, offset]);
    let differences = builder.op(Op::Xor, &[x, moved]);
    let flips = builder.op(Op::And, &[differences, mask]);
    let inserted = builder.op(Op::Xor, &[x, flips]);
    let is_empty = with_number(builder, Op::Eq, count, 0);
    builder.op(Op::Select, &[is_empty, x, inserted])
}

/// `ldexp`. `exp2` may be off in its last bit, so each power of two is made from its bits. One
/// float cannot hold every power that is needed, so `x` is multiplied by two of them.
fn times_power_of_two(builder: &mut Builder, mut x: Value, exponent: Value) -> Value {
    const BIAS: u32 = 127;
    let ty = builder.ty(exponent);
    let lowest = builder.module.number(ty, -252.0);
    let highest = builder.module.number(ty, 254.0);
    let exponent = builder.op(Op::Clamp, &[exponent, lowest, highest]);
    let half = with_number(builder, Op::ShiftRight, exponent, 1);
    let rest = builder.op(Op::Sub, &[exponent, half]);
    for part in [half, rest] {
        let biased = with_number(builder, Op::Add, part, BIAS);
        let bits = with_number(builder, Op::ShiftLeft, biased, super::FRACTION_WIDTH);
        let power = builder.bitcast(bits, builder.ty(x));
        x = builder.op(Op::Mul, &[x, power]);
    }
    x
}

fn pack_bytes(builder: &mut Builder, numbers: Value, least: f64, scale: f64) -> Value {
    let least = builder.module.number(Type::VEC4, least);
    let most = builder.module.number(Type::VEC4, 1.0);
    let scale = builder.module.number(Type::VEC4, scale);
    let clamped = builder.op(Op::Clamp, &[numbers, least, most]);
    let scaled = builder.op(Op::Mul, &[clamped, scale]);
    let rounded = builder.op(Op::RoundEven, &[scaled]);
    let whole = builder.convert(rounded, Scalar::Int);
    let bits = bits_of(builder, whole);
    let bytes = with_number(builder, Op::And, bits, 0xff);
    let places = builder.module.constant(builder.ty(bytes), &[0, 8, 16, 24]);
    let placed = builder.op(Op::ShiftLeft, &[bytes, places]);
    let mut word = builder.extract(placed, &[0]);
    for lane in 1..4 {
        let byte = builder.extract(placed, &[lane]);
        word = builder.op(Op::Or, &[word, byte]);
    }
    word
}

fn unpack_bytes(builder: &mut Builder, word: Value, kind: Scalar, scale: f64) -> Value {
    let words = builder.splat(word, 4);
    let above = builder.module.constant(builder.ty(words), &[24, 16, 8, 0]);
    let at_top = builder.op(Op::ShiftLeft, &[words, above]);
    let at_top = builder.convert(at_top, kind);
    let bytes = with_number(builder, Op::ShiftRight, at_top, 24);
    let numbers = builder.convert(bytes, Scalar::Float);
    let scale = builder.module.number(Type::VEC4, scale);
    let least = builder.module.number(Type::VEC4, -1.0);
    let scaled = builder.op(Op::Div, &[numbers, scale]);
    builder.op(Op::Max, &[scaled, least])
}
