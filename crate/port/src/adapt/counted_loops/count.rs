//! Finds the most turns that a loop can take, by running its counter from its extreme values.

use crate::adapt::ranges::{Range, Ranges};
use crate::program::{
    Expression, Form, Kind, Loop, Program, Statement, StatementKind, each_expression,
};
use shaderscope_tree::BinaryOperator::{
    self, Add, Divide, Greater, GreaterEqual, Less, LessEqual, Multiply, Subtract,
};
use shaderscope_tree::VariableId;
use shaderscope_tree::types::Type;
use std::slice;

/// Skia refuses a loop with many more turns than this.
const MOST_TURNS: u32 = 99_000;

/// A test that is sure to end a loop.
pub struct Count {
    pub counter: VariableId,
    /// The value that the counter has when the loop starts.
    pub first: Expression,
    /// Which of the loop's tests it is.
    pub test: usize,
    /// The farthest that the test lets the counter go.
    pub limit: f64,
    /// The one assignment that changes the counter.
    pub change: Expression,
    pub changed_in: Part,
    pub turns: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Test,
    /// The statement at this position of the step.
    Step(usize),
    Body,
}

impl Count {
    /// `tests` are the sides of each `&&` in the condition, and `earlier` ends just before the loop.
    pub fn find(
        program: &Program,
        ranges: &Ranges,
        looped: &Loop,
        tests: &[Expression],
        earlier: &[Statement],
    ) -> Option<Self> {
        (0..tests.len()).find_map(|test| {
            let (&Kind::Binary(comparison), [counted, bound]) =
                (&tests[test].kind, &tests[test].operands[..])
            else {
                return None;
            };
            let limit = match comparison {
                _ if program.has_effects(bound) => return None,
                Less | LessEqual => ranges.of(bound)[1],
                Greater | GreaterEqual => ranges.of(bound)[0],
                _ => return None,
            };
            let counter = match counted.kind {
                Kind::Assign(_, Form::Prefix | Form::Postfix) => counted.operands[0].variable()?,
                _ => counted.variable()?,
            };
            if program.variables[counter].is_global()
                || !matches!(counted.ty, Type::INT | Type::FLOAT)
                || changes(program, looped, counter) != 1
            {
                return None;
            }
            let (change, changed_in) = change_of(looped, counted, counter)?;
            let first = last_value(program, earlier.iter().chain(&looped.start), counter)?;
            let counting = Counting {
                comparison,
                limit,
                is_integer: counted.is_integer(),
                changes_first: looped.tests_last
                    || matches!(counted.kind, Kind::Assign(_, Form::Prefix)),
            };
            let (operator, amount) = operation_of(change, ranges)?;
            let mut turns = 0;
            for start in ranges.of(first) {
                for amount in amount {
                    turns = turns.max(counting.turns(start, operator, amount)?);
                }
            }
            Some(Self {
                counter,
                first: first.clone(),
                test,
                limit,
                change: change.clone(),
                changed_in,
                turns,
            })
        })
    }
}

/// How many places in a loop assign to a variable, apart from its start.
fn changes(program: &Program, looped: &Loop, counter: VariableId) -> usize {
    let mut count = 0;
    let mut add = |part: &Expression| {
        count += program.written_by(part).filter(|&id| id == counter).count();
    };
    if let Some(condition) = &looped.condition {
        condition.walk(&mut add);
    }
    each_expression(&looped.body.statements, &mut add);
    each_expression(&looped.step, &mut add);
    count
}

/// The statement's expression, if that assigns to the whole of a variable.
pub fn assignment_to(statement: &Statement, variable: VariableId) -> Option<&Expression> {
    match &statement.kind {
        StatementKind::Expression(root) if matches!(root.kind, Kind::Assign(..)) => {
            Some(root).filter(|_| root.operands[0].variable() == Some(variable))
        }
        _ => None,
    }
}

/// An assignment to the counter that no turn can skip.
fn change_of<'a>(
    looped: &'a Loop,
    counted: &'a Expression,
    counter: VariableId,
) -> Option<(&'a Expression, Part)> {
    if counted.variable().is_none() {
        return Some((counted, Part::Test));
    }
    for (position, step) in looped.step.iter().enumerate() {
        if let Some(change) = assignment_to(step, counter) {
            return Some((change, Part::Step(position)));
        }
    }
    let body = looped.body.statements.iter();
    let mut always_run = body.take_while(|each| !each.continues());
    let change = always_run.find_map(|each| assignment_to(each, counter))?;
    Some((change, Part::Body))
}

/// What the statements leave in a variable, if they say that plainly.
fn last_value<'a>(
    program: &Program,
    statements: impl DoubleEndedIterator<Item = &'a Statement>,
    variable: VariableId,
) -> Option<&'a Expression> {
    for statement in statements.rev() {
        if let StatementKind::Declare(id, value) = &statement.kind
            && *id == variable
        {
            return value.as_ref();
        }
        let effects = program.effects_of_statements(slice::from_ref(statement));
        if effects.writes.contains(&variable) {
            let assignment = assignment_to(statement, variable)?;
            let is_plain = matches!(assignment.kind, Kind::Assign(None, _));
            return Some(&assignment.operands[1]).filter(|_| is_plain);
        }
    }
    None
}

/// Reads `i += 2`, `i = i + 2` or `i += i` as an operator and its right side.
fn operation_of(change: &Expression, ranges: &Ranges) -> Option<(BinaryOperator, Range)> {
    let [counter, value] = &change.operands[..] else {
        return None;
    };
    let (operator, amount) = match (&change.kind, &value.kind) {
        (Kind::Assign(Some(operator), _), _) => (*operator, value),
        (_, Kind::Binary(operator)) if value.operands[0] == *counter => {
            (*operator, &value.operands[1])
        }
        _ => return None,
    };
    if operator == Add && amount == counter {
        return Some((Multiply, [2.0; 2]));
    }
    Some((operator, ranges.of(amount)))
}

struct Counting {
    comparison: BinaryOperator,
    limit: f64,
    is_integer: bool,
    /// Whether the first test sees the counter after one change.
    changes_first: bool,
}

impl Counting {
    /// How often the test holds.
    fn turns(&self, mut value: f64, operator: BinaryOperator, amount: f64) -> Option<u32> {
        let next = |value: f64| {
            let exact = match operator {
                Add => value + amount,
                Subtract => value - amount,
                Multiply if amount > 0.0 => value * amount,
                Divide if amount > 0.0 => value / amount,
                _ => return None,
            };
            // An integer that wraps round could pass the test again.
            if self.is_integer {
                Some(exact.trunc()).filter(|whole| whole.abs() <= i32::MAX.into())
            } else {
                Some(f64::from(exact as f32)).filter(|real| real.is_finite())
            }
        };
        if self.changes_first {
            value = next(value)?;
        }
        for turns in 0..MOST_TURNS {
            let holds = match self.comparison {
                Less => value < self.limit,
                LessEqual => value <= self.limit,
                Greater => value > self.limit,
                _ => value >= self.limit,
            };
            if !holds {
                return Some(turns);
            }
            value = next(value)?;
        }
        None
    }
}
