//! Decodes the colour from sRGB, for a target that will encode it again.
//!
//! ```text
//! color = c;    =>    color = vec4(decode(c.rgb), c.a);
//! ```
//!
//! Shadertoy and WebGL show the numbers that a shader writes as they are, so those are already
//! encoded. Most engines take them for linear light, and the picture comes out pale.

use super::globals;
use crate::{Context, Pass};
use shaderscope_ir::spirv::{Decoration as Kind, ExecutionModel, StorageClass};
use shaderscope_ir::{
    Builder, Decorations, Diagnostic, Module, Op, Span, Type, Value, leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "srgb",
    help: "Decodes the colour from sRGB, for a target that encodes it again",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    leave_to_full_module();
    let is_colour = |&output: &Value| {
        module.decorations(output).number(Kind::Location) == Some(0)
            && globals::pointee(module, output) == Type::VEC4
    };
    let output = globals::of_class(module, StorageClass::Output).find(is_colour);
    let fragment_shader = match &module.entry_points[..] {
        [entry] if entry.stage == ExecutionModel::Fragment => Some(entry.function),
        _ => None,
    };
    let (Some(output), Some(function)) = (output, fragment_shader) else {
        let message =
            "the sRGB switch needs one fragment shader, with a `vec4` colour at location 0";
        context
            .diagnostics
            .push(Diagnostic::error(Span::NOWHERE, message));
        return false;
    };
    globals::before_returns(module, function, |builder| {
        let colour = builder.load(output);
        let encoded = builder.swizzle(colour, &[0, 1, 2]);
        let alpha = builder.extract(colour, &[3]);
        let linear = decode(builder, encoded);
        let colour = builder.construct(Type::VEC4, &[linear, alpha]);
        builder.store(output, colour);
    });
    true
}

/// The curve of IEC 61966-2-1.
fn decode(builder: &mut Builder, encoded: Value) -> Value {
    let mut with_number = |op, value, number| {
        let number = builder.module.number(Type::VEC3, number);
        builder.op(op, &[value, number])
    };
    let dark = with_number(Op::Div, encoded, 12.92);
    let raised = with_number(Op::Add, encoded, 0.055);
    let scaled = with_number(Op::Div, raised, 1.055);
    let light = with_number(Op::Pow, scaled, 2.4);
    let is_dark = with_number(Op::Le, encoded, 0.04045);
    builder.op(Op::Select, &[is_dark, dark, light])
}
