//! Skia unrolls every loop, so it wants constants in their heads. A variable there that never
//! changes is declared `const`, if its value allows.

use super::is_constant;
use crate::program::{Expression, Program, StatementKind, each_statement};
use crate::{Language, Options};
use shaderscope_tree::{Storage, VariableId};
use std::collections::BTreeSet;

pub fn run(program: &mut Program, _: &Options) {
    if program.to != Language::Sksl {
        return;
    }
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
