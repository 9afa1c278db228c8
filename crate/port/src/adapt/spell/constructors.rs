//! GLSL's constructors take almost anything. The others want exactly the lanes of a vector, and all
//! the numbers or all the columns of a matrix.

use super::{construction, letter};
use crate::Language;
use crate::library::formula::{Formula, Inlining};
use crate::library::spelled_plainly;
use crate::program::{Expression, Kind, Program, number, swizzle};
use shaderscope_ir::Shape;
use shaderscope_tree::types::Type;

pub fn zero(program: &Program, ty: Type) -> Option<Expression> {
    let short = |text| Some(spelled_plainly(text, Vec::new(), ty));
    let parts = match (program.to, ty) {
        (_, Type::Void) => return None,
        (_, Type::Shaped(shape)) if !shape.is_matrix() => return Some(Expression::zero(ty)),
        (Language::Wgsl, _) => return short("T()"),
        (Language::Hlsl, Type::Shaped(_) | Type::Struct(_)) => return short("(T)0"),
        (_, Type::Shaped(shape)) => vec![number(shape.scalar, 0.0)],
        (Language::Msl, _) => return short("T{}"),
        (_, Type::Struct(_)) => program
            .fields(ty)
            .iter()
            .map(|field| Expression::zero(field.ty))
            .collect(),
        _ => {
            let array = program.types.as_array(ty)?;
            vec![Expression::zero(array.element); array.length.known()? as usize]
        }
    };
    Some(Expression::construct(ty, parts))
}

pub fn construct(program: &mut Program, construct: &Expression) -> Option<Expression> {
    let shape = construct.shape()?;
    let parts = &construct.operands;
    let first = parts[0].shape()?;
    // A conversion there and back, between `int` and `uint`.
    if let ([outer], true) = (&parts[..], construct.is_integer())
        && let ([inner], Kind::Construct) = (&outer.operands[..], &outer.kind)
        && outer.is_integer()
        && (outer.is_implicit || outer.span.file.is_none() || construct.is_implicit)
        && inner.ty == construct.ty
        && outer.lanes() == inner.lanes()
    {
        return Some(inner.clone());
    }
    let count: usize = parts
        .iter()
        .filter_map(Expression::shape)
        .map(Shape::components)
        .sum();
    let has_matrix = parts.iter().any(Expression::is_matrix);
    let is_resized = parts.len() == 1 && has_matrix && shape.is_matrix();
    let is_diagonal = count == 1 && shape.is_matrix();
    let is_plain = match program.to {
        Language::Glsl => true,
        _ if is_resized => {
            program.to == Language::Sksl
                || (first.rows, first.columns) == (shape.rows, shape.columns)
        }
        _ if is_diagonal => matches!(program.to, Language::Sksl | Language::Msl),
        _ if has_matrix || count > shape.components() => false,
        Language::Sksl => true,
        _ => {
            !shape.is_matrix()
                || parts.len() == count
                || parts.iter().all(|part| part.lanes() == shape.rows)
        }
    };
    if is_plain {
        return None;
    }
    if !has_matrix && count > shape.components() {
        let mut parts = parts.clone();
        let last = parts.pop()?;
        let lanes: Vec<u8> = (0..last.lanes() - (count - shape.components()) as u8).collect();
        parts.push(swizzle(last, &lanes));
        return Some(if parts.len() == 1 {
            parts.remove(0)
        } else {
            Expression::construct(construct.ty, parts)
        });
    }
    let (signature, text, about);
    if is_diagonal {
        (signature, about) = ("diagonal(x)".into(), "A matrix with `x` on its diagonal.");
        text = cells(shape, |column, row| {
            if column == row { "x" } else { "0.0" }.into()
        });
    } else if is_resized {
        (signature, about) = (
            "resize(m)".into(),
            "A matrix of another size. What is new comes from the identity.",
        );
        text = resized(first, shape);
    } else {
        let names: Vec<String> = (b'a'..)
            .take(parts.len())
            .map(|name| char::from(name).into())
            .collect();
        let name = if shape.is_matrix() {
            "toMatrix"
        } else {
            "toVector"
        };
        (signature, about) = (
            format!("{name}({})", names.join(", ")),
            "Takes the numbers in order, column by column.",
        );
        let numbers: Vec<String> = names
            .iter()
            .zip(parts)
            .flat_map(|(name, part)| components(name, part))
            .collect();
        text = construction(shape.rows * shape.columns, |position| {
            numbers[usize::from(position)].clone()
        });
    }
    let formula = Formula {
        signature: &signature,
        text: &text,
        about,
        inlining: Inlining::Repeating,
    };
    Some(formula.apply(program, parts.clone(), construct.ty, construct.span))
}

/// A constructor with what `cell` gives for each column and row.
pub fn cells(shape: Shape, cell: impl Fn(u8, u8) -> String) -> String {
    construction(shape.rows * shape.columns, |position| {
        cell(position / shape.rows, position % shape.rows)
    })
}

fn resized(from: Shape, to: Shape) -> String {
    construction(to.columns, |column| {
        let kept = if column < from.columns {
            from.rows.min(to.rows)
        } else {
            0
        };
        let mut parts = Vec::new();
        if kept == from.rows {
            parts.push(format!("m[{column}]"));
        } else if kept > 0 {
            parts.push(format!("m[{column}].{}", &"xyzw"[..kept.into()]));
        }
        parts.extend((kept..to.rows).map(|row| if row == column { "1.0" } else { "0.0" }.into()));
        match kept == to.rows {
            true => parts.concat(),
            false => format!("vec{}({})", to.rows, parts.join(", ")),
        }
    })
}

/// How a formula names each number in an argument.
fn components(name: &str, argument: &Expression) -> Vec<String> {
    let Some(shape) = argument.shape().filter(|shape| !shape.is_scalar()) else {
        return vec![name.into()];
    };
    let component = |position: u8| match shape.is_matrix() {
        true => format!(
            "{name}[{}].{}",
            position / shape.rows,
            letter(position % shape.rows)
        ),
        false => format!("{name}.{}", letter(position)),
    };
    (0..shape.rows * shape.columns).map(component).collect()
}
