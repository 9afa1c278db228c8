//! What operators, constructors and pure built-in functions compute, as IR operations.
//!
//! Lowering appends these to a function, and constant folding to a scratch module.

mod construct;
pub mod formula;
pub mod guard;
mod operator;

pub use construct::construct;
pub use operator::{binary, unary};

use crate::intrinsic::Intrinsic;
use shaderscope_ir::{Builder, IS_COMPLETE, Operand, Type, Value, Values};

/// Writes the IR of a built-in function, from its arguments and its result type. Gives the result,
/// if there is one, and then the value of each `out` parameter. A struct is given as its members.
pub type Formula = fn(&mut Builder, &[Value], Type) -> Values;

/// A call of a built-in that needs nothing but the values of its arguments; it gives what a [`Formula`] does.
pub fn call(
    builder: &mut Builder,
    intrinsic: Intrinsic,
    arguments: &[Value],
    result: Type,
) -> Values {
    let value = match intrinsic {
        Intrinsic::Formula(formula) | Intrinsic::Action(formula) => {
            return formula(builder, arguments, result);
        }
        Intrinsic::Instruction(opcode) if IS_COMPLETE => {
            let operands = vec![Operand::Next; arguments.len()];
            return builder
                .opaque(opcode, result, arguments, operands)
                .into_iter()
                .collect();
        }
        Intrinsic::Plain(op) if result == Type::VOID => {
            builder.inst(op, arguments, Default::default());
            return Values::new();
        }
        Intrinsic::Plain(op) => builder.op(op, arguments),
        Intrinsic::Spread(op) => {
            let lanes = result.lanes().unwrap_or(1);
            let spread: Values = arguments
                .iter()
                .map(|&argument| spread(builder, argument, lanes))
                .collect();
            builder.op(op, &spread)
        }
        _ => return Values::new(),
    };
    // The signs can differ: GLSL's `bitCount` gives an `int` for a `uint`.
    Values::from([builder.bitcast(value, result)])
}

/// A vector as it is, or a scalar in each of `lanes`.
fn spread(builder: &mut Builder, value: Value, lanes: u8) -> Value {
    if builder.ty(value).is_vector() {
        value
    } else {
        builder.splat(value, lanes)
    }
}
