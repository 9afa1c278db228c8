//! Literals, and the constants that WGSL and HLSL compute in 64 bits.
//!
//! Such a constant keeps its form where 32 bits give the same value, and is folded where they
//! might not.

use super::Reader;
use crate::program::{Expression, Kind, convert};
use crate::rounding::{magnifies, may_be_rounded};
use crate::text::Text;
use shaderscope_ir::{Bits, Scalar, Shape, Span, limits};
use shaderscope_preprocess::TokenKind;
use shaderscope_tree::types::Type;
use shaderscope_tree::{BinaryOperator, ExpressionId, ExpressionKind, VariableId};
use std::rc::Rc;

/// The functions whose result moves only a little when their arguments are rounded.
const SMOOTH: [&str; 12] = [
    "sqrt",
    "sin",
    "cos",
    "atan",
    "acos",
    "radians",
    "degrees",
    "normalize",
    "length",
    "min",
    "max",
    "abs",
];

/// The value and the digits of a number, without its suffix. Octal numbers and hexadecimal floats
/// have no digits that every language reads.
pub fn plain_digits(written: &str) -> Option<(f64, &str)> {
    if let Some(rest) = written.strip_prefix("0x").or(written.strip_prefix("0X")) {
        let hexadecimal = rest.trim_end_matches(['u', 'U', 'l', 'L', 'i']);
        let value = u32::from_str_radix(hexadecimal, 16).ok()?;
        return Some((value.into(), &written[..hexadecimal.len() + 2]));
    }
    let digits = written.trim_end_matches(['f', 'F', 'h', 'H', 'l', 'L', 'u', 'U', 'i']);
    let is_octal = digits.len() > 1 && digits.starts_with('0') && !digits.contains('.');
    if is_octal || !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    Some((digits.parse().ok()?, digits))
}

pub fn digits_in_macros(text: &Text) -> Vec<(f64, Rc<str>)> {
    let mut found = Vec::new();
    for token in text.directives.iter().flatten() {
        if let TokenKind::Number(written) = token.kind
            && let Some((value, digits)) = plain_digits(&text.names[written])
        {
            found.push((value, digits.into()));
        }
    }
    found
}

impl Reader<'_> {
    pub(super) fn is_wide(&self, ty: Type) -> bool {
        self.tree
            .types
            .contents(ty)
            .has(|scalar| scalar.width() == 64)
    }

    /// The value of a constant, written out.
    pub(super) fn folded(&mut self, id: ExpressionId, ty: Type) -> Expression {
        let expression = &self.tree[id];
        let mut components = self.tree.constant(id).unwrap_or_default();
        self.work += components.len();
        let mut folded = self.next_value(expression.ty, ty, &mut components);
        if folded.is_number() {
            folded.kind = Kind::Number(self.digits_of(&folded, expression.span));
        }
        folded.at(expression.span)
    }

    /// Takes a value of the tree's type `from` off the front of `components`.
    fn next_value(&self, from: Type, to: Type, components: &mut &[Bits]) -> Expression {
        let types = &self.tree.types;
        let count = types.components(from).min(components.len());
        if let (Some(from), Some(to)) = (from.shape(), to.shape()) {
            let narrow = |&bits: &Bits| match from.scalar {
                Scalar::Double => to.scalar.encode(f64::from_bits(bits)),
                Scalar::Int64 => Bits::from(bits as u32),
                _ => bits,
            };
            let own: Vec<Bits> = components[..count].iter().map(narrow).collect();
            *components = &components[count..];
            return Expression::of_components(to, &own);
        }
        if components[..count].iter().all(|&bits| bits == 0) {
            *components = &components[count..];
            return Expression::zero(to);
        }
        let mut parts = Vec::new();
        if let Type::Struct(id) = from {
            for (member, field) in types[id].members.iter().zip(self.program.fields(to)) {
                parts.push(self.next_value(member.ty, field.ty, components));
            }
        } else if let (Some(from), Some(to)) =
            (types.as_array(from), self.program.types.as_array(to))
        {
            for _ in 0..from.length.known().unwrap_or(0) {
                parts.push(self.next_value(from.element, to.element, components));
            }
        }
        Expression::construct(to, parts)
    }

    /// How the author wrote a number, here or in a macro.
    fn digits_of(&self, number: &Expression, span: Span) -> Option<Rc<str>> {
        let (scalar, magnitude) = (number.scalar()?, number.numbers()?[0].abs());
        let is_it = |value: f64| scalar.decode(scalar.encode(value)) == magnitude;
        let suits = |digits: &str| {
            scalar.is_float() || digits.starts_with("0x") || !digits.contains(['.', 'e', 'E'])
        };
        let written = self.text.at(span).trim_matches(['-', '+', '(', ')', ' ']);
        if let Some((value, digits)) = plain_digits(written) {
            return Some(digits.into()).filter(|_| is_it(value) && suits(digits));
        }
        let is_alike = |digits: &str| {
            (!digits.starts_with("0x") && digits.contains(['.', 'e', 'E'])) == scalar.is_float()
                && suits(digits)
        };
        let mut candidates = self
            .digits
            .iter()
            .filter(|(value, digits)| is_it(*value) && is_alike(digits));
        let (_, first) = candidates.next().filter(|_| !written.is_empty())?;
        Some(first.clone())
    }

    /// A constant's components as numbers, where they are all of one kind.
    fn numbers(&self, id: ExpressionId) -> Option<(Scalar, Vec<f64>)> {
        let scalar = self.tree.types.innermost(self.tree[id].ty).shape()?.scalar;
        let components = self.tree.constant(id)?.iter();
        Some((
            scalar,
            components.map(|&bits| scalar.decode(bits)).collect(),
        ))
    }

    fn fits(&self, id: ExpressionId) -> bool {
        self.numbers(id).is_some_and(|(scalar, numbers)| {
            let fits = |&number: &f64| match scalar.is_float() {
                true => number == 0.0 || (number as f32).is_normal(),
                false => number.abs() <= f64::from(i32::MAX),
            };
            numbers.iter().all(fits)
        })
    }

    /// The type for a named constant of 64 bits, if its value fits in 32.
    pub(super) fn narrow_type_of_constant(&mut self, id: VariableId) -> Option<Type> {
        let variable = &self.tree[id];
        let value = variable
            .initializer
            .filter(|_| variable.attributes.is_constant && self.is_wide(variable.ty))?;
        if self.fits(value) {
            return Some(self.ty(variable.ty, variable.span));
        }
        let (scalar, numbers) = self.numbers(value)?;
        let is_unsigned = scalar.is_integer()
            && numbers
                .iter()
                .all(|&number| f64::from(number as u32) == number);
        let shape = variable.ty.shape().filter(|_| is_unsigned)?;
        Some(Type::Shaped(Shape {
            scalar: Scalar::Uint,
            ..shape
        }))
    }

    pub(super) fn has_narrow_type(&mut self, id: VariableId) -> bool {
        let variable = &self.tree[id];
        let is_known = variable
            .initializer
            .is_some_and(|value| self.tree[value].constant.is_some());
        !(variable.attributes.is_constant && is_known && self.is_wide(variable.ty))
            || self.narrow_type_of_constant(id).is_some()
    }

    pub(super) fn initializer(&mut self, id: ExpressionId, variable: VariableId) -> Expression {
        let ty = self.program.variables[variable].ty;
        if self.is_wide(self.tree[id].ty) && self.tree[id].constant.is_some() && !self.fits(id) {
            return self.folded(id, ty);
        }
        self.expression(id)
    }

    /// Whether a constant has a part that 32 bits might compute in another way.
    pub(super) fn must_fold(&mut self, id: ExpressionId) -> bool {
        let tree = self.tree;
        if tree[id].constant.is_none() {
            return false;
        }
        if self.is_wide(tree[id].ty) {
            return !self.narrows(id, 0);
        }
        let converts = matches!(tree[id].kind, ExpressionKind::Construct(_));
        tree[id]
            .kind
            .operands()
            .into_iter()
            .any(|operand| match tree[operand].kind {
                _ if !self.is_wide(tree[operand].ty) => false,
                ExpressionKind::Variable(variable) if converts => !self.has_narrow_type(variable),
                // Rounding first can change what a float compares or converts to.
                _ if !tree.types.contents(tree[id].ty).has(Scalar::is_float)
                    && !self.is_exact(operand) =>
                {
                    true
                }
                _ => !self.narrows(operand, 0),
            })
    }

    fn is_exact(&self, id: ExpressionId) -> bool {
        self.numbers(id).is_some_and(|(scalar, numbers)| {
            scalar.is_integer() || !numbers.into_iter().any(may_be_rounded)
        })
    }

    fn narrows(&mut self, id: ExpressionId, depth: usize) -> bool {
        let tree = self.tree;
        if !self.is_wide(tree[id].ty) {
            return true;
        }
        if let Some(&known) = self.narrows.get(&id) {
            return known;
        }
        let operands = tree[id].kind.operands();
        let numbers = |id| self.numbers(id).map_or(Vec::new(), |(_, all)| all);
        let largest = |id| numbers(id).into_iter().map(f64::abs).fold(0.0, f64::max);
        let is_stable = match tree[id].kind {
            ExpressionKind::BuiltIn(overload, _) => {
                SMOOTH.contains(&tree[overload].name) && largest(id) > 1e-3
            }
            ExpressionKind::Binary(
                BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight,
                _,
                count,
            ) => largest(count) < 32.0,
            ExpressionKind::Binary(operator, left, right) => {
                (self.is_exact(left) && self.is_exact(right))
                    || !magnifies(operator, &numbers(left), &numbers(right))
            }
            _ => true,
        };
        let narrows = depth < limits::NESTING / 2
            && is_stable
            && self.fits(id)
            && operands
                .into_iter()
                .all(|operand| self.narrows(operand, depth + 1));
        self.narrows.insert(id, narrows);
        narrows
    }

    /// An operand of a constructor, made of the constructor's scalars. `vec3(1, 2, 3)` has no type
    /// of its own in WGSL, so its parts are converted, and not the whole.
    pub(super) fn converted(&mut self, id: ExpressionId, scalar: Scalar) -> Expression {
        let mut value = self.expression(id);
        if self.is_wide(self.tree[id].ty) {
            convert_parts(&mut value, scalar);
        }
        convert(value, scalar)
    }
}

fn convert_parts(value: &mut Expression, scalar: Scalar) {
    if let Some(shape) = value
        .shape()
        .filter(|shape| !shape.is_scalar() && shape.scalar != scalar)
        && value.kind == Kind::Construct
    {
        for part in &mut value.operands {
            convert_parts(part, scalar);
            *part = convert(part.take(), scalar);
        }
        value.ty = Type::Shaped(Shape { scalar, ..shape });
        value.value = None;
    }
}
