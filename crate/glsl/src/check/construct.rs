//! Constructors, and the lists in braces that stand for them.

use super::Checker;
use crate::profile::{feature, sksl_rule};
use crate::syntax::{self, Dimension, ExpressionKind as Written};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Scalar, Shape, Span};
use shaderscope_tree::report::count;
use shaderscope_tree::types::{Array, Image, Length, Opaque, Type};
use shaderscope_tree::{Arguments, ExpressionId, ExpressionKind, Symbol};

/// What a bindless handle or a buffer's address can be held in.
const WORD_PAIR: Type = Type::vector(Scalar::Uint, 2);
const ADDRESS: Type = Type::vector(Scalar::Uint64, 1);

impl Checker<'_> {
    /// The type at the start of something like `float[2][]`, which was parsed as indexes.
    fn leading_type(&mut self, mut written: syntax::ExpressionId) -> Option<Type> {
        while let Written::Index(base, _) = self.syntax.expressions[written].kind {
            written = base;
        }
        if IS_COMPLETE
            && let Written::Generic(name, ref arguments) = self.syntax.expressions[written].kind
        {
            return Some(self.generic_type(name, arguments));
        }
        let syntax::Expression {
            kind: Written::Name(name),
            span,
        } = self.syntax.expressions[written]
        else {
            return None;
        };
        match self.lookup(name, span)? {
            // `texture2D` is also the name of a function.
            Symbol::Type(Type::Opaque(Opaque::Texture(_))) => None,
            Symbol::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// The type that an expression spells, if it spells one.
    pub(super) fn spelled_type(&mut self, mut written: syntax::ExpressionId) -> Option<Type> {
        let mut ty = self.leading_type(written)?;
        while let syntax::Expression {
            kind: Written::Index(base, length),
            span,
        } = self.syntax.expressions[written]
        {
            ty = self.array_of(ty, Dimension { length, span });
            written = base;
        }
        Some(ty)
    }

    pub(super) fn construct(&mut self, ty: Type, arguments: Arguments, span: Span) -> ExpressionId {
        if ty == Type::Error
            || arguments
                .iter()
                .any(|&argument| self.ty(argument) == Type::Error)
        {
            return self.poison(span);
        }
        if self.profile.follows(sksl_rule::EXACT_CONSTRUCTORS)
            && let Some(error) = self.sksl_constructor_problem(ty, &arguments, span)
        {
            return self.fail(error);
        }
        let only = if let [only] = arguments[..] {
            self.ty(only)
        } else {
            Type::Void
        };
        let is_cast = match (ty, only) {
            (Type::Reference(_), Type::Reference(_) | WORD_PAIR | ADDRESS)
            | (WORD_PAIR | ADDRESS, Type::Reference(_))
            | (Type::Opaque(Opaque::AccelerationStructure), WORD_PAIR | ADDRESS) => true,
            (Type::Opaque(Opaque::Combined(_) | Opaque::Storage(_)), WORD_PAIR)
            | (WORD_PAIR, Type::Opaque(_)) => self.has(feature::BINDLESS),
            _ => false,
        };
        match ty {
            _ if is_cast => self.add(ExpressionKind::Construct(arguments), ty, span),
            Type::Shaped(shape) => match self.shape_problem(shape, &arguments, span) {
                Some(error) => self.fail(error),
                None => self.add(ExpressionKind::Construct(arguments), ty, span),
            },
            Type::Array(_) if !self.has(feature::ARRAY_VALUES) => self.fail(self.profile.lacks(
                feature::ARRAY_VALUES,
                "an array's constructor",
                span,
            )),
            // Between arrays of `half` and of `float`, which are one type here.
            Type::Array(_) if self.profile.follows(sksl_rule::HALF_TYPES) && only == ty => {
                arguments[0]
            }
            Type::Array(_) | Type::Struct(_) => self.construct_from_parts(ty, arguments, span),
            Type::Cooperative(_) if IS_COMPLETE => self.construct_cooperative(ty, &arguments, span),
            Type::Opaque(Opaque::Combined(image)) if self.combines(image, &arguments) => {
                self.add(ExpressionKind::Construct(arguments), ty, span)
            }
            _ => self.fail_at(
                span,
                format!("{} cannot be constructed like this", self.quoted(ty)),
            ),
        }
    }

    /// Whether the arguments are those of `sampler2D(texture, sampler)`.
    fn combines(&self, image: Image, arguments: &[ExpressionId]) -> bool {
        let &[texture, sampler] = arguments else {
            return false;
        };
        self.ty(texture)
            == Type::Opaque(Opaque::Texture(Image {
                is_shadow: false,
                ..image
            }))
            && matches!(self.ty(sampler), Type::Opaque(Opaque::Sampler { .. }))
    }

    /// Why these arguments cannot make a scalar, a vector or a matrix, if they cannot.
    fn shape_problem(
        &self,
        shape: Shape,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<Diagnostic> {
        let name = || self.quoted(Type::Shaped(shape));
        let wanted = shape.components();
        let mut given = 0;
        for &argument in arguments {
            let at = self.span(argument);
            let Some(part) = self.ty(argument).shape() else {
                return Some(Diagnostic::error(
                    at,
                    format!(
                        "{} cannot be made from {}",
                        name(),
                        self.quoted(self.ty(argument))
                    ),
                ));
            };
            if given >= wanted {
                return Some(Diagnostic::error(
                    at,
                    format!("{} is already full before this argument", name()),
                ));
            } else if shape.is_matrix() && part.is_matrix() && arguments.len() > 1 {
                return Some(Diagnostic::error(
                    at,
                    "a matrix that makes another must be the only argument",
                ));
            } else if shape.is_matrix() && part.is_matrix() {
                if self.has(feature::MATRIX_FROM_MATRIX) {
                    return None;
                }
                let what = "a matrix made from a matrix";
                return Some(self.profile.lacks(feature::MATRIX_FROM_MATRIX, what, span));
            }
            given += part.components();
        }
        // A lone scalar fills the whole shape.
        if given >= wanted || given == 1 {
            return None;
        }
        let needed = count(wanted, "component");
        let message = format!("{} needs {needed}, but is given {given}", name());
        let mut error = Diagnostic::error(span, message);
        for &argument in arguments {
            if self.span(argument) != span {
                error = error.label(self.span(argument), self.type_name(self.ty(argument)));
            }
        }
        Some(error)
    }

    /// The type of one element, member, column or lane.
    fn part_type(&self, ty: Type, position: usize) -> Type {
        let part = match ty {
            Type::Struct(id) => self.tree.types[id]
                .members
                .get(position)
                .map(|member| member.ty),
            _ => self.tree.types.indexed(ty).map(|(element, _)| element),
        };
        part.unwrap_or(Type::Error)
    }

    /// Makes `ty` from one argument for each of its parts. Unsized dimensions take their sizes from
    /// the arguments.
    fn construct_from_parts(
        &mut self,
        ty: Type,
        mut arguments: Arguments,
        span: Span,
    ) -> ExpressionId {
        let Some(&first) = arguments.first() else {
            return self.fail_at(span, "this constructor needs arguments");
        };
        let ty = match self.tree.types.as_array(ty) {
            Some(Array { element, length }) => {
                let length = if length == Length::Unsized {
                    Length::Fixed(arguments.len() as u32)
                } else {
                    length
                };
                let element = self.sized_like(element, self.ty(first));
                self.tree.types.array(element, length)
            }
            None => ty,
        };
        let wanted = match (ty, self.tree.types.indexed(ty)) {
            (Type::Struct(id), _) => self.tree.types[id].members.len(),
            (_, Some((_, Length::Fixed(length)))) => length as usize,
            _ => {
                return self.fail_at(
                    span,
                    format!("{} cannot be made from a list of parts", self.quoted(ty)),
                );
            }
        };
        if arguments.len() != wanted {
            return self.fail_at(
                span,
                format!(
                    "{} needs {}, but is given {}",
                    self.quoted(ty),
                    count(wanted, "value"),
                    arguments.len()
                ),
            );
        }
        if self.within_size_limit(ty, span) == Type::Error
            || (self.tree.types.has_resources(ty) && !self.is_whole_value(ty, "constructing", span))
        {
            return self.poison(span);
        }
        for (position, argument) in arguments.iter_mut().enumerate() {
            *argument = self.coerce(*argument, self.part_type(ty, position));
        }
        if arguments
            .iter()
            .any(|&argument| self.ty(argument) == Type::Error)
        {
            return self.poison(span);
        }
        self.add(ExpressionKind::Construct(arguments), ty, span)
    }

    /// `ty`, with the sizes that it lacks taken from `model`.
    fn sized_like(&mut self, ty: Type, model: Type) -> Type {
        let (Some(array), Some(other)) = (
            self.tree.types.as_array(ty),
            self.tree.types.as_array(model),
        ) else {
            return ty;
        };
        let element = self.sized_like(array.element, other.element);
        self.tree.types.array(
            element,
            if array.length == Length::Unsized {
                other.length
            } else {
                array.length
            },
        )
    }

    /// What follows `=` in the declaration of a `ty`.
    pub(super) fn initializer(&mut self, written: syntax::ExpressionId, ty: Type) -> ExpressionId {
        let syntax::Expression {
            kind: Written::InitializerList(ref elements),
            span,
        } = self.syntax.expressions[written]
        else {
            let value = self.value(written);
            let ty = self.sized_like(ty, self.ty(value));
            return self.coerce(value, ty);
        };
        if !self.has(feature::INITIALIZER_LISTS) {
            let error = self
                .profile
                .lacks(feature::INITIALIZER_LISTS, "a list in braces", span);
            return self.fail(error.note(format!(
                "a constructor does the same: `{}(…)`",
                self.type_name(ty)
            )));
        }
        let part = |(position, &element)| self.initializer(element, self.part_type(ty, position));
        let parts: Arguments = elements.iter().enumerate().map(part).collect();
        if ty == Type::Error {
            self.poison(span)
        } else {
            self.construct_from_parts(ty, parts, span)
        }
    }
}
