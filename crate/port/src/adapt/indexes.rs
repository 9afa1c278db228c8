//! Clamps the indexes that the source's language clamps, where the target would read past the end.
//!
//! ```text
//! palette[int(4.0 * t)]    =>    palette[clamp(int(4.0 * t), 0, 3)]
//! ```
//!
//! Interval arithmetic spares those that are plainly in range, such as the counter of a loop.

use crate::program::{Expression, Kind, Loop, Program, StatementKind, each_statement, number};
use crate::{Language, Options, library};
use rustc_hash::FxHashMap;
use shaderscope_ir::Scalar;
use shaderscope_tree::BinaryOperator::{
    Add, BitAnd, Divide, Greater, GreaterEqual, Less, LessEqual, Multiply, Remainder, Subtract,
};
use shaderscope_tree::VariableId;

/// The least and the greatest value.
type Range = [f64; 2];
type Ranges = FxHashMap<VariableId, Range>;

const ANY: Range = [f64::NEG_INFINITY, f64::INFINITY];

pub fn run(program: &mut Program, _: &Options) {
    if !program.semantics.clamps_indexes || !matches!(program.to, Language::Hlsl | Language::Msl) {
        return;
    }
    let ranges = ranges_of_locals(program);
    program.rewrite(|program, part| {
        let (Kind::Index, [whole, index]) = (&part.kind, &mut part.operands[..]) else {
            return;
        };
        let Some(length) = program
            .types
            .indexed(whole.ty)
            .and_then(|(_, length)| length.known())
        else {
            return;
        };
        let last = f64::from(length - 1);
        let [low, high] = range(index, &ranges);
        if low < 0.0 || high > last {
            let (ty, span) = (index.ty, index.span);
            let [first, last] =
                [0.0, last].map(|bound| number(index.scalar().unwrap_or(Scalar::Int), bound));
            *index = library::call("clamp", vec![index.take(), first, last], ty).at(span);
        }
    });
}

fn ranges_of_locals(program: &Program) -> Ranges {
    let mut ranges = Ranges::default();
    for id in program.function_ids() {
        let body = &program.functions[id].body.statements;
        let written = program.effects_of_statements(body).writes;
        each_statement(body, &mut |statement| match &statement.kind {
            StatementKind::Declare(local, Some(value)) if !written.contains(local) => {
                ranges.insert(*local, range(value, &ranges));
            }
            StatementKind::Loop(looped) => {
                ranges.extend(range_of_counter(program, looped, &ranges))
            }
            _ => {}
        });
    }
    ranges
}

/// For `for (int i = a; i < b; i++)` and its kin, where only the step changes `i`.
fn range_of_counter(
    program: &Program,
    looped: &Loop,
    ranges: &Ranges,
) -> Option<(VariableId, Range)> {
    let ([start], [step], Some(condition)) =
        (&looped.start[..], &looped.step[..], &looped.condition)
    else {
        return None;
    };
    let (StatementKind::Declare(counter, Some(first)), StatementKind::Expression(step)) =
        (&start.kind, &step.kind)
    else {
        return None;
    };
    let (&Kind::Binary(test), &Kind::Assign(Some(change), _)) = (&condition.kind, &step.kind)
    else {
        return None;
    };
    let is_counted = [condition, step]
        .iter()
        .all(|each| each.operands[0].variable() == Some(*counter))
        && first.ty == shaderscope_tree::types::Type::INT
        && step.operands[1].is_always(|stride| stride > 0.0)
        && !program.has_effects(condition)
        && !program
            .effects_of_statements(&looped.body.statements)
            .writes
            .contains(counter);
    let [first, end] = [first, &condition.operands[1]].map(|each| range(each, ranges));
    let range = match (test, change) {
        (Less, Add) => [first[0], end[1] - 1.0],
        (LessEqual, Add) => [first[0], end[1]],
        (Greater, Subtract) => [end[0] + 1.0, first[1]],
        (GreaterEqual, Subtract) => [end[0], first[1]],
        _ => return None,
    };
    Some((*counter, range)).filter(|_| is_counted)
}

fn range(expression: &Expression, ranges: &Ranges) -> Range {
    if !expression.is_integer() || !expression.is_scalar() {
        return ANY;
    } else if let Some(known) = expression.numbers() {
        return [known[0]; 2];
    }
    let operands: Vec<Range> = expression
        .operands
        .iter()
        .map(|operand| range(operand, ranges))
        .collect();
    let is_natural = operands.iter().all(|operand| operand[0] >= 0.0);
    let [low, high] = match (&expression.kind, &operands[..]) {
        (Kind::Variable(id), _) => *ranges.get(id).unwrap_or(&ANY),
        (Kind::Construct, &[same]) => same,
        (Kind::Binary(Add), [a, b]) => [a[0] + b[0], a[1] + b[1]],
        (Kind::Binary(Subtract), [a, b]) => [a[0] - b[1], a[1] - b[0]],
        (Kind::Binary(Multiply), [a, b]) if is_natural => [a[0] * b[0], a[1] * b[1]],
        (Kind::Binary(Divide), [a, b]) if is_natural && b[0] > 0.0 => [0.0, (a[1] / b[0]).floor()],
        (Kind::Binary(Remainder), [_, b]) if is_natural && b[0] > 0.0 => [0.0, b[1] - 1.0],
        (Kind::Binary(BitAnd), [_, mask]) if mask[0] >= 0.0 => [0.0, mask[1]],
        (Kind::BuiltIn(row), [_, low, high]) if row.name() == "clamp" => {
            [low[0].min(high[0]), high[1]]
        }
        _ => ANY,
    };
    // What may have wrapped round can be anything that its type holds.
    let least = if expression.scalar() == Some(Scalar::Uint) {
        0.0
    } else {
        f64::from(i32::MIN)
    };
    if low >= least && high <= f64::from(i32::MAX) {
        [low, high]
    } else {
        [least, f64::INFINITY]
    }
}
