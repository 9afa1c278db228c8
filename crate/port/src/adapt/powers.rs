//! Gives a power in Skia the value that it has on most GPUs.
//!
//! GLSL leaves `pow` of a negative number open. Most GPUs take the magnitude, and shaders count on
//! that, but Skia does not. On the CPU its powers are also off in their fifth digit, which shows in a
//! difference of squares, and where bits are picked out of a float.
//!
//! ```text
//! pow(x, 1.5)           =>    pow(abs(x), 1.5)
//! pow(x, 2.0)           =>    square(x)
//! pow(2.0, floor(n))    =>    powerOfTwo(floor(n))
//! ```

use crate::program::{Expression, Kind, Program};
use crate::{Language, Options, library};
use shaderscope_tree::BinaryOperator::{Add, Divide, Multiply};

pub fn run(program: &mut Program, _: &Options) {
    if program.to != Language::Sksl || program.from == Language::Sksl {
        return;
    }
    program.rewrite(|program, part| {
        // A constant keeps the value that it had in the source.
        let (Kind::BuiltIn(row), None) = (&part.kind, &part.value) else {
            return;
        };
        let (ty, is_scalar) = (part.ty, part.is_scalar());
        // A named constant stays, as someone may change it.
        let is_two = |value: &Expression| {
            value.is_always(|two| two == 2.0) && !value.any(&|part| part.variable().is_some())
        };
        let (name, operand) = match (row.name(), &mut part.operands[..]) {
            ("pow", [base, power]) if is_two(power) => ("square", base),
            ("pow", [base, power]) if is_scalar && is_two(base) => ("powerOfTwo", power),
            ("exp2", [power]) if is_scalar && may_be_whole(program, power) => ("powerOfTwo", power),
            ("pow", [base, _]) if may_be_negative(base) => {
                let span = base.span;
                *base = library::call("abs", vec![base.take()], ty).at(span);
                return;
            }
            _ => return,
        };
        let call = library::call(name, vec![operand.take()], ty);
        part.replace(call);
    });
}

/// Whether an exponent looks like a count: a variable by itself, or made of whole numbers.
fn may_be_whole(program: &Program, power: &Expression) -> bool {
    let is_whole = |part: &Expression| match part.kind {
        Kind::BuiltIn(row) => matches!(row.name(), "floor" | "ceil" | "round" | "trunc"),
        _ => part.is_integer() && part.value.is_none(),
    };
    let is_local = power
        .variable()
        .is_some_and(|id| !program.variables[id].is_global());
    is_local || power.any(&is_whole)
}

fn may_be_negative(value: &Expression) -> bool {
    let operands = &value.operands;
    match value.kind {
        _ if value.value.is_some() => value.is_somewhere(|number| number < 0.0),
        Kind::Construct | Kind::Swizzle(..) | Kind::Binary(Add | Multiply | Divide) => {
            operands.iter().any(may_be_negative)
        }
        Kind::BuiltIn(row) => match row.name() {
            "max" => operands.iter().all(may_be_negative),
            "clamp" => may_be_negative(&operands[1]),
            name => !matches!(
                name,
                "abs"
                    | "distance"
                    | "exp"
                    | "fract"
                    | "length"
                    | "pow"
                    | "saturate"
                    | "smoothstep"
                    | "sqrt"
            ),
        },
        _ => true,
    }
}
