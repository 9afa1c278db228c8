//! Where it shows whether a constant was computed in 32 bits, or in the 64 that WGSL and HLSL give
//! their literals. A port, in either direction, writes the value of such a constant and not its form.

use shaderscope_tree::BinaryOperator::{
    self, Add, Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual, Remainder, Subtract,
};

/// An operation may make a rounding error this many times larger, and still keep its form.
const MOST_GROWTH: f64 = 2000.0;

/// Above this a 32-bit float has next to no room for the fraction of a quotient.
const LARGE: f64 = 1_048_576.0;

/// Whether a float, or what is computed from it, may differ between the two widths. A small one
/// with few binary places cannot.
pub fn may_be_rounded(number: f64) -> bool {
    f64::from(number as f32) != number || (number * 1024.0).fract() != 0.0 || number.abs() > LARGE
}

pub fn is_nearly_whole(number: f64) -> bool {
    (number - number.round()).abs() < 1e-5
}

/// Whether a small error in these floats can make a large one in the result.
pub fn magnifies(operator: BinaryOperator, left: &[f64], right: &[f64]) -> bool {
    let nearly_cancel = |a: f64, b: f64| (a - b).abs() < a.abs() / MOST_GROWTH;
    in_some_lane(left, right, |a, b| match operator {
        Add => nearly_cancel(a, -b),
        Subtract | Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => {
            nearly_cancel(a, b)
        }
        Remainder => is_nearly_whole(a / b) || (a / b).abs() > MOST_GROWTH,
        _ => false,
    })
}

/// Whether `holds` in any lane. A scalar stands in each.
pub fn in_some_lane(left: &[f64], right: &[f64], holds: impl Fn(f64, f64) -> bool) -> bool {
    let pairs = left.iter().cycle().zip(right.iter().cycle());
    let mut lanes = pairs.take(left.len().max(right.len()));
    lanes.any(|(&a, &b)| holds(a, b))
}
