//! Interval arithmetic: the least and the greatest value that a scalar can have.
//!
//! It knows a variable that never changes, a parameter by all that is passed for it, and the counter
//! of a plain loop. Any other variable can be anything.

use crate::program::{Expression, Kind, Loop, Program, StatementKind, each_statement};
use rustc_hash::FxHashMap;
use shaderscope_ir::Scalar;
use shaderscope_tree::BinaryOperator::{
    Add, BitAnd, Divide, Greater, GreaterEqual, Less, LessEqual, Multiply, Remainder, Subtract,
};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Direction, FunctionId, Storage, UnaryOperator, VariableId};
use std::collections::BTreeSet;

/// The least and the greatest value.
pub type Range = [f64; 2];

const ANY: Range = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Default)]
pub struct Ranges {
    variables: FxHashMap<VariableId, Range>,
    /// Of the functions that only return a value and take none, as a macro may have become.
    results: FxHashMap<FunctionId, Range>,
}

fn union(a: Range, b: Range) -> Range {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// For an operation that is greatest and least at the ends of its operands' ranges.
fn at_corners(a: Range, b: Range, operation: fn(f64, f64) -> f64) -> Range {
    let corners = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| operation(a[i], b[j]));
    if corners.iter().any(|corner| corner.is_nan()) {
        return ANY;
    }
    let points = corners.map(|corner| [corner; 2]);
    points.into_iter().fold(points[0], union)
}

impl Ranges {
    pub fn find(program: &Program) -> Self {
        let mut written = BTreeSet::new();
        program.each_expression(&mut |part| written.extend(program.written_by(part)));
        let mut ranges = Self::default();
        ranges.add_globals(program, &written);
        let functions = program.callees_first(&program.function_ids());
        for &id in &functions {
            let function = &program.functions[id];
            if let ([], [only]) = (&function.parameters[..], &function.body.statements[..])
                && let StatementKind::Return(Some(value)) = &only.kind
            {
                ranges.results.insert(id, ranges.of(value));
            }
        }
        // Callers come first, so that all arguments are known before their parameter is used.
        for &id in functions.iter().rev() {
            each_statement(&program.functions[id].body.statements, &mut |statement| {
                for root in statement.expressions() {
                    ranges.add_arguments(program, root, &written);
                }
                match &statement.kind {
                    StatementKind::Declare(local, Some(value)) if !written.contains(local) => {
                        ranges.widen(*local, ranges.of(value));
                    }
                    StatementKind::Loop(looped) => ranges.add_counter(program, looped),
                    _ => {}
                }
            });
        }
        ranges
    }

    fn widen(&mut self, id: VariableId, range: Range) {
        let known = self.variables.entry(id).or_insert(range);
        *known = union(*known, range);
    }

    fn add_globals(&mut self, program: &Program, written: &BTreeSet<VariableId>) {
        let mut ids = program.global_ids();
        ids.sort_by_key(|&id| program.variables[id].span.ranks());
        for id in ids {
            let variable = &program.variables[id];
            if let Some(value) = &variable.initializer {
                self.add_arguments(program, value, written);
                if !written.contains(&id) {
                    self.widen(id, self.of(value));
                }
            } else if program.is_shadertoy
                && variable.storage == Storage::Uniform
                && variable.name == "iFrame"
            {
                self.widen(id, [0.0, i32::MAX.into()]);
            }
        }
    }

    fn add_arguments(
        &mut self,
        program: &Program,
        root: &Expression,
        written: &BTreeSet<VariableId>,
    ) {
        root.walk(&mut |part| {
            let Kind::Call(callee) = part.kind else {
                return;
            };
            let parameters = &program.functions[callee].parameters;
            for (&id, argument) in parameters.iter().zip(&part.operands) {
                if program.variables[id].direction() == Direction::In && !written.contains(&id) {
                    self.widen(id, self.of(argument));
                }
            }
        });
    }

    /// For `for (int i = a; i < b; i++)` and its kin, where only the step changes `i`.
    fn add_counter(&mut self, program: &Program, looped: &Loop) {
        let ([start], [step], Some(condition)) =
            (&looped.start[..], &looped.step[..], &looped.condition)
        else {
            return;
        };
        let (StatementKind::Declare(counter, Some(first)), StatementKind::Expression(step)) =
            (&start.kind, &step.kind)
        else {
            return;
        };
        let (&Kind::Binary(test), &Kind::Assign(Some(change), _)) = (&condition.kind, &step.kind)
        else {
            return;
        };
        let is_counted = [condition, step]
            .iter()
            .all(|each| each.operands[0].variable() == Some(*counter))
            && first.ty == Type::INT
            && step.operands[1].is_always(|stride| stride > 0.0)
            && !program.has_effects(condition)
            && !program
                .effects_of_statements(&looped.body.statements)
                .writes
                .contains(counter);
        if !is_counted {
            return;
        }
        let [first, end] = [first, &condition.operands[1]].map(|each| self.of(each));
        let range = match (test, change) {
            (Less, Add) => [first[0], end[1] - 1.0],
            (LessEqual, Add) => [first[0], end[1]],
            (Greater, Subtract) => [end[0] + 1.0, first[1]],
            (GreaterEqual, Subtract) => [end[0], first[1]],
            _ => return,
        };
        self.widen(*counter, range);
    }

    pub fn of(&self, expression: &Expression) -> Range {
        let Some(scalar) = expression.scalar().filter(|_| expression.is_scalar()) else {
            return ANY;
        };
        if let Some(known) = expression.numbers() {
            return [known[0]; 2];
        }
        let [low, high] = self.before_rounding(expression);
        let least = match scalar {
            Scalar::Float => return [low, high].map(|end| f64::from(end as f32)),
            Scalar::Int => f64::from(i32::MIN),
            Scalar::Uint => 0.0,
            _ => return ANY,
        };
        // What may have wrapped round can be anything that its type holds.
        if low >= least && high <= f64::from(i32::MAX) {
            [low.trunc(), high.trunc()]
        } else {
            [least, f64::INFINITY]
        }
    }

    fn before_rounding(&self, expression: &Expression) -> Range {
        let operands: Vec<Range> = expression
            .operands
            .iter()
            .map(|each| self.of(each))
            .collect();
        match (&expression.kind, &operands[..]) {
            (Kind::Variable(id), _) => *self.variables.get(id).unwrap_or(&ANY),
            (Kind::Call(id), _) => *self.results.get(id).unwrap_or(&ANY),
            (Kind::Construct, &[same]) => same,
            (Kind::Conditional, &[_, a, b]) => union(a, b),
            (Kind::Unary(UnaryOperator::Negate), [a]) => [-a[1], -a[0]],
            (Kind::Binary(operator), &[a, b]) => match operator {
                Add => at_corners(a, b, |a, b| a + b),
                Subtract => at_corners(a, b, |a, b| a - b),
                Multiply => at_corners(a, b, |a, b| a * b),
                Divide if b[0] > 0.0 => at_corners(a, b, |a, b| a / b),
                Remainder if expression.is_integer() && a[0] >= 0.0 && b[0] > 0.0 => {
                    [0.0, b[1] - 1.0]
                }
                BitAnd if b[0] >= 0.0 => [0.0, b[1]],
                _ => ANY,
            },
            (Kind::BuiltIn(row), operands) => match (row.name(), operands) {
                ("min", &[a, b]) => at_corners(a, b, f64::min),
                ("max", &[a, b]) => at_corners(a, b, f64::max),
                ("clamp", [_, low, high]) => [low[0].min(high[0]), high[1]],
                ("abs", [a]) => [0.0, a[1].max(-a[0])],
                ("mod", [_, b]) if b[0] > 0.0 => [0.0, b[1]],
                ("floor", [a]) => a.map(f64::floor),
                ("ceil", [a]) => a.map(f64::ceil),
                _ => ANY,
            },
            _ => ANY,
        }
    }
}
