//! The table of built-in functions. The columns are WGSL, HLSL, GLSL, MSL and SkSL.

use super::Effect::{self, Atomic, Barrier, Derivative, Stores};
use super::Only::{self, Integers, Scalars, Signed, Square};
use super::Row;
use shaderscope_ir::Op;

const EVERYWHERE: [&str; 5] = ["="; 5];
const NOT_SKSL: [&str; 5] = ["=", "=", "=", "=", ""];
const NOWHERE: [&str; 5] = [""; 5];
const ONLY_WGSL: [&str; 5] = ["=", "", "", "", ""];

const fn named(signature: &'static str, spellings: [&'static str; 5]) -> Row {
    Row {
        signature,
        op: None,
        only: Only::Any,
        spread: &[],
        effect: Effect::None,
        spellings,
        formula: "",
        about: "",
    }
}

const fn row(op: Op, signature: &'static str, spellings: [&'static str; 5]) -> Row {
    Row {
        op: Some(op),
        ..named(signature, spellings)
    }
}

impl Row {
    const fn only(self, only: Only) -> Self {
        Self { only, ..self }
    }

    const fn spread(self, spread: &'static [usize]) -> Self {
        Self { spread, ..self }
    }

    const fn with(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    const fn or(self, formula: &'static str) -> Self {
        Self { formula, ..self }
    }

    const fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }
}

/// HLSL's spelling stores the old value in `old`.
macro_rules! atomic {
    ($op:ident, $name:literal, $hlsl:literal, $msl:literal) => {
        row(
            Op::$op,
            concat!($name, "(place, value)"),
            [
                concat!($name, "(&place, value)"),
                concat!($hlsl, "(place, value, old)"),
                "=",
                concat!($msl, "_explicit(&place, value, memory_order_relaxed)"),
                "",
            ],
        )
        .with(Atomic)
    };
}

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row(Op::Radians, "radians(angle)", ["=", "=", "=", "", "="]).or("angle * 0.017453292519943295").about("From degrees to radians."),
    row(Op::Degrees, "degrees(angle)", ["=", "=", "=", "", "="]).or("angle * 57.29577951308232").about("From radians to degrees."),
    row(Op::Sin, "sin(x)", EVERYWHERE),
    row(Op::Cos, "cos(x)", EVERYWHERE),
    row(Op::Tan, "tan(x)", EVERYWHERE),
    row(Op::Asin, "asin(x)", EVERYWHERE),
    row(Op::Acos, "acos(x)", EVERYWHERE),
    row(Op::Atan, "atan(x)", EVERYWHERE),
    row(Op::Atan2, "atan2(y, x)", ["=", "=", "atan", "=", "atan"]),
    row(Op::Sinh, "sinh(x)", NOT_SKSL).or("(exp(x) - exp(-x)) * 0.5"),
    row(Op::Cosh, "cosh(x)", NOT_SKSL).or("(exp(x) + exp(-x)) * 0.5"),
    row(Op::Tanh, "tanh(x)", NOT_SKSL).or("e = exp(-2.0 * abs(x)); sign(x) * (1.0 - e) / (1.0 + e)"),
    row(Op::Asinh, "asinh(x)", ["=", "", "=", "=", ""]).or("sign(x) * log(abs(x) + sqrt(x * x + 1.0))"),
    row(Op::Acosh, "acosh(x)", ["=", "", "=", "=", ""]).or("log(x + sqrt(x * x - 1.0))"),
    row(Op::Atanh, "atanh(x)", ["=", "", "=", "=", ""]).or("0.5 * log((1.0 + x) / (1.0 - x))"),
    row(Op::Pow, "pow(x, y)", EVERYWHERE),
    row(Op::Exp, "exp(x)", EVERYWHERE),
    row(Op::Exp2, "exp2(x)", EVERYWHERE),
    row(Op::Log, "log(x)", EVERYWHERE),
    row(Op::Log2, "log2(x)", EVERYWHERE),
    row(Op::Sqrt, "sqrt(x)", EVERYWHERE),
    row(Op::InverseSqrt, "inversesqrt(x)", ["inverseSqrt", "rsqrt", "=", "rsqrt", "="]),
    named("log10(x)", ["", "=", "", "=", ""]).or("log2(x) * 0.30102999566").about("The logarithm to base ten."),
    named("rcp(x)", ["", "=", "", "", ""]).or("1.0 / x"),
    named("square(x)", NOWHERE).or("x * x").about("`pow(x, 2)`, exactly, and for a negative number too."),
    named("powerOfTwo(n)", NOWHERE).about("`exp2`, but exact for a whole number. Skia's is a little off, so this drops its low bits.")
        .or("rough = exp2(n); split = rough * 131073.0; fract(n) == 0.0 && n < 100.0 ? split - (split - rough) : rough"),

    row(Op::Abs, "abs(x)", NOT_SKSL).only(Integers).or("T(abs(F(x)))"),
    named("abs(x)", EVERYWHERE),
    row(Op::Sign, "sign(x)", ["=", "=", "=", "", ""]).only(Integers).or("T(sign(F(x)))"),
    named("sign(x)", ["=", "int:sign", "=", "=", "="]),
    row(Op::Floor, "floor(x)", EVERYWHERE),
    row(Op::Ceil, "ceil(x)", EVERYWHERE),
    row(Op::Fract, "fract(x)", ["=", "frac", "=", "=", "="]),
    row(Op::Trunc, "trunc(x)", NOT_SKSL).or("sign(x) * floor(abs(x))"),
    row(Op::Round, "round(x)", ["=", "=", "=", "rint", ""]).or("roundEven(x)"),
    row(Op::RoundEven, "roundEven(x)", ["round", "round", "=", "rint", ""])
        .or("up = floor(x + 0.5); up - step(0.5, up - x) * mod(up, 2.0)").about("The nearest whole number. A half goes to the even one."),
    row(Op::Mod, "mod(x, y)", ["", "", "=", "", "="]).spread(&[1])
        .or("x - y * floor(x / y)").about("GLSL's `mod`: the remainder, with the sign of `y`."),
    named("remainder(x, y)", NOWHERE).only(Integers).or("x - y * (x / y)").about("The remainder, with the sign of `x`."),
    named("remainder(x, y)", ["", "fmod", "", "fmod", ""]).or("x - y * trunc(x / y)").about("The remainder, with the sign of `x`."),
    named("modf(x, whole)", ["", "=", "=", "", ""]).with(Stores(1))
        .or("whole = trunc(x); x - whole").about("The fraction of `x`. The rest goes to `whole`."),
    row(Op::Min, "min(x, y)", NOT_SKSL).only(Integers).spread(&[1]).or("T(min(F(x), F(y)))"),
    named("min(x, y)", EVERYWHERE).spread(&[1]),
    row(Op::Max, "max(x, y)", NOT_SKSL).only(Integers).spread(&[1]).or("T(max(F(x), F(y)))"),
    named("max(x, y)", EVERYWHERE).spread(&[1]),
    row(Op::Clamp, "clamp(x, low, high)", NOT_SKSL).only(Integers).spread(&[1, 2]).or("T(clamp(F(x), F(low), F(high)))"),
    named("clamp(x, low, high)", EVERYWHERE).spread(&[1, 2]),
    named("saturate(x)", ["=", "=", "", "=", "="]).or("clamp(x, 0.0, 1.0)"),
    row(Op::Mix, "mix(a, b, t)", ["=", "lerp", "=", "=", "="]).spread(&[2]),
    row(Op::Step, "step(edge, x)", EVERYWHERE).spread(&[0]),
    row(Op::Smoothstep, "smoothstep(low, high, x)", EVERYWHERE).spread(&[0, 1]),
    named("select(no, yes, which)", ["=", "", "mix", "=", ""]),
    row(Op::Fma, "fma(a, b, c)", ["", "mad", "", "", ""]).only(Integers).or("a * b + c"),
    named("fma(a, b, c)", ["=", "mad", "", "=", ""]).or("a * b + c"),
    row(Op::Ldexp, "ldexp(x, power)", ["=", "", "=", "=", ""])
        .or("part = power / 2; x * exp2(F(part)) * exp2(F(power - part))").about("`x` times two to a whole power, in two steps so that neither overflows."),
    named("scaleByPower(x, power)", ["", "ldexp", "", "", ""]).or("x * exp2(power)"),
    row(Op::Significand, "significand(x)", ["frexp(x).fract", "", "", "", ""])
        .or("x == 0.0 ? x : uintBitsToFloat(floatBitsToUint(x) & 0x807fffffu | 0x3f000000u)").about("`x`, scaled by a power of two to between 0.5 and 1."),
    row(Op::Exponent, "exponent(x)", ["frexp(x).exp", "", "", "", ""])
        .or("x == 0.0 ? I(0) : I(floatBitsToUint(x) >> 23u & 255u) - 126").about("The power of two that goes with the significand of `x`."),
    row(Op::IsNan, "isnan(x)", ["", "=", "=", "=", ""]).or("(floatBitsToUint(x) & 0x7fffffffu) > 0x7f800000u").about("Whether `x` is not a number."),
    row(Op::IsInf, "isinf(x)", ["", "=", "=", "=", ""]).or("(floatBitsToUint(x) & 0x7fffffffu) == 0x7f800000u").about("Whether `x` is infinite."),
    named("isfinite(x)", ["", "=", "", "=", ""]).or("(floatBitsToUint(x) & 0x7fffffffu) < 0x7f800000u").about("Whether `x` is a number, and not infinite."),
    row(Op::Any, "any(x)", EVERYWHERE),
    row(Op::All, "all(x)", EVERYWHERE),

    row(Op::Length, "length(x)", ["=", "abs", "=", "abs", "="]).only(Scalars),
    named("length(x)", EVERYWHERE),
    row(Op::Distance, "distance(a, b)", ["=", "", "=", "", "="]).only(Scalars).or("abs(a - b)"),
    named("distance(a, b)", EVERYWHERE),
    row(Op::Dot, "dot(a, b)", NOWHERE).only(Scalars).or("a * b"),
    named("dot(a, b)", ["=", "=", "", "", ""]).only(Integers),
    named("dot(a, b)", EVERYWHERE),
    row(Op::Cross, "cross(a, b)", EVERYWHERE),
    row(Op::Normalize, "normalize(x)", ["sign", "", "=", "sign", "="]).only(Scalars).or("sign(x)"),
    named("normalize(x)", EVERYWHERE),
    row(Op::FaceForward, "faceforward(n, ray, facing)", ["", "", "=", "", "="]).only(Scalars).or("facing * ray < 0.0 ? n : -n"),
    named("faceforward(n, ray, facing)", ["faceForward", "=", "=", "=", "="]),
    row(Op::Reflect, "reflect(ray, n)", ["", "", "=", "", "="]).only(Scalars).or("ray - 2.0 * n * ray * n"),
    named("reflect(ray, n)", EVERYWHERE),
    row(Op::Refract, "refract(ray, n, ratio)", ["", "", "=", "", "="]).only(Scalars).or("refract(vec2(ray, 0.0), vec2(n, 0.0), ratio).x"),
    named("refract(ray, n, ratio)", EVERYWHERE),

    named("matrixCompMult(a, b)", ["", "", "=", "", "="]),
    row(Op::OuterProduct, "outerProduct(column, row)", ["", "", "=", "", ""]),
    row(Op::Transpose, "transpose(m)", NOT_SKSL),
    row(Op::Determinant, "determinant(m)", NOT_SKSL).only(Square(2)).or("m[0].x * m[1].y - m[1].x * m[0].y"),
    named("determinant(m)", NOT_SKSL).only(Square(3)).or("dot(m[0], cross(m[1], m[2]))"),
    named("determinant(m)", NOT_SKSL).or(
        "dot(cross(m[0].xyz, m[1].xyz), m[2].xyz * m[3].w - m[3].xyz * m[2].w) + dot(cross(m[2].xyz, m[3].xyz), m[0].xyz * m[1].w - m[1].xyz * m[0].w)"),
    row(Op::Inverse, "inverse(m)", ["", "", "=", "", "="]).only(Square(2)).about("The inverse of a matrix.")
        .or("T(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / (m[0].x * m[1].y - m[1].x * m[0].y))"),
    named("inverse(m)", ["", "", "=", "", "="]).only(Square(3)).about("The inverse of a matrix.")
        .or("rows = T(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); transpose(rows) * (1.0 / dot(m[0], rows[0]))"),
    named("inverse(m)", ["", "", "=", "", "="]).about("The inverse of a matrix.").or("
        s = cross(m[0].xyz, m[1].xyz);
        t = cross(m[2].xyz, m[3].xyz);
        u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
        v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
        first = vec4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t));
        second = vec4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t));
        third = vec4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s));
        fourth = vec4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s));
        transpose(T(first, second, third, fourth)) * (1.0 / (dot(s, v) + dot(t, u)))"),

    row(Op::Dx, "dFdx(x)", ["dpdx", "ddx", "=", "dfdx", ""]).with(Derivative),
    row(Op::Dy, "dFdy(x)", ["dpdy", "ddy", "=", "dfdy", ""]).with(Derivative),
    row(Op::Fwidth, "fwidth(x)", NOT_SKSL).with(Derivative),
    row(Op::DxFine, "dFdxFine(x)", ["dpdxFine", "ddx_fine", "dFdx", "dfdx", ""]).with(Derivative),
    row(Op::DyFine, "dFdyFine(x)", ["dpdyFine", "ddy_fine", "dFdy", "dfdy", ""]).with(Derivative),
    row(Op::FwidthFine, "fwidthFine(x)", ["=", "", "fwidth", "fwidth", ""]).with(Derivative).or("abs(dFdxFine(x)) + abs(dFdyFine(x))"),
    row(Op::DxCoarse, "dFdxCoarse(x)", ["dpdxCoarse", "ddx_coarse", "dFdx", "dfdx", ""]).with(Derivative),
    row(Op::DyCoarse, "dFdyCoarse(x)", ["dpdyCoarse", "ddy_coarse", "dFdy", "dfdy", ""]).with(Derivative),
    row(Op::FwidthCoarse, "fwidthCoarse(x)", ["=", "fwidth", "fwidth", "fwidth", ""]).with(Derivative),
    named("dFdxAsInGl(x)", NOWHERE).with(Derivative).about("A GPU may take the slope from one of each two rows: the upper here, and the lower in OpenGL.")
        .or("own = dFdx(x); lower = dFdxCoarse(x + dFdyFine(x)); dFdyFine(own) == 0.0 ? lower : own"),
    named("fwidthAsInGl(x)", NOWHERE).with(Derivative).or("abs(dFdxAsInGl(x)) + abs(dFdy(x))").about("`fwidth`, from the same pixels as in OpenGL."),
    named("dFdxCoarseAsInGl(x)", NOWHERE).with(Derivative).or("dFdxCoarse(x + dFdyFine(x))").about("The slope along the lower of each two rows, as in OpenGL."),
    named("fwidthCoarseAsInGl(x)", NOWHERE).with(Derivative).or("abs(dFdxCoarseAsInGl(x)) + abs(dFdyCoarse(x))").about("The coarse `fwidth`, from the same pixels as in OpenGL."),

    named("floatBitsToInt(x)", ["bitcast<T>(x)", "asint", "=", "as_type<T>(x)", ""]),
    named("floatBitsToUint(x)", ["bitcast<T>(x)", "asuint", "=", "as_type<T>(x)", ""]),
    named("intBitsToFloat(x)", ["bitcast<T>(x)", "asfloat", "=", "as_type<T>(x)", ""]),
    named("uintBitsToFloat(x)", ["bitcast<T>(x)", "asfloat", "=", "as_type<T>(x)", ""]),
    row(Op::BitCount, "bitCount(x)", ["countOneBits", "uint:countbits", "int:bitCount", "popcount", ""]),
    row(Op::BitReverse, "bitfieldReverse(x)", ["reverseBits", "uint:reversebits", "=", "reverse_bits", ""]),
    row(Op::LowestBit, "findLSB(x)", ["firstTrailingBit", "uint:firstbitlow", "int:findLSB", "", ""])
        .or("x == T(0) ? ~T(0) : countTrailingZeros(x)").about("The place of the lowest set bit, or all ones."),
    row(Op::HighestBit, "findMSB(x)", ["firstLeadingBit", "int:firstbithigh", "=", "", ""]).only(Signed)
        .or("31 - countLeadingZeros(x < 0 ? ~x : x)").about("The place of the highest bit that differs from the sign, or -1."),
    named("findMSB(x)", ["firstLeadingBit", "firstbithigh", "int:findMSB", "", ""])
        .or("31u - countLeadingZeros(x)").about("The place of the highest set bit, or all ones."),
    named("countLeadingZeros(x)", ["=", "", "", "clz", ""]).or("T(31u - findMSB(U(x)))").about("How many zeros stand above the highest set bit."),
    named("countTrailingZeros(x)", ["=", "", "", "ctz", ""]).or("T(min(findLSB(U(x)), 32u))").about("How many zeros stand below the lowest set bit."),
    row(Op::BitFieldExtract, "bitfieldExtract(x, offset, count)", ["extractBits", "", "bitfieldExtract(x, int(offset), int(count))", "extract_bits", ""])
        .or("count == 0u ? T(0) : x << (32u - offset - count) >> (32u - count)").about("`count` bits of `x`, from `offset` up."),
    row(Op::BitFieldInsert, "bitfieldInsert(x, bits, offset, count)", ["insertBits", "", "bitfieldInsert(x, bits, int(offset), int(count))", "insert_bits", ""])
        .or("mask = S(0xffffffffu >> (32u - count) << offset); count == 0u ? x : x & ~mask | bits << offset & mask").about("`x`, with `count` of its bits replaced from `offset` up."),
    named("extractBits(x, offset, count)", ONLY_WGSL)
        .or("start = min(offset, 32u); bitfieldExtract(x, start, min(count, 32u - start))").about("As many of the bits as `x` has."),
    named("insertBits(x, bits, offset, count)", ONLY_WGSL)
        .or("start = min(offset, 32u); bitfieldInsert(x, bits, start, min(count, 32u - start))").about("Replaces as many of the bits as `x` has."),
    named("uaddCarry(a, b, carry)", ["", "", "=", "", ""]).with(Stores(2)).or("carry = T(a + b < a); a + b").about("The sum. `carry` is 1 if it wrapped round."),
    named("usubBorrow(a, b, borrow)", ["", "", "=", "", ""]).with(Stores(2)).or("borrow = T(a < b); a - b").about("The difference. `borrow` is 1 if it wrapped round."),

    named("f32tof16(x)", ["", "=", "", "", ""]).or("packHalf2x16(vec2(x, 0.0))"),
    named("f16tof32(bits)", ["", "=", "", "", ""]).or("unpackHalf2x16(bits).x"),
    named("quantizeToF16(x)", ONLY_WGSL).or("f16tof32(f32tof16(x))"),
    row(Op::PackHalf2x16, "packHalf2x16(v)", ["pack2x16float", "", "=", "as_type<uint>(half2(v))", ""]).or("f32tof16(v.x) | f32tof16(v.y) << 16u"),
    row(Op::UnpackHalf2x16, "unpackHalf2x16(word)", ["unpack2x16float", "", "=", "float2(as_type<half2>(word))", ""]).or("f16tof32(uvec2(word & 0xffffu, word >> 16u))"),
    row(Op::PackUnorm2x16, "packUnorm2x16(v)", ["pack2x16unorm", "", "=", "pack_float_to_unorm2x16", ""]).or("halves = U(saturate(v) * 65535.0 + 0.5); halves.x | halves.y << 16u"),
    row(Op::UnpackUnorm2x16, "unpackUnorm2x16(word)", ["unpack2x16unorm", "", "=", "unpack_unorm2x16_to_float", ""]).or("vec2(word & 0xffffu, word >> 16u) / 65535.0"),
    row(Op::PackSnorm2x16, "packSnorm2x16(v)", ["pack2x16snorm", "", "=", "pack_float_to_snorm2x16", ""]).or("halves = U(I(floor(clamp(v, -1.0, 1.0) * 32767.0 + 0.5))); halves.x & 0xffffu | halves.y << 16u"),
    row(Op::UnpackSnorm2x16, "unpackSnorm2x16(word)", ["unpack2x16snorm", "", "=", "unpack_snorm2x16_to_float", ""]).or("max(vec2(ivec2(word << 16u, word) >> 16u) / 32767.0, -1.0)"),
    row(Op::PackUnorm4x8, "packUnorm4x8(v)", ["pack4x8unorm", "", "=", "pack_float_to_unorm4x8", ""]).or("pack4xU8(U(saturate(v) * 255.0 + 0.5))").about("Four numbers from 0 to 1, as bytes."),
    row(Op::UnpackUnorm4x8, "unpackUnorm4x8(word)", ["unpack4x8unorm", "", "=", "unpack_unorm4x8_to_float", ""]).or("vec4(unpack4xU8(word)) / 255.0").about("Four bytes, as numbers from 0 to 1."),
    row(Op::PackSnorm4x8, "packSnorm4x8(v)", ["pack4x8snorm", "", "=", "pack_float_to_snorm4x8", ""]).or("pack4xI8(I(floor(clamp(v, -1.0, 1.0) * 127.0 + 0.5)))").about("Four numbers from -1 to 1, as bytes."),
    row(Op::UnpackSnorm4x8, "unpackSnorm4x8(word)", ["unpack4x8snorm", "", "=", "unpack_snorm4x8_to_float", ""]).or("max(vec4(unpack4xI8(word)) / 127.0, -1.0)").about("Four bytes, as numbers from -1 to 1."),
    named("pack4xU8(v)", ONLY_WGSL).or("bytes = (v & 255u) << uvec4(0u, 8u, 16u, 24u); bytes.x | bytes.y | bytes.z | bytes.w"),
    named("pack4xI8(v)", ONLY_WGSL).or("pack4xU8(U(v))"),
    named("pack4xU8Clamp(v)", ONLY_WGSL).or("pack4xU8(min(v, 255u))"),
    named("pack4xI8Clamp(v)", ONLY_WGSL).or("pack4xI8(clamp(v, -128, 127))"),
    named("unpack4xU8(word)", ONLY_WGSL).or("uvec4(word) >> uvec4(0u, 8u, 16u, 24u) & 255u").about("The four bytes of a word."),
    named("unpack4xI8(word)", ONLY_WGSL).or("ivec4(word) << uvec4(24u, 16u, 8u, 0u) >> 24u").about("The four bytes of a word, with their signs."),
    named("dot4U8Packed(a, b)", ONLY_WGSL).or("dot(unpack4xU8(a), unpack4xU8(b))"),
    named("dot4I8Packed(a, b)", ONLY_WGSL).or("dot(unpack4xI8(a), unpack4xI8(b))"),
    named("dot4add_u8packed(a, b, sum)", ["", "=", "", "", ""]).or("dot4U8Packed(a, b) + sum"),
    named("dot4add_i8packed(a, b, sum)", ["", "=", "", "", ""]).or("dot4I8Packed(a, b) + sum"),

    named("divide(a, b)", NOWHERE).only(Signed).or("a / (b == 0 | a == I(0x80000000u) & b == -1 ? T(1) : b)").about("Where `a / b` has no value, WGSL gives `a`."),
    named("divide(a, b)", NOWHERE).or("a / max(b, 1u)").about("Where `b` is zero, WGSL gives `a`."),
    named("modulo(a, b)", NOWHERE).only(Signed).or("a % (b == 0 | b == -1 ? T(1) : b)").about("Where `a % b` has no value, WGSL gives zero."),
    named("modulo(a, b)", NOWHERE).or("a % max(b, 1u)").about("Where `b` is zero, WGSL gives zero."),
    named("toInt(x)", NOWHERE).or("T(clamp(x, -2147483648.0, 2147483520.0))").about("WGSL converts a float to the nearest `int` that there is."),
    named("toUint(x)", NOWHERE).or("T(clamp(x, 0.0, 4294967040.0))").about("WGSL converts a float to the nearest `uint` that there is."),
    named("clampToEdge(uv, size)", NOWHERE).or("clamp(uv, 0.5 / size, 1.0 - 0.5 / size)").about("Keeps a lookup half a texel inside its texture."),
    named("atRunTime(x)", NOWHERE).or("x").about("Hides a constant, for an operation that is refused at compile time."),

    named("lit(diffuse, specular, power)", ["", "=", "", "", ""]).or("vec4(1.0, max(diffuse, 0.0), min(diffuse, specular) < 0.0 ? 0.0 : pow(specular, power), 1.0)"),
    named("dst(a, b)", ["", "=", "", "", ""]).or("T(S(1), a.y * b.y, a.z, b.w)"),
    named("D3DCOLORtoUBYTE4(color)", ["", "=", "", "", ""]).or("T(color.zyxw * 255.001953)"),
    named("unpremul(color)", ["", "", "", "", "="]).or("vec4(color.xyz / max(color.w, 0.0001), color.w)").about("A colour, divided by its alpha."),
    named("toLinearSrgb(color)", ["", "", "", "", "="]).about("From sRGB to linear light.")
        .or("size = abs(color); sign(color) * (size < 0.04045 ? size / 12.92 : pow((size + 0.055) / 1.055, T(2.4)))"),
    named("fromLinearSrgb(color)", ["", "", "", "", "="]).about("From linear light to sRGB.")
        .or("size = abs(color); sign(color) * (size < 0.0031308 ? size * 12.92 : pow(size, T(1.0 / 2.4)) * 1.055 - 0.055)"),
    named("eval(child, at)", ["", "", "", "", "child.eval(at)"]),
    named("blend(child, source, destination)", ["", "", "", "", "child.eval(source, destination)"]),

    atomic!(AtomicAdd, "atomicAdd", "InterlockedAdd", "atomic_fetch_add"),
    atomic!(AtomicMin, "atomicMin", "InterlockedMin", "atomic_fetch_min"),
    atomic!(AtomicMax, "atomicMax", "InterlockedMax", "atomic_fetch_max"),
    atomic!(AtomicAnd, "atomicAnd", "InterlockedAnd", "atomic_fetch_and"),
    atomic!(AtomicOr, "atomicOr", "InterlockedOr", "atomic_fetch_or"),
    atomic!(AtomicXor, "atomicXor", "InterlockedXor", "atomic_fetch_xor"),
    atomic!(AtomicExchange, "atomicExchange", "InterlockedExchange", "atomic_exchange"),
    named("atomicSub(place, value)", ["atomicSub(&place, value)", "InterlockedAdd(place, -value, old)", "atomicAdd(place, -value)", "atomic_fetch_sub_explicit(&place, value, memory_order_relaxed)", ""]).with(Atomic),
    row(Op::AtomicLoad, "atomicLoad(place)", ["atomicLoad(&place)", "place", "place", "atomic_load_explicit(&place, memory_order_relaxed)", ""]).with(Atomic),
    named("atomicStore(place, value)", ["atomicStore(&place, value)", "InterlockedExchange(place, value, old)", "atomicExchange", "atomic_store_explicit(&place, value, memory_order_relaxed)", ""]).with(Atomic),
    row(Op::AtomicCompareExchange, "atomicCompSwap(place, expected, value)", [
        "atomicCompareExchangeWeak(&place, expected, value).old_value", "InterlockedCompareExchange(place, expected, value, old)", "=",
        "atomic_compare_exchange_weak_explicit(&place, &old, value, memory_order_relaxed, memory_order_relaxed)", ""]).with(Atomic),
    named("workgroupBarrier()", ["=", "GroupMemoryBarrierWithGroupSync", "barrier", "threadgroup_barrier(mem_flags::mem_threadgroup)", ""]).with(Barrier),
    named("storageBarrier()", ["=", "DeviceMemoryBarrierWithGroupSync", "", "threadgroup_barrier(mem_flags::mem_device)", ""]).with(Barrier),
    named("textureBarrier()", ["=", "DeviceMemoryBarrierWithGroupSync", "", "threadgroup_barrier(mem_flags::mem_texture)", ""]).with(Barrier),
    named("workgroupUniformLoad(place)", ["workgroupUniformLoad(&place)", "", "", "", ""]).with(Barrier),
    named("groupMemoryBarrier()", ["", "GroupMemoryBarrier", "memoryBarrierShared", "", ""]).with(Barrier),
    named("memoryBarrier()", ["", "AllMemoryBarrier", "=", "", ""]).with(Barrier),
];
