//! Makes each case of a `switch` a scope of its own, and where the target does not fall through,
//! gives it a copy of the cases that it falls into.

use crate::program::{Case, Program, Statement, StatementKind, can_complete, each_statement};
use crate::{Language, Options};
use shaderscope_ir::Span;

/// The statements that one `switch` may have after copying.
const MOST_STATEMENTS: usize = 20_000;

pub fn run(program: &mut Program, _: &Options) {
    program.rewrite_lists(|program, statements| {
        for mut statement in std::mem::take(statements) {
            if let StatementKind::Switch(_, cases) = &mut statement.kind {
                declare_ahead(program, cases, statement.span, statements);
                end_cases(program, cases, statement.span);
            }
            statements.push(statement);
        }
    });
}

/// Moves a declaration out of the `switch`, if a later case names its variable.
fn declare_ahead(
    program: &mut Program,
    cases: &mut [Case],
    span: Span,
    ahead: &mut Vec<Statement>,
) {
    let mut later = crate::program::Effects::default();
    for case in cases.iter_mut().rev() {
        let own = program.effects_of_statements(&case.statements);
        for statement in std::mem::take(&mut case.statements) {
            match statement.kind {
                StatementKind::Declare(id, value) if later.reads.contains(&id) => {
                    program.variables[id].attributes.is_constant = false;
                    ahead.push(StatementKind::Declare(id, None).at(span));
                    let assignment = value
                        .map(|value| StatementKind::Expression(program.name(id).assign(value)));
                    case.statements
                        .extend(assignment.map(|kind| kind.at(statement.span)));
                }
                _ => case.statements.push(statement),
            }
        }
        later.add(&own);
    }
}

fn end_cases(program: &mut Program, cases: &mut Vec<Case>, span: Span) {
    let mut count = 0;
    let mut next = vec![StatementKind::Break.made()];
    for (from_end, case) in cases.iter_mut().rev().enumerate() {
        if can_complete(&case.statements) && (from_end == 0 || !program.to.rules().falls_through) {
            case.statements.append(&mut next);
        }
        each_statement(&case.statements, &mut |_| count += 1);
        if count > MOST_STATEMENTS && !program.to.rules().falls_through {
            return program.refuse(
                span,
                "so many cases that fall through",
                "write them as `if` statements",
            );
        }
        next = case.statements.clone();
    }
    if program.to == Language::Wgsl && cases.iter().all(|case| !case.is_default) {
        cases.push(Case {
            labels: Vec::new(),
            is_default: true,
            statements: Vec::new(),
        });
    }
}
