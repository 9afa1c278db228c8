//! Conversions. The only ones that WGSL makes unasked are from abstract numbers, at compile time.

use super::Checker;
use crate::builtins::signature::fits;
use crate::literal;
use crate::types::{concrete, is_abstract, scalar_name};
use shaderscope_ir::{Bits, Diagnostic, Scalar, Shape, Span};
use shaderscope_tree::types::{Type, Types};
use shaderscope_tree::{Arguments, ExpressionId, ExpressionKind, convertible_range};

impl Checker<'_> {
    pub(super) fn converts(&self, from: Type, to: Type) -> bool {
        if from == to {
            return true;
        }
        if let (Some(from), Some(to)) =
            (self.tree.types.as_array(from), self.tree.types.as_array(to))
        {
            return from.length == to.length && self.converts(from.element, to.element);
        }
        match (self.as_record(from), self.as_record(to)) {
            (Some((kind, from)), Some((other, to))) => {
                kind == other && fits(Type::Shaped(from), Type::Shaped(to))
            }
            _ => fits(from, to),
        }
    }

    /// What a type becomes where nothing asks for another.
    pub(super) fn concrete_type(&mut self, ty: Type) -> Type {
        if !self.tree.types.contents(ty).has(is_abstract) {
            return ty;
        }
        if let Some(array) = self.tree.types.as_array(ty) {
            let element = self.concrete_type(array.element);
            return self.tree.types.array(element, array.length);
        }
        let concrete = |shape: Shape| Shape {
            scalar: concrete(shape.scalar),
            ..shape
        };
        match (ty, self.as_record(ty)) {
            (Type::Shaped(shape), _) => Type::Shaped(concrete(shape)),
            (_, Some((record, shape))) => self.record(record, concrete(shape)),
            _ => ty,
        }
    }

    pub(super) fn concretize(&mut self, value: ExpressionId) -> ExpressionId {
        let ty = self.concrete_type(self.ty(value));
        self.expect(value, ty)
    }

    /// The value as a `wanted`, or an error.
    pub(super) fn expect(&mut self, value: ExpressionId, wanted: Type) -> ExpressionId {
        let found = self.ty(value);
        let span = self.tree[value].span;
        if found == wanted || found == Type::Error {
            return value;
        }
        if wanted == Type::Error {
            return self.poison(span);
        }
        if self.converts(found, wanted) {
            return self.convert(value, wanted, span);
        }
        let [wanted_name, found_name] = [wanted, found].map(|ty| self.type_name(ty));
        let mut error = Diagnostic::error(
            span,
            format!("expected `{wanted_name}`, found `{found_name}`"),
        );
        if wanted_name == found_name {
            error = error
                .note("two arrays whose length is computed from overrides are different types");
        }
        self.refuse(self.with_conversion(error, value, wanted))
    }

    /// Adds advice to an error, if writing a conversion, `&` or `*` would mend it.
    pub(super) fn with_conversion(
        &self,
        error: Diagnostic,
        value: ExpressionId,
        wanted: Type,
    ) -> Diagnostic {
        let found = self.ty(value);
        let span = self.tree[value].span;
        let source = self.source(span);
        let points_to = |pointer, pointee| {
            self.tree
                .types
                .as_pointer(pointer)
                .is_some_and(|each| each.pointee == pointee)
        };
        let replacement = match (found.shape(), wanted.shape()) {
            _ if points_to(wanted, found) => format!("&{source}"),
            _ if points_to(found, wanted) => format!("*{source}"),
            (Some(from), Some(to)) if !is_abstract(to.scalar) => {
                let has_same_size = (from.columns, from.rows) == (to.columns, to.rows);
                let fills_vector = to.is_vector() && fits(found, Type::vector(to.scalar, 1));
                if !has_same_size && !fills_vector {
                    return error;
                }
                format!("{}({source})", self.type_name(wanted))
            }
            _ => return error,
        };
        let help = if replacement.len() <= 40 {
            format!("WGSL converts nothing unasked: write `{replacement}`")
        } else {
            format!(
                "WGSL converts nothing unasked: make it a `{}`",
                self.type_name(wanted)
            )
        };
        error.help(help).fix(span, replacement)
    }

    /// A value as a type of the same form, made of other scalars.
    pub(super) fn convert(&mut self, value: ExpressionId, to: Type, span: Span) -> ExpressionId {
        let from = self.ty(value);
        if from == Type::Error {
            return value;
        }
        let kind = ExpressionKind::Construct(Arguments::from_slice(&[value]));
        if self.tree.fixed_constant(value).is_none() {
            return self.add(kind, to, span);
        }
        if !self.spend(self.tree.types.components(to), span) {
            return self.poison(span);
        }
        let [mut from_scalars, mut to_scalars] = [Vec::new(), Vec::new()];
        list_scalars(&self.tree.types, from, &mut from_scalars);
        list_scalars(&self.tree.types, to, &mut to_scalars);
        let mut components = self.tree.constant(value).unwrap_or_default().to_vec();
        for (bits, (from, to_scalar)) in components
            .iter_mut()
            .zip(from_scalars.into_iter().zip(to_scalars))
        {
            let Some(converted) = convert_number(*bits, from, to_scalar) else {
                let number = match from.is_integer() {
                    true => literal::integer(*bits, from).to_string(),
                    false => format!("{:?}", from.decode(*bits)),
                };
                let message = format!("{number} does not fit in `{}`", scalar_name(to_scalar));
                return self.cannot_evaluate(to, span, message);
            };
            *bits = converted;
        }
        self.add_evaluated(kind, to, &components, span)
    }
}

/// The kind of each component of a type, in order.
fn list_scalars(types: &Types, ty: Type, scalars: &mut Vec<Scalar>) {
    match (ty, types.as_array(ty)) {
        (Type::Shaped(shape), _) => {
            scalars.extend(std::iter::repeat_n(shape.scalar, shape.components()))
        }
        (Type::Struct(id), _) => {
            for member in &types[id].members {
                list_scalars(types, member.ty, scalars);
            }
        }
        (_, Some(array)) => {
            let start = scalars.len();
            list_scalars(types, array.element, scalars);
            let element = start..scalars.len();
            for _ in 1..array.length.known().unwrap_or(1) {
                scalars.extend_from_within(element.clone());
            }
        }
        _ => {}
    }
}

/// `None` where the number is too large. A float that is too large for an integer is clamped instead.
fn convert_number(bits: Bits, from: Scalar, to: Scalar) -> Option<Bits> {
    let number = from.decode(bits);
    let converted = match (from, to) {
        _ if from == to => return Some(bits),
        (Scalar::Int, Scalar::Uint) | (Scalar::Uint, Scalar::Int) => return Some(bits),
        _ if from.is_integer() && to.is_integer() => {
            return literal::integer_bits(literal::integer(bits, from), to);
        }
        _ if from.is_float() && to.is_integer() => {
            let [lowest, highest] = convertible_range(from, to);
            to.encode(number.clamp(lowest, highest))
        }
        // Going through 64 bits would round twice.
        (_, Scalar::Float) if from.is_integer() => {
            (literal::integer(bits, from) as f32).to_bits().into()
        }
        _ => to.encode(number),
    };
    let largest = match to {
        Scalar::Half => 65504.0,
        Scalar::Float => f32::MAX.into(),
        _ => f64::MAX,
    };
    if to.is_float() && number.abs() > largest {
        None
    } else {
        Some(converted)
    }
}
