//! Keeps the picture upright, and its depth in range.
//!
//! ```text
//! gl_FragCoord.y       =>    iResolution.y - position.y       GL counts pixels from the bottom
//! gl_Position.z        =>    (position.z + position.w) * 0.5  its clip depth starts at -w
//! gl_FragCoord.w       =>    1.0 / position.w                 Direct3D gives the w of clip space
//! ```

use super::entry_point::{
    extend_prologue, global_for, is_named_elsewhere, make_private, prepend, replace_returns,
    substitute,
};
use crate::Language;
use crate::program::{
    Expression, Item, Kind, Port, Program, StatementKind, binary, each_statement, number, swizzle,
};
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_ir::{Origin, Scalar};
use shaderscope_tree::BinaryOperator::{Add, Divide, Multiply, Subtract};
use shaderscope_tree::types::Type;
use shaderscope_tree::{FunctionId, VariableId};

/// Through how many calls a position is followed, before all of it counts as read.
const DEEPEST: usize = 4;

/// The lanes of the pixel's position that a shader may read.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub y: bool,
    pub w: bool,
}

impl Needs {
    pub fn of(program: &Program, entry: FunctionId) -> Self {
        let global = global_for(program, BuiltIn::FragCoord).map(|id| program.name(id));
        let Some(position) = global.or_else(|| position_parameter(program, entry)) else {
            return Self::default();
        };
        let [y, w] = [1, 3].map(|lane| {
            program.items.iter().any(|&item| match item {
                Item::Function(id) => function_reads(program, id, &position, lane, 0),
                Item::Variable(id) => {
                    let initializer = program.variables[id].initializer.as_ref();
                    initializer.is_some_and(|value| reads(program, value, &position, lane, 0))
                }
                _ => false,
            })
        });
        Self { y, w }
    }
}

fn position_parameter(program: &Program, entry: FunctionId) -> Option<Expression> {
    let is_it = |port: &Option<Port>| {
        port.as_ref()
            .is_some_and(|port| port.built_in == Some(BuiltIn::FragCoord))
    };
    program.functions[entry].parameters.iter().find_map(|&id| {
        let parameter = &program.variables[id];
        if is_it(&parameter.port) {
            return Some(program.name(id));
        }
        let member = program
            .fields(parameter.ty)
            .iter()
            .position(|field| is_it(&field.port))?;
        Some(program.member(program.name(id), member))
    })
}

fn function_reads(
    program: &Program,
    function: FunctionId,
    position: &Expression,
    lane: u8,
    depth: usize,
) -> bool {
    let mut is_read = false;
    each_statement(
        &program.functions[function].body.statements,
        &mut |statement| {
            is_read = is_read
                || statement
                    .expressions()
                    .into_iter()
                    .any(|root| reads(program, root, position, lane, depth));
        },
    );
    is_read
}

/// Whether an expression may read one lane of `position`, which is a variable or a member of one.
fn reads(
    program: &Program,
    expression: &Expression,
    position: &Expression,
    lane: u8,
    depth: usize,
) -> bool {
    let is_whole =
        |part: &Expression| part.variable().is_some() && part.variable() == position.root();
    match &expression.kind {
        _ if expression == position || is_whole(expression) => true,
        Kind::Swizzle(lanes, _) if expression.operands[0] == *position => lanes.contains(&lane),
        Kind::Member(_) if is_whole(&expression.operands[0]) => false,
        Kind::Call(callee) if depth < DEEPEST => {
            let parameters = program.functions[*callee].parameters.iter();
            parameters
                .zip(&expression.operands)
                .any(|(&parameter, argument)| {
                    let mut inner = program.name(parameter);
                    if argument != position && !is_whole(argument) {
                        return reads(program, argument, position, lane, depth);
                    } else if argument != position {
                        inner = Expression::new(position.kind.clone(), vec![inner], position.ty);
                    }
                    function_reads(program, *callee, &inner, lane, depth + 1)
                })
        }
        _ => expression
            .operands
            .iter()
            .any(|operand| reads(program, operand, position, lane, depth)),
    }
}

pub fn is_named(program: &Program, variable: VariableId) -> bool {
    count(program, |part| part.variable() == Some(variable)) > 0
}

fn count(program: &Program, holds: impl Fn(&Expression) -> bool) -> usize {
    let mut count = 0;
    program.each_expression(&mut |part| count += usize::from(holds(part)));
    count
}

/// The uniform that starts with the size of the picture.
pub fn resolution(program: &mut Program) -> Expression {
    match program.is_shadertoy {
        true => program.uniform("iResolution", Type::vector(Scalar::Float, 3)),
        false => program.uniform("targetResolution", Type::vector(Scalar::Float, 2)),
    }
}

pub fn first_two(vector: Expression) -> Expression {
    if vector.lanes() == 2 {
        vector
    } else {
        swizzle(vector, &[0, 1])
    }
}

fn lane(vector: &Expression, lane: u8) -> Expression {
    swizzle(vector.clone(), &[lane])
}

/// The `x` and the `y` of a position, counted from the other corner.
pub fn flipped(program: &mut Program, position: &Expression) -> Vec<Expression> {
    let height = lane(&resolution(program), 1);
    vec![
        lane(position, 0),
        binary(Subtract, height, lane(position, 1)),
    ]
}

fn inverse_w(position: &Expression) -> Expression {
    binary(Divide, number(Scalar::Float, 1.0), lane(position, 3))
}

pub fn convert_position(program: &mut Program, entry: FunctionId, needs: Needs) {
    let flips = needs.y && program.origin != program.to.rules().origin;
    let inverts = needs.w && program.has_clip_w != (program.to == Language::Hlsl);
    if let Some(position) = position_parameter(program, entry).filter(|_| inverts) {
        extend_prologue(
            program,
            entry,
            vec![lane(&position, 3).assign(inverse_w(&position)).run()],
        );
    } else if let Some(position) =
        global_for(program, BuiltIn::FragCoord).filter(|_| flips || inverts)
    {
        let given = program.add_global(program.variables[position].clone());
        replace_position(
            program,
            entry,
            position,
            program.name(given),
            flips,
            inverts,
        );
    }
}

/// Computes the global `position` from what the target gives, which has two lanes or four.
pub fn replace_position(
    program: &mut Program,
    entry: FunctionId,
    position: VariableId,
    given: Expression,
    flips: bool,
    inverts: bool,
) {
    let is_it = |part: &Expression| part.variable() == Some(position);
    let uses = count(program, is_it);
    let is_flat = uses
        == count(
            program,
            |part| matches!(&part.kind, Kind::Swizzle(lanes, _) if is_it(&part.operands[0]) && lanes.iter().all(|&lane| lane < 2)),
        );
    let mut parts = if flips {
        flipped(program, &given)
    } else {
        vec![first_two(given.clone())]
    };
    match given.lanes() {
        _ if is_flat => {}
        2 => parts.extend([0.5, 1.0].map(|each| number(Scalar::Float, each))),
        _ if inverts => parts.extend([lane(&given, 2), inverse_w(&given)]),
        _ => parts.push(swizzle(given, &[2, 3])),
    }
    let ty = Type::vector(Scalar::Float, if is_flat { 2 } else { 4 });
    let value = if parts.len() == 1 {
        parts.remove(0)
    } else {
        Expression::construct(ty, parts)
    };
    program.variables[position].ty = ty;
    program.variables[position].name = "fragCoord".into();
    program.rewrite(|_, part| {
        if is_it(part) {
            part.ty = ty;
        } else if is_flat && matches!(&part.kind, Kind::Swizzle(lanes, _) if is_it(&part.operands[0]) && lanes == &[0, 1]) {
            *part = part.operands[0].take();
        }
    });
    if (uses == 1 || value.variable().is_some()) && !is_named_elsewhere(program, entry, position) {
        program.remove(Item::Variable(position));
        substitute(program, position, &value);
    } else {
        prepend(program, entry, program.name(position).assign(value).run());
        make_private(program, entry, position);
    }
}

pub fn convert_depth(program: &mut Program, entry: FunctionId) {
    let origin = program.to.rules().origin;
    let Some(position) =
        global_for(program, BuiltIn::Position).filter(|_| origin != program.origin)
    else {
        return;
    };
    let [z, w] = [2, 3].map(|each| lane(&program.name(position), each));
    let (comment, depth) = match origin {
        Origin::UpperLeft => (
            "Depth runs from 0 here, and from -1 in OpenGL.",
            binary(
                Multiply,
                binary(Add, z.clone(), w),
                number(Scalar::Float, 0.5),
            ),
        ),
        Origin::LowerLeft => (
            "Depth runs from -1 in OpenGL, and from 0 in the source.",
            binary(
                Subtract,
                binary(Multiply, number(Scalar::Float, 2.0), z.clone()),
                w,
            ),
        ),
    };
    let steps = vec![
        StatementKind::Comment(comment),
        StatementKind::Expression(z.assign(depth)),
        StatementKind::Return(None),
    ];
    replace_returns(program, entry, |_, _| steps.clone());
}
