//! The functions on numbers that every stage and dialect has.

use super::Family::{Lanes, Matrices, One, Scalars, Squares, Vectors};
use super::{Layer, function as f};
use crate::profile::Extension::{
    BitEncoding, ComputeShader, GpuShader5, Int64, IntegerMix, Packing, StorageBuffers,
};
use crate::profile::feature::{
    ALWAYS, ATOMIC_COUNTERS, BIT_FIELDS, DESKTOP, DOUBLES, GPU_SHADER5, IMAGES, INT64, MODERN,
    NON_UNIFORM, STRINGS,
};
use crate::profile::{Feature, NEVER, since};
use shaderscope_ir::spirv::{MemorySemantics as Memory, Scope};
use shaderscope_ir::{Kinds, Op, Scalar};
use shaderscope_tree::formula;
use shaderscope_tree::intrinsic::Intrinsic::{
    self, Atomic, Barrier, Count, Counter, Formula, Plain, Print, Spread, Zero,
};

pub const FLOAT: Kinds = Kinds::FLOAT32;
/// Float, and the half where there is one.
const NARROW: Kinds = Kinds::NARROW;
/// Those and double.
pub const REAL: Kinds = Kinds::FLOAT;
const BOOL: Kinds = Kinds::BOOL;
const INTEGER: Kinds = Kinds::INTEGER;
const WORD: Kinds = Kinds::INTEGER32;
const UINT: Kinds = Kinds::of(Scalar::Uint);
const DOUBLE: Kinds = Kinds::of(Scalar::Double);

const BIT_CASTS: Feature = since(300, 330).or(&[BitEncoding, GpuShader5]);
const PACK_16: Feature = since(300, 420).or(&[Packing]);
const PACK_8: Feature = since(310, 400).or(&[Packing, GpuShader5]);
const SELECT_ANY: Feature = since(310, 450).or(&[Int64, IntegerMix]);
const ATOMICS: Feature = since(310, 430)
    .or(&[StorageBuffers, ComputeShader])
    .sksl(NEVER);
const BARRIERS: Feature = since(310, 430).or(&[ComputeShader]);
const LATEST: Feature = since(NEVER, 460);
pub const ALL_MEMORY: Memory = Memory::UNIFORM_MEMORY
    .union(Memory::WORKGROUP_MEMORY)
    .union(Memory::IMAGE_MEMORY);

#[rustfmt::skip]
pub static LAYER: Layer = Layer { variables: &[], functions: &[
    f("radians", "T(T)", Lanes(NARROW), Plain(Op::Radians), ALWAYS),
    f("degrees", "T(T)", Lanes(NARROW), Plain(Op::Degrees), ALWAYS),
    f("sin", "T(T)", Lanes(NARROW), Plain(Op::Sin), ALWAYS),
    f("cos", "T(T)", Lanes(NARROW), Plain(Op::Cos), ALWAYS),
    f("tan", "T(T)", Lanes(NARROW), Plain(Op::Tan), ALWAYS),
    f("asin", "T(T)", Lanes(NARROW), Plain(Op::Asin), ALWAYS),
    f("acos", "T(T)", Lanes(NARROW), Plain(Op::Acos), ALWAYS),
    f("atan", "T(T)", Lanes(NARROW), Plain(Op::Atan), ALWAYS),
    f("atan", "T(T, T)", Lanes(NARROW), Plain(Op::Atan2), ALWAYS),
    f("sinh", "T(T)", Lanes(NARROW), Plain(Op::Sinh), MODERN),
    f("cosh", "T(T)", Lanes(NARROW), Plain(Op::Cosh), MODERN),
    f("tanh", "T(T)", Lanes(NARROW), Plain(Op::Tanh), MODERN),
    f("asinh", "T(T)", Lanes(NARROW), Plain(Op::Asinh), MODERN),
    f("acosh", "T(T)", Lanes(NARROW), Plain(Op::Acosh), MODERN),
    f("atanh", "T(T)", Lanes(NARROW), Plain(Op::Atanh), MODERN),
    f("pow", "T(T, T)", Lanes(NARROW), Plain(Op::Pow), ALWAYS),
    f("exp", "T(T)", Lanes(NARROW), Plain(Op::Exp), ALWAYS),
    f("log", "T(T)", Lanes(NARROW), Plain(Op::Log), ALWAYS),
    f("exp2", "T(T)", Lanes(NARROW), Plain(Op::Exp2), ALWAYS),
    f("log2", "T(T)", Lanes(NARROW), Plain(Op::Log2), ALWAYS),
    f("sqrt", "T(T)", Lanes(REAL), Plain(Op::Sqrt), ALWAYS),
    f("inversesqrt", "T(T)", Lanes(REAL), Plain(Op::InverseSqrt), ALWAYS),

    f("abs", "T(T)", Lanes(REAL), Plain(Op::Abs), ALWAYS),
    f("abs", "T(T)", Lanes(Kinds::SIGNED), Plain(Op::Abs), MODERN),
    f("sign", "T(T)", Lanes(REAL), Plain(Op::Sign), ALWAYS),
    f("sign", "T(T)", Lanes(Kinds::SIGNED), Plain(Op::Sign), MODERN),
    f("floor", "T(T)", Lanes(REAL), Plain(Op::Floor), ALWAYS),
    f("ceil", "T(T)", Lanes(REAL), Plain(Op::Ceil), ALWAYS),
    f("fract", "T(T)", Lanes(REAL), Plain(Op::Fract), ALWAYS),
    f("trunc", "T(T)", Lanes(REAL), Plain(Op::Trunc), MODERN),
    f("round", "T(T)", Lanes(REAL), Plain(Op::Round), MODERN),
    f("roundEven", "T(T)", Lanes(REAL), Plain(Op::RoundEven), MODERN),
    f("mod", "T(T, T)", Lanes(REAL), Plain(Op::Mod), ALWAYS),
    f("mod", "T(T, S)", Vectors(REAL), Spread(Op::Mod), ALWAYS),
    f("modf", "T(T, out T)", Lanes(REAL), Formula(formula::modf), MODERN),
    f("min", "T(T, T)", Lanes(REAL), Plain(Op::Min), ALWAYS),
    f("min", "T(T, S)", Vectors(REAL), Spread(Op::Min), ALWAYS),
    f("min", "T(T, T)", Lanes(INTEGER), Plain(Op::Min), MODERN),
    f("min", "T(T, S)", Vectors(INTEGER), Spread(Op::Min), MODERN),
    f("max", "T(T, T)", Lanes(REAL), Plain(Op::Max), ALWAYS),
    f("max", "T(T, S)", Vectors(REAL), Spread(Op::Max), ALWAYS),
    f("max", "T(T, T)", Lanes(INTEGER), Plain(Op::Max), MODERN),
    f("max", "T(T, S)", Vectors(INTEGER), Spread(Op::Max), MODERN),
    f("clamp", "T(T, T, T)", Lanes(REAL), Plain(Op::Clamp), ALWAYS),
    f("clamp", "T(T, S, S)", Vectors(REAL), Spread(Op::Clamp), ALWAYS),
    f("clamp", "T(T, T, T)", Lanes(INTEGER), Plain(Op::Clamp), MODERN),
    f("clamp", "T(T, S, S)", Vectors(INTEGER), Spread(Op::Clamp), MODERN),
    f("mix", "T(T, T, T)", Lanes(REAL), Plain(Op::Mix), ALWAYS),
    f("mix", "T(T, T, S)", Vectors(REAL), Spread(Op::Mix), ALWAYS),
    f("mix", "T(T, T, B)", Lanes(REAL), Formula(formula::choose), MODERN),
    f("mix", "T(T, T, B)", Lanes(INTEGER.or(BOOL)), Formula(formula::choose), SELECT_ANY.sksl(300)),
    f("step", "T(T, T)", Lanes(REAL), Plain(Op::Step), ALWAYS),
    f("step", "T(S, T)", Vectors(REAL), Spread(Op::Step), ALWAYS),
    f("smoothstep", "T(T, T, T)", Lanes(REAL), Plain(Op::Smoothstep), ALWAYS),
    f("smoothstep", "T(S, S, T)", Vectors(REAL), Spread(Op::Smoothstep), ALWAYS),
    f("isnan", "B(T)", Lanes(REAL), Plain(Op::IsNan), MODERN),
    f("isinf", "B(T)", Lanes(REAL), Plain(Op::IsInf), MODERN),
    f("fma", "T(T, T, T)", Lanes(NARROW), Plain(Op::Fma), GPU_SHADER5.sksl(310)),
    f("fma", "T(T, T, T)", Lanes(DOUBLE), Plain(Op::Fma), DOUBLES),
    f("frexp", "T(T, out I)", Lanes(NARROW), Formula(formula::frexp), BIT_FIELDS),
    f("frexp", "T(T, out I)", Lanes(DOUBLE), Formula(formula::frexp), DOUBLES),
    f("ldexp", "T(T, I)", Lanes(NARROW), Plain(Op::Ldexp), BIT_FIELDS),
    f("ldexp", "T(T, I)", Lanes(DOUBLE), Plain(Op::Ldexp), DOUBLES),

    f("floatBitsToInt", "I(T)", Lanes(FLOAT), Formula(formula::reinterpret), BIT_CASTS),
    f("floatBitsToUint", "U(T)", Lanes(FLOAT), Formula(formula::reinterpret), BIT_CASTS),
    f("intBitsToFloat", "T(I)", Lanes(FLOAT), Formula(formula::reinterpret), BIT_CASTS),
    f("uintBitsToFloat", "T(U)", Lanes(FLOAT), Formula(formula::reinterpret), BIT_CASTS),
    f("doubleBitsToInt64", "L(T)", Lanes(DOUBLE), Formula(formula::reinterpret), INT64),
    f("doubleBitsToUint64", "UL(T)", Lanes(DOUBLE), Formula(formula::reinterpret), INT64),
    f("int64BitsToDouble", "T(L)", Lanes(DOUBLE), Formula(formula::reinterpret), INT64),
    f("uint64BitsToDouble", "T(UL)", Lanes(DOUBLE), Formula(formula::reinterpret), INT64),
    f("packDouble2x32", "double(uvec2)", One, Formula(formula::reinterpret), DOUBLES),
    f("unpackDouble2x32", "uvec2(double)", One, Formula(formula::reinterpret), DOUBLES),
    f("packInt2x32", "int64_t(ivec2)", One, Formula(formula::reinterpret), INT64),
    f("unpackInt2x32", "ivec2(int64_t)", One, Formula(formula::reinterpret), INT64),
    f("packUint2x32", "uint64_t(uvec2)", One, Formula(formula::reinterpret), INT64),
    f("unpackUint2x32", "uvec2(uint64_t)", One, Formula(formula::reinterpret), INT64),
    f("packUnorm2x16", "uint(vec2)", One, Plain(Op::PackUnorm2x16), since(300, 400).or(&[Packing, GpuShader5])),
    f("unpackUnorm2x16", "vec2(uint)", One, Plain(Op::UnpackUnorm2x16), since(300, 400).or(&[Packing, GpuShader5])),
    f("packSnorm2x16", "uint(vec2)", One, Plain(Op::PackSnorm2x16), PACK_16),
    f("unpackSnorm2x16", "vec2(uint)", One, Plain(Op::UnpackSnorm2x16), PACK_16),
    f("packHalf2x16", "uint(vec2)", One, Plain(Op::PackHalf2x16), PACK_16),
    f("unpackHalf2x16", "vec2(uint)", One, Plain(Op::UnpackHalf2x16), PACK_16),
    f("packUnorm4x8", "uint(vec4)", One, Plain(Op::PackUnorm4x8), PACK_8),
    f("unpackUnorm4x8", "vec4(uint)", One, Plain(Op::UnpackUnorm4x8), PACK_8),
    f("packSnorm4x8", "uint(vec4)", One, Plain(Op::PackSnorm4x8), PACK_8),
    f("unpackSnorm4x8", "vec4(uint)", One, Plain(Op::UnpackSnorm4x8), PACK_8),

    f("length", "S(T)", Lanes(REAL), Plain(Op::Length), ALWAYS),
    f("distance", "S(T, T)", Lanes(REAL), Plain(Op::Distance), ALWAYS),
    f("dot", "S(T, T)", Vectors(REAL), Plain(Op::Dot), ALWAYS),
    f("dot", "T(T, T)", Scalars(REAL), Plain(Op::Mul), ALWAYS),
    f("cross", "S3(S3, S3)", Scalars(REAL), Plain(Op::Cross), ALWAYS),
    f("normalize", "T(T)", Lanes(REAL), Plain(Op::Normalize), ALWAYS),
    f("faceforward", "T(T, T, T)", Lanes(REAL), Plain(Op::FaceForward), ALWAYS),
    f("reflect", "T(T, T)", Lanes(REAL), Plain(Op::Reflect), ALWAYS),
    f("refract", "T(T, T, S)", Lanes(REAL), Plain(Op::Refract), ALWAYS),
    f("matrixCompMult", "T(T, T)", Matrices, Formula(formula::component_product), ALWAYS),
    f("outerProduct", "T(C, R)", Matrices, Plain(Op::OuterProduct), since(300, 120)),
    f("transpose", "T'(T)", Matrices, Plain(Op::Transpose), since(300, 120)),
    f("determinant", "S(T)", Squares, Plain(Op::Determinant), since(300, 150)),
    f("inverse", "T(T)", Squares, Plain(Op::Inverse), since(300, 140).sksl(100)),

    f("noise1", "float(T)", Lanes(FLOAT), Zero, DESKTOP),
    f("noise2", "vec2(T)", Lanes(FLOAT), Zero, DESKTOP),
    f("noise3", "vec3(T)", Lanes(FLOAT), Zero, DESKTOP),
    f("noise4", "vec4(T)", Lanes(FLOAT), Zero, DESKTOP),

    f("lessThan", "B(T, T)", Vectors(Kinds::NUMBER), Plain(Op::Lt), ALWAYS),
    f("lessThanEqual", "B(T, T)", Vectors(Kinds::NUMBER), Plain(Op::Le), ALWAYS),
    f("greaterThan", "B(T, T)", Vectors(Kinds::NUMBER), Plain(Op::Gt), ALWAYS),
    f("greaterThanEqual", "B(T, T)", Vectors(Kinds::NUMBER), Plain(Op::Ge), ALWAYS),
    f("equal", "B(T, T)", Vectors(Kinds::ANY), Plain(Op::Eq), ALWAYS),
    f("notEqual", "B(T, T)", Vectors(Kinds::ANY), Plain(Op::Ne), ALWAYS),
    f("any", "bool(T)", Vectors(BOOL), Plain(Op::Any), ALWAYS),
    f("all", "bool(T)", Vectors(BOOL), Plain(Op::All), ALWAYS),
    f("not", "T(T)", Vectors(BOOL), Plain(Op::Not), ALWAYS),

    f("uaddCarry", "T(T, T, out T)", Lanes(UINT), Formula(formula::add_with_carry), BIT_FIELDS),
    f("usubBorrow", "T(T, T, out T)", Lanes(UINT), Formula(formula::subtract_with_borrow), BIT_FIELDS),
    f("umulExtended", "void(T, T, out T, out T)", Lanes(UINT), Formula(formula::wide_product), BIT_FIELDS),
    f("imulExtended", "void(I, I, out I, out I)", Lanes(UINT), Formula(formula::wide_product), BIT_FIELDS),
    f("bitfieldExtract", "T(T, int, int)", Lanes(WORD), Plain(Op::BitFieldExtract), BIT_FIELDS),
    f("bitfieldInsert", "T(T, T, int, int)", Lanes(WORD), Plain(Op::BitFieldInsert), BIT_FIELDS),
    f("bitfieldReverse", "T(T)", Lanes(WORD), Plain(Op::BitReverse), BIT_FIELDS),
    f("bitCount", "I(T)", Lanes(WORD), Plain(Op::BitCount), BIT_FIELDS),
    f("findLSB", "I(T)", Lanes(WORD), Plain(Op::LowestBit), BIT_FIELDS),
    f("findMSB", "I(T)", Lanes(WORD), Plain(Op::HighestBit), BIT_FIELDS),

    f("atomicAdd", "T(place T, T)", Scalars(WORD), Atomic(Op::AtomicAdd), ATOMICS),
    f("atomicMin", "T(place T, T)", Scalars(WORD), Atomic(Op::AtomicMin), ATOMICS),
    f("atomicMax", "T(place T, T)", Scalars(WORD), Atomic(Op::AtomicMax), ATOMICS),
    f("atomicAnd", "T(place T, T)", Scalars(WORD), Atomic(Op::AtomicAnd), ATOMICS),
    f("atomicOr", "T(place T, T)", Scalars(WORD), Atomic(Op::AtomicOr), ATOMICS),
    f("atomicXor", "T(place T, T)", Scalars(WORD), Atomic(Op::AtomicXor), ATOMICS),
    f("atomicExchange", "T(place T, T)", Scalars(WORD), Atomic(Op::AtomicExchange), ATOMICS),
    f("atomicCompSwap", "T(place T, T, T)", Scalars(WORD), Atomic(Op::AtomicCompareExchange), ATOMICS),
    f("atomicCounter", "uint(atomic_uint)", One, Count(0), ATOMIC_COUNTERS),
    f("atomicCounterIncrement", "uint(atomic_uint)", One, Count(1), ATOMIC_COUNTERS),
    f("atomicCounterDecrement", "uint(atomic_uint)", One, Count(-1), ATOMIC_COUNTERS),
    f("atomicCounterAdd", "uint(atomic_uint, uint)", One, Counter(Op::AtomicAdd), LATEST),
    f("atomicCounterMin", "uint(atomic_uint, uint)", One, Counter(Op::AtomicMin), LATEST),
    f("atomicCounterMax", "uint(atomic_uint, uint)", One, Counter(Op::AtomicMax), LATEST),
    f("atomicCounterAnd", "uint(atomic_uint, uint)", One, Counter(Op::AtomicAnd), LATEST),
    f("atomicCounterOr", "uint(atomic_uint, uint)", One, Counter(Op::AtomicOr), LATEST),
    f("atomicCounterXor", "uint(atomic_uint, uint)", One, Counter(Op::AtomicXor), LATEST),
    f("atomicCounterExchange", "uint(atomic_uint, uint)", One, Counter(Op::AtomicExchange), LATEST),
    f("atomicCounterSubtract", "uint(atomic_uint, uint)", One, Counter(Op::Sub), LATEST),
    f("atomicCounterCompSwap", "uint(atomic_uint, uint, uint)", One, Counter(Op::AtomicCompareExchange), LATEST),
    f("memoryBarrier", "void()", One, Barrier(None, Scope::Device, ALL_MEMORY), IMAGES),
    f("memoryBarrierBuffer", "void()", One, Barrier(None, Scope::Device, Memory::UNIFORM_MEMORY), BARRIERS),
    f("memoryBarrierAtomicCounter", "void()", One, Barrier(None, Scope::Device, Memory::UNIFORM_MEMORY), BARRIERS),
    f("memoryBarrierImage", "void()", One, Barrier(None, Scope::Device, Memory::IMAGE_MEMORY), BARRIERS),

    // These two take any type, and the checker makes an overload to fit each call.
    f("nonuniformEXT", "int(int)", One, Intrinsic::NonUniform, NON_UNIFORM),
    f("debugPrintfEXT", "void(string)", One, Print, STRINGS),
]};
