//! Spells out the places where the source's language does not simply go from left to right.
//!
//! ```text
//! x * (x += 1.0)    =>    (x += 1.0, x * x)           WebGL reads the variable last
//! x += f()          =>    (value = f(), x += value)   so do GLSL and HLSL here, if `f` writes `x`
//! x += f()          =>    x = x + f()                 and WGSL reads it first
//! ```

use crate::Options;
use crate::program::{Expression, Form, Kind, Program, binary, sequence};
use shaderscope_tree::{BinaryOperator, Direction};

pub fn run(program: &mut Program, _: &Options) {
    program.rewrite(|program, part| {
        let mut steps = Vec::new();
        match part.kind {
            Kind::Binary(
                BinaryOperator::Comma | BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr,
            ) => {}
            Kind::Binary(_) if program.semantics.reads_variables_late => {
                read_late(program, part, &mut steps)
            }
            Kind::Assign(Some(operator), _) => compound(program, part, operator, &mut steps),
            Kind::Call(_) => call(program, part, &mut steps),
            _ => {}
        }
        if !steps.is_empty() {
            *part = sequence(steps, part.take());
        }
    });
}

/// Whether `later` writes a variable that reading `place` depends on.
fn disturbs(program: &Program, later: &Expression, place: &Expression) -> bool {
    place.root().is_some()
        && !program
            .effects(later)
            .writes
            .is_disjoint(&program.effects(place).reads)
}

/// Runs a value as one of `steps`, and leaves something in its place that has no effects.
fn run_ahead(program: &mut Program, value: &mut Expression, steps: &mut Vec<Expression>) {
    if matches!(value.kind, Kind::Assign(_, Form::Plain | Form::Prefix))
        && value.operands[0].is_fixed_place()
    {
        let target = value.operands[0].clone();
        steps.push(std::mem::replace(value, target));
    } else if value.value.is_none() {
        *value = program.hold("value", value.take(), steps);
    }
}

fn read_late(program: &mut Program, binary: &mut Expression, steps: &mut Vec<Expression>) {
    if let [left, right] = &mut binary.operands[..]
        && disturbs(program, right, left)
        && !program.has_effects(left)
    {
        run_ahead(program, right, steps);
    }
}

fn compound(
    program: &mut Program,
    assignment: &mut Expression,
    operator: BinaryOperator,
    steps: &mut Vec<Expression>,
) {
    let [target, value] = &mut assignment.operands[..] else {
        return;
    };
    if !disturbs(program, value, target) {
        return;
    }
    program.pin(target, steps);
    if program.semantics.reads_targets_early {
        *value = binary(operator, target.clone(), value.take());
        assignment.kind = Kind::Assign(None, Form::Plain);
    } else {
        run_ahead(program, value, steps);
    }
}

/// What a pointer points to is read only when the callee runs, after all the other arguments.
fn call(program: &mut Program, call: &mut Expression, steps: &mut Vec<Expression>) {
    let Kind::Call(callee) = call.kind else {
        return;
    };
    let parameters = program.functions[callee].parameters.clone();
    let pointers: Vec<bool> = parameters
        .iter()
        .map(|&id| program.variables[id].points_into.is_some())
        .collect();
    let is_disturbed = |position: usize| {
        let mut later = call.operands[position + 1..].iter();
        pointers[position] && later.any(|each| disturbs(program, each, &call.operands[position]))
    };
    if !(0..pointers.len()).any(is_disturbed) {
        return;
    }
    for (position, argument) in call.operands.iter_mut().enumerate() {
        if pointers[position]
            || program.variables[parameters[position]].direction() != Direction::In
        {
            program.pin(argument, steps);
        } else if argument.value.is_none() && !program.types.has_resources(argument.ty) {
            *argument = program.hold("value", argument.take(), steps);
        }
    }
}
