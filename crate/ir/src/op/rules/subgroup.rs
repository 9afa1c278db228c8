//! Type rules for the operations on subgroups.

use super::{Checked, OTHER_COUNT, Outcome, lanes_of, require};
use crate::{Detail, Kinds, Type};
use std::ops::RangeInclusive;

/// A value made of one of `kinds`, and then some `uint`s.
fn value_and_numbers(checked: &Checked, kinds: Kinds, numbers: RangeInclusive<usize>) -> Outcome {
    let value = lanes_of(checked.first()?, kinds)?;
    let mut others = checked.operand_types().skip(1);
    require(numbers.contains(&others.len()), OTHER_COUNT)?;
    require(
        others.all(|ty| ty == Type::UINT),
        "a `uint` after the value",
    )?;
    Ok(value.into())
}

pub fn all_equal(checked: &Checked) -> Outcome {
    checked.alike(1, Kinds::ANY)?;
    Ok(Type::BOOL)
}

pub fn exchange(checked: &Checked) -> Outcome {
    value_and_numbers(checked, Kinds::ANY, 1..=1)
}

pub fn rotate(checked: &Checked) -> Outcome {
    value_and_numbers(checked, Kinds::ANY, 1..=2)
}

/// A value, and the size of a cluster unless it is a scan.
fn joining(checked: &Checked, kinds: Kinds) -> Outcome {
    let is_scan = matches!(checked.inst.detail, Detail::Scan { .. });
    value_and_numbers(checked, kinds, if is_scan { 0..=0 } else { 0..=1 })
}

pub fn arithmetic(checked: &Checked) -> Outcome {
    joining(checked, Kinds::NUMBER)
}

pub fn logic(checked: &Checked) -> Outcome {
    joining(checked, Kinds::INTEGER.or(Kinds::BOOL))
}
