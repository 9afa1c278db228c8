//! The operation table. Each operation is one row:
//!
//! ```text
//! /// Adds. Integers wrap around.
//! Add "add" Pure Lanes(2, NUMBER), [FLOAT: FAdd, INTEGER: IAdd].commutative()
//!     .exact(each!(binary, float: |x, y| x + y, integer: T::wrapping_add));
//! ```
//!
//! | Part | Meaning |
//! |---|---|
//! | The doc comment | The help that users see |
//! | `Add "add"` | The variant of [`Op`], and its name in the text form |
//! | `Pure` | Its [`Effect`] |
//! | `Lanes(2, NUMBER)` | Its type [`Rule`] |
//! | `[FLOAT: FAdd, …]` | Its SPIR-V opcode by kind of scalar; `glsl` marks `GLSL.std.450` |
//! | `.commutative()` | The first two operands may change places |
//! | `.exact(…)` | Its evaluator; with `.approximate(…)`, the optimizer does not fold it |
//! | `.if_complete()` | Last of all: the first wasm module never meets the operation, and holds no row for it |

use super::Effect::{
    Construct, Declare, Derivative, Marker, Pure, Read, Subgroup, Terminator, Write,
};
use super::batch::{binary, counted, each, ternary, unary};
use super::geometry::{self, Real, at_precision};
use super::rules::Rule::{Fixed, Lanes, LanesTo, Own, OwnLanes, Reduce, Vectors};
use super::rules::{self, Rule, image, memory, subgroup};
use super::{Effect, Evaluator, Opcode, Row, evaluate, packing};
use crate::{IS_COMPLETE, IS_FIRST_MODULE, Kinds, Scalar, Type};
use libm::Libm;

const ANY: Kinds = Kinds::ANY;
const BOOL: Kinds = Kinds::BOOL;
const FLOAT: Kinds = Kinds::FLOAT;
const FLOAT32: Kinds = Kinds::FLOAT32;
const INTEGER: Kinds = Kinds::INTEGER;
const INTEGER32: Kinds = Kinds::INTEGER32;
const LOGICAL: Kinds = INTEGER.or(BOOL);
const NARROW: Kinds = Kinds::NARROW;
const NUMBER: Kinds = Kinds::NUMBER;
const SIGNED: Kinds = Kinds::SIGNED;
const UNSIGNED: Kinds = Kinds::UNSIGNED;

impl Row {
    const fn new(name: &'static str, help: &'static str, effect: Effect, rule: Rule) -> Row {
        // Only the full module is asked for help.
        let help = if IS_FIRST_MODULE {
            ""
        } else {
            help.trim_ascii_start()
        };
        Row {
            name,
            help,
            effect,
            rule,
            spirv: &[],
            evaluator: None,
            exact: false,
            commutative: false,
        }
    }

    const fn exact(self, evaluator: Evaluator) -> Row {
        Row {
            evaluator: Some(evaluator),
            exact: true,
            ..self
        }
    }

    const fn approximate(self, evaluator: Evaluator) -> Row {
        Row {
            evaluator: Some(evaluator),
            ..self
        }
    }

    const fn if_complete(self) -> Row {
        if IS_COMPLETE {
            self
        } else {
            Row::new("", "", self.effect, Own(rules::unchecked))
        }
    }

    const fn commutative(self) -> Row {
        Row {
            commutative: true,
            ..self
        }
    }
}

macro_rules! opcode {
    (glsl $name:ident) => {
        Opcode::Glsl(spirv::GlslStd450Op::$name)
    };
    ($name:ident) => {
        Opcode::Core(spirv::Op::$name)
    };
}

/// Makes the enum [`Op`] and its table of [`Row`]s from rows of the form above.
macro_rules! operations {
    ($(
        $(#[doc = $help:literal])+
        $op:ident $name:literal $effect:ident $rule:expr, [$($kinds:ident: $($opcode:ident)+),*]
            $(.$trait:ident($($argument:expr)?))*;
    )*) => {
        /// What an instruction does. [`Op::row`] has the facts about it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[doc = $help])+ $op,)*
        }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op),*];

            #[inline]
            pub fn row(self) -> &'static Row {
                &ROWS[self as usize]
            }
        }

        static ROWS: [Row; Op::ALL.len()] = [$(
            Row {
                spirv: &[$(($kinds, opcode!($($opcode)+))),*],
                ..Row::new($name, concat!($($help),+), $effect, $rule)
            }
                $(.$trait($($argument)?))*
        ),*];
    };
}

operations! {
    // Control flow

    /// Runs its first region if the condition is true, and else its second.
    If "if" Construct Own(rules::branch), [];
    /// Runs the region whose case holds the selector, or else the default. Nothing falls through.
    Switch "switch" Construct Own(rules::switch), [];
    /// Runs its body with the operands as parameters, again at each `repeat`, until an `exit`
    /// leaves it.
    Loop "loop" Construct Own(rules::unchecked), [];
    /// Runs its body once, so that an `exit` can skip the rest of it.
    Block "block" Construct Own(rules::block), [];
    /// Leaves an enclosing construct; the operands become its results.
    Exit "exit" Terminator Own(rules::unchecked), [];
    /// Starts the next turn of an enclosing loop; the operands become its parameters.
    Repeat "repeat" Terminator Own(rules::unchecked), [];
    /// Leaves the function, with its result if it has one.
    Return "return" Terminator Own(rules::unchecked), [];
    /// Ends the fragment without writing it.
    Discard "discard" Terminator Fixed(&[], Type::VOID), [ANY: Kill];
    /// Ends the fragment without writing it, with the stricter guarantees of SPIR-V 1.6.
    Terminate "terminate" Terminator Fixed(&[], Type::VOID), [ANY: TerminateInvocation];
    /// Marks a place that is never reached.
    Unreachable "unreachable" Terminator Fixed(&[], Type::VOID), [ANY: Unreachable];
    /// Calls a function.
    Call "call" Write Own(rules::call), [];
    /// Drops the fragment's outputs, but runs on so that its neighbours still have derivatives.
    Demote "demote" Write Fixed(&[], Type::VOID), [ANY: DemoteToHelperInvocation];

    // Memory

    /// Makes a variable, afresh each time it runs, and gives a pointer to it. An operand is its
    /// first value.
    Var "var" Declare Own(memory::var), [];
    /// Gives a pointer to a lane, column, element or member of what a pointer points to.
    Access "access" Pure Own(memory::access), [ANY: AccessChain];
    /// Reads the value that a pointer points to.
    Load "load" Read Own(memory::load), [ANY: Load];
    /// Writes a value through a pointer.
    Store "store" Write Own(memory::store), [ANY: Store];
    /// The length of the unsized array at the end of a buffer.
    ArrayLength "array_length" Pure Own(memory::array_length), [];
    /// A constant that the host may set when it makes the pipeline. The operand is its default.
    Specialization "specialization" Declare Own(rules::specialization), [];
    /// Tells a debugger that a source variable now holds this value.
    Bind "bind" Marker Own(rules::bind), [];

    // Putting values together and taking them apart

    /// Builds a vector, matrix, array or struct from its parts.
    Construct "construct" Pure Own(rules::construct), [ANY: CompositeConstruct]
        .exact(evaluate::construct);
    /// One part of a composite, at fixed indices.
    Extract "extract" Pure Own(rules::extract), [].exact(evaluate::extract);
    /// A copy of a composite with one part replaced, at fixed indices.
    Insert "insert" Pure Own(rules::insert), [].exact(evaluate::insert);
    /// A vector of lanes chosen from one vector, or from two laid end to end.
    Swizzle "swizzle" Pure Own(rules::swizzle), [].exact(evaluate::swizzle);
    /// The lane of a vector at a computed index.
    ExtractLane "extract_lane" Pure Own(rules::extract_lane), [ANY: VectorExtractDynamic]
        .exact(evaluate::extract_lane);
    /// A copy of a vector in which the lane at a computed index has the third operand's value.
    InsertLane "insert_lane" Pure Own(rules::insert_lane), [].exact(evaluate::insert_lane);
    /// The second operand where the condition is true, and else the third. Both are computed.
    Select "select" Pure OwnLanes(rules::select), [ANY: Select].exact(evaluate::select);
    /// The same number as another kind of scalar. Floats become integers by rounding toward zero.
    Convert "convert" Pure OwnLanes(rules::convert), [].exact(evaluate::convert);
    /// The same bits as another type.
    Bitcast "bitcast" Pure Own(rules::bitcast), [ANY: Bitcast].exact(evaluate::bitcast);

    // Arithmetic

    /// Adds. Integers wrap around.
    Add "add" Pure Lanes(2, NUMBER), [FLOAT: FAdd, INTEGER: IAdd].commutative()
        .exact(each!(binary, float: |x, y| x + y, integer: T::wrapping_add));
    /// Subtracts. Integers wrap around.
    Sub "sub" Pure Lanes(2, NUMBER), [FLOAT: FSub, INTEGER: ISub]
        .exact(each!(binary, float: |x, y| x - y, integer: T::wrapping_sub));
    /// Multiplies, lane by lane. Integers wrap around.
    Mul "mul" Pure Lanes(2, NUMBER), [FLOAT: FMul, INTEGER: IMul].commutative()
        .exact(each!(binary, float: |x, y| x * y, integer: T::wrapping_mul));
    /// Divides. Integers round toward zero.
    Div "div" Pure Lanes(2, NUMBER), [FLOAT: FDiv, SIGNED: SDiv, UNSIGNED: UDiv]
        .exact(each!(binary, float: |x, y| x / y, integer: |x, y| x.checked_div(y).unwrap_or(x)));
    /// `x - y * floor(x / y)`: the remainder with the sign of the divisor.
    Mod "mod" Pure Lanes(2, NUMBER), [FLOAT: FMod, SIGNED: SMod, UNSIGNED: UMod]
        .exact(each!(binary, float: |x, y| x - y * (x / y).floor(),
            unsigned: |x, y| x.checked_rem(y).unwrap_or(0),
            signed: |x, y| {
                let rest = x.checked_rem(y).unwrap_or(0);
                let signs_differ = (rest ^ y) < 0;
                if rest != 0 && signs_differ { rest + y } else { rest }
            }));
    /// `x - y * trunc(x / y)`: the remainder with the sign of the dividend.
    Rem "rem" Pure Lanes(2, NUMBER), [FLOAT: FRem, SIGNED: SRem, UNSIGNED: UMod]
        .exact(each!(binary, float: |x, y| x - y * (x / y).trunc(),
            integer: |x, y| x.checked_rem(y).unwrap_or(0)));
    /// Changes the sign.
    Neg "neg" Pure Lanes(1, NUMBER), [FLOAT: FNegate, INTEGER: SNegate]
        .exact(each!(unary, float: |x| -x, integer: T::wrapping_neg));
    /// The high 32 bits of the 64-bit product.
    MulHigh "mul_high" Pure Lanes(2, INTEGER32), [].commutative()
        .exact(each!(binary, integer: |x, y| (i128::from(x).wrapping_mul(y.into()) >> 32) as T));
    /// `x * y + z`, which the GPU may round once or twice.
    Fma "fma" Pure Lanes(3, FLOAT), [FLOAT: glsl Fma].commutative()
        .approximate(each!(ternary, float: Libm::<T>::fma));
    /// The magnitude.
    Abs "abs" Pure Lanes(1, FLOAT.or(SIGNED)), [FLOAT: glsl FAbs, SIGNED: glsl SAbs]
        .exact(each!(unary, float: T::abs, signed: T::wrapping_abs));
    /// -1, 0 or 1.
    Sign "sign" Pure Lanes(1, FLOAT.or(SIGNED)), [FLOAT: glsl FSign, SIGNED: glsl SSign]
        .exact(each!(unary, float: |x| T::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
            signed: T::signum));
    /// The smaller operand.
    Min "min" Pure Lanes(2, NUMBER), [FLOAT: glsl FMin, SIGNED: glsl SMin, UNSIGNED: glsl UMin]
        .exact(each!(binary, float: Real::min, integer: Ord::min));
    /// The larger operand.
    Max "max" Pure Lanes(2, NUMBER), [FLOAT: glsl FMax, SIGNED: glsl SMax, UNSIGNED: glsl UMax]
        .exact(each!(binary, float: Real::max, integer: Ord::max));
    /// `min(max(x, low), high)`.
    Clamp "clamp" Pure Lanes(3, NUMBER),
        [FLOAT: glsl FClamp, SIGNED: glsl SClamp, UNSIGNED: glsl UClamp]
        .exact(each!(ternary, float: |x, low, high| Real::min(Real::max(x, low), high),
            integer: |x, low, high| x.max(low).min(high)));
    /// Blends from the first operand to the second as the third goes from 0 to 1.
    Mix "mix" Pure Lanes(3, FLOAT), [FLOAT: glsl FMix]
        .exact(each!(ternary, float: |x, y, t| x * (1.0 - t) + y * t));
    /// 0 where the second operand is below the edge, and else 1.
    Step "step" Pure Lanes(2, FLOAT), [FLOAT: glsl Step]
        .exact(each!(binary, float: |edge, x| -> T { if x < edge { 0.0 } else { 1.0 } }));
    /// Eases from 0 to 1 as the third operand goes from the first to the second.
    Smoothstep "smoothstep" Pure Lanes(3, FLOAT), [FLOAT: glsl SmoothStep]
        .exact(each!(ternary, float: evaluate::smoothstep));
    /// Rounds down.
    Floor "floor" Pure Lanes(1, FLOAT), [FLOAT: glsl Floor].exact(each!(unary, float: T::floor));
    /// Rounds up.
    Ceil "ceil" Pure Lanes(1, FLOAT), [FLOAT: glsl Ceil].exact(each!(unary, float: T::ceil));
    /// Rounds toward zero.
    Trunc "trunc" Pure Lanes(1, FLOAT), [FLOAT: glsl Trunc].exact(each!(unary, float: T::trunc));
    /// Rounds to the nearest whole number; halves go as the GPU likes.
    Round "round" Pure Lanes(1, FLOAT), [FLOAT: glsl Round]
        .exact(each!(unary, float: T::round_ties_even));
    /// Rounds to the nearest whole number; halves go to the even one.
    RoundEven "round_even" Pure Lanes(1, FLOAT), [FLOAT: glsl RoundEven]
        .exact(each!(unary, float: T::round_ties_even));
    /// `x - floor(x)`.
    Fract "fract" Pure Lanes(1, FLOAT), [FLOAT: glsl Fract]
        .exact(each!(unary, float: |x| x - x.floor()));
    /// `x` times two to the power of an int.
    Ldexp "ldexp" Pure OwnLanes(rules::ldexp), [FLOAT: glsl Ldexp]
        .exact(each!(counted, float: Libm::<T>::ldexp));
    /// The first half of `frexp`: `x` scaled by a power of two into 0.5 to 1.
    Significand "significand" Pure Lanes(1, FLOAT), []
        .exact(each!(unary, float: |x| Libm::<T>::frexp(x).0));
    /// The second half of `frexp`: the power of two that gives `x` back from its significand.
    Exponent "exponent" Pure LanesTo(1, FLOAT, Scalar::Int), []
        .exact(each!(unary, float: |x| Libm::<T>::frexp(x).1));
    /// Degrees to radians.
    Radians "radians" Pure Lanes(1, NARROW), [FLOAT: glsl Radians]
        .exact(each!(unary, float32: T::to_radians));
    /// Radians to degrees.
    Degrees "degrees" Pure Lanes(1, NARROW), [FLOAT: glsl Degrees]
        .exact(each!(unary, float32: T::to_degrees));
    /// The square root.
    Sqrt "sqrt" Pure Lanes(1, FLOAT), [FLOAT: glsl Sqrt].exact(each!(unary, float: T::sqrt));

    // What GPUs approximate

    /// One over the square root.
    InverseSqrt "inverse_sqrt" Pure Lanes(1, FLOAT), [FLOAT: glsl InverseSqrt]
        .approximate(each!(unary, float: |x| 1.0 / x.sqrt()));
    /// `x` to the power of `y`; undefined for a negative `x`.
    Pow "pow" Pure Lanes(2, NARROW), [FLOAT: glsl Pow]
        .approximate(each!(binary, float32: libm::powf));
    /// e to the power of `x`.
    Exp "exp" Pure Lanes(1, NARROW), [FLOAT: glsl Exp]
        .approximate(each!(unary, float32: libm::expf));
    /// Two to the power of `x`.
    Exp2 "exp2" Pure Lanes(1, NARROW), [FLOAT: glsl Exp2]
        .approximate(each!(unary, float32: libm::exp2f));
    /// The natural logarithm.
    Log "log" Pure Lanes(1, NARROW), [FLOAT: glsl Log]
        .approximate(each!(unary, float32: libm::logf));
    /// The logarithm to base two.
    Log2 "log2" Pure Lanes(1, NARROW), [FLOAT: glsl Log2]
        .approximate(each!(unary, float32: libm::log2f));
    /// The sine of an angle in radians.
    Sin "sin" Pure Lanes(1, NARROW), [FLOAT: glsl Sin]
        .approximate(each!(unary, float32: libm::sinf));
    /// The cosine of an angle in radians.
    Cos "cos" Pure Lanes(1, NARROW), [FLOAT: glsl Cos]
        .approximate(each!(unary, float32: libm::cosf));
    /// The tangent of an angle in radians.
    Tan "tan" Pure Lanes(1, NARROW), [FLOAT: glsl Tan]
        .approximate(each!(unary, float32: libm::tanf));
    /// The angle with this sine.
    Asin "asin" Pure Lanes(1, NARROW), [FLOAT: glsl Asin]
        .approximate(each!(unary, float32: libm::asinf));
    /// The angle with this cosine.
    Acos "acos" Pure Lanes(1, NARROW), [FLOAT: glsl Acos]
        .approximate(each!(unary, float32: libm::acosf));
    /// The angle with this tangent.
    Atan "atan" Pure Lanes(1, NARROW), [FLOAT: glsl Atan]
        .approximate(each!(unary, float32: libm::atanf));
    /// The angle of the point with this `y` and `x`, from -π to π.
    Atan2 "atan2" Pure Lanes(2, NARROW), [FLOAT: glsl Atan2]
        .approximate(each!(binary, float32: libm::atan2f));
    /// The hyperbolic sine.
    Sinh "sinh" Pure Lanes(1, NARROW), [FLOAT: glsl Sinh]
        .approximate(each!(unary, float32: libm::sinhf));
    /// The hyperbolic cosine.
    Cosh "cosh" Pure Lanes(1, NARROW), [FLOAT: glsl Cosh]
        .approximate(each!(unary, float32: libm::coshf));
    /// The hyperbolic tangent.
    Tanh "tanh" Pure Lanes(1, NARROW), [FLOAT: glsl Tanh]
        .approximate(each!(unary, float32: libm::tanhf));
    /// The inverse of `sinh`.
    Asinh "asinh" Pure Lanes(1, NARROW), [FLOAT: glsl Asinh]
        .approximate(each!(unary, float32: libm::asinhf));
    /// The inverse of `cosh`.
    Acosh "acosh" Pure Lanes(1, NARROW), [FLOAT: glsl Acosh]
        .approximate(each!(unary, float32: libm::acoshf));
    /// The inverse of `tanh`.
    Atanh "atanh" Pure Lanes(1, NARROW), [FLOAT: glsl Atanh]
        .approximate(each!(unary, float32: libm::atanhf));

    // Comparisons

    /// Equal, lane by lane. False for NaN.
    Eq "eq" Pure LanesTo(2, ANY, Scalar::Bool),
        [FLOAT: FOrdEqual, INTEGER: IEqual, BOOL: LogicalEqual].commutative()
        .exact(each!(binary, number: |x, y| x == y, bool: |x, y| x == y));
    /// Not equal, lane by lane. True for NaN.
    Ne "ne" Pure LanesTo(2, ANY, Scalar::Bool),
        [FLOAT: FUnordNotEqual, INTEGER: INotEqual, BOOL: LogicalNotEqual]
        .commutative().exact(each!(binary, number: |x, y| x != y, bool: |x, y| x != y));
    /// Less than. False for NaN.
    Lt "lt" Pure LanesTo(2, NUMBER, Scalar::Bool),
        [FLOAT: FOrdLessThan, SIGNED: SLessThan, UNSIGNED: ULessThan]
        .exact(each!(binary, number: |x, y| x < y));
    /// Less than or equal. False for NaN.
    Le "le" Pure LanesTo(2, NUMBER, Scalar::Bool),
        [FLOAT: FOrdLessThanEqual, SIGNED: SLessThanEqual, UNSIGNED: ULessThanEqual]
        .exact(each!(binary, number: |x, y| x <= y));
    /// Greater than. False for NaN.
    Gt "gt" Pure LanesTo(2, NUMBER, Scalar::Bool),
        [FLOAT: FOrdGreaterThan, SIGNED: SGreaterThan, UNSIGNED: UGreaterThan]
        .exact(each!(binary, number: |x, y| x > y));
    /// Greater than or equal. False for NaN.
    Ge "ge" Pure LanesTo(2, NUMBER, Scalar::Bool),
        [FLOAT: FOrdGreaterThanEqual, SIGNED: SGreaterThanEqual, UNSIGNED: UGreaterThanEqual]
        .exact(each!(binary, number: |x, y| x >= y));
    /// Whether `x` is not a number.
    IsNan "is_nan" Pure LanesTo(1, FLOAT, Scalar::Bool), [FLOAT: IsNan]
        .exact(each!(unary, float: T::is_nan));
    /// Whether `x` is infinite.
    IsInf "is_inf" Pure LanesTo(1, FLOAT, Scalar::Bool), [FLOAT: IsInf]
        .exact(each!(unary, float: T::is_infinite));
    /// Whether any lane is true.
    Any "any" Pure Own(rules::bool_vector), [BOOL: Any].exact(evaluate::any);
    /// Whether every lane is true.
    All "all" Pure Own(rules::bool_vector), [BOOL: All].exact(evaluate::all);

    // Bools and bits

    /// True where both are, bool by bool or bit by bit. Both operands are computed.
    And "and" Pure Lanes(2, LOGICAL), [BOOL: LogicalAnd, INTEGER: BitwiseAnd].commutative()
        .exact(each!(binary, integer: |x, y| x & y, bool: |x, y| x & y));
    /// True where either is, bool by bool or bit by bit. Both operands are computed.
    Or "or" Pure Lanes(2, LOGICAL), [BOOL: LogicalOr, INTEGER: BitwiseOr].commutative()
        .exact(each!(binary, integer: |x, y| x | y, bool: |x, y| x | y));
    /// True where exactly one is, bool by bool or bit by bit.
    Xor "xor" Pure Lanes(2, LOGICAL), [BOOL: LogicalNotEqual, INTEGER: BitwiseXor].commutative()
        .exact(each!(binary, integer: |x, y| x ^ y, bool: |x, y| x ^ y));
    /// The opposite, bool by bool or bit by bit.
    Not "not" Pure Lanes(1, LOGICAL), [BOOL: LogicalNot, INTEGER: Not]
        .exact(each!(unary, integer: |x| !x, bool: |x| !x));
    /// Shifts the bits left.
    ShiftLeft "shift_left" Pure OwnLanes(rules::shift), [INTEGER: ShiftLeftLogical]
        .exact(each!(counted, integer: |x, count| x.wrapping_shl(count as u32)));
    /// Shifts the bits right. A signed integer keeps its sign.
    ShiftRight "shift_right" Pure OwnLanes(rules::shift),
        [SIGNED: ShiftRightArithmetic, UNSIGNED: ShiftRightLogical]
        .exact(each!(counted, integer: |x, count| x.wrapping_shr(count as u32)));
    /// How many bits are set, in the operand's own type.
    BitCount "bit_count" Pure Lanes(1, INTEGER32), [INTEGER: BitCount]
        .exact(each!(unary, integer: T::count_ones));
    /// The bits in reverse order.
    BitReverse "bit_reverse" Pure Lanes(1, INTEGER32), [INTEGER: BitReverse]
        .exact(each!(unary, integer: T::reverse_bits));
    /// The index of the lowest set bit, or all ones for none, in the operand's own type.
    LowestBit "lowest_bit" Pure Lanes(1, INTEGER32), [INTEGER: glsl FindILsb]
        .exact(each!(unary, integer: |x| if x == 0 { u32::MAX } else { x.trailing_zeros() }));
    /// The index of the highest bit that is not a sign bit, or all ones for none, in the operand's
    /// own type.
    HighestBit "highest_bit" Pure Lanes(1, INTEGER32),
        [SIGNED: glsl FindSMsb, UNSIGNED: glsl FindUMsb]
        .exact(each!(unary, signed: |x| x.max(!x).checked_ilog2().unwrap_or(u32::MAX),
            unsigned: |x| x.checked_ilog2().unwrap_or(u32::MAX)));
    /// The bits at an offset and of a count, moved to the bottom. A signed field keeps its sign.
    BitFieldExtract "bit_field_extract" Pure OwnLanes(rules::bit_field::<1>),
        [SIGNED: BitFieldSExtract, UNSIGNED: BitFieldUExtract].exact(evaluate::bit_field_extract);
    /// The first operand, with the low bits of the second at an offset and of a count.
    BitFieldInsert "bit_field_insert" Pure OwnLanes(rules::bit_field::<2>),
        [INTEGER: BitFieldInsert]
        .exact(evaluate::bit_field_insert);

    // Packing

    /// Four numbers from 0 to 1 as the bytes of a word.
    PackUnorm4x8 "pack_unorm4x8" Pure Fixed(&[Type::VEC4], Type::UINT), [ANY: glsl PackUnorm4x8]
        .exact(packing::pack_unorm);
    /// Four numbers from -1 to 1 as the signed bytes of a word.
    PackSnorm4x8 "pack_snorm4x8" Pure Fixed(&[Type::VEC4], Type::UINT), [ANY: glsl PackSnorm4x8]
        .exact(packing::pack_snorm);
    /// Two numbers from 0 to 1 as the halves of a word.
    PackUnorm2x16 "pack_unorm2x16" Pure Fixed(&[Type::VEC2], Type::UINT), [ANY: glsl PackUnorm2x16]
        .exact(packing::pack_unorm);
    /// Two numbers from -1 to 1 as the signed halves of a word.
    PackSnorm2x16 "pack_snorm2x16" Pure Fixed(&[Type::VEC2], Type::UINT), [ANY: glsl PackSnorm2x16]
        .exact(packing::pack_snorm);
    /// Two numbers as 16-bit floats in one word.
    PackHalf2x16 "pack_half2x16" Pure Fixed(&[Type::VEC2], Type::UINT), [ANY: glsl PackHalf2x16]
        .exact(packing::pack_half);
    /// The reverse of `pack_unorm4x8`.
    UnpackUnorm4x8 "unpack_unorm4x8" Pure Fixed(&[Type::UINT], Type::VEC4),
        [ANY: glsl UnpackUnorm4x8]
        .exact(packing::unpack_unorm);
    /// The reverse of `pack_snorm4x8`.
    UnpackSnorm4x8 "unpack_snorm4x8" Pure Fixed(&[Type::UINT], Type::VEC4),
        [ANY: glsl UnpackSnorm4x8]
        .exact(packing::unpack_snorm);
    /// The reverse of `pack_unorm2x16`.
    UnpackUnorm2x16 "unpack_unorm2x16" Pure Fixed(&[Type::UINT], Type::VEC2),
        [ANY: glsl UnpackUnorm2x16]
        .exact(packing::unpack_unorm);
    /// The reverse of `pack_snorm2x16`.
    UnpackSnorm2x16 "unpack_snorm2x16" Pure Fixed(&[Type::UINT], Type::VEC2),
        [ANY: glsl UnpackSnorm2x16]
        .exact(packing::unpack_snorm);
    /// The reverse of `pack_half2x16`.
    UnpackHalf2x16 "unpack_half2x16" Pure Fixed(&[Type::UINT], Type::VEC2),
        [ANY: glsl UnpackHalf2x16]
        .exact(packing::unpack_half);

    // Vectors and matrices

    /// A vector or matrix times a scalar.
    Scale "scale" Pure OwnLanes(rules::scale), [].exact(at_precision!(scale));
    /// The sum of the products of two vectors' lanes.
    Dot "dot" Pure Own(rules::dot), [FLOAT: Dot].commutative().exact(at_precision!(dot));
    /// `dot` for integers of either signedness, where a word stands for its four bytes. A third
    /// operand is added, and that sum stops at the ends of its type.
    IntegerDot "integer_dot" Pure Own(rules::integer_dot), []
        .exact(evaluate::integer_dot).if_complete();
    /// The length of a vector.
    Length "length" Pure Reduce(1, FLOAT), [FLOAT: glsl Length].exact(at_precision!(length));
    /// The distance between two points.
    Distance "distance" Pure Reduce(2, FLOAT), [FLOAT: glsl Distance].commutative()
        .exact(at_precision!(distance));
    /// The vector of length 1 in the same direction.
    Normalize "normalize" Pure Vectors(1, FLOAT), [FLOAT: glsl Normalize]
        .exact(at_precision!(normalize));
    /// The vector at right angles to two others.
    Cross "cross" Pure Own(rules::cross), [FLOAT: glsl Cross].exact(at_precision!(cross));
    /// The first vector, turned round unless the other two point against each other.
    FaceForward "face_forward" Pure Vectors(3, FLOAT), [FLOAT: glsl FaceForward]
        .exact(at_precision!(face_forward));
    /// A direction after it bounces off a surface with this normal.
    Reflect "reflect" Pure Vectors(2, FLOAT), [FLOAT: glsl Reflect].exact(at_precision!(reflect));
    /// A direction after it passes a surface with this normal and this ratio of refractive indices.
    Refract "refract" Pure Own(rules::refract), [FLOAT: glsl Refract].exact(at_precision!(refract));
    /// The product of two matrices, or of a matrix and a vector in either order.
    MatrixProduct "matrix_product" Pure Own(rules::matrix_product), []
        .exact(at_precision!(matrix_product));
    /// The matrix that is a column vector times a row vector.
    OuterProduct "outer_product" Pure Own(rules::outer_product), [FLOAT: OuterProduct]
        .exact(at_precision!(outer_product));
    /// A matrix with its rows as columns.
    Transpose "transpose" Pure Own(rules::transpose), [FLOAT: Transpose].exact(geometry::transpose);
    /// The determinant of a square matrix.
    Determinant "determinant" Pure Own(rules::determinant), [FLOAT: glsl Determinant]
        .exact(at_precision!(determinant));
    /// The matrix that undoes a square matrix.
    Inverse "inverse" Pure Own(rules::inverse), [FLOAT: glsl MatrixInverse]
        .exact(at_precision!(inverse));

    // Neighbouring pixels

    /// How much a value changes from one pixel to the next in x.
    Dx "dx" Derivative Lanes(1, FLOAT32), [FLOAT: DPdx];
    /// How much a value changes from one pixel to the next in y.
    Dy "dy" Derivative Lanes(1, FLOAT32), [FLOAT: DPdy];
    /// `abs(dx) + abs(dy)`.
    Fwidth "fwidth" Derivative Lanes(1, FLOAT32), [FLOAT: Fwidth];
    /// `dx`, along this pixel's own row.
    DxFine "dx_fine" Derivative Lanes(1, FLOAT32), [FLOAT: DPdxFine];
    /// `dy`, along this pixel's own column.
    DyFine "dy_fine" Derivative Lanes(1, FLOAT32), [FLOAT: DPdyFine];
    /// `abs(dx_fine) + abs(dy_fine)`.
    FwidthFine "fwidth_fine" Derivative Lanes(1, FLOAT32), [FLOAT: FwidthFine];
    /// `dx`, once for each 2×2 pixels.
    DxCoarse "dx_coarse" Derivative Lanes(1, FLOAT32), [FLOAT: DPdxCoarse];
    /// `dy`, once for each 2×2 pixels.
    DyCoarse "dy_coarse" Derivative Lanes(1, FLOAT32), [FLOAT: DPdyCoarse];
    /// `abs(dx_coarse) + abs(dy_coarse)`.
    FwidthCoarse "fwidth_coarse" Derivative Lanes(1, FLOAT32), [FLOAT: FwidthCoarse];
    /// An input's value at the centre of the part of the pixel that the primitive covers.
    InterpolateAtCentroid "interpolate_at_centroid" Read Own(memory::at_centroid),
        [ANY: glsl InterpolateAtCentroid];
    /// An input's value at one of the pixel's samples.
    InterpolateAtSample "interpolate_at_sample" Read Own(memory::at_sample),
        [ANY: glsl InterpolateAtSample];
    /// An input's value at an offset from the pixel's centre.
    InterpolateAtOffset "interpolate_at_offset" Read Own(memory::at_offset),
        [ANY: glsl InterpolateAtOffset];

    // Images

    /// The filtered colour at a coordinate, from the mip level that suits the pixel's size.
    Sample "sample" Derivative Own(image::sample), [];
    /// The filtered colour at a coordinate, from a given mip level or for given gradients.
    SampleLevel "sample_level" Pure Own(image::sample_level), [];
    /// One component of each of the four texels that filtering would blend.
    Gather "gather" Pure Own(image::gather), [];
    /// One texel of a texture, unfiltered.
    Fetch "fetch" Pure Own(image::fetch), [];
    /// One texel of a storage image or a subpass input.
    ImageRead "image_read" Read Own(image::image_read), [];
    /// Writes one texel of a storage image.
    ImageWrite "image_write" Write Own(image::image_write), [];
    /// A pointer to one sample of one texel of a storage image, for atomic operations.
    TexelPointer "texel_pointer" Pure Own(image::texel_pointer), [ANY: ImageTexelPointer];
    /// An image's size in texels, at a mip level if one is given, then its count of layers.
    ImageSize "image_size" Pure Own(image::image_size), [];
    /// How many mip levels an image has.
    ImageLevels "image_levels" Pure Own(image::image_count), [ANY: ImageQueryLevels];
    /// How many samples each texel has.
    ImageSamples "image_samples" Pure Own(image::image_count), [ANY: ImageQuerySamples];
    /// The mip level that `sample` would use, and the level of detail before clamping.
    QueryLod "query_lod" Derivative Own(image::query_lod), [ANY: ImageQueryLod];
    /// Pairs an image with a sampler.
    Combine "combine" Pure Own(image::combine), [ANY: SampledImage];
    /// The image of such a pair.
    ImageOf "image_of" Pure Own(image::image_of), [ANY: Image];
    /// The image that a bindless handle stands for.
    FromHandle "from_handle" Pure Own(image::from_handle), [];
    /// An image's bindless handle.
    ToHandle "to_handle" Pure Own(image::to_handle), [];

    // Working with other invocations. Scopes and memory semantics are SPIR-V's numbers.

    /// Adds to memory in one step, and gives the old value. Operands: pointer, scope, semantics,
    /// value.
    AtomicAdd "atomic_add" Write Own(memory::atomic::<2, 1>),
        [INTEGER: AtomicIAdd, FLOAT: AtomicFAddEXT];
    /// As `atomic_add`, keeping the smaller value.
    AtomicMin "atomic_min" Write Own(memory::atomic::<2, 1>),
        [SIGNED: AtomicSMin, UNSIGNED: AtomicUMin, FLOAT: AtomicFMinEXT];
    /// As `atomic_add`, keeping the larger value.
    AtomicMax "atomic_max" Write Own(memory::atomic::<2, 1>),
        [SIGNED: AtomicSMax, UNSIGNED: AtomicUMax, FLOAT: AtomicFMaxEXT];
    /// As `atomic_add`, with a bitwise and.
    AtomicAnd "atomic_and" Write Own(memory::atomic::<2, 1>), [INTEGER: AtomicAnd];
    /// As `atomic_add`, with a bitwise or.
    AtomicOr "atomic_or" Write Own(memory::atomic::<2, 1>), [INTEGER: AtomicOr];
    /// As `atomic_add`, with a bitwise exclusive or.
    AtomicXor "atomic_xor" Write Own(memory::atomic::<2, 1>), [INTEGER: AtomicXor];
    /// As `atomic_add`, replacing the value.
    AtomicExchange "atomic_exchange" Write Own(memory::atomic::<2, 1>), [NUMBER: AtomicExchange];
    /// Replaces memory if it equals the last operand. Operands: pointer, scope, two semantics,
    /// value, comparator.
    AtomicCompareExchange "atomic_compare_exchange" Write Own(memory::atomic::<3, 2>),
        [INTEGER: AtomicCompareExchange];
    /// Reads memory in one step. Operands: pointer, scope, semantics.
    AtomicLoad "atomic_load" Write Own(memory::atomic::<2, 0>), [NUMBER: AtomicLoad];
    /// Waits for the other invocations. Operands: execution scope, memory scope, semantics.
    ControlBarrier "control_barrier" Write Own(memory::settings::<3>), [ANY: ControlBarrier];
    /// Orders this invocation's memory accesses. Operands: scope, semantics.
    MemoryBarrier "memory_barrier" Write Own(memory::settings::<2>), [ANY: MemoryBarrier];
    /// Sends the outputs on as one vertex.
    EmitVertex "emit_vertex" Write Fixed(&[], Type::VOID), [ANY: EmitVertex];
    /// Ends the current strip of vertices.
    EndPrimitive "end_primitive" Write Fixed(&[], Type::VOID), [ANY: EndPrimitive];
    /// `emit_vertex`, to one of several streams.
    EmitStreamVertex "emit_stream_vertex" Write Own(memory::settings::<1>), [ANY: EmitStreamVertex];
    /// `end_primitive`, in one of several streams.
    EndStreamPrimitive "end_stream_primitive" Write Own(memory::settings::<1>),
        [ANY: EndStreamPrimitive];

    // Subgroups: the invocations that a GPU runs side by side. In SPIR-V each also takes a scope.

    /// True in the first active invocation alone.
    SubgroupElect "subgroup_elect" Subgroup Fixed(&[], Type::BOOL),
        [ANY: GroupNonUniformElect].if_complete();
    /// Whether the operand is true in every active invocation.
    SubgroupAll "subgroup_all" Subgroup Fixed(&[Type::BOOL], Type::BOOL),
        [ANY: GroupNonUniformAll].if_complete();
    /// Whether the operand is true in any active invocation.
    SubgroupAny "subgroup_any" Subgroup Fixed(&[Type::BOOL], Type::BOOL),
        [ANY: GroupNonUniformAny].if_complete();
    /// Whether the operand is the same in every active invocation.
    SubgroupAllEqual "subgroup_all_equal" Subgroup Own(subgroup::all_equal),
        [ANY: GroupNonUniformAllEqual].if_complete();
    /// A bit for each invocation, set where it is active and the operand is true.
    SubgroupBallot "subgroup_ballot" Subgroup Fixed(&[Type::BOOL], Type::BALLOT),
        [ANY: GroupNonUniformBallot].if_complete();
    /// This invocation's bit of a ballot.
    BallotOwnBit "ballot_own_bit" Subgroup Fixed(&[Type::BALLOT], Type::BOOL),
        [ANY: GroupNonUniformInverseBallot].if_complete();
    /// The bit of a ballot for the invocation with this number.
    BallotBit "ballot_bit" Subgroup Fixed(&[Type::BALLOT, Type::UINT], Type::BOOL),
        [ANY: GroupNonUniformBallotBitExtract].if_complete();
    /// How many of a ballot's bits are set. As a scan, it counts up to this invocation.
    BallotCount "ballot_count" Subgroup Fixed(&[Type::BALLOT], Type::UINT),
        [ANY: GroupNonUniformBallotBitCount].if_complete();
    /// The first invocation whose bit of a ballot is set.
    BallotLowest "ballot_lowest" Subgroup Fixed(&[Type::BALLOT], Type::UINT),
        [ANY: GroupNonUniformBallotFindLSB].if_complete();
    /// The last invocation whose bit of a ballot is set.
    BallotHighest "ballot_highest" Subgroup Fixed(&[Type::BALLOT], Type::UINT),
        [ANY: GroupNonUniformBallotFindMSB].if_complete();
    /// The value in the first active invocation.
    SubgroupBroadcastFirst "subgroup_broadcast_first" Subgroup Vectors(1, ANY),
        [ANY: GroupNonUniformBroadcastFirst].if_complete();
    /// The value in the invocation with this number, which all must agree on.
    SubgroupBroadcast "subgroup_broadcast" Subgroup Own(subgroup::exchange),
        [ANY: GroupNonUniformBroadcast].if_complete();
    /// The value in the invocation with this number.
    SubgroupShuffle "subgroup_shuffle" Subgroup Own(subgroup::exchange),
        [ANY: GroupNonUniformShuffle].if_complete();
    /// The value in the invocation whose number differs from this one's in these bits.
    SubgroupShuffleXor "subgroup_shuffle_xor" Subgroup Own(subgroup::exchange),
        [ANY: GroupNonUniformShuffleXor].if_complete();
    /// The value in the invocation whose number is lower by this much.
    SubgroupShuffleUp "subgroup_shuffle_up" Subgroup Own(subgroup::exchange),
        [ANY: GroupNonUniformShuffleUp].if_complete();
    /// The value in the invocation whose number is higher by this much.
    SubgroupShuffleDown "subgroup_shuffle_down" Subgroup Own(subgroup::exchange),
        [ANY: GroupNonUniformShuffleDown].if_complete();
    /// As `subgroup_shuffle_down`, but it wraps round the subgroup, or a cluster of a given size.
    SubgroupRotate "subgroup_rotate" Subgroup Own(subgroup::rotate),
        [ANY: GroupNonUniformRotateKHR].if_complete();
    /// The value in the invocation with this number, of the four in a quad.
    QuadBroadcast "quad_broadcast" Subgroup Own(subgroup::exchange),
        [ANY: GroupNonUniformQuadBroadcast].if_complete();
    /// The value across the quad: 0 changes the column, 1 the row, and 2 both.
    QuadSwap "quad_swap" Subgroup Own(subgroup::exchange),
        [ANY: GroupNonUniformQuadSwap].if_complete();
    /// The sum over the active invocations: of the subgroup, of a cluster of a given size, or as
    /// a scan of those up to this one.
    SubgroupAdd "subgroup_add" Subgroup Own(subgroup::arithmetic),
        [INTEGER: GroupNonUniformIAdd, FLOAT: GroupNonUniformFAdd].if_complete();
    /// As `subgroup_add`, for the product.
    SubgroupMul "subgroup_mul" Subgroup Own(subgroup::arithmetic),
        [INTEGER: GroupNonUniformIMul, FLOAT: GroupNonUniformFMul].if_complete();
    /// As `subgroup_add`, for the smallest value.
    SubgroupMin "subgroup_min" Subgroup Own(subgroup::arithmetic),
        [SIGNED: GroupNonUniformSMin, UNSIGNED: GroupNonUniformUMin, FLOAT: GroupNonUniformFMin]
        .if_complete();
    /// As `subgroup_add`, for the largest value.
    SubgroupMax "subgroup_max" Subgroup Own(subgroup::arithmetic),
        [SIGNED: GroupNonUniformSMax, UNSIGNED: GroupNonUniformUMax, FLOAT: GroupNonUniformFMax]
        .if_complete();
    /// As `subgroup_add`, with `and`.
    SubgroupAnd "subgroup_and" Subgroup Own(subgroup::logic),
        [INTEGER: GroupNonUniformBitwiseAnd, BOOL: GroupNonUniformLogicalAnd].if_complete();
    /// As `subgroup_add`, with `or`.
    SubgroupOr "subgroup_or" Subgroup Own(subgroup::logic),
        [INTEGER: GroupNonUniformBitwiseOr, BOOL: GroupNonUniformLogicalOr].if_complete();
    /// As `subgroup_add`, with `xor`.
    SubgroupXor "subgroup_xor" Subgroup Own(subgroup::logic),
        [INTEGER: GroupNonUniformBitwiseXor, BOOL: GroupNonUniformLogicalXor].if_complete();

    // The rest of SPIR-V

    /// A SPIR-V instruction that has no row here. Passes assume the worst of it.
    Opaque "opaque" Write Own(rules::unchecked), [];
    /// A SPIR-V terminator that has no row here, and that ends the invocation.
    OpaqueExit "opaque_exit" Terminator Own(rules::unchecked), [];
}
