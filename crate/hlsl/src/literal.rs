//! The value of a number as written.

use crate::types::Kind;
use shaderscope_ir::Bits;

/// A macro could otherwise have one huge number read a million times.
const LONGEST: usize = 1024;

/// The kind of a number and its bits. A float's are those of a `double`.
pub fn parse(text: &str) -> Result<(Kind, Bits), String> {
    if text.len() > LONGEST {
        return Err(format!(
            "this number is too long: the limit is {LONGEST} characters"
        ));
    }
    let lower = text.to_ascii_lowercase();
    let parsed = match lower.strip_prefix("0x") {
        Some(digits) => integer(digits, 16),
        None if lower.contains(['.', 'e', 'f', 'h']) && !lower.starts_with("0b") => float(&lower),
        None => match lower.strip_prefix("0b") {
            Some(digits) => integer(digits, 2),
            None => integer(&lower, if lower.starts_with('0') { 8 } else { 10 }),
        },
    };
    parsed.ok_or_else(|| format!("`{text}` is not a number that HLSL can hold"))
}

fn integer(text: &str, radix: u32) -> Option<(Kind, Bits)> {
    let digits = text.trim_end_matches(['u', 'l']);
    let value = u64::from_str_radix(digits, radix).ok()?;
    let kind = match &text[digits.len()..] {
        "" if value > i64::MAX as u64 => Kind::Uint64,
        "" => Kind::LiteralInt,
        "l" if value <= i32::MAX as u64 => Kind::Int,
        "u" | "ul" | "lu" if value <= u32::MAX.into() => Kind::Uint,
        "l" | "ll" => Kind::Int64,
        "u" | "ul" | "lu" | "ull" | "llu" => Kind::Uint64,
        _ => return None,
    };
    Some((kind, value))
}

fn float(text: &str) -> Option<(Kind, Bits)> {
    let digits = text.trim_end_matches(['f', 'h', 'l']);
    let kind = match &text[digits.len()..] {
        "" => Kind::LiteralFloat,
        "f" => Kind::Float,
        "h" => Kind::Half,
        "l" | "lf" => Kind::Double,
        _ => return None,
    };
    let value: f64 = digits.parse().ok()?;
    Some((kind, value.to_bits()))
}
