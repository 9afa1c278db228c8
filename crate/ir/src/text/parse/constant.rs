//! Parses constants: `1.0`, `2u`, `vec3(0.5)`, `Light(vec3(1.0, 0.0, 0.0), 2.0)`, and `Light()` for
//! all zeros.

use super::{Parsed, Parser, error};
use crate::limits::COMPONENTS;
use crate::text::tokens::{Kind, Token};
use crate::{Bits, Scalar, Shape, Type, Value, text};

/// A limit on the scalars in all of a text's constants together, since a few characters can ask for
/// a million zeros.
const TOTAL_COMPONENTS: usize = 16 * COMPONENTS;

/// What `nan` stands for.
pub fn quiet_nan(scalar: Scalar) -> Bits {
    match scalar {
        Scalar::Double => 0x7ff8 << 48,
        Scalar::Half => 0x7e00,
        _ => 0x7fc0_0000,
    }
}

fn is_literal(token: Token) -> bool {
    token.kind == Kind::Number
        || (token.kind == Kind::Word && matches!(token.text, "true" | "false" | "inf" | "nan"))
}

/// A literal without its suffix, and the scalar that the suffix asks for.
fn split_suffix(text: &str) -> (&str, Option<Scalar>) {
    let suffixes = [
        ("lf", Scalar::Double),
        ("hf", Scalar::Half),
        ("ul", Scalar::Uint64),
        ("l", Scalar::Int64),
        ("us", Scalar::Uint16),
        ("s", Scalar::Int16),
        ("u8", Scalar::Uint8),
        ("i8", Scalar::Int8),
        ("u", Scalar::Uint),
    ];
    for (suffix, scalar) in suffixes {
        if let Some(digits) = text.strip_suffix(suffix) {
            return (digits, Some(scalar));
        }
    }
    (text, None)
}

/// The type of a literal that stands by itself.
fn natural_scalar(text: &str) -> Scalar {
    let is_whole = text
        .bytes()
        .all(|byte| byte == b'-' || byte.is_ascii_digit());
    match split_suffix(text) {
        (_, Some(scalar)) => scalar,
        ("true" | "false", _) => Scalar::Bool,
        _ if is_whole || text.starts_with("0x") => Scalar::Int,
        _ => Scalar::Float,
    }
}

/// A hexadecimal literal gives the bits themselves, of a float too.
fn literal_bits(text: &str, scalar: Scalar) -> Option<Bits> {
    let (digits, suffix) = split_suffix(text);
    if suffix.is_some_and(|suffix| suffix != scalar) {
        return None;
    }
    if scalar != Scalar::Bool
        && let Some(digits) = digits.strip_prefix("0x")
    {
        let bits = Bits::from_str_radix(digits, 16).ok()?;
        let fits = scalar.width() == 64 || bits >> scalar.width() == 0;
        return if fits { Some(bits) } else { None };
    }
    Some(match scalar {
        Scalar::Bool => digits.parse::<bool>().ok()?.into(),
        Scalar::Int8 => (digits.parse::<i8>().ok()? as u8).into(),
        Scalar::Uint8 => digits.parse::<u8>().ok()?.into(),
        Scalar::Int16 => (digits.parse::<i16>().ok()? as u16).into(),
        Scalar::Uint16 => digits.parse::<u16>().ok()?.into(),
        Scalar::Int => (digits.parse::<i32>().ok()? as u32).into(),
        Scalar::Uint => digits.parse::<u32>().ok()?.into(),
        Scalar::Int64 => digits.parse::<i64>().ok()? as Bits,
        Scalar::Uint64 => digits.parse().ok()?,
        _ if digits == "nan" => quiet_nan(scalar),
        Scalar::Float => digits.parse::<f32>().ok()?.to_bits().into(),
        Scalar::Double | Scalar::Half => scalar.encode(digits.parse().ok()?),
    })
}

impl Parser<'_> {
    pub(super) fn literal(&mut self, scalar: Scalar) -> Parsed<Bits> {
        if is_literal(self.peek())
            && let Some(bits) = literal_bits(self.peek().text, scalar)
        {
            self.take();
            return Ok(bits);
        }
        let name = Shape {
            scalar,
            rows: 1,
            columns: 1,
        };
        Err(self.expected(&format!("a literal that fits `{name}`")))
    }

    pub(super) fn constant(&mut self) -> Parsed<Value> {
        let mut components = Vec::new();
        let ty = self.constant_into(None, &mut components)?;
        Ok(self.module.constant(ty, &components))
    }

    /// Reads a constant, appends its components, and gives its type. A bare literal takes the
    /// `wanted` type, where there is one.
    fn constant_into(&mut self, wanted: Option<Type>, components: &mut Vec<Bits>) -> Parsed<Type> {
        let first = self.peek();
        if is_literal(first) {
            let scalar = wanted
                .and_then(Type::scalar)
                .unwrap_or(natural_scalar(first.text));
            components.push(self.literal(scalar)?);
            return Ok(scalar.into());
        }
        if !matches!(first.kind, Kind::Word | Kind::Quoted) {
            return Err(self.expected(if wanted.is_some() {
                "a constant"
            } else {
                "a value"
            }));
        }
        let ty = self.ty()?;
        if !self.module.types.is_data(ty) || self.module.types.components(ty) > COMPONENTS {
            return Err(error(
                self.since(first),
                format!("a constant is made of at most {COMPONENTS} numbers or bools"),
            ));
        }
        self.expect("(")?;
        self.nested(|parser| parser.parts_into(ty, first, components))?;
        Ok(ty)
    }

    /// Reads the parts of a constant of type `ty`, up to its `)`. No parts mean all zeros, and one
    /// scalar fills a vector.
    fn parts_into(&mut self, ty: Type, first: Token, components: &mut Vec<Bits>) -> Parsed<()> {
        let start = components.len();
        let count = self.module.types.components(ty);
        let mut index = 0;
        let parts = self.list(")", |parser| {
            let part = if ty.lanes() == Some(1) && index == 0 {
                Some(ty)
            } else {
                parser.module.types.part(ty, index)
            };
            let part = part.ok_or_else(|| parser.expected("`)`"))?;
            let token = parser.peek();
            index += 1;
            if parser.constant_into(Some(part), components)? != part {
                return Err(error(
                    parser.since(token),
                    format!("expected a `{}`", text::type_text(&parser.module, part)),
                ));
            }
            Ok(())
        })?;
        let filler = match parts.len() {
            0 => 0,
            1 if ty.lanes().is_some() => components[start],
            given if Some(given as u32) == self.module.types.part_count(ty) => return Ok(()),
            _ => return Err(error(self.since(first), "this constant has too few parts")),
        };
        self.constant_components += count;
        if self.constant_components > TOTAL_COMPONENTS {
            return Err(error(
                self.since(first),
                format!("constants hold at most {TOTAL_COMPONENTS} numbers in all"),
            ));
        }
        components.resize(start + count, filler);
        Ok(())
    }
}
