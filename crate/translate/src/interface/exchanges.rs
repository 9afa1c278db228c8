//! SPIR-V's compare-exchange has succeeded if the old value is the expected one, and that is what
//! WGSL's `exchanged` is lowered to. But WGSL's may fail even then, so the comparison must become
//! `exchanged` again.

use crate::inner_blocks;
use naga::{
    Arena, AtomicFunction, BinaryOperator, Expression, Function, Handle, Span, Statement,
    UnaryOperator,
};

type Value = Handle<Expression>;

/// A comparison, and the compare-exchange whose success it tests.
pub struct Test {
    comparison: Value,
    result: Value,
}

/// The expressions that a run of statements emits before any does something else.
fn emitted<'a>(statements: impl Iterator<Item = &'a Statement>) -> Vec<Value> {
    let ranges = statements.map_while(|statement| match statement {
        Statement::Emit(range) => Some(range.clone()),
        _ => None,
    });
    ranges.flatten().collect()
}

/// It must run while an `Emit` still covers each load.
pub fn find_tests(function: &mut Function) -> Vec<Test> {
    let expressions = &function.expressions;
    let mut tests = Vec::new();
    let mut pending = vec![&mut function.body];
    while let Some(block) = pending.pop() {
        for (at, statement) in block.iter().enumerate() {
            let Statement::Atomic {
                fun:
                    AtomicFunction::Exchange {
                        compare: Some(expected),
                    },
                result: Some(result),
                ..
            } = *statement
            else {
                continue;
            };
            let before = emitted(block[..at].iter().rev());
            let after = emitted(block[at + 1..].iter());
            // Leaving SSA may have made two loads of the expected value, with no store between them.
            let is_expected = |value: Value| {
                let is_reloaded = before.contains(&expected) && after.contains(&value);
                value == expected || (is_reloaded && load_same_local(expressions, value, expected))
            };
            let old_value = Expression::AccessIndex {
                base: result,
                index: 0,
            };
            let compares = |old, other| expressions[old] == old_value && is_expected(other);
            for (comparison, expression) in expressions.iter() {
                if let Expression::Binary { left, right, .. } = *expression
                    && (compares(left, right) || compares(right, left))
                {
                    tests.push(Test { comparison, result });
                }
            }
        }
        pending.extend(block.iter_mut().flat_map(inner_blocks));
    }
    tests
}

fn load_same_local(expressions: &Arena<Expression>, first: Value, second: Value) -> bool {
    match expressions[first] {
        Expression::Load { pointer } => {
            matches!(expressions[pointer], Expression::LocalVariable(_))
                && expressions[first] == expressions[second]
        }
        _ => false,
    }
}

/// It must run last, as a new expression comes later than the one that uses it.
pub fn restore_tests(function: &mut Function, tests: Vec<Test>) {
    for Test { comparison, result } in tests {
        let exchanged = Expression::AccessIndex {
            base: result,
            index: 1,
        };
        function.expressions[comparison] = match function.expressions[comparison] {
            Expression::Binary {
                op: BinaryOperator::Equal,
                ..
            } => exchanged,
            Expression::Binary {
                op: BinaryOperator::NotEqual,
                ..
            } => Expression::Unary {
                op: UnaryOperator::LogicalNot,
                expr: function.expressions.append(exchanged, Span::UNDEFINED),
            },
            _ => continue,
        };
    }
}
