//! Type rules for operations on pointers.

use super::{
    Checked, OTHER_COUNT, Outcome, indexed_part, is_index, lanes_of, require, require_index,
};
use crate::{ArrayLength, Detail, Kinds, Shape, Type, TypeKind};
use spirv::StorageClass;

pub fn var(checked: &Checked) -> Outcome {
    let pointee = checked
        .types()
        .pointee(checked.declared())
        .ok_or("a pointer as its result")?;
    require(
        matches!(checked.inst.detail, Detail::Variable { .. }),
        "the details of a variable",
    )?;
    let initializers = checked.inst.operands.len();
    require(
        initializers <= 1 && checked.operand_types().all(|ty| ty == pointee),
        "an initializer of its own type",
    )?;
    Ok(checked.declared())
}

pub fn load(checked: &Checked) -> Outcome {
    let [pointer] = checked.operands()?;
    checked.pointee(pointer)
}

pub fn store(checked: &Checked) -> Outcome {
    let [pointer, value] = checked.operands()?;
    require(
        checked.pointee(pointer)? == value,
        "a value of the type that the pointer points to",
    )?;
    let class = checked.module.storage_class(checked.inst.operands[0]);
    let read_only = [
        StorageClass::Input,
        StorageClass::UniformConstant,
        StorageClass::PushConstant,
    ];
    require(
        !class.is_some_and(|class| read_only.contains(&class)),
        "a pointer to memory that can be written",
    )?;
    Ok(Type::VOID)
}

/// A constant index past the end of an array is allowed: optimizing can bring one out of code that
/// never runs.
pub fn access(checked: &Checked) -> Outcome {
    let (class, base) = checked
        .types()
        .as_pointer(checked.first()?)
        .ok_or("a pointer")?;
    for index in checked.operand_types().skip(1) {
        require_index(index)?;
    }
    let part = checked
        .module
        .accessed_type(base, &checked.inst.operands[1..]);
    let pointee = part.ok_or("indices that lead to a part, constant and in range for a struct")?;
    checked
        .types()
        .find(TypeKind::Pointer { pointee, class })
        .ok_or("a pointer to that part as its result")
}

pub fn array_length(checked: &Checked) -> Outcome {
    let [pointer] = checked.operands()?;
    let member = indexed_part(checked, checked.pointee(pointer)?)?;
    let is_unsized = matches!(
        checked.types().kind(member),
        TypeKind::Array {
            length: ArrayLength::Runtime,
            ..
        }
    );
    require(
        is_unsized && checked.inst.indices().len() == 1,
        "a member that is an unsized array",
    )?;
    Ok(Type::UINT)
}

/// A pointer, `SETTINGS` integers (the scope and the memory semantics), and `VALUES` values.
pub fn atomic<const SETTINGS: usize, const VALUES: usize>(checked: &Checked) -> Outcome {
    require(
        checked.inst.operands.len() == 1 + SETTINGS + VALUES,
        OTHER_COUNT,
    )?;
    let pointee = checked.pointee(checked.first()?)?;
    require(
        lanes_of(pointee, Kinds::NUMBER).is_ok_and(Shape::is_scalar),
        "a pointer to a number",
    )?;
    let mut settings = checked.operand_types().skip(1).take(SETTINGS);
    require(
        settings.all(is_index),
        "integers as its scope and semantics",
    )?;
    let mut values = checked.operand_types().skip(1 + SETTINGS);
    require(
        values.all(|ty| ty == pointee),
        "a value of the type that the pointer points to",
    )?;
    Ok(pointee)
}

/// `COUNT` integers, and no result.
pub fn settings<const COUNT: usize>(checked: &Checked) -> Outcome {
    let settings = checked.operands::<COUNT>()?;
    require(settings.into_iter().all(is_index), "integers")?;
    Ok(Type::VOID)
}

fn interpolant(checked: &Checked, pointer: Type) -> Outcome {
    match checked.types().as_pointer(pointer) {
        Some((StorageClass::Input, pointee)) => lanes_of(pointee, Kinds::FLOAT32).map(Type::from),
        _ => Err("a pointer to an input"),
    }
}

pub fn at_centroid(checked: &Checked) -> Outcome {
    let [pointer] = checked.operands()?;
    interpolant(checked, pointer)
}

pub fn at_sample(checked: &Checked) -> Outcome {
    let [pointer, sample] = checked.operands()?;
    require_index(sample)?;
    interpolant(checked, pointer)
}

pub fn at_offset(checked: &Checked) -> Outcome {
    let [pointer, offset] = checked.operands()?;
    require(offset == Type::VEC2, "a vec2 as the offset")?;
    interpolant(checked, pointer)
}
