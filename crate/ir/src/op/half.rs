//! 16-bit floats, for which Rust has no type.

const INFINITY: u16 = 0x7c00;
const NAN: u16 = 0x7e00;
const SIGN: u16 = 0x8000;

/// Rounds to the nearest half, ties to even.
pub fn encode(number: f64) -> u16 {
    let sign = if number.is_sign_negative() { SIGN } else { 0 };
    if number.is_nan() {
        return sign | NAN;
    }
    let exponent = (((number.to_bits() >> 52) & 0x7ff) as i32 - 1023).max(-14);
    // A half's exponent has a bias of 15. The significand's leading one, where it has one,
    // carries into that field, so only 14 is added here.
    let significand = libm::ldexp(number.abs(), 10 - exponent).round_ties_even() as u32;
    let magnitude = significand.saturating_add(((exponent + 14) as u32) << 10);
    sign | magnitude.min(INFINITY.into()) as u16
}

pub fn decode(half: u16) -> f32 {
    let magnitude = match ((half >> 10) & 0x1f, half & 0x3ff) {
        (31, 0) => f32::INFINITY,
        (31, _) => f32::NAN,
        (0, fraction) => libm::ldexpf(fraction.into(), -24),
        (exponent, fraction) => libm::ldexpf((fraction + 0x400).into(), i32::from(exponent) - 25),
    };
    if half & SIGN == 0 {
        magnitude
    } else {
        -magnitude
    }
}
