//! Shows Skia the constants in the heads of loops.

use crate::adapt::is_constant;
use crate::adapt::ranges::Ranges;
use crate::program::{Expression, Kind, Program, StatementKind, each_statement, number};
use shaderscope_tree::{BinaryOperator, Storage, VariableId};
use std::collections::BTreeSet;

/// Writes the number for what an author has hidden behind a uniform, so that no compiler would
/// unroll the loop: `min(iFrame, 0)` is zero.
pub fn reveal(program: &Program, ranges: &Ranges, expression: &mut Expression) {
    let ([low, high], effects) = (ranges.of(expression), program.effects(expression));
    let is_uniform = |&id: &VariableId| program.variables[id].storage == Storage::Uniform;
    if let Some(scalar) = expression.scalar()
        && low == high
        && !effects.changes_anything()
        && !effects.reads.is_empty()
        && effects.reads.iter().all(is_uniform)
    {
        // Adding zero turns a negative zero into a plain one.
        return expression.replace(number(scalar, low + 0.0));
    }
    for operand in &mut expression.operands {
        reveal(program, ranges, operand);
    }
    if expression.kind == Kind::Binary(BinaryOperator::Add)
        && expression.is_integer()
        && expression.operands[1] == Expression::zero(expression.ty)
    {
        *expression = expression.operands[0].take();
    }
}

/// Declares `const` each variable in a head that never changes, if its value allows.
pub fn declare(program: &mut Program) {
    let mut values: Vec<(VariableId, Expression)> = Vec::new();
    for id in program.global_ids() {
        let variable = &program.variables[id];
        values.extend(
            variable
                .initializer
                .clone()
                .filter(|_| variable.storage == Storage::Private)
                .map(|value| (id, value)),
        );
    }
    values.sort_by_key(|(id, _)| program.variables[*id].span.ranks());
    let (mut wanted, mut written) = (BTreeSet::new(), BTreeSet::new());
    for id in program.function_ids() {
        let body = &program.functions[id].body.statements;
        written.extend(program.effects_of_statements(body).writes);
        each_statement(body, &mut |statement| match &statement.kind {
            StatementKind::Declare(local, Some(value)) => values.push((*local, value.clone())),
            StatementKind::Loop(looped) => {
                wanted.extend(
                    looped
                        .condition
                        .iter()
                        .flat_map(|condition| program.effects(condition).reads),
                );
                for list in [&looped.start, &looped.step] {
                    wanted.extend(program.effects_of_statements(list).reads);
                }
            }
            _ => {}
        });
    }
    // A value names only earlier variables, so what is wanted spreads backward, and what is
    // constant forward.
    values.retain(|(id, _)| !written.contains(id));
    for (id, value) in values.iter().rev() {
        if wanted.contains(id) {
            wanted.extend(program.effects(value).reads);
        }
    }
    for (id, value) in &values {
        if wanted.contains(id) && is_constant(program, value) {
            program.variables[*id].attributes.is_constant = true;
        }
    }
}
