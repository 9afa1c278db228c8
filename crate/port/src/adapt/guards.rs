//! Keeps the results that WGSL defines and the other languages leave open: of a division by zero, a
//! long shift, a `clamp` with crossed bounds, and a float that is too large for an integer. An operand that is known to be harmless
//! needs no guard.

use crate::program::{Expression, Form, Kind, Program, binary, number, sequence, splat};
use crate::{Language, Options, library};
use shaderscope_ir::Scalar;
use shaderscope_tree::BinaryOperator::{self, BitAnd, Divide, Remainder, ShiftLeft, ShiftRight};

pub fn run(program: &mut Program, _: &Options) {
    if program.from != Language::Wgsl || matches!(program.to, Language::Wgsl | Language::Sksl) {
        return;
    }
    program.rewrite(|program, part| match part.kind {
        Kind::Binary(ShiftLeft | ShiftRight) | Kind::Assign(Some(ShiftLeft | ShiftRight), _) => {
            // Metal takes the count modulo 32 itself.
            let count = &mut part.operands[1];
            if program.to != Language::Msl && !is_short(count) {
                *count = binary(BitAnd, count.take(), number(Scalar::Uint, 31.0));
            }
        }
        Kind::Binary(operator @ (Divide | Remainder)) if may_fail(part) => {
            let guarded = divide(operator, part.operands[0].take(), part.operands[1].take());
            part.replace(guarded);
        }
        Kind::Assign(Some(operator @ (Divide | Remainder)), Form::Plain) if may_fail(part) => {
            let mut steps = Vec::new();
            let mut target = part.operands[0].take();
            program.pin(&mut target, &mut steps);
            let guarded = divide(operator, target.clone(), part.operands[1].take());
            part.replace(sequence(steps, target.assign(guarded)));
        }
        Kind::BuiltIn(row)
            if row.name() == "clamp"
                && part.is_integer()
                && part.operands[1..].iter().any(|bound| bound.value.is_none()) =>
        {
            let high = part.operands.split_off(2);
            let raised = library::call("max", std::mem::take(&mut part.operands), part.ty);
            part.replace(library::call("min", [vec![raised], high].concat(), part.ty));
        }
        Kind::Construct
            if part.operands.len() == 1
                && part.lanes() == part.operands[0].lanes()
                && part.is_integer()
                && part.operands[0].is_float()
                && part.value.is_none() =>
        {
            let name = if part.scalar() == Some(Scalar::Int) {
                "toInt"
            } else {
                "toUint"
            };
            let guarded = library::call(name, vec![part.operands[0].take()], part.ty);
            part.replace(guarded);
        }
        _ => {}
    });
}

fn is_short(count: &Expression) -> bool {
    let is_small = |each: &Expression| each.is_always(|number| number < 32.0);
    is_small(count) || (count.kind == Kind::Binary(BitAnd) && count.operands.iter().any(is_small))
}

fn may_fail(division: &Expression) -> bool {
    division.is_integer()
        && !division.operands[1].is_always(|divisor| divisor != 0.0 && divisor != -1.0)
}

fn divide(operator: BinaryOperator, dividend: Expression, divisor: Expression) -> Expression {
    let lanes = dividend.lanes().max(divisor.lanes());
    let operands = vec![splat(dividend, lanes), splat(divisor, lanes)];
    let ty = operands[0].ty;
    library::call(
        if operator == Divide {
            "divide"
        } else {
            "modulo"
        },
        operands,
        ty,
    )
}
