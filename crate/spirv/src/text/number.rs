//! Literal numbers as text. What has no decimal form (infinity, NaN) is a hexadecimal float with an
//! exponent one past the largest, as in SPIRV-Tools: `0x1p+128` is a 32-bit infinity.

use crate::grammar::NumberType;

pub(super) fn print(bits: u64, ty: NumberType) -> String {
    let single = f32::from_bits(bits as u32);
    let double = f64::from_bits(bits);
    let unused = 64 - ty.bits();
    match ty {
        NumberType::Integer { signed: true, .. } => ((bits << unused) as i64 >> unused).to_string(),
        NumberType::Integer { .. } => (bits << unused >> unused).to_string(),
        NumberType::FLOAT if single.is_normal() || single == 0.0 => {
            without_point(format!("{single:?}"))
        }
        NumberType::DOUBLE if double.is_normal() || double == 0.0 => {
            without_point(format!("{double:?}"))
        }
        NumberType::Float {
            exponent_bits,
            fraction_bits,
        } => print_hexadecimal(bits, exponent_bits, fraction_bits),
        NumberType::PowerOfTwo | NumberType::FixedPoint => {
            print_hexadecimal(value_of_byte(bits as u8, ty).to_bits(), 11, 52)
        }
    }
}

/// For the two types that are not laid out as IEEE 754 says.
fn value_of_byte(byte: u8, ty: NumberType) -> f64 {
    match ty {
        NumberType::PowerOfTwo => 2_f64.powi(i32::from(byte) - 127),
        _ => f64::from(byte as i8) / 64.0,
    }
}

fn without_point(mut decimal: String) -> String {
    if decimal.ends_with(".0") {
        decimal.truncate(decimal.len() - 2);
    }
    decimal
}

/// What IEEE 754 adds to an exponent before storing it.
fn bias(exponent_bits: u32) -> i64 {
    (1 << (exponent_bits - 1)) - 1
}

fn print_hexadecimal(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 {
        "-"
    } else {
        ""
    };
    let field = (bits >> fraction_bits & ((1 << exponent_bits) - 1)) as i64;
    let mut exponent = field - bias(exponent_bits);
    // The fraction is moved to the top of 64 bits, so that its hexadecimal digits start at the
    // point.
    let mut fraction = bits << (64 - fraction_bits);
    if field == 0 && fraction == 0 {
        return format!("{sign}0x0p+0");
    }
    // A subnormal number is shifted until its leading one is before the point.
    if field == 0 {
        exponent -= i64::from(fraction.leading_zeros());
        fraction = fraction << fraction.leading_zeros() << 1;
    }
    let digits = format!(".{fraction:016x}");
    format!(
        "{sign}0x1{}p{exponent:+}",
        digits.trim_end_matches('0').trim_end_matches('.')
    )
}

/// The bits of a literal, with a signed integer's sign extended. `None` where it is no number or
/// out of range.
pub(super) fn parse(text: &str, ty: NumberType) -> Option<u64> {
    let negative = text.starts_with('-');
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let hexadecimal = digits
        .strip_prefix("0x")
        .or_else(|| digits.strip_prefix("0X"));
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    match ty {
        NumberType::Integer { bits, signed } => {
            let magnitude = match hexadecimal {
                Some(digits) => u64::from_str_radix(digits, 16).ok()?,
                None => digits.parse().ok()?,
            };
            let value = i128::from(magnitude) * if negative { -1 } else { 1 };
            // A hexadecimal number gives the bits, so it may set the sign of a signed type.
            let end = 1 << (bits - u32::from(signed && hexadecimal.is_none()));
            let start = if signed { -1 << (bits - 1) } else { 0 };
            if !(start..end).contains(&value) {
                return None;
            }
            let extended = if signed {
                value << (128 - bits) >> (128 - bits)
            } else {
                value
            };
            Some(extended as u64)
        }
        NumberType::Float {
            exponent_bits,
            fraction_bits,
        } => {
            let magnitude = match hexadecimal {
                Some(digits) => parse_hexadecimal(digits)?.round(exponent_bits, fraction_bits)?,
                None if ty == NumberType::FLOAT => {
                    let single: f32 = digits.parse().ok()?;
                    if !single.is_finite() {
                        return None;
                    }
                    single.to_bits().into()
                }
                None => Exact::of(digits.parse().ok()?)?.round(exponent_bits, fraction_bits)?,
            };
            Some(magnitude | u64::from(negative) << (exponent_bits + fraction_bits))
        }
        NumberType::PowerOfTwo | NumberType::FixedPoint => {
            let value = f64::from_bits(parse(text, NumberType::DOUBLE)?);
            let byte = (0..=u8::MAX).find(|&byte| value_of_byte(byte, ty) == value)?;
            Some(byte.into())
        }
    }
}

/// The number `significand` × 2^`exponent`.
struct Exact {
    significand: u128,
    exponent: i64,
}

fn parse_hexadecimal(text: &str) -> Option<Exact> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let significand = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    Some(Exact {
        significand,
        exponent: i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64,
    })
}

impl Exact {
    fn of(number: f64) -> Option<Self> {
        if !number.is_finite() {
            return None;
        }
        let field = (number.to_bits() >> 52) as i64;
        let fraction = number.to_bits() & ((1 << 52) - 1);
        // A normal number has a leading one that is not stored. 1075 is the bias plus 52.
        let significand = u128::from(fraction | u64::from(field != 0) << 52);
        Some(Self {
            significand,
            exponent: field.max(1) - 1075,
        })
    }

    /// The bits of the nearest float of a format, with ties to even; `None` if the exponent does
    /// not fit.
    fn round(self, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
        let Some(top_bit) = self.significand.checked_ilog2() else {
            return Some(0);
        };
        let field = (self.exponent + i64::from(top_bit) + bias(exponent_bits)).max(1);
        let dropped = field - bias(exponent_bits) - i64::from(fraction_bits) - self.exponent;
        let kept = match dropped {
            ..=0 => self.significand << -dropped,
            1..128 => {
                let kept = self.significand >> dropped;
                let rest = self.significand % (1 << dropped);
                let half = 1 << (dropped - 1);
                kept + u128::from(rest > half || (rest == half && kept % 2 == 1))
            }
            _ => 0,
        };
        // The leading one of a normal number carries into the exponent field.
        let bits = (((field - 1) as u128) << fraction_bits) + kept;
        if bits < 1 << (exponent_bits + fraction_bits) {
            Some(bits as u64)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{NumberType, parse, print};

    const HALF: NumberType = NumberType::Float {
        exponent_bits: 5,
        fraction_bits: 10,
    };
    const SHORT: NumberType = NumberType::Integer {
        bits: 16,
        signed: true,
    };

    #[test]
    fn numbers_print_and_parse_as_in_spirv_tools() {
        for (text, ty, bits) in [
            ("0.1", NumberType::FLOAT, 0x3DCC_CCCD),
            ("-0", NumberType::FLOAT, 0x8000_0000),
            ("-0x1p+128", NumberType::FLOAT, 0xFF80_0000),
            ("0x1.8p+128", NumberType::FLOAT, 0x7FC0_0000),
            ("0x1p-149", NumberType::FLOAT, 1),
            ("1e300", NumberType::DOUBLE, 1e300_f64.to_bits()),
            ("0x1.8p+0", HALF, 0x3E00),
            ("-2", SHORT, u64::MAX - 1),
        ] {
            assert_eq!(parse(text, ty), Some(bits), "{text}");
            assert_eq!(print(bits, ty), text);
        }
    }

    #[test]
    fn every_half_survives_printing() {
        assert!((0..=0xFFFF).all(|bits| parse(&print(bits, HALF), HALF) == Some(bits)));
        assert_eq!(parse("0.1", HALF), Some(0x2E66));
    }

    #[test]
    fn numbers_out_of_range_are_refused() {
        for (text, ty) in [
            ("32768", SHORT),
            ("-1", NumberType::UINT),
            ("1e39", NumberType::FLOAT),
            ("inf", HALF),
        ] {
            assert_eq!(parse(text, ty), None, "{text}");
        }
        assert_eq!(parse("0xFFFF", SHORT), Some(u64::MAX));
    }
}
