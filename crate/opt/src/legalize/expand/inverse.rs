//! The inverse of a matrix, which only GLSL has built in, as a function: the adjugate over the
//! determinant.

use shaderscope_ir::{Builder, Function, Location, Module, Op, Type, Value};

/// Adds `fn invert(matrix)` for one type of square matrix.
pub fn add_function(module: &mut Module, ty: Type) -> Function {
    let name = module.names.intern("invert");
    let function = module.add_function(Some(name), ty, Location::default());
    let body = module[function].body;
    let matrix = module.add_parameter(body, ty);
    module[matrix].name = Some(module.names.intern("matrix"));

    let builder = &mut Builder::new(module, body);
    let size = u32::from(ty.shape().map_or(0, |shape| shape.columns));
    let columns: Vec<Value> = (0..size)
        .map(|index| builder.extract(matrix, &[index]))
        .collect();
    let rows: Vec<Value> = (0..columns.len())
        .map(|index| adjugate_row(builder, &columns, index))
        .collect();
    let determinant = builder.op(Op::Dot, &[rows[0], columns[0]]);
    let divisor = builder.splat(determinant, size as u8);
    let rows: Vec<Value> = rows
        .into_iter()
        .map(|row| builder.op(Op::Div, &[row, divisor]))
        .collect();
    let transposed = builder.construct(ty, &rows);
    let inverse = builder.op(Op::Transpose, &[transposed]);
    builder.ret(Some(inverse));
    function
}

/// A row of the adjugate stands at right angles to every column but the one with its own index.
fn adjugate_row(builder: &mut Builder, columns: &[Value], index: usize) -> Value {
    let mut others = columns.to_vec();
    others.remove(index);
    let row = match others[..] {
        [only] => {
            let x = builder.extract(only, &[0]);
            let y = builder.extract(only, &[1]);
            let minus_x = builder.op(Op::Neg, &[x]);
            builder.construct(builder.ty(only), &[y, minus_x])
        }
        [first, second] => builder.op(Op::Cross, &[first, second]),
        _ => cross_in_four_dimensions(builder, &others),
    };
    if index.is_multiple_of(2) {
        row
    } else {
        builder.op(Op::Neg, &[row])
    }
}

/// Each lane is the determinant of the three vectors without that lane, with alternating signs.
fn cross_in_four_dimensions(builder: &mut Builder, vectors: &[Value]) -> Value {
    let mut lanes = Vec::new();
    for (index, kept) in [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
        .iter()
        .enumerate()
    {
        let [a, b, c] = [0, 1, 2].map(|vector| builder.swizzle(vectors[vector], kept));
        let normal = builder.op(Op::Cross, &[b, c]);
        let minor = builder.op(Op::Dot, &[a, normal]);
        lanes.push(if index.is_multiple_of(2) {
            minor
        } else {
            builder.op(Op::Neg, &[minor])
        });
    }
    builder.construct(builder.ty(vectors[0]), &lanes)
}
