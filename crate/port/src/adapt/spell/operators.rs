//! The operators that a target lacks for some types.

use super::construction;
use crate::Language::{Glsl, Hlsl, Msl, Sksl, Wgsl};
use crate::library::formula::{Formula, Inlining};
use crate::library::{self, spelled_plainly};
use crate::program::{
    Block, Expression, Form, Kind, Loop, Program, StatementKind, binary, convert, index, number,
    sequence, splat, swizzle,
};
use shaderscope_ir::Scalar;
use shaderscope_tree::BinaryOperator::{
    self, Add, BitAnd, BitOr, BitXor, Comma, Divide, Equal, Greater, GreaterEqual, Less, LessEqual,
    LogicalAnd, LogicalOr, LogicalXor, Multiply, NotEqual, Remainder, ShiftLeft, ShiftRight,
    Subtract,
};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Direction, UnaryOperator};

/// GLSL's functions for comparing lane by lane.
const COMPARISONS: [(BinaryOperator, &str); 6] = [
    (Equal, "equal"),
    (NotEqual, "notEqual"),
    (Less, "lessThan"),
    (LessEqual, "lessThanEqual"),
    (Greater, "greaterThan"),
    (GreaterEqual, "greaterThanEqual"),
];

pub fn unary(program: &Program, operator: UnaryOperator, unary: &Expression) -> Option<Expression> {
    let operand = || unary.operands[0].clone();
    let scalar = unary.scalar()?;
    match (operator, program.to) {
        (UnaryOperator::Not, Glsl | Sksl) if unary.is_vector() => {
            Some(spelled_plainly("not(x)", vec![("x", operand())], unary.ty))
        }
        (UnaryOperator::Negate, Wgsl | Msl) if unary.is_matrix() => {
            Some(binary(Multiply, operand(), number(scalar, -1.0)))
        }
        (UnaryOperator::Negate, Wgsl) if scalar == Scalar::Uint => {
            Some(binary(Subtract, number(scalar, 0.0), operand()))
        }
        _ => None,
    }
}

pub fn binary_operator(
    program: &mut Program,
    operator: BinaryOperator,
    whole: &Expression,
) -> Option<Expression> {
    let [left, right] = &whole.operands[..] else {
        return None;
    };
    let to = program.to;
    let is_like_glsl = to.rules().is_like_glsl;
    let lanes = left.lanes().max(right.lanes());
    let spread = |side: &Expression| splat(side.clone(), lanes);
    let with = |operator, left, right| {
        Some(Expression::new(
            Kind::Binary(operator),
            vec![left, right],
            whole.ty,
        ))
    };
    let comparison = COMPARISONS.iter().find(|row| row.0 == operator);
    match operator {
        Comma => None,
        Equal | NotEqual if whole.is_scalar() && !left.is_scalar() => {
            let is_plain = to == Glsl || (to == Sksl && left.shape().is_some());
            if is_plain {
                return None;
            }
            Some(compare(program, operator, left.clone(), right.clone()))
        }
        _ if left.is_matrix() || right.is_matrix() => on_matrices(program, operator, whole),
        _ if comparison.is_some() && is_like_glsl && whole.is_vector() => {
            let template = format!("{}(a, b)", comparison?.1);
            Some(spelled_plainly(
                &template,
                vec![("a", spread(left)), ("b", spread(right))],
                whole.ty,
            ))
        }
        LogicalXor if !is_like_glsl || whole.is_vector() => {
            with(NotEqual, left.clone(), right.clone())
        }
        LogicalAnd | LogicalOr if whole.is_vector() => with(
            if operator == LogicalAnd {
                BitAnd
            } else {
                BitOr
            },
            left.clone(),
            right.clone(),
        ),
        BitXor if whole.scalar() == Some(Scalar::Bool) => {
            with(NotEqual, left.clone(), right.clone())
        }
        BitAnd | BitOr if whole.scalar() == Some(Scalar::Bool) && to != Wgsl => {
            if whole.is_scalar() && !program.has_effects(right) {
                return with(
                    if operator == BitAnd {
                        LogicalAnd
                    } else {
                        LogicalOr
                    },
                    left.clone(),
                    right.clone(),
                );
            }
            let [left, right] = [left, right].map(|side| convert(side.clone(), Scalar::Int));
            Some(convert(binary(operator, left, right), Scalar::Bool))
        }
        Remainder if lacks_remainder(program, whole) => Some(library::call(
            "remainder",
            vec![spread(left), spread(right)],
            whole.ty,
        )),
        ShiftLeft | ShiftRight => {
            let count = match to {
                Wgsl => spread(&convert(right.clone(), Scalar::Uint)),
                Msl if whole.is_vector() => convert(right.clone(), left.scalar()?),
                _ => right.clone(),
            };
            with(operator, spread(left), count)
                .filter(|other| other.operands[0].ty != left.ty || other.operands[1].ty != right.ty)
        }
        Add | Subtract | Multiply | Divide | Remainder => None,
        _ if to == Wgsl && left.lanes() != right.lanes() => {
            with(operator, spread(left), spread(right))
        }
        _ => None,
    }
}

/// Only WGSL has `%` on floats, and SkSL has none. GLSL leaves it open for negative numbers, which
/// the other languages do not.
fn lacks_remainder(program: &Program, remainder: &Expression) -> bool {
    match program.to {
        Wgsl => false,
        Sksl => true,
        Glsl if remainder.scalar() == Some(Scalar::Int) => matches!(program.from, Wgsl | Hlsl),
        _ => remainder.is_float(),
    }
}

fn on_matrices(
    program: &mut Program,
    operator: BinaryOperator,
    whole: &Expression,
) -> Option<Expression> {
    let operands = &whole.operands;
    let has_scalar = operands.iter().any(Expression::is_scalar);
    let name = match (operator, program.to) {
        (Multiply, Hlsl) if !has_scalar => {
            let factors = ["a", "b"].into_iter().zip(operands.clone());
            return Some(spelled_plainly("mul(b, a)", factors.collect(), whole.ty));
        }
        (Remainder, _) => "remainder",
        (Add, Wgsl | Msl) if has_scalar => "add",
        (Subtract, Wgsl | Msl) if has_scalar => "subtract",
        (Divide, Wgsl | Msl) => "divide",
        _ => return None,
    };
    let side = |name: &str, side: usize, column: u8| match operands[side].is_matrix() {
        true => format!("{name}[{column}]"),
        false => name.into(),
    };
    let sign = operator.text();
    let formula = Formula {
        signature: &format!("{name}(a, b)"),
        text: &construction(whole.shape()?.columns, |column| {
            format!("{} {sign} {}", side("a", 0, column), side("b", 1, column))
        }),
        about: &format!("`a {sign} b`, for each number of a matrix."),
        inlining: Inlining::Never,
    };
    Some(formula.apply(program, operands.clone(), whole.ty, whole.span))
}

/// `==` or `!=` on whole values, with one bool as the result.
fn compare(
    program: &mut Program,
    operator: BinaryOperator,
    left: Expression,
    right: Expression,
) -> Expression {
    if left.is_vector() {
        let name = if operator == Equal { "all" } else { "any" };
        return library::call(name, vec![binary(operator, left, right)], Type::BOOL);
    }
    let parameters = [("a", Direction::In), ("b", Direction::In)];
    let about = "Whether two values are the same in every part.";
    let is_same = program.call_helper(
        ("isSame", about),
        &parameters,
        vec![left, right],
        Type::BOOL,
        |program, sides| {
            let differ = |parts: Vec<Expression>| {
                let is_different = Expression::new(Kind::Binary(NotEqual), parts, Type::BOOL);
                let refusal = StatementKind::Return(Some(number(Scalar::Bool, 0.0))).made();
                StatementKind::only_if(is_different, vec![refusal]).made()
            };
            let mut body = Vec::new();
            for member in 0..program.fields(sides[0].ty).len() {
                if program.fields(sides[0].ty)[member].is_padding {
                    continue;
                }
                body.push(differ(
                    sides
                        .iter()
                        .map(|side| program.member(side.clone(), member))
                        .collect(),
                ));
            }
            if let Some(length) = program
                .types
                .indexed(sides[0].ty)
                .and_then(|(_, length)| length.known())
            {
                let counter = program.add_local("i", Type::INT);
                let elements = sides
                    .iter()
                    .map(|side| index(program, side.clone(), program.name(counter)));
                let step = Block::of(vec![differ(elements.collect())]);
                body.push(
                    Loop::counting(
                        program.name(counter),
                        number(Scalar::Int, 0.0),
                        length,
                        1,
                        step,
                    )
                    .run(),
                );
            }
            body.push(StatementKind::Return(Some(number(Scalar::Bool, 1.0))).made());
            body
        },
    );
    if operator == Equal {
        is_same
    } else {
        is_same.unary(UnaryOperator::Not)
    }
}

/// `a *= b` stays so, unless the target cannot write `a * b` with that operator.
pub fn compound(
    program: &mut Program,
    operator: BinaryOperator,
    form: Form,
    assignment: &Expression,
) -> Option<Expression> {
    let plain = Expression::new(
        Kind::Binary(operator),
        assignment.operands.clone(),
        assignment.ty,
    );
    let is_lacking = program.to == Msl && plain.operands.iter().any(Expression::is_matrix);
    match binary_operator(program, operator, &plain) {
        None if !is_lacking => return None,
        Some(other) if other.kind == plain.kind && other.operands[0].ty == assignment.ty => {
            return Some(Expression::new(
                assignment.kind.clone(),
                other.operands,
                assignment.ty,
            ));
        }
        _ => {}
    }
    let mut steps = Vec::new();
    let [mut target, value] = [0, 1].map(|side| assignment.operands[side].clone());
    if program.has_effects(&target) {
        program.pin(&mut target, &mut steps);
    }
    let mut old = target.clone();
    if form == Form::Postfix {
        old = program.hold("old", old, &mut steps);
    }
    let new =
        Expression::new(plain.kind, vec![old.clone(), value], assignment.ty).at(assignment.span);
    if form != Form::Postfix {
        return Some(sequence(steps, target.assign(new)));
    }
    steps.push(target.assign(new));
    Some(sequence(steps, old))
}

/// `v.zx[i]` is a place in GLSL. `v[ivec2(2, 0)[i]]` is one everywhere.
pub fn index_of_swizzle(program: &Program, indexed: &Expression) -> Option<Expression> {
    let [chosen, position] = &indexed.operands[..] else {
        return None;
    };
    let Kind::Swizzle(lanes, _) = &chosen.kind else {
        return None;
    };
    if let Some(known) = position.numbers() {
        let lane = (known[0] as u8).min(chosen.lanes() - 1);
        return Some(swizzle(chosen.clone(), &[lane]));
    } else if program.to.rules().is_like_glsl {
        return None;
    }
    let numbers = lanes.iter().map(|&lane| number(Scalar::Int, lane.into()));
    let table = Expression::construct(Type::vector(Scalar::Int, chosen.lanes()), numbers.collect());
    Some(index(
        program,
        chosen.operands[0].clone(),
        index(program, table, position.clone()),
    ))
}
