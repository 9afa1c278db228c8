//! Gives their names back to the lengths of arrays and the labels of cases, of which the tree has
//! only the values.

use crate::program::{Expression, Kind, Program, StatementKind, number};
use crate::read::constant::plain_digits;
use crate::syntax::{Head, Syntax};
use crate::text::Text;
use rustc_hash::FxHashMap;
use shaderscope_ir::{Scalar, Span};
use shaderscope_preprocess::{Symbol, Token};
use shaderscope_tree::types::Type;
use shaderscope_tree::{UnaryOperator, VariableId};

/// The global constants that are whole numbers, with their values.
type Constants = FxHashMap<String, (VariableId, Expression)>;

/// The number that is the whole body of a macro.
pub fn literal(body: &Syntax) -> Option<Expression> {
    let written = match &body.head {
        Head::Unary(UnaryOperator::Negate) => {
            let magnitude = literal(&body.operands[0]).filter(|each| each.ty != Type::UINT)?;
            return Some(Expression {
                kind: magnitude.kind.clone(),
                ..number(magnitude.scalar()?, -magnitude.numbers()?[0])
            });
        }
        Head::Number(written) => written,
        _ => return None,
    };
    let (value, digits) = plain_digits(written)?;
    let scalar = match value {
        _ if !digits.starts_with("0x") && digits.contains(['.', 'e', 'E']) => Scalar::Float,
        _ if written.ends_with(['u', 'U']) => Scalar::Uint,
        _ => Scalar::Int,
    };
    let fits = if scalar == Scalar::Float {
        (value as f32).is_finite()
    } else {
        value <= i32::MAX.into()
    };
    Some(Expression {
        kind: Kind::Number(Some(digits.into())),
        ..number(scalar, value)
    })
    .filter(|_| fits)
}

pub fn restore(program: &mut Program, text: &Text) {
    let mut constants = Constants::default();
    for id in program.global_ids() {
        let variable = &program.variables[id];
        if let Some(value) = variable
            .initializer
            .as_ref()
            .filter(|value| value.value.is_some())
            && variable.attributes.is_constant
            && variable.attributes.specialization_id.is_none()
            && variable.ty.is_integer_scalar()
            && !value.any(&|part| {
                matches!(
                    part.kind,
                    Kind::BuiltIn(_) | Kind::Call(_) | Kind::Conditional
                )
            })
        {
            constants.insert(variable.name.clone(), (id, value.clone()));
        }
    }
    let types = program.types.clone();
    let length = |ty: Type, name: Span| {
        let length = types.as_array(ty)?.length.known()?;
        let (id, value) = constants.get(text.word(length_token(text, name)?))?;
        Some(*id).filter(|_| value.is_always(|value| value == f64::from(length)))
    };
    for id in program.variables.ids() {
        let variable = &mut program.variables[id];
        variable.length = length(variable.ty, variable.span);
    }
    for field in program
        .structs
        .values_mut()
        .flat_map(|each| &mut each.fields)
    {
        field.length = length(field.ty, field.span);
    }
    program.rewrite_lists(|_, statements| {
        for statement in statements {
            if let StatementKind::Switch(_, cases) = &mut statement.kind {
                let named = labels(text, statement.span, &constants);
                for label in cases.iter_mut().flat_map(|case| &mut case.labels) {
                    let is_it = |(_, value): &&&(VariableId, Expression)| {
                        value.ty == label.ty && value.value == label.value
                    };
                    if let Some((id, _)) = named.iter().find(is_it) {
                        label.kind = Kind::Variable(*id);
                    }
                }
            }
        }
    });
}

/// The `N` in `name[N]`, or in `name: array<T, N>`.
fn length_token<'a>(text: &'a Text, name: Span) -> Option<&'a Token> {
    match text.tokens_from(name) {
        [_, open, length, close, ..]
            if open.is(Symbol::OpenBracket) && close.is(Symbol::CloseBracket) =>
        {
            Some(length)
        }
        [_, colon, rest @ ..] if colon.is(Symbol::Colon) => {
            let is_length =
                |three: &&[Token]| three[0].is(Symbol::Comma) && three[2].is(Symbol::Greater);
            Some(&rest.windows(3).take(8).find(is_length)?[1])
        }
        _ => None,
    }
}

/// The constants that stand after a `case` in a statement.
fn labels<'a>(
    text: &Text,
    statement: Span,
    constants: &'a Constants,
) -> Vec<&'a (VariableId, Expression)> {
    let is_inside =
        |pair: &&[Token]| pair[1].span.file == statement.file && pair[1].span.end <= statement.end;
    let pairs = text.tokens_from(statement).windows(2).take_while(is_inside);
    let named = pairs.filter(|pair| text.word(&pair[0]) == "case");
    named
        .filter_map(|pair| constants.get(text.word(&pair[1])))
        .collect()
}
