//! Expands `select` and `insert` on whole matrices, arrays and structs.

use shaderscope_ir::{Builder, Value, Values};

/// naga changes one part of a value by building it anew from all its parts. Past this many, a
/// variable is shorter.
pub const MOST_REBUILT_PARTS: u32 = 16;

/// WGSL's `select` takes only scalars and vectors.
pub fn select_by_branch(
    builder: &mut Builder,
    condition: Value,
    accepted: Value,
    rejected: Value,
) -> Value {
    let (choice, then, otherwise) = builder.begin_if(condition);
    builder.within(then, |builder| builder.exit(choice, &[accepted]));
    builder.within(otherwise, |builder| builder.exit(choice, &[rejected]));
    builder.module.add_result(choice, builder.ty(accepted))
}

/// Whether the way to a part leads through a composite with many parts.
pub fn passes_large_composite(builder: &Builder, whole: Value, path: &[u32]) -> bool {
    let types = &builder.module.types;
    let part_count =
        |length: usize| types.part_count(types.part_at(builder.ty(whole), &path[..length])?.0);
    (0..path.len()).any(|length| part_count(length).is_some_and(|count| count > MOST_REBUILT_PARTS))
}

/// An `insert`, done by a store into a copy of the whole.
pub fn insert_by_variable(builder: &mut Builder, whole: Value, path: &[u32], part: Value) -> Value {
    let copy = builder.temporary(builder.ty(whole), Some(whole));
    let indices: Values = path
        .iter()
        .map(|&index| builder.module.uint(index))
        .collect();
    let place = builder.access(copy, &indices);
    builder.store(place, part);
    builder.load(copy)
}
