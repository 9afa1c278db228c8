//! GLSL leaves `pow` of a negative number open. Most GPUs take the magnitude, and shaders count on
//! that, but Skia does not. So a port to SkSL says it.
//!
//! ```text
//! pow(x, 2.0)    =>    pow(abs(x), 2.0)
//! ```

use crate::program::{Expression, Kind, Program};
use crate::{Language, Options, library};
use shaderscope_tree::BinaryOperator::{Add, Divide, Multiply};

pub fn run(program: &mut Program, _: &Options) {
    if program.to != Language::Sksl || program.from == Language::Sksl {
        return;
    }
    program.rewrite(|_, part| {
        // A constant keeps the value that it had in the source.
        if part.value.is_none()
            && matches!(part.kind, Kind::BuiltIn(row) if row.name() == "pow")
            && may_be_negative(&part.operands[0])
        {
            let base = part.operands[0].take();
            let (ty, span) = (base.ty, base.span);
            part.operands[0] = library::call("abs", vec![base], ty).at(span);
        }
    });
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
