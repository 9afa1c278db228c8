//! Skia takes only a `for` that counts between constants. Any other loop becomes one, if the most
//! turns that it can take are known. No limit is ever guessed.
//!
//! ```text
//! for (int i = 0; i < n && !hit; i++)    =>    for (int i = 0; i < 8; i++) {
//!                                                  if (i >= n) break;
//!                                                  if (hit) break;
//! while (s < 1.0) { …; s += s; }         =>    for (int turn = 0; turn < 5; turn++) {
//!                                                  if (!(s < 1.0)) break;
//! ```

mod constants;
mod count;

use super::is_constant;
use super::ranges::Ranges;
use crate::program::{
    Expression, Form, Kind, Loop, Program, Statement, StatementKind, can_complete, number,
    rewrite_roots,
};
use crate::{Language, Options};
use count::{Count, Part, assignment_to};
use shaderscope_ir::Scalar;
use shaderscope_tree::BinaryOperator::{self, Add, Comma, Less, LessEqual, LogicalAnd, Subtract};
use shaderscope_tree::VariableId;
use shaderscope_tree::types::Type;
use std::slice;

const ABOUT_LIMIT: &str = "Skia needs a constant limit. The test inside ends this loop no later.";

pub fn run(program: &mut Program, _: &Options) {
    if program.to != Language::Sksl {
        return;
    }
    constants::declare(program);
    let ranges = Ranges::find(program);
    program.rewrite_lists(|program, statements| {
        let mut later = std::mem::take(statements).into_iter();
        while let Some(mut statement) = later.next() {
            if let StatementKind::Loop(looped) = &mut statement.kind
                && looped.continuing.is_empty()
            {
                let ahead = make_counted(program, &ranges, looped, statements, later.as_slice());
                statements.extend(ahead.into_iter().map(|each| each.kind.at(statement.span)));
            }
            statements.push(statement);
        }
    });
}

/// Gives the statements that must now go before the loop.
fn make_counted(
    program: &mut Program,
    ranges: &Ranges,
    looped: &mut Loop,
    earlier: &mut Vec<Statement>,
    later: &[Statement],
) -> Vec<Statement> {
    for list in [&mut looped.start, &mut looped.step] {
        split_commas(list);
        rewrite_roots(list, &mut |root, _| {
            constants::reveal(program, ranges, root)
        });
    }
    let Some(condition) = &mut looped.condition else {
        return Vec::new();
    };
    constants::reveal(program, ranges, condition);
    let tests = sides_of(condition.clone(), LogicalAnd);
    let Some(count) = Count::find(program, ranges, looped, &tests, earlier) else {
        return Vec::new();
    };
    if can_keep_counter(program, looped, &tests, &count)
        && take_counter(program, looped, count.counter, earlier, later)
    {
        keep_counter(program, looped, tests, count)
    } else {
        count_turns(program, looped, tests, count.turns)
    }
}

/// `a`, `b` and `c`, for `a && b && c`.
fn sides_of(whole: Expression, operator: BinaryOperator) -> Vec<Expression> {
    if whole.kind != Kind::Binary(operator) {
        return vec![whole];
    }
    let sides = whole.operands.into_iter();
    sides.flat_map(|side| sides_of(side, operator)).collect()
}

fn split_commas(statements: &mut Vec<Statement>) {
    for statement in std::mem::take(statements) {
        let StatementKind::Expression(root) = statement.kind else {
            statements.push(statement);
            continue;
        };
        for side in sides_of(root, Comma) {
            statements.push(StatementKind::Expression(side).at(statement.span));
        }
    }
}

fn names(program: &Program, statements: &[Statement], variable: VariableId) -> bool {
    let effects = program.effects_of_statements(statements);
    effects.reads.contains(&variable)
}

fn declares(statement: &Statement, variable: VariableId) -> bool {
    matches!(statement.kind, StatementKind::Declare(id, _) if id == variable)
}

/// Whether the author's counter goes in equal steps from a constant, so that the head can have it.
fn can_keep_counter(program: &Program, looped: &Loop, tests: &[Expression], count: &Count) -> bool {
    let (test, change) = (&tests[count.test], &count.change);
    let is_whole = |value: &Expression| value.is_always(|number| number.fract() == 0.0);
    let is_even = match count.changed_in {
        Part::Step(position) => {
            matches!(change.kind, Kind::Assign(Some(Add | Subtract), _))
                && is_constant(program, &change.operands[1])
                && !names(program, &looped.step[position + 1..], count.counter)
        }
        Part::Test => {
            matches!(change.kind, Kind::Assign(Some(Add), _))
                && test.kind == Kind::Binary(Less)
                && count.test == 0
                && is_whole(&count.first)
                && is_whole(&test.operands[1])
        }
        Part::Body => false,
    };
    is_even
        && !looped.tests_last
        && is_constant(program, &count.first)
        && !tests[..count.test]
            .iter()
            .any(|before| program.has_effects(before))
}

/// Takes away the counter's declaration and its first assignment, if only the loop uses it.
fn take_counter(
    program: &Program,
    looped: &mut Loop,
    counter: VariableId,
    earlier: &mut Vec<Statement>,
    later: &[Statement],
) -> bool {
    let sets_it =
        |each: &Statement| declares(each, counter) || assignment_to(each, counter).is_some();
    let is_harmless = |each: &Statement| {
        let writes = program.effects_of_statements(slice::from_ref(each));
        !writes.acts && writes.writes.iter().all(|&id| id == counter)
    };
    for each in &looped.start {
        if (sets_it(each) && !is_harmless(each))
            || (!sets_it(each) && names(program, slice::from_ref(each), counter))
        {
            return false;
        }
    }
    if !looped.start.iter().any(|each| declares(each, counter)) {
        let position = earlier.iter().position(|each| declares(each, counter));
        let Some(position) = position.filter(|&position| is_harmless(&earlier[position])) else {
            return false;
        };
        if names(program, earlier, counter) || names(program, later, counter) {
            return false;
        }
        earlier.remove(position);
    }
    looped.start.retain(|each| !sets_it(each));
    true
}

fn keep_counter(
    program: &Program,
    looped: &mut Loop,
    mut tests: Vec<Expression>,
    count: Count,
) -> Vec<Statement> {
    let mut ahead = std::mem::take(&mut looped.start);
    let (mut first, mut change) = (count.first, count.change);
    let scalar = first.scalar().unwrap_or(Scalar::Int);
    let mut test = tests[count.test].clone();
    if let Part::Step(position) = count.changed_in {
        looped.step.remove(position);
    } else {
        // With `i++ < 8` the body sees 1 to 8, and with `++i < 8` it sees 1 to 7.
        if change.kind == Kind::Assign(Some(Add), Form::Postfix) {
            test.kind = Kind::Binary(LessEqual);
        }
        change.kind = Kind::Assign(Some(Add), Form::Postfix);
        test.operands[0] = program.name(count.counter);
        first = number(scalar, first.numbers().unwrap_or_default()[0] + 1.0);
    }
    if is_constant(program, &test.operands[1]) || count.changed_in == Part::Test {
        tests.remove(count.test);
    } else {
        test.operands[1] = number(scalar, count.limit);
        ahead.push(StatementKind::Comment(ABOUT_LIMIT).made());
    }
    move_into_body(looped, tests);
    looped.start = vec![StatementKind::Declare(count.counter, Some(first)).made()];
    looped.condition = Some(test);
    looped.step = vec![change.run()];
    ahead
}

/// Counts the turns with a variable of its own, and moves all of the old head out of the way.
fn count_turns(
    program: &mut Program,
    looped: &mut Loop,
    tests: Vec<Expression>,
    turns: u32,
) -> Vec<Statement> {
    // Before a `continue` inside a `switch`, the `break` of a test would leave only the switch.
    if looped.tests_last && looped.body.statements.iter().any(Statement::continues) {
        return Vec::new();
    }
    let mut ahead = std::mem::take(&mut looped.start);
    ahead.push(StatementKind::Comment(ABOUT_LIMIT).made());
    move_into_body(looped, tests);
    let turn = program.add_local("turn", Type::INT);
    let (turn, first) = (program.name(turn), number(Scalar::Int, 0.0));
    // One more turn runs the test that fails.
    *looped = Loop::counting(turn, first, turns + 1, 1, std::mem::take(&mut looped.body));
    ahead
}

/// The tests go to the start of the body, or to the end for a `do`. The steps go to each end.
fn move_into_body(looped: &mut Loop, tests: Vec<Expression>) {
    let exits = tests.into_iter().map(Loop::exit_unless);
    let (body, mut steps) = (
        &mut looped.body.statements,
        std::mem::take(&mut looped.step),
    );
    if looped.tests_last {
        steps.extend(exits);
    } else {
        body.splice(..0, exits);
    }
    put_before_continues(body, &steps);
    if can_complete(body) {
        body.extend(steps);
    }
}

fn put_before_continues(statements: &mut Vec<Statement>, steps: &[Statement]) {
    for mut statement in std::mem::take(statements) {
        match statement.kind {
            StatementKind::Continue => statements.extend_from_slice(steps),
            StatementKind::Loop(_) => {}
            _ => {
                for list in statement.lists_mut() {
                    put_before_continues(list, steps);
                }
            }
        }
        statements.push(statement);
    }
}
