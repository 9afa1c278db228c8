//! The type and the value of a number as it is written.

use crate::types::{ABSTRACT_FLOAT, ABSTRACT_INT, scalar_name};
use shaderscope_ir::{Bits, Scalar};

/// The error is a message.
pub fn number(text: &str) -> Result<(Scalar, Bits), String> {
    let malformed = || format!("`{text}` is not a number");
    let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let body = hexadecimal.unwrap_or(text);
    let exponent_marks = match hexadecimal {
        Some(_) => ['p', 'P'],
        None => ['e', 'E'],
    };
    let has_exponent = body.contains(exponent_marks);
    // In a hexadecimal number an `f` is a digit, until the exponent starts.
    let may_end_as_float = hexadecimal.is_none() || has_exponent;
    let suffix = match body.chars().last() {
        Some('i') => Some(Scalar::Int),
        Some('u') => Some(Scalar::Uint),
        Some('f') if may_end_as_float => Some(Scalar::Float),
        Some('h') if may_end_as_float => Some(Scalar::Half),
        _ => None,
    };
    let digits = &body[..body.len() - usize::from(suffix.is_some())];
    let is_whole = !has_exponent && !digits.contains('.');
    let scalar = suffix.unwrap_or(if is_whole {
        ABSTRACT_INT
    } else {
        ABSTRACT_FLOAT
    });
    let too_large = || format!("`{text}` is too large for `{}`", scalar_name(scalar));
    if is_whole && hexadecimal.is_none() && digits.len() > 1 && digits.starts_with('0') {
        return Err(format!(
            "`{text}` starts with a zero, which a whole number may not"
        ));
    }

    if scalar.is_integer() {
        let radix = if hexadecimal.is_some() { 16 } else { 10 };
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return Err(malformed());
        }
        let number = i64::from_str_radix(digits, radix).map_err(|_| too_large())?;
        return Ok((
            scalar,
            integer_bits(number.into(), scalar).ok_or_else(too_large)?,
        ));
    }
    let number = match hexadecimal {
        Some(_) => hexadecimal_float(digits),
        // Going through 64 bits would round twice.
        None if scalar == Scalar::Float => digits.parse::<f32>().ok().map(f64::from),
        None => digits.parse().ok(),
    };
    let number = number.ok_or_else(malformed)?;
    let bits = scalar.encode(number);
    if !scalar.decode(bits).is_finite() {
        return Err(too_large());
    }
    if hexadecimal.is_some() && scalar.decode(bits) != number {
        return Err(format!(
            "`{text}` has more bits than `{}`",
            scalar_name(scalar)
        ));
    }
    Ok((scalar, bits))
}

/// The bits of a whole number, if the kind of integer can hold it.
pub fn integer_bits(number: i128, scalar: Scalar) -> Option<Bits> {
    match scalar {
        Scalar::Int => Some((i32::try_from(number).ok()? as u32).into()),
        Scalar::Uint => Some(u32::try_from(number).ok()?.into()),
        _ => Some(i64::try_from(number).ok()? as Bits),
    }
}

/// The whole number that the bits stand for. Unlike [`Scalar::decode`], it is exact.
pub fn integer(bits: Bits, scalar: Scalar) -> i128 {
    match scalar {
        Scalar::Int => (bits as i32).into(),
        _ => (bits as i64).into(),
    }
}

/// Reads `1.8p3`, which is 1.5 times 2 to the power of 3.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (significand, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = exponent
        .parse::<i64>()
        .ok()?
        .saturating_sub(4 * fraction.len() as i64);
    let mut bits = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if bits >> 60 == 0 {
            bits = bits << 4 | digit;
        } else {
            // The digit is past all precision, but must still tip a rounding.
            bits |= u64::from(digit != 0);
            exponent = exponent.saturating_add(4);
        }
    }
    Some(libm::ldexp(bits as f64, exponent.clamp(-5000, 5000) as i32))
}
