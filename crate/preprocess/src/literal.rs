//! The value of a number as written.

/// A macro could otherwise have one huge number read a million times.
const LONGEST: usize = 1024;

/// A value that is written out. Its suffix says which type it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Integer {
        value: u64,
        unsigned: bool,
        long: bool,
    },
    Float {
        value: f32,
        has_suffix: bool,
    },
    Double(f64),
}

impl Literal {
    /// Reads a number, which may be decimal, octal or hexadecimal. The error says what is wrong
    /// with `text`.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST {
            return Err(format!(
                "this number is too long: the limit is {LONGEST} characters"
            ));
        }
        let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
        match hexadecimal {
            Some(digits) => integer(text, digits, 16),
            None if text.contains(['.', 'e', 'E']) => float(text),
            None => integer(text, text, if text.starts_with('0') { 8 } else { 10 }),
        }
    }
}

fn integer(text: &str, body: &str, radix: u32) -> Result<Literal, String> {
    let is_digit = |character: char| character.is_digit(radix.max(10));
    let (digits, suffix) = body.split_at(
        body.find(|character| !is_digit(character))
            .unwrap_or(body.len()),
    );
    let (unsigned, long) = match suffix {
        "" if !digits.is_empty() => (false, false),
        "u" | "U" => (true, false),
        "l" | "L" => (false, true),
        "ul" | "UL" => (true, true),
        "f" | "F" => {
            return Err(format!(
                "`{text}` is not a number: a float needs a point, as in `{digits}.0`"
            ));
        }
        _ => return Err(format!("`{text}` is not a number")),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(Literal::Integer {
            value,
            unsigned,
            long,
        }),
        Err(_) if radix == 8 && digits.contains(['8', '9']) => Err(format!(
            "`{text}` is not a number: a leading zero makes it octal"
        )),
        Err(_) if digits.is_empty() => Err(format!("`{text}` is not a number")),
        Err(_) => Err(format!("`{text}` does not fit in 64 bits")),
    }
}

fn float(text: &str) -> Result<Literal, String> {
    let invalid = |_| format!("`{text}` is not a number");
    if let Some(digits) = text.strip_suffix("lf").or_else(|| text.strip_suffix("LF")) {
        return digits.parse().map(Literal::Double).map_err(invalid);
    }
    let digits = text.strip_suffix(['f', 'F']).unwrap_or(text);
    digits
        .parse()
        .map(|value| Literal::Float {
            value,
            has_suffix: digits.len() < text.len(),
        })
        .map_err(invalid)
}
