//! Fits what runs before a loop, and after each turn, into the head of a `for`, or moves it out.
//!
//! What cannot stay in the head goes to the end of the body. A `continue` would skip it there, so
//! WGSL then has `continuing`, and the others run it at the start of every turn but the first:
//!
//! ```text
//! for (bool isFirst = true; ; isFirst = false) { if (!isFirst) { step } body }
//! ```

use crate::program::{
    Expression, Kind, Loop, Program, Statement, StatementKind, can_complete, number,
};
use crate::{Language, Options};
use shaderscope_ir::Scalar;
use shaderscope_tree::types::Type;

pub fn run(program: &mut Program, _: &Options) {
    program.rewrite_lists(|program, statements| {
        for mut statement in std::mem::take(statements) {
            if let StatementKind::Loop(looped) = &mut statement.kind {
                let mut ahead = settle_step(program, looped);
                let has_head = looped.condition.is_some() || !looped.step.is_empty();
                let kept = if has_head {
                    fitting(program, &looped.start, true)
                } else {
                    0
                };
                ahead.extend(looped.start.drain(..looped.start.len() - kept));
                statements.extend(ahead.into_iter().map(|each| each.kind.at(statement.span)));
            }
            statements.push(statement);
        }
    });
}

/// How many statements at the end of a list can stand in one part of a head.
fn fitting(program: &Program, statements: &[Statement], may_declare: bool) -> usize {
    // A head has expressions, or declarations of one type.
    let sort = |statement: &Statement| match &statement.kind {
        StatementKind::Expression(_) => Some(Type::Void),
        StatementKind::Declare(id, Some(value)) if may_declare && value.shape().is_some() => {
            Some(value.ty).filter(|_| !program.variables[*id].attributes.is_constant)
        }
        _ => None,
    };
    let Some(last) = statements.last().and_then(sort) else {
        return 0;
    };
    let count = statements
        .iter()
        .rev()
        .take_while(|each| sort(each) == Some(last))
        .count();
    if matches!(program.to, Language::Wgsl | Language::Sksl) {
        1
    } else {
        count
    }
}

/// Gives the statements that must go before the loop.
fn settle_step(program: &mut Program, looped: &mut Loop) -> Vec<Statement> {
    let continues = looped.body.statements.iter().any(Statement::continues);
    let declares = looped
        .step
        .iter()
        .any(|each| matches!(each.kind, StatementKind::Declare(..)));
    let mut kept = fitting(program, &looped.step, false);
    // A head that has lost its test reads better as WGSL's `loop`.
    let is_bare = program.to == Language::Wgsl && looped.condition.is_none() && !continues;
    if is_bare || (kept < looped.step.len() && (continues || declares)) {
        kept = 0;
    }
    looped
        .continuing
        .extend(looped.step.drain(..looped.step.len() - kept));
    if looped.continuing.is_empty() {
        return Vec::new();
    } else if !continues {
        if can_complete(&looped.body.statements) {
            looped.body.statements.append(&mut looped.continuing);
        }
        looped.continuing.clear();
        return Vec::new();
    }
    let mut ahead = std::mem::take(&mut looped.start);
    let exit = looped.condition.take().map(Loop::exit_unless);
    looped.body.statements.splice(..0, exit);
    if program.to == Language::Wgsl {
        return ahead;
    }
    declare_ahead(program, looped, &mut ahead);
    let is_first = program.add_local("isFirst", Type::BOOL);
    let later_turns = StatementKind::only_if(
        program.name(is_first).negated(),
        std::mem::take(&mut looped.continuing),
    );
    looped.body.statements.insert(0, later_turns.made());
    looped.start = vec![StatementKind::Declare(is_first, Some(number(Scalar::Bool, 1.0))).made()];
    looped.step = vec![
        program
            .name(is_first)
            .assign(number(Scalar::Bool, 0.0))
            .run(),
    ];
    ahead
}

/// Moves the declarations that `continuing` needs out of the body.
fn declare_ahead(program: &mut Program, looped: &mut Loop, ahead: &mut Vec<Statement>) {
    let named = program.effects_of_statements(&looped.continuing).reads;
    let body = &mut looped.body.statements;
    for statement in std::mem::take(body) {
        match statement.kind {
            StatementKind::Declare(id, _)
                if named.contains(&id) && program.variables[id].attributes.is_constant =>
            {
                ahead.push(statement)
            }
            StatementKind::Declare(id, value) if named.contains(&id) => {
                ahead.push(StatementKind::Declare(id, None).made());
                let Some(mut value) = value else { continue };
                if value.kind == Kind::Construct && value.shape().is_none() {
                    let list = program.add_local("value", value.ty);
                    body.push(StatementKind::Declare(list, Some(value)).at(statement.span));
                    value = program.name(list);
                }
                body.push(
                    StatementKind::Expression(Expression::assign(program.name(id), value))
                        .at(statement.span),
                );
            }
            _ => body.push(statement),
        }
    }
}
