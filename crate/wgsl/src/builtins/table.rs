//! One row for each built-in function: its name, signatures, kinds of scalar, meaning and help.

use super::{Action, Function, Needs, domain, formula, textures};
use shaderscope_ir::spirv::GroupOperation::{self, ExclusiveScan, InclusiveScan, Reduce};
use shaderscope_ir::spirv::{MemorySemantics, Scope};
use shaderscope_ir::{Kinds, Op};
use shaderscope_tree::formula as shared;
use shaderscope_tree::intrinsic::Intrinsic::{self, Atomic, Formula, Plain, Spread};
use shaderscope_tree::intrinsic::SubgroupDetail;

const BOOL: Kinds = Kinds::BOOL;
const F32: Kinds = Kinds::FLOAT32;
const FLOATS: Kinds = Kinds::FLOAT;
const INTEGERS: Kinds = Kinds::INTEGER32;
const NUMBERS: Kinds = Kinds::NUMBER;
const SIGNED: Kinds = FLOATS.or(Kinds::SIGNED);
/// Where the signature has no letter, any one kind will do.
const FIXED: Kinds = F32;

const ONE: &[&str] = &["(e: T) -> T"];
const TWO: &[&str] = &["(e1: T, e2: T) -> T"];
const PACK4: &[&str] = &["(e: vec4f) -> u32"];
const PACK2: &[&str] = &["(e: vec2f) -> u32"];
const UNPACK4: &[&str] = &["(e: u32) -> vec4f"];
const UNPACK2: &[&str] = &["(e: u32) -> vec2f"];
const UPDATE: &[&str] = &["(atomic: ptr<atomic<S>>, value: S) -> S"];
const VOTE: &[&str] = &["(e: bool) -> bool"];
const BY_ID: &[&str] = &["(e: T, id: i32 or u32) -> T"];
const BY_DELTA: &[&str] = &["(e: T, delta: u32) -> T"];

const fn row(
    name: &'static str,
    signatures: &'static [&'static str],
    kinds: Kinds,
    intrinsic: Intrinsic,
    help: &'static str,
) -> Function {
    Function {
        name,
        signatures,
        kinds,
        action: Action::Plain(intrinsic),
        needs: Needs::Nothing,
        domain: None,
        help,
    }
}

/// A function of one float, lane by lane.
const fn of_float(name: &'static str, op: Op, help: &'static str) -> Function {
    row(name, ONE, FLOATS, Spread(op), help)
}

const fn derivative(name: &'static str, op: Op, help: &'static str) -> Function {
    row(name, ONE, F32, Plain(op), help).needs(Needs::Neighbours)
}

const fn atomic(name: &'static str, op: Op, help: &'static str) -> Function {
    row(name, UPDATE, INTEGERS, Atomic(op), help).needs(Needs::Memory)
}

const fn barrier(name: &'static str, memory: MemorySemantics, help: &'static str) -> Function {
    let intrinsic = Intrinsic::Barrier(Some(Scope::Workgroup), Scope::Workgroup, memory);
    row(name, &["()"], FIXED, intrinsic, help).needs(Needs::Workgroup)
}

const fn subgroup(
    name: &'static str,
    signatures: &'static [&'static str],
    op: Op,
    help: &'static str,
) -> Function {
    let intrinsic = Intrinsic::Subgroup(op, SubgroupDetail::None);
    row(name, signatures, NUMBERS, intrinsic, help).needs(Needs::Subgroup)
}

const fn combining(
    name: &'static str,
    kinds: Kinds,
    op: Op,
    operation: GroupOperation,
    help: &'static str,
) -> Function {
    let intrinsic = Intrinsic::Subgroup(op, SubgroupDetail::Operation(operation));
    row(name, ONE, kinds, intrinsic, help).needs(Needs::Subgroup)
}

const fn swap(name: &'static str, direction: u32, help: &'static str) -> Function {
    let detail = SubgroupDetail::Direction(direction);
    let intrinsic = Intrinsic::Subgroup(Op::QuadSwap, detail);
    row(name, ONE, NUMBERS, intrinsic, help).needs(Needs::Subgroup)
}

const fn special(
    name: &'static str,
    signatures: &'static [&'static str],
    action: Action,
    help: &'static str,
) -> Function {
    Function {
        name,
        signatures,
        kinds: Kinds::NONE,
        action,
        needs: Needs::Nothing,
        domain: None,
        help,
    }
}

const fn texture(
    name: &'static str,
    form: &'static textures::Form,
    help: &'static str,
) -> Function {
    special(name, &[], Action::Texture(form), help)
}

impl Function {
    const fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    const fn within(self, check: domain::Check) -> Self {
        Self {
            domain: Some(check),
            ..self
        }
    }
}

#[rustfmt::skip]
pub static FUNCTIONS: &[Function] = &[
    special("bitcast", &["<T>(e) -> T"], Action::Bitcast, "The same bits, as another type."),
    special("arrayLength", &["(p: ptr<storage, array<E>>) -> u32"], Action::ArrayLength,
        "How many elements the bound buffer has room for."),
    row("all", &["(e: T) -> bool"], BOOL, Formula(formula::all), "Whether every lane is true."),
    row("any", &["(e: T) -> bool"], BOOL, Formula(formula::any), "Whether some lane is true."),
    row("select", &["(f: T, t: T, cond: bool) -> T", "(f: T, t: T, cond: T<bool>) -> T"], Kinds::ANY,
        Formula(shared::choose), "`t` where `cond` is true, and else `f`. Both are computed."),

    // Numbers
    row("abs", ONE, NUMBERS, Formula(formula::abs), "The magnitude."),
    row("sign", ONE, SIGNED, Spread(Op::Sign), "-1, 0 or 1."),
    row("min", TWO, NUMBERS, Spread(Op::Min), "The smaller of the two."),
    row("max", TWO, NUMBERS, Spread(Op::Max), "The larger of the two."),
    row("clamp", &["(e: T, low: T, high: T) -> T"], NUMBERS, Formula(formula::clamp),
        "`e`, kept between `low` and `high`.").within(domain::clamp),
    row("saturate", ONE, FLOATS, Formula(shared::saturate), "`e`, kept between 0 and 1."),
    row("mix", &["(e1: T, e2: T, t: T) -> T", "(e1: T, e2: T, t: S) -> T"], FLOATS, Spread(Op::Mix),
        "Blends from `e1` to `e2` as `t` goes from 0 to 1.").within(domain::mix),
    row("step", &["(edge: T, x: T) -> T"], FLOATS, Spread(Op::Step),
        "0 where `x` is below `edge`, and else 1."),
    row("smoothstep", &["(edge0: T, edge1: T, x: T) -> T"], FLOATS, Spread(Op::Smoothstep),
        "Eases from 0 to 1 as `x` goes from one edge to the other.").within(domain::smoothstep),
    row("fma", &["(e1: T, e2: T, e3: T) -> T"], FLOATS, Spread(Op::Fma), "`e1 * e2 + e3`.")
        .within(domain::product),
    of_float("floor", Op::Floor, "Rounds down."),
    of_float("ceil", Op::Ceil, "Rounds up."),
    of_float("trunc", Op::Trunc, "Rounds toward zero."),
    of_float("round", Op::RoundEven, "Rounds to the nearest whole number; halves go to the even one."),
    of_float("fract", Op::Fract, "`e - floor(e)`."),
    row("modf", &["(e: T) -> { fract: T, whole: T }"], FLOATS, Formula(shared::modf),
        "Splits a number at its point. Both parts have its sign."),
    row("frexp", &["(e: T) -> { fract: T, exp: T<i32> }"], FLOATS, Formula(formula::frexp),
        "Splits a number into a fraction from 0.5 to 1, and a power of two."),
    row("ldexp", &["(e: T, exponent: T<i32>) -> T"], FLOATS, Plain(Op::Ldexp),
        "`e` times two to the power of `exponent`.").within(domain::ldexp),
    row("quantizeToF16", ONE, F32, Formula(formula::quantize), "The nearest number that `f16` has."),
    of_float("sqrt", Op::Sqrt, "The square root."),
    of_float("inverseSqrt", Op::InverseSqrt, "One over the square root."),
    row("pow", &["(base: T, exponent: T) -> T"], FLOATS, Spread(Op::Pow),
        "`base` to the power of `exponent`. The base must not be negative.").within(domain::pow),
    of_float("exp", Op::Exp, "e to this power."),
    of_float("exp2", Op::Exp2, "Two to this power."),
    of_float("log", Op::Log, "The natural logarithm."),
    of_float("log2", Op::Log2, "The logarithm to base two."),
    of_float("radians", Op::Radians, "Degrees to radians."),
    of_float("degrees", Op::Degrees, "Radians to degrees."),
    of_float("sin", Op::Sin, "The sine of an angle in radians."),
    of_float("cos", Op::Cos, "The cosine of an angle in radians."),
    of_float("tan", Op::Tan, "The tangent of an angle in radians."),
    of_float("asin", Op::Asin, "The angle with this sine."),
    of_float("acos", Op::Acos, "The angle with this cosine."),
    of_float("atan", Op::Atan, "The angle with this tangent. For two arguments, see `atan2`."),
    row("atan2", &["(y: T, x: T) -> T"], FLOATS, Spread(Op::Atan2),
        "The angle of the point (x, y), from -π to π."),
    of_float("sinh", Op::Sinh, "The hyperbolic sine."),
    of_float("cosh", Op::Cosh, "The hyperbolic cosine."),
    of_float("tanh", Op::Tanh, "The hyperbolic tangent."),
    of_float("asinh", Op::Asinh, "The inverse of `sinh`."),
    of_float("acosh", Op::Acosh, "The inverse of `cosh`.").within(domain::acosh),
    of_float("atanh", Op::Atanh, "The inverse of `tanh`."),

    // Vectors and matrices
    row("dot", &["(e1: vecN<S>, e2: vecN<S>) -> S"], NUMBERS, Formula(formula::dot),
        "The sum of the products of the lanes.").within(domain::dot),
    row("cross", &["(e1: vec3<S>, e2: vec3<S>) -> vec3<S>"], FLOATS, Plain(Op::Cross),
        "The vector at right angles to both.").within(domain::cross),
    row("length", &["(e: T) -> S"], FLOATS, Formula(formula::length), "The length of a vector.")
        .within(domain::length),
    row("distance", &["(e1: T, e2: T) -> S"], FLOATS, Formula(formula::distance),
        "The distance between two points.").within(domain::distance),
    row("normalize", &["(e: vecN<S>) -> vecN<S>"], FLOATS, Plain(Op::Normalize),
        "The vector of length 1 in the same direction.").within(domain::length),
    row("faceForward", &["(normal: vecN<S>, incident: vecN<S>, reference: vecN<S>) -> vecN<S>"], FLOATS,
        Plain(Op::FaceForward), "`normal`, turned round unless the other two point against each other.")
        .within(domain::face_forward),
    row("reflect", &["(incident: vecN<S>, normal: vecN<S>) -> vecN<S>"], FLOATS, Plain(Op::Reflect),
        "A direction after it bounces off a surface.").within(domain::dot),
    row("refract", &["(incident: vecN<S>, normal: vecN<S>, ratio: S) -> vecN<S>"], FLOATS,
        Plain(Op::Refract), "A direction after it passes a surface with this ratio of refractive indices.")
        .within(domain::refract),
    row("transpose", &["(e: matCxR<S>) -> matRxC<S>"], FLOATS, Plain(Op::Transpose),
        "The matrix with its rows as columns."),
    row("determinant", &["(e: matCxC<S>) -> S"], FLOATS, Plain(Op::Determinant),
        "The factor by which a square matrix scales volumes."),

    // Bits
    row("countOneBits", ONE, INTEGERS, Spread(Op::BitCount), "How many bits are set."),
    row("countLeadingZeros", ONE, INTEGERS, Formula(formula::leading_zeros),
        "How many bits are clear above the highest that is set."),
    row("countTrailingZeros", ONE, INTEGERS, Formula(formula::trailing_zeros),
        "How many bits are clear below the lowest that is set."),
    row("firstLeadingBit", ONE, INTEGERS, Spread(Op::HighestBit),
        "The index of the highest bit that is not a sign bit, or all ones if there is none."),
    row("firstTrailingBit", ONE, INTEGERS, Spread(Op::LowestBit),
        "The index of the lowest set bit, or all ones if there is none."),
    row("reverseBits", ONE, INTEGERS, Spread(Op::BitReverse), "The bits in reverse order."),
    row("extractBits", &["(e: T, offset: u32, count: u32) -> T"], INTEGERS, Formula(formula::extract_bits),
        "A field of bits, moved to the bottom. A signed field keeps its sign.").within(domain::bit_field),
    row("insertBits", &["(e: T, bits: T, offset: u32, count: u32) -> T"], INTEGERS,
        Formula(formula::insert_bits), "`e`, with the low bits of `bits` in a field.")
        .within(domain::bit_field),

    // Packing. The first lane is in the lowest bits.
    row("pack4x8unorm", PACK4, FIXED, Plain(Op::PackUnorm4x8), "Four numbers from 0 to 1 as bytes."),
    row("pack4x8snorm", PACK4, FIXED, Plain(Op::PackSnorm4x8), "Four numbers from -1 to 1 as bytes."),
    row("pack2x16unorm", PACK2, FIXED, Plain(Op::PackUnorm2x16), "Two numbers from 0 to 1 in one word."),
    row("pack2x16snorm", PACK2, FIXED, Plain(Op::PackSnorm2x16), "Two numbers from -1 to 1 in one word."),
    row("pack2x16float", PACK2, FIXED, Plain(Op::PackHalf2x16), "Two 16-bit floats in one word.")
        .within(domain::half),
    row("pack4xI8", &["(e: vec4i) -> u32"], FIXED, Formula(formula::pack), "The low byte of each lane."),
    row("pack4xU8", &["(e: vec4u) -> u32"], FIXED, Formula(formula::pack), "The low byte of each lane."),
    row("pack4xI8Clamp", &["(e: vec4i) -> u32"], FIXED, Formula(formula::pack_clamped),
        "Each lane as a byte, kept between -128 and 127."),
    row("pack4xU8Clamp", &["(e: vec4u) -> u32"], FIXED, Formula(formula::pack_clamped),
        "Each lane as a byte, kept below 256."),
    row("unpack4x8unorm", UNPACK4, FIXED, Plain(Op::UnpackUnorm4x8), "The reverse of `pack4x8unorm`."),
    row("unpack4x8snorm", UNPACK4, FIXED, Plain(Op::UnpackSnorm4x8), "The reverse of `pack4x8snorm`."),
    row("unpack2x16unorm", UNPACK2, FIXED, Plain(Op::UnpackUnorm2x16), "The reverse of `pack2x16unorm`."),
    row("unpack2x16snorm", UNPACK2, FIXED, Plain(Op::UnpackSnorm2x16), "The reverse of `pack2x16snorm`."),
    row("unpack2x16float", UNPACK2, FIXED, Plain(Op::UnpackHalf2x16), "The reverse of `pack2x16float`."),
    row("unpack4xI8", &["(e: u32) -> vec4i"], FIXED, Formula(formula::unpack), "Four signed bytes."),
    row("unpack4xU8", &["(e: u32) -> vec4u"], FIXED, Formula(formula::unpack), "Four unsigned bytes."),
    row("dot4I8Packed", &["(e1: u32, e2: u32) -> i32"], FIXED, Formula(formula::packed_dot),
        "The dot product of two vectors of four signed bytes."),
    row("dot4U8Packed", &["(e1: u32, e2: u32) -> u32"], FIXED, Formula(formula::packed_dot),
        "The dot product of two vectors of four unsigned bytes."),

    // Neighbouring pixels
    derivative("dpdx", Op::Dx, "How much a value changes from one pixel to the next in x."),
    derivative("dpdy", Op::Dy, "How much a value changes from one pixel to the next in y."),
    derivative("fwidth", Op::Fwidth, "`abs(dpdx(e)) + abs(dpdy(e))`."),
    derivative("dpdxFine", Op::DxFine, "`dpdx`, along this pixel's own row."),
    derivative("dpdyFine", Op::DyFine, "`dpdy`, along this pixel's own column."),
    derivative("fwidthFine", Op::FwidthFine, "`fwidth`, from the fine derivatives."),
    derivative("dpdxCoarse", Op::DxCoarse, "`dpdx`, once for each 2×2 pixels."),
    derivative("dpdyCoarse", Op::DyCoarse, "`dpdy`, once for each 2×2 pixels."),
    derivative("fwidthCoarse", Op::FwidthCoarse, "`fwidth`, from the coarse derivatives."),

    // Textures
    texture("textureDimensions", &textures::DIMENSIONS, "The size of a texture, in texels."),
    texture("textureNumLayers", &textures::LAYERS, "How many layers an array texture has."),
    texture("textureNumLevels", &textures::LEVELS, "How many mip levels a texture has."),
    texture("textureNumSamples", &textures::SAMPLES, "How many samples each texel has."),
    texture("textureLoad", &textures::LOAD, "One texel, with no filtering."),
    texture("textureStore", &textures::STORE, "Writes one texel of a storage texture."),
    texture("textureSample", &textures::SAMPLE,
        "The filtered colour, from the mip level that suits the pixel's size.").needs(Needs::Neighbours),
    texture("textureSampleBias", &textures::SAMPLE_BIAS, "`textureSample`, with the mip level shifted.")
        .needs(Needs::Neighbours),
    texture("textureSampleLevel", &textures::SAMPLE_LEVEL, "The filtered colour, from a given mip level."),
    texture("textureSampleGrad", &textures::SAMPLE_GRAD,
        "The filtered colour, from the mip level that suits the given derivatives."),
    texture("textureSampleBaseClampToEdge", &textures::SAMPLE_INSIDE,
        "The filtered colour from the first mip level, without wrapping round."),
    texture("textureSampleCompare", &textures::COMPARE,
        "The share of the nearby depths that pass the sampler's comparison.").needs(Needs::Neighbours),
    texture("textureSampleCompareLevel", &textures::COMPARE_LEVEL,
        "`textureSampleCompare`, always from the first mip level."),
    texture("textureGather", &textures::GATHER,
        "One component of each of the four texels that filtering would blend."),
    texture("textureGatherCompare", &textures::GATHER_COMPARE,
        "Whether each of the four nearest depths passes the sampler's comparison."),

    // Atomics and barriers
    row("atomicLoad", &["(atomic: ptr<atomic<S>>) -> S"], INTEGERS, Atomic(Op::AtomicLoad),
        "Reads in one step.").needs(Needs::Memory),
    row("atomicStore", &["(atomic: ptr<atomic<S>>, value: S)"], INTEGERS, Atomic(Op::AtomicExchange),
        "Writes in one step.").needs(Needs::Memory),
    atomic("atomicAdd", Op::AtomicAdd, "Adds in one step, and gives the old value."),
    atomic("atomicSub", Op::Sub, "Subtracts in one step, and gives the old value."),
    atomic("atomicMin", Op::AtomicMin, "Keeps the smaller in one step, and gives the old value."),
    atomic("atomicMax", Op::AtomicMax, "Keeps the larger in one step, and gives the old value."),
    atomic("atomicAnd", Op::AtomicAnd, "Applies `&` in one step, and gives the old value."),
    atomic("atomicOr", Op::AtomicOr, "Applies `|` in one step, and gives the old value."),
    atomic("atomicXor", Op::AtomicXor, "Applies `^` in one step, and gives the old value."),
    atomic("atomicExchange", Op::AtomicExchange, "Writes in one step, and gives the old value."),
    row("atomicCompareExchangeWeak",
        &["(atomic: ptr<atomic<S>>, expected: S, value: S) -> { old_value: S, exchanged: bool }"],
        INTEGERS, Atomic(Op::AtomicCompareExchange),
        "Writes `value` if the old value is `expected`. It may fail even then, so call it in a loop.")
        .needs(Needs::Memory),
    barrier("workgroupBarrier", MemorySemantics::WORKGROUP_MEMORY,
        "Waits for the workgroup, which then sees all its writes to workgroup memory."),
    barrier("storageBarrier", MemorySemantics::UNIFORM_MEMORY,
        "Waits for the workgroup, which then sees all its writes to storage buffers."),
    barrier("textureBarrier", MemorySemantics::IMAGE_MEMORY,
        "Waits for the workgroup, which then sees all its writes to storage textures."),
    special("workgroupUniformLoad", &["(p: ptr<workgroup, T>) -> T"], Action::UniformLoad,
        "Waits for the workgroup, and gives all of it the same value.").needs(Needs::Workgroup),

    // Subgroups
    row("subgroupElect", &["() -> bool"], FIXED, Intrinsic::Subgroup(Op::SubgroupElect, SubgroupDetail::None),
        "True for the first active invocation of the subgroup alone.").needs(Needs::Subgroup),
    subgroup("subgroupAll", VOTE, Op::SubgroupAll, "Whether `e` holds for the whole subgroup."),
    subgroup("subgroupAny", VOTE, Op::SubgroupAny, "Whether `e` holds for any of the subgroup."),
    subgroup("subgroupBallot", &["(e: bool) -> vec4u"], Op::SubgroupBallot,
        "A bit for each invocation of the subgroup, set where `e` holds."),
    subgroup("subgroupBroadcast", BY_ID, Op::SubgroupBroadcast,
        "The `e` of the invocation with this constant number.").within(domain::constant_lane::<128>),
    subgroup("subgroupBroadcastFirst", ONE, Op::SubgroupBroadcastFirst,
        "The `e` of the first active invocation."),
    subgroup("subgroupShuffle", BY_ID, Op::SubgroupShuffle,
        "The `e` of the invocation with this number.").within(domain::lane),
    subgroup("subgroupShuffleUp", BY_DELTA, Op::SubgroupShuffleUp,
        "The `e` of the invocation whose number is lower by `delta`.").within(domain::lane),
    subgroup("subgroupShuffleDown", BY_DELTA, Op::SubgroupShuffleDown,
        "The `e` of the invocation whose number is higher by `delta`.").within(domain::lane),
    subgroup("subgroupShuffleXor", &["(e: T, mask: u32) -> T"], Op::SubgroupShuffleXor,
        "The `e` of the invocation whose number differs in the bits of `mask`.").within(domain::lane),
    combining("subgroupAdd", NUMBERS, Op::SubgroupAdd, Reduce, "The sum over the subgroup."),
    combining("subgroupInclusiveAdd", NUMBERS, Op::SubgroupAdd, InclusiveScan,
        "The sum over the invocations up to and including this one."),
    combining("subgroupExclusiveAdd", NUMBERS, Op::SubgroupAdd, ExclusiveScan,
        "The sum over the invocations before this one."),
    combining("subgroupMul", NUMBERS, Op::SubgroupMul, Reduce, "The product over the subgroup."),
    combining("subgroupInclusiveMul", NUMBERS, Op::SubgroupMul, InclusiveScan,
        "The product over the invocations up to and including this one."),
    combining("subgroupExclusiveMul", NUMBERS, Op::SubgroupMul, ExclusiveScan,
        "The product over the invocations before this one."),
    combining("subgroupMin", NUMBERS, Op::SubgroupMin, Reduce, "The least in the subgroup."),
    combining("subgroupMax", NUMBERS, Op::SubgroupMax, Reduce, "The greatest in the subgroup."),
    combining("subgroupAnd", INTEGERS, Op::SubgroupAnd, Reduce, "`&` over the subgroup."),
    combining("subgroupOr", INTEGERS, Op::SubgroupOr, Reduce, "`|` over the subgroup."),
    combining("subgroupXor", INTEGERS, Op::SubgroupXor, Reduce, "`^` over the subgroup."),
    subgroup("quadBroadcast", BY_ID, Op::QuadBroadcast,
        "The `e` of the quad's invocation with this constant number.").within(domain::constant_lane::<4>),
    swap("quadSwapX", 0, "The `e` of the other invocation in the quad's row."),
    swap("quadSwapY", 1, "The `e` of the other invocation in the quad's column."),
    swap("quadSwapDiagonal", 2, "The `e` of the invocation in the quad's opposite corner."),
];
