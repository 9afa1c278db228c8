//! What the sized types have of their own, and dot products of integers. The functions that they
//! share with `float` and `int` are in [`common`](crate::builtins::common).

use crate::builtins::Family::{Lanes, One, Vectors};
use crate::builtins::{Layer, function as f};
use crate::profile::feature::INT64;
use crate::profile::vulkan::{FLOAT16, INT8, INT16, SIZED_TYPES};
use crate::profile::{Extension, Feature, only_with};
use shaderscope_ir::{Builder, Kinds, Op, Scalar, Type, Value, Values};
use shaderscope_tree::formula;
use shaderscope_tree::intrinsic::Intrinsic::{self, Formula};

const HALF: Kinds = Kinds::of(Scalar::Half);
/// The unsigned integers of at most 32 bits.
const SHORT: Kinds = Kinds::of(Scalar::Uint8)
    .or(Kinds::of(Scalar::Uint16))
    .or(Kinds::of(Scalar::Uint));
const LONG: Kinds = Kinds::of(Scalar::Uint64);
const SAME_BITS: Intrinsic = Formula(formula::reinterpret);
const DOT: Intrinsic = Intrinsic::Plain(Op::IntegerDot);
const DOTS: Feature = only_with(&[Extension::IntegerDot]);

const BITS_8: Kinds = Kinds::of(Scalar::Int8).or(Kinds::of(Scalar::Uint8));
const BITS_16: Kinds = Kinds::of(Scalar::Int16).or(Kinds::of(Scalar::Uint16));
const BITS_64: Kinds = Kinds::of(Scalar::Int64).or(LONG);

/// Vulkan looks at bits only in words of 32. So this applies `op` to the low word, with zeros
/// above the number's own bits, and to the high word if there is one.
fn on_words(builder: &mut Builder, op: Op, value: Value) -> (Value, Option<Value>) {
    let width = builder.ty(value).scalar().map_or(32, Scalar::width);
    let unsigned = builder.convert(value, Scalar::integer(width, false));
    let low = builder.convert(unsigned, Scalar::Uint);
    let mut high = None;
    if width == 64 {
        let shifted = with_number(builder, Op::ShiftRight, unsigned, 32);
        let word = builder.convert(shifted, Scalar::Uint);
        high = Some(builder.op(op, &[word]));
    }
    (builder.op(op, &[low]), high)
}

fn with_number(builder: &mut Builder, op: Op, value: Value, number: u32) -> Value {
    let number = builder.module.number(builder.ty(value), number.into());
    builder.op(op, &[value, number])
}

/// By way of `int`, so that -1 stays -1 at every width.
fn as_result(builder: &mut Builder, value: Value, result: Type) -> Values {
    let signed = builder.convert(value, Scalar::Int);
    [builder.convert(signed, result.scalar().unwrap_or(Scalar::Int))].into()
}

fn bit_count(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let (mut count, high) = on_words(builder, Op::BitCount, arguments[0]);
    if let Some(high) = high {
        count = builder.op(Op::Add, &[count, high]);
    }
    as_result(builder, count, result)
}

fn lowest_bit(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let (mut place, high) = on_words(builder, Op::LowestBit, arguments[0]);
    if let Some(high) = high {
        // A word with no bit set gives all ones, which is the largest unsigned number.
        let high = with_number(builder, Op::Or, high, 32);
        place = builder.op(Op::Min, &[place, high]);
    }
    as_result(builder, place, result)
}

fn highest_bit(builder: &mut Builder, arguments: &[Value], result: Type) -> Values {
    let mut value = arguments[0];
    if let Some(scalar) = builder.ty(value).scalar()
        && scalar.is_signed()
    {
        // In a negative number it is the highest zero that counts.
        let signs = with_number(builder, Op::ShiftRight, value, scalar.width() - 1);
        value = builder.op(Op::Xor, &[value, signs]);
    }
    let (mut place, high) = on_words(builder, Op::HighestBit, value);
    if let Some(high) = high {
        // With a sign, all ones are less than any place.
        let high = with_number(builder, Op::Or, high, 32);
        let places = [place, high].map(|each| builder.convert(each, Scalar::Int));
        place = builder.op(Op::Max, &places);
    }
    as_result(builder, place, result)
}

#[rustfmt::skip]
pub static LAYER: Layer = Layer { variables: &[], functions: &[
    f("halfBitsToInt16", "I16(T)", Lanes(HALF), SAME_BITS, FLOAT16),
    f("halfBitsToUint16", "U16(T)", Lanes(HALF), SAME_BITS, FLOAT16),
    f("float16BitsToInt16", "I16(T)", Lanes(HALF), SAME_BITS, FLOAT16),
    f("float16BitsToUint16", "U16(T)", Lanes(HALF), SAME_BITS, FLOAT16),
    f("int16BitsToHalf", "T(I16)", Lanes(HALF), SAME_BITS, FLOAT16),
    f("uint16BitsToHalf", "T(U16)", Lanes(HALF), SAME_BITS, FLOAT16),
    f("int16BitsToFloat16", "T(I16)", Lanes(HALF), SAME_BITS, FLOAT16),
    f("uint16BitsToFloat16", "T(U16)", Lanes(HALF), SAME_BITS, FLOAT16),

    f("bitCount", "signed(T)", Lanes(BITS_8), Formula(bit_count), INT8),
    f("bitCount", "signed(T)", Lanes(BITS_16), Formula(bit_count), INT16),
    f("bitCount", "signed(T)", Lanes(BITS_64), Formula(bit_count), INT64),
    f("findLSB", "signed(T)", Lanes(BITS_8), Formula(lowest_bit), INT8),
    f("findLSB", "signed(T)", Lanes(BITS_16), Formula(lowest_bit), INT16),
    f("findLSB", "signed(T)", Lanes(BITS_64), Formula(lowest_bit), INT64),
    f("findMSB", "signed(T)", Lanes(BITS_8), Formula(highest_bit), INT8),
    f("findMSB", "signed(T)", Lanes(BITS_16), Formula(highest_bit), INT16),
    f("findMSB", "signed(T)", Lanes(BITS_64), Formula(highest_bit), INT64),
    f("frexp", "T(T, out I16)", Lanes(HALF), Formula(formula::frexp), FLOAT16),

    f("packFloat2x16", "uint(f16vec2)", One, SAME_BITS, FLOAT16),
    f("unpackFloat2x16", "f16vec2(uint)", One, SAME_BITS, FLOAT16),
    f("packInt2x16", "int(i16vec2)", One, SAME_BITS, INT16),
    f("unpackInt2x16", "i16vec2(int)", One, SAME_BITS, INT16),
    f("packUint2x16", "uint(u16vec2)", One, SAME_BITS, INT16),
    f("unpackUint2x16", "u16vec2(uint)", One, SAME_BITS, INT16),
    f("packInt4x16", "int64_t(i16vec4)", One, SAME_BITS, INT16),
    f("unpackInt4x16", "i16vec4(int64_t)", One, SAME_BITS, INT16),
    f("packUint4x16", "uint64_t(u16vec4)", One, SAME_BITS, INT16),
    f("unpackUint4x16", "u16vec4(uint64_t)", One, SAME_BITS, INT16),
    f("pack16", "int16_t(i8vec2)", One, SAME_BITS, SIZED_TYPES),
    f("pack16", "uint16_t(u8vec2)", One, SAME_BITS, SIZED_TYPES),
    f("pack32", "int(i8vec4)", One, SAME_BITS, SIZED_TYPES),
    f("pack32", "uint(u8vec4)", One, SAME_BITS, SIZED_TYPES),
    f("pack32", "int(i16vec2)", One, SAME_BITS, SIZED_TYPES),
    f("pack32", "uint(u16vec2)", One, SAME_BITS, SIZED_TYPES),
    f("pack64", "int64_t(i16vec4)", One, SAME_BITS, SIZED_TYPES),
    f("pack64", "uint64_t(u16vec4)", One, SAME_BITS, SIZED_TYPES),
    f("pack64", "int64_t(ivec2)", One, SAME_BITS, SIZED_TYPES),
    f("pack64", "uint64_t(uvec2)", One, SAME_BITS, SIZED_TYPES),
    f("unpack8", "i8vec2(int16_t)", One, SAME_BITS, SIZED_TYPES),
    f("unpack8", "u8vec2(uint16_t)", One, SAME_BITS, SIZED_TYPES),
    f("unpack8", "i8vec4(int)", One, SAME_BITS, SIZED_TYPES),
    f("unpack8", "u8vec4(uint)", One, SAME_BITS, SIZED_TYPES),
    f("unpack16", "i16vec2(int)", One, SAME_BITS, SIZED_TYPES),
    f("unpack16", "u16vec2(uint)", One, SAME_BITS, SIZED_TYPES),
    f("unpack16", "i16vec4(int64_t)", One, SAME_BITS, SIZED_TYPES),
    f("unpack16", "u16vec4(uint64_t)", One, SAME_BITS, SIZED_TYPES),
    f("unpack32", "ivec2(int64_t)", One, SAME_BITS, SIZED_TYPES),
    f("unpack32", "uvec2(uint64_t)", One, SAME_BITS, SIZED_TYPES),

    f("dotEXT", "uint(T, T)", Vectors(SHORT), DOT, DOTS),
    f("dotEXT", "int(signed, T)", Vectors(SHORT), DOT, DOTS),
    f("dotEXT", "int(T, signed)", Vectors(SHORT), DOT, DOTS),
    f("dotEXT", "int(signed, signed)", Vectors(SHORT), DOT, DOTS),
    f("dotEXT", "uint64_t(T, T)", Vectors(LONG), DOT, DOTS),
    f("dotEXT", "int64_t(signed, T)", Vectors(LONG), DOT, DOTS),
    f("dotEXT", "int64_t(T, signed)", Vectors(LONG), DOT, DOTS),
    f("dotEXT", "int64_t(signed, signed)", Vectors(LONG), DOT, DOTS),
    f("dotAccSatEXT", "uint(T, T, uint)", Vectors(SHORT), DOT, DOTS),
    f("dotAccSatEXT", "int(signed, T, int)", Vectors(SHORT), DOT, DOTS),
    f("dotAccSatEXT", "int(T, signed, int)", Vectors(SHORT), DOT, DOTS),
    f("dotAccSatEXT", "int(signed, signed, int)", Vectors(SHORT), DOT, DOTS),
    f("dotAccSatEXT", "uint64_t(T, T, uint64_t)", Vectors(LONG), DOT, DOTS),
    f("dotAccSatEXT", "int64_t(signed, T, int64_t)", Vectors(LONG), DOT, DOTS),
    f("dotAccSatEXT", "int64_t(T, signed, int64_t)", Vectors(LONG), DOT, DOTS),
    f("dotAccSatEXT", "int64_t(signed, signed, int64_t)", Vectors(LONG), DOT, DOTS),
    f("dotPacked4x8EXT", "uint(uint, uint)", One, DOT, DOTS),
    f("dotPacked4x8EXT", "int(int, uint)", One, DOT, DOTS),
    f("dotPacked4x8EXT", "int(uint, int)", One, DOT, DOTS),
    f("dotPacked4x8EXT", "int(int, int)", One, DOT, DOTS),
    f("dotPacked4x8AccSatEXT", "uint(uint, uint, uint)", One, DOT, DOTS),
    f("dotPacked4x8AccSatEXT", "int(int, uint, int)", One, DOT, DOTS),
    f("dotPacked4x8AccSatEXT", "int(uint, int, int)", One, DOT, DOTS),
    f("dotPacked4x8AccSatEXT", "int(int, int, int)", One, DOT, DOTS),
]};
