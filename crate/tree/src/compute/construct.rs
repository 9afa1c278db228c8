//! The constructors of scalars, vectors and matrices.

use shaderscope_ir::{Builder, Indices, Shape, Type, Value, Values};
use smallvec::SmallVec;

pub fn construct(builder: &mut Builder, shape: Shape, arguments: &[Value]) -> Value {
    let only = match arguments {
        &[only] => builder.ty(only).shape().map(|from| (only, from)),
        _ => None,
    };
    match only {
        Some((value, from)) if from == shape => value,
        Some((value, from)) if from.is_scalar() => {
            let scalar = builder.convert(value, shape.scalar);
            if shape.is_matrix() {
                diagonal(builder, shape, scalar)
            } else {
                builder.splat(scalar, shape.rows)
            }
        }
        Some((value, from)) if from.is_matrix() && shape.is_matrix() => {
            resize(builder, shape, value, from)
        }
        _ => fill(builder, shape, arguments),
    }
}

fn diagonal(builder: &mut Builder, shape: Shape, scalar: Value) -> Value {
    let zero = builder.module.zero(shape.scalar.into());
    let cells = (0..shape.columns).flat_map(|column| {
        (0..shape.rows).map(move |row| if row == column { scalar } else { zero })
    });
    fill(builder, shape, &cells.collect::<Vec<Value>>())
}

/// The corner that the two sizes share comes from `matrix`, and the rest from the identity.
fn resize(builder: &mut Builder, shape: Shape, matrix: Value, from: Shape) -> Value {
    let mut pieces = Vec::new();
    for column in 0..shape.columns {
        let kept = if column < from.columns {
            shape.rows.min(from.rows)
        } else {
            0
        };
        if kept > 0 {
            let whole = builder.extract(matrix, &[column.into()]);
            pieces.push(lanes(builder, whole, 0, kept));
        }
        pieces.extend((kept..shape.rows).map(|row| {
            builder
                .module
                .number(shape.scalar.into(), f64::from(row == column))
        }));
    }
    fill(builder, shape, &pieces)
}

/// `count` lanes of a vector or scalar, from `start`.
fn lanes(builder: &mut Builder, value: Value, start: u8, count: u8) -> Value {
    if builder.ty(value).lanes() == Some(count) {
        return value;
    }
    builder.swizzle(
        value,
        &(start..start + count).map(u32::from).collect::<Indices>(),
    )
}

/// Takes the components of the arguments in order, until the shape is full.
fn fill(builder: &mut Builder, shape: Shape, arguments: &[Value]) -> Value {
    let mut vectors = SmallVec::<[Value; 16]>::new();
    for &argument in arguments {
        match builder
            .ty(argument)
            .shape()
            .filter(|shape| shape.is_matrix())
        {
            Some(matrix) => vectors.extend(
                (0..matrix.columns).map(|column| builder.extract(argument, &[column.into()])),
            ),
            None => vectors.push(argument),
        }
    }
    let (mut columns, mut parts, mut filled) = (Values::new(), Values::new(), 0);
    for vector in vectors {
        let (mut used, available) = (0, builder.ty(vector).lanes().unwrap_or(1));
        while used < available && columns.len() < shape.columns.into() {
            let count = (available - used).min(shape.rows - filled);
            let part = lanes(builder, vector, used, count);
            parts.push(builder.convert(part, shape.scalar));
            (used, filled) = (used + count, (filled + count) % shape.rows);
            if filled == 0 {
                columns.push(join(
                    builder,
                    Type::vector(shape.scalar, shape.rows),
                    &std::mem::take(&mut parts),
                ));
            }
        }
    }
    join(builder, shape.into(), &columns)
}

fn join(builder: &mut Builder, ty: Type, parts: &[Value]) -> Value {
    if let &[only] = parts {
        only
    } else {
        builder.construct(ty, parts)
    }
}
