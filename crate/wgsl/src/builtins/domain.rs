//! What built-in functions demand of those arguments that are constant.
//!
//! A constant result that is infinite or not a number is always an error, which covers `sqrt(-1.0)`
//! and most others. Here are the rest: demands that hold even where some argument is not constant,
//! and overflows on the way to a result that would not show them.

use crate::types::scalar_name;
use shaderscope_ir::Scalar;

/// What is known of a call as it is compiled.
pub struct Call {
    /// What the first argument is made of.
    pub scalar: Scalar,
    /// The lanes of each argument. One that is not constant has none.
    pub arguments: Vec<Vec<f64>>,
}

/// The error is a message.
pub type Check = fn(&Call) -> Result<(), String>;

impl Call {
    /// The lanes of two arguments side by side, if both are constant. A scalar goes with every lane.
    fn pairs(&self, first: usize, second: usize) -> impl Iterator<Item = (f64, f64)> {
        let seconds = self.arguments[second].iter().copied().cycle();
        self.arguments[first].iter().copied().zip(seconds)
    }

    /// Gives back a number met on the way to the result of a constant call, unless it overflows.
    fn step(&self, number: f64) -> Result<f64, String> {
        let rounded = self.scalar.decode(self.scalar.encode(number));
        let is_constant = self.arguments.iter().all(|lanes| !lanes.is_empty());
        if is_constant && self.scalar.is_float() && !rounded.is_finite() {
            let name = scalar_name(self.scalar);
            return Err(format!(
                "a number on the way to this result is too large for `{name}`"
            ));
        }
        Ok(rounded)
    }

    fn sum_of_products(&self, pairs: impl Iterator<Item = (f64, f64)>) -> Result<f64, String> {
        let mut sum = 0.0;
        for (x, y) in pairs {
            sum = self.step(sum + self.step(x * y)?)?;
        }
        Ok(sum)
    }
}

fn demand(holds: bool, message: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(message.into()) }
}

pub fn clamp(call: &Call) -> Result<(), String> {
    let are_ordered = call.pairs(1, 2).all(|(low, high)| low <= high);
    demand(are_ordered, "`low` is greater than `high`")
}

pub fn smoothstep(call: &Call) -> Result<(), String> {
    demand(
        call.pairs(0, 1).all(|(low, high)| low != high),
        "the two edges are equal",
    )?;
    for ((low, high), &x) in call.pairs(0, 1).zip(&call.arguments[2]) {
        call.step(call.step(x - low)? / call.step(high - low)?)?;
    }
    Ok(())
}

pub fn mix(call: &Call) -> Result<(), String> {
    for (first, t) in call.pairs(0, 2) {
        call.step(first * call.step(1.0 - t)?)?;
    }
    for (second, t) in call.pairs(1, 2) {
        call.step(second * t)?;
    }
    Ok(())
}

pub fn product(call: &Call) -> Result<(), String> {
    call.pairs(0, 1)
        .try_for_each(|(x, y)| call.step(x * y).map(drop))
}

pub fn pow(call: &Call) -> Result<(), String> {
    for (base, exponent) in call.pairs(0, 1) {
        demand(base >= 0.0, "the base is negative")?;
        demand(
            base > 0.0 || exponent > 0.0,
            "a base of zero needs an exponent above zero",
        )?;
    }
    Ok(())
}

pub fn acosh(call: &Call) -> Result<(), String> {
    demand(
        call.arguments[0].iter().all(|&number| number >= 1.0),
        "the argument is less than 1",
    )
}

pub fn ldexp(call: &Call) -> Result<(), String> {
    let largest = match call.scalar {
        Scalar::Half => 16.0,
        Scalar::Float => 128.0,
        _ => 1024.0,
    };
    let fits = call.arguments[1]
        .iter()
        .all(|&exponent| exponent <= largest);
    demand(fits, format!("the exponent is greater than {largest}"))
}

pub fn dot(call: &Call) -> Result<(), String> {
    call.sum_of_products(call.pairs(0, 1)).map(drop)
}

pub fn cross(call: &Call) -> Result<(), String> {
    for (lane, x) in call.arguments[0].iter().enumerate() {
        for (other, y) in call.arguments[1].iter().enumerate() {
            if lane != other {
                call.step(x * y)?;
            }
        }
    }
    Ok(())
}

pub fn length(call: &Call) -> Result<(), String> {
    if call.arguments[0].len() > 1 {
        call.sum_of_products(call.pairs(0, 0))?;
    }
    Ok(())
}

pub fn distance(call: &Call) -> Result<(), String> {
    if call.arguments[0].len() > 1 {
        call.sum_of_products(call.pairs(0, 1).map(|(x, y)| (x - y, x - y)))?;
    }
    Ok(())
}

pub fn face_forward(call: &Call) -> Result<(), String> {
    call.sum_of_products(call.pairs(1, 2)).map(drop)
}

pub fn refract(call: &Call) -> Result<(), String> {
    let cosine = call.sum_of_products(call.pairs(0, 1))?;
    let sine_squared = call.step(1.0 - call.step(cosine * cosine)?)?;
    for &ratio in &call.arguments[2] {
        call.step(call.step(ratio * ratio)? * sine_squared)?;
    }
    Ok(())
}

pub fn half(call: &Call) -> Result<(), String> {
    let fits = call.arguments[0]
        .iter()
        .all(|number| number.abs() <= 65504.0);
    demand(fits, "a number is too large for `f16`")
}

pub fn bit_field(call: &Call) -> Result<(), String> {
    let last = call.arguments.len() - 1;
    let fits = call
        .pairs(last - 1, last)
        .all(|(offset, count)| offset + count <= 32.0);
    demand(fits, "`offset` and `count` reach past 32 bits")
}

fn lane_below(call: &Call, limit: u32) -> Result<(), String> {
    let exists = call.arguments[1]
        .iter()
        .all(|lane| (0.0..limit.into()).contains(lane));
    demand(
        exists,
        format!("the second argument must be from 0 to {}", limit - 1),
    )
}

/// The second argument numbers an invocation of a subgroup.
pub fn lane(call: &Call) -> Result<(), String> {
    lane_below(call, 128)
}

pub fn constant_lane<const LIMIT: u32>(call: &Call) -> Result<(), String> {
    demand(!call.arguments[1].is_empty(), "`id` must be a constant")?;
    lane_below(call, LIMIT)
}
