//! Turns a fragment shader into a function from the pixel's position to its colour.

use super::{globals_of, make_private, model, prepend, replace_returns};
use crate::adapt::coordinates::{self, Needs};
use crate::program::{Expression, Item, Program, StatementKind, binary, number, swizzle};
use crate::{Language, Options};
use shaderscope_ir::spirv::{BuiltIn, ExecutionModel};
use shaderscope_ir::{Origin, Scalar};
use shaderscope_tree::types::Type;
use shaderscope_tree::{BinaryOperator, Direction, FunctionId, Storage};

const VEC2: Type = Type::vector(Scalar::Float, 2);
const VEC4: Type = Type::vector(Scalar::Float, 4);

pub fn run(program: &mut Program, entry: FunctionId, needs: Needs, options: &Options) {
    let span = program.functions[entry].span;
    if model(program, entry) != ExecutionModel::Fragment {
        return program.refuse(
            span,
            "a vertex or a compute shader here",
            "it is a function of the pixel: port a fragment shader",
        );
    }
    if program.to == Language::Msl {
        return program.refuse(
            span,
            "the form of a plain function",
            "port the whole shader",
        );
    }
    let origin = if options.function.is_some() {
        Origin::LowerLeft
    } else {
        Origin::UpperLeft
    };
    let flips = origin != program.origin;
    let pixel = program.add_parameter("pixel", VEC2, Direction::In);
    program.functions[entry].parameters.push(pixel);
    let pixel = program.name(pixel);
    let mut has_coordinates = false;
    for id in globals_of(program, Storage::Input) {
        let input = program.variables[id].clone();
        if input.built_in() == Some(BuiltIn::FragCoord) {
            coordinates::replace_position(
                program,
                entry,
                id,
                pixel.clone(),
                flips && needs.y,
                false,
            );
        } else if !coordinates::is_named(program, id) {
            program.remove(Item::Variable(id));
        } else if input.built_in().is_none() && input.ty == VEC2 && !has_coordinates {
            // It is taken to run from 0 to 1 across the picture.
            has_coordinates = true;
            let position = if flips {
                Expression::construct(VEC2, coordinates::flipped(program, &pixel))
            } else {
                pixel.clone()
            };
            let size = coordinates::first_two(coordinates::resolution(program));
            let value = binary(BinaryOperator::Divide, position, size);
            prepend(program, entry, program.name(id).assign(value).run());
            make_private(program, entry, id);
        } else {
            let span = if input.span.file.is_some() {
                input.span
            } else {
                span
            };
            let advice = "a function of the pixel has only its position, and one pair of texture coordinates";
            program.refuse(span, &format!("the input `{}`", input.name), advice);
        }
    }

    let mut color = Expression::zero(VEC4);
    let outputs = globals_of(program, Storage::Output);
    for &id in &outputs {
        let output = program.variables[id].clone();
        let is_color = output
            .port
            .is_some_and(|port| port.built_in.is_none() && port.location == 0);
        color = program.name(id);
        if !is_color || !color.is_float() {
            let span = if output.span.file.is_some() {
                output.span
            } else {
                span
            };
            program.refuse(
                span,
                &format!("the output `{}`", output.name),
                "a function of the pixel gives one colour",
            );
        }
    }
    // Shadertoy shows its picture whatever the alpha is, and Skia would blend by it.
    if program.is_shadertoy && program.to == Language::Sksl {
        color = swizzle(color, &[0, 1, 2]);
    }
    if color.lanes() < 4 {
        let rest = (color.lanes()..4).map(|lane| number(Scalar::Float, f64::from(lane == 3)));
        color = Expression::construct(VEC4, [color.clone()].into_iter().chain(rest).collect());
    }
    program.functions[entry].result = VEC4;
    replace_returns(program, entry, |_, _| {
        vec![StatementKind::Return(Some(color.clone()))]
    });
    for id in outputs {
        make_private(program, entry, id);
    }
}
