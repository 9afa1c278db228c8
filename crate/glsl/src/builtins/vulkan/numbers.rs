//! What the sized types have of their own, and dot products of integers. The functions that they
//! share with `float` and `int` are in [`common`](crate::builtins::common).

use crate::builtins::Family::{Lanes, One, Vectors};
use crate::builtins::{Layer, function as f};
use crate::profile::vulkan::{FLOAT16, INT16, SIZED_TYPES};
use crate::profile::{Extension, Feature, only_with};
use shaderscope_ir::{Kinds, Op, Scalar};
use shaderscope_tree::formula;
use shaderscope_tree::intrinsic::Intrinsic;

const HALF: Kinds = Kinds::of(Scalar::Half);
/// The unsigned integers of at most 32 bits.
const SHORT: Kinds = Kinds::of(Scalar::Uint8)
    .or(Kinds::of(Scalar::Uint16))
    .or(Kinds::of(Scalar::Uint));
const LONG: Kinds = Kinds::of(Scalar::Uint64);
const SAME_BITS: Intrinsic = Intrinsic::Formula(formula::reinterpret);
const DOT: Intrinsic = Intrinsic::Plain(Op::IntegerDot);
const DOTS: Feature = only_with(&[Extension::IntegerDot]);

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
