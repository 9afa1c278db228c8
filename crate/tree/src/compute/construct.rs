//! The constructors of scalars, vectors and matrices.

use shaderscope_ir::{Builder, Indices, Shape, Type, Value, Values};
use smallvec::SmallVec;

/// Makes a value of `shape`. A lone scalar fills a vector or the diagonal of a matrix, and a lone
/// matrix is resized. Any other arguments give their components in order.
pub fn construct(builder: &mut Builder, shape: Shape, arguments: &[Value]) -> Value {
    if let &[only] = arguments
        && let Some(from) = builder.ty(only).shape()
    {
        if from == shape {
            return only;
        }
        if from.is_scalar() {
            let scalar = builder.convert(only, shape.scalar);
            return if shape.is_matrix() {
                diagonal(builder, shape, scalar)
            } else {
                builder.splat(scalar, shape.rows)
            };
        }
        if from.is_matrix() && shape.is_matrix() {
            return resize(builder, shape, only, from);
        }
    }
    fill(builder, shape, arguments)
}

fn diagonal(builder: &mut Builder, shape: Shape, scalar: Value) -> Value {
    let zero = builder.module.zero(shape.scalar.into());
    let mut cells = Vec::new();
    for column in 0..shape.columns {
        for row in 0..shape.rows {
            cells.push(if row == column { scalar } else { zero });
        }
    }
    fill(builder, shape, &cells)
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
        for row in kept..shape.rows {
            let identity = f64::from(row == column);
            pieces.push(builder.module.number(shape.scalar.into(), identity));
        }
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
        match builder.ty(argument).shape() {
            Some(matrix) if matrix.is_matrix() => {
                for column in 0..matrix.columns {
                    vectors.push(builder.extract(argument, &[column.into()]));
                }
            }
            _ => vectors.push(argument),
        }
    }
    let column_type = Type::vector(shape.scalar, shape.rows);
    let mut columns = Values::new();
    // The parts of the column that is being made, and how many of its lanes they fill.
    let mut parts = Values::new();
    let mut filled = 0;
    for vector in vectors {
        let available = builder.ty(vector).lanes().unwrap_or(1);
        let mut used = 0;
        while used < available && columns.len() < shape.columns.into() {
            let count = (available - used).min(shape.rows - filled);
            let part = lanes(builder, vector, used, count);
            parts.push(builder.convert(part, shape.scalar));
            used += count;
            filled += count;
            if filled == shape.rows {
                columns.push(join(builder, column_type, &parts));
                parts.clear();
                filled = 0;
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
