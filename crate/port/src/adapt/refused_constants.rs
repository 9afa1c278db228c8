//! Deals with the constant expressions that a target refuses to compile, though the source ran.
//!
//! ```text
//! sqrt(-1.0)          =>    0.0                     it had a value in the source
//! 65537 * 65537       =>    131073
//! 1.0 / 0.0           =>    1.0 / atRunTime(0.0)    it is left to the GPU
//! ```

use super::is_constant;
use crate::program::{Expression, Kind, Program};
use crate::rounding::{self, is_nearly_whole, magnifies, may_be_rounded};
use crate::{Language, Options, library};
use shaderscope_ir::Scalar;
use shaderscope_tree::BinaryOperator::{
    Add, Divide, Less, Multiply, Remainder, ShiftLeft, ShiftRight, Subtract,
};
use shaderscope_tree::UnaryOperator;
use shaderscope_tree::types::Type;

pub fn run(program: &mut Program, _: &Options) {
    program.rewrite(|program, part| {
        let is_wgsl = program.to == Language::Wgsl;
        let has_wide_literals = is_wgsl || program.to == Language::Hlsl;
        let is_finite = part.is_always(f64::is_finite);
        if part.is_number() && !is_finite {
            let bits = (part.numbers().unwrap_or_default()[0] as f32).to_bits();
            let mut word = Expression::scalar_of(Scalar::Uint, bits.into());
            word.kind = Kind::Number(Some(format!("{bits:#x}").into()));
            if is_wgsl {
                hide(&mut word);
            }
            part.replace(library::call("uintBitsToFloat", vec![word], Type::FLOAT));
        } else if is_finite
            && (is_undefined(part) || (has_wide_literals && differs_in_64_bits(part)))
        {
            if let (Some(shape), Some(value)) = (part.shape(), part.value.clone()) {
                part.replace(Expression::of_components(shape, &value));
            }
        } else if let Some(position) =
            culprit(program, part).filter(|&each| is_constant(program, &part.operands[each]))
        {
            hide(&mut part.operands[position]);
        }
    });
}

fn hide(constant: &mut Expression) {
    let (ty, span) = (constant.ty, constant.span);
    *constant = library::call("atRunTime", vec![constant.take()], ty).at(span);
}

/// Whether `holds` for the numbers of two operands, in any lane.
fn in_some_lane(first: &Expression, second: &Expression, holds: impl Fn(f64, f64) -> bool) -> bool {
    let [first, second] = [first, second].map(|each| each.numbers().unwrap_or_default());
    rounding::in_some_lane(&first, &second, holds)
}

/// Whether constant operands are outside the domain of their operation.
fn is_undefined(expression: &Expression) -> bool {
    let operands = &expression.operands;
    match expression.kind {
        Kind::BuiltIn(row) => match row.name() {
            "sqrt" => operands[0].is_somewhere(|x| x < 0.0),
            "log" | "log2" | "inversesqrt" => operands[0].is_somewhere(|x| x <= 0.0),
            "asin" | "acos" => operands[0].is_somewhere(|x| x.abs() > 1.0),
            "acosh" => operands[0].is_somewhere(|x| x < 1.0),
            "atanh" => operands[0].is_somewhere(|x| x.abs() >= 1.0),
            // The sum of the squares may be too small or too large for a float.
            "normalize" => {
                operands[0].is_always(|x| (x * x) as f32 == 0.0)
                    || operands[0].is_somewhere(|x| 4.0 * x * x > f32::MAX.into())
            }
            "pow" => in_some_lane(&operands[0], &operands[1], |x, y| {
                x < 0.0 || (x == 0.0 && y <= 0.0)
            }),
            "atan2" => in_some_lane(&operands[0], &operands[1], |y, x| x == 0.0 && y == 0.0),
            "clamp" => in_some_lane(&operands[1], &operands[2], |low, high| low > high),
            "smoothstep" => {
                let is_zeroed = expression.is_somewhere(|result| result == 0.0);
                in_some_lane(&operands[0], &operands[1], |low, high| {
                    low == high || (low > high && is_zeroed)
                })
            }
            _ => false,
        },
        Kind::Binary(Divide | Remainder) => operands[1].is_somewhere(|divisor| divisor == 0.0),
        Kind::Binary(ShiftLeft | ShiftRight) => {
            operands[1].is_somewhere(|count| !(0.0..32.0).contains(&count))
        }
        // It overflows, or a negative number becomes unsigned.
        Kind::Construct if expression.is_integer() && operands[0].is_float() => {
            in_some_lane(expression, &operands[0], |whole, real| {
                whole != real.trunc()
            })
        }
        _ => false,
    }
}

/// Whether some number in it may have been rounded to fit a float.
fn is_rounded(expression: &Expression) -> bool {
    expression.any(&|part: &Expression| part.is_float() && part.is_somewhere(may_be_rounded))
}

/// WGSL and HLSL compute with literals in 64 bits, so nothing wraps round, and less is rounded.
fn differs_in_64_bits(expression: &Expression) -> bool {
    let operands = &expression.operands;
    let overflows = |exact: fn(f64, f64) -> f64| {
        let scalar = expression.scalar().unwrap_or(Scalar::Int);
        let wraps = |exact: f64| scalar.decode(scalar.encode(exact)) != exact;
        expression.is_integer()
            && in_some_lane(&operands[0], &operands[1], |a, b| wraps(exact(a, b)))
    };
    let is_on_an_edge = || is_rounded(&operands[0]) && operands[0].is_somewhere(is_nearly_whole);
    let rounding_decides = |operator| {
        let [left, right] = [0, 1].map(|side| operands[side].numbers().unwrap_or_default());
        operands.iter().any(is_rounded) && magnifies(operator, &left, &right)
    };
    match expression.kind {
        Kind::Binary(operator) if operands[0].is_float() => rounding_decides(operator),
        Kind::BuiltIn(row) if row.name() == "step" => rounding_decides(Less),
        Kind::BuiltIn(row) if matches!(row.name(), "mod" | "remainder") => {
            rounding_decides(Remainder)
        }
        Kind::Binary(Add) => overflows(|a, b| a + b),
        Kind::Binary(Subtract) => overflows(|a, b| a - b),
        Kind::Binary(Multiply) => overflows(|a, b| a * b),
        Kind::Binary(Divide | Remainder) => overflows(|a, b| (a / b).trunc()),
        Kind::Binary(ShiftLeft) => overflows(|a, b| a * b.exp2()),
        Kind::Unary(UnaryOperator::Negate) => {
            expression.is_integer()
                && in_some_lane(expression, &operands[0], |negated, given| negated != -given)
        }
        Kind::Construct if expression.is_integer() && operands.len() == 1 => {
            match operands[0].is_float() {
                true => is_on_an_edge(),
                false => in_some_lane(expression, &operands[0], |converted, given| {
                    converted != given
                }),
            }
        }
        Kind::BuiltIn(row) if row.name() == "abs" => {
            expression.is_somewhere(|magnitude| magnitude < 0.0)
        }
        Kind::BuiltIn(row) => {
            matches!(row.name(), "floor" | "ceil" | "trunc" | "fract") && is_on_an_edge()
        }
        _ => false,
    }
}

/// The operand that must not be a constant, if there is one.
fn culprit(program: &Program, expression: &Expression) -> Option<usize> {
    let operands = &expression.operands;
    let divides_by_zero = matches!(
        expression.kind,
        Kind::Binary(Divide | Remainder) | Kind::Assign(Some(Divide | Remainder), _)
    ) && operands[1].is_somewhere(|divisor| divisor == 0.0);
    if expression.kind == Kind::Index && program.to != Language::Msl {
        let length = program
            .types
            .indexed(operands[0].ty)?
            .1
            .known()
            .unwrap_or(u32::MAX);
        return Some(1)
            .filter(|_| operands[1].is_somewhere(|index| index < 0.0 || index >= length.into()));
    }
    if program.to != Language::Wgsl {
        return Some(1).filter(|_| {
            divides_by_zero && (program.to == Language::Sksl || expression.is_integer())
        });
    }
    let overflows = expression.is_somewhere(|number| !number.is_finite());
    match expression.kind {
        _ if (overflows || is_undefined(expression))
            && !operands.is_empty()
            && is_constant(program, expression) =>
        {
            Some(operands.len() - 1)
        }
        _ if divides_by_zero && expression.is_integer() => Some(1),
        Kind::Binary(ShiftLeft | ShiftRight) | Kind::Assign(Some(ShiftLeft | ShiftRight), _) => {
            Some(1).filter(|_| operands[1].is_somewhere(|count| !(0.0..32.0).contains(&count)))
        }
        Kind::BuiltIn(row)
            if matches!(row.name(), "clamp" | "smoothstep") && is_undefined(expression) =>
        {
            Some(1)
        }
        _ => None,
    }
}
