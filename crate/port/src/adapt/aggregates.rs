//! HLSL makes a struct or an array only from a list that initializes a variable. SkSL can neither
//! make an array nor assign one.
//!
//! ```text
//! march(Ray(origin, direction))      =>    march(makeRay(origin, direction))
//! float a[2] = float[2](x, y);       =>    float a[2]; a[0] = x; a[1] = y;
//! ```

use crate::program::{
    Expression, Kind, Program, Statement, StatementKind, index, number, sequence,
};
use crate::{Language, Options};
use shaderscope_ir::Scalar;
use shaderscope_tree::Direction;

fn is_list(expression: &Expression) -> bool {
    expression.kind == Kind::Construct && expression.shape().is_none()
}

pub fn run(program: &mut Program, _: &Options) {
    match program.to {
        Language::Hlsl => program.rewrite_roots(declare_lists),
        Language::Sksl => program.rewrite_lists(assign_elements),
        _ => {}
    }
}

fn declare_lists(program: &mut Program, expression: &mut Expression, initializes: bool) {
    let is_declared = expression.ty.is_array() || initializes;
    let holds_lists =
        (is_list(expression) && is_declared) || matches!(expression.kind, Kind::Declare(_));
    for operand in &mut expression.operands {
        declare_lists(program, operand, holds_lists);
    }
    if !is_list(expression) || initializes {
        return;
    }
    let ty = expression.ty;
    let mut steps = Vec::new();
    let made = if ty.is_array() {
        program.hold("list", expression.take(), &mut steps)
    } else {
        call_maker(program, expression.take())
    };
    expression.replace(sequence(steps, made));
}

fn call_maker(program: &mut Program, mut list: Expression) -> Expression {
    let (ty, fields) = (list.ty, program.fields(list.ty).to_vec());
    let mut given: Vec<usize> = (0..fields.len()).collect();
    given.retain(|&position| !fields[position].is_padding);
    let parameter = |&position: &usize| (&*fields[position].name, Direction::In);
    let parameters: Vec<_> = given.iter().map(parameter).collect();
    let arguments = given.iter().map(|&position| list.operands[position].take());
    let arguments = arguments.collect();
    let name = format!("make{}", program.type_name(ty));
    let helper = (&*name, "HLSL has no constructors for structs.");
    program.call_helper(helper, &parameters, arguments, ty, |program, parts| {
        for (&position, part) in given.iter().zip(parts) {
            list.operands[position] = part;
        }
        let made = program.add_local("made", ty);
        let value = Expression::construct(ty, list.operands);
        vec![
            StatementKind::Declare(made, Some(value)).made(),
            StatementKind::Return(Some(program.name(made))).made(),
        ]
    })
}

fn assign_elements(program: &mut Program, statements: &mut Vec<Statement>) {
    let is_array = |value: &Expression| is_list(value) && value.ty.is_array();
    for statement in std::mem::take(statements) {
        let (array, elements) = match statement.kind {
            StatementKind::Declare(id, Some(value)) if is_array(&value) => {
                statements.push(StatementKind::Declare(id, None).at(statement.span));
                (program.name(id), value.operands)
            }
            StatementKind::Expression(mut root)
                if matches!(root.kind, Kind::Assign(None, _))
                    && is_array(&root.operands[1])
                    && root.operands[0].is_fixed_place()
                    && root.operands[0].root().is_some_and(|id| {
                        !program.effects(&root.operands[1]).reads.contains(&id)
                    }) =>
            {
                (root.operands[0].take(), root.operands[1].take().operands)
            }
            _ => {
                statements.push(statement);
                continue;
            }
        };
        for (position, element) in (0..).zip(elements) {
            let place = index(
                program,
                array.clone(),
                number(Scalar::Int, f64::from(position)),
            );
            statements.push(StatementKind::Expression(place.assign(element)).at(statement.span));
        }
    }
}
