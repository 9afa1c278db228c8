//! Types as they are written: names, array dimensions, structs, and default precisions.

use super::Checker;
use crate::Dialect;
use crate::profile::words::Keyword;
use crate::profile::{feature, sksl_rule};
use crate::qualifiers::{Qualifiers, Words};
use crate::syntax::{self, BaseType, Identifier, TypeSpecifier, Variables};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Bits, Diagnostic, IS_COMPLETE, Name, Scalar, Span, limits};
use shaderscope_tree::report::too_deep;
use shaderscope_tree::types::{Dimension, Image, Length, Member, Opaque, StructId, Type};
use shaderscope_tree::{BinaryOperator, ExpressionId, ExpressionKind, Lanes, Symbol, VariableId};

/// A member of a struct or a block that is still being checked.
pub struct DeclaredMember {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    /// With those that it inherits from its block.
    pub qualifiers: Qualifiers,
}

/// One node of a constant expression, without its operands.
#[derive(PartialEq, Eq, Hash)]
pub enum Term {
    Number(Type, Bits),
    Variable(VariableId),
    Operator(BinaryOperator),
    Conversion(Type),
    Swizzle(Lanes),
    /// It equals only itself.
    Other(ExpressionId),
}

impl Checker<'_> {
    /// The type of a declaration, before the dimensions of each name in it.
    pub(super) fn declared_type(
        &mut self,
        specifier: &TypeSpecifier,
        qualifiers: &mut Qualifiers,
    ) -> Type {
        self.mark_half(specifier, qualifiers);
        let base = match &specifier.base {
            BaseType::Named(name) => self.named_type(*name),
            BaseType::Generic(name, arguments) if IS_COMPLETE => {
                self.generic_type(*name, arguments)
            }
            BaseType::Generic(..) => Type::Error,
            BaseType::Struct(name, members) => self.struct_type(*name, members, specifier.span),
        };
        self.check_precision(base, qualifiers, specifier.span);
        let may_size_type =
            self.options.is_forgiving || self.profile.follows(sksl_rule::SIZE_BEFORE_NAME);
        if !specifier.dimensions.is_empty() && !may_size_type {
            self.require(
                feature::ARRAY_VALUES,
                "an array size before the name",
                specifier.span,
            );
        }
        self.with_dimensions(base, &specifier.dimensions)
    }

    fn named_type(&mut self, identifier: Identifier) -> Type {
        match self.lookup(identifier.name, identifier.span) {
            Some(Symbol::Type(ty)) => {
                let is_subpass = matches!(
                    ty,
                    Type::Opaque(Opaque::Storage(Image {
                        dimension: Dimension::Subpass,
                        ..
                    }))
                );
                self.uses_vulkan |= is_subpass
                    || matches!(
                        ty,
                        Type::Opaque(Opaque::Texture(_) | Opaque::Sampler { .. })
                    );
                return ty;
            }
            Some(_) => self.error(
                identifier.span,
                format!("`{}` is not a type", self.text(identifier.name)),
            ),
            None => self.unknown(identifier, "type"),
        }
        Type::Error
    }

    /// The first dimension is the outermost.
    pub(super) fn with_dimensions(
        &mut self,
        element: Type,
        dimensions: &[syntax::Dimension],
    ) -> Type {
        let mut ty = element;
        for &dimension in dimensions.iter().rev() {
            ty = self.array_of(ty, dimension);
        }
        ty
    }

    pub(super) fn array_of(&mut self, element: Type, dimension: syntax::Dimension) -> Type {
        let length = match dimension.length {
            Some(length) => self.array_length(length),
            None => Some(Length::Unsized),
        };
        if element == Type::Void {
            self.error(dimension.span, "there are no arrays of `void`");
        } else if self.tree.types.contents(element).depth >= limits::NESTING {
            self.report.add(too_deep(dimension.span, "types"));
        } else if !element.is_array()
            || self.require(
                feature::ARRAYS_OF_ARRAYS,
                "an array of arrays",
                dimension.span,
            )
        {
            return length.map_or(Type::Error, |length| self.tree.types.array(element, length));
        }
        Type::Error
    }

    fn array_length(&mut self, length: syntax::ExpressionId) -> Option<Length> {
        let (expression, value) = self.constant_integer(length, "an array's size")?;
        match u32::try_from(value) {
            Ok(length @ 1..) => Some(self.as_length(expression, length)),
            // The application is to set the constants, and their defaults need not make sense.
            Ok(0) if IS_COMPLETE && self.tree[expression].is_specialized => {
                Some(self.as_length(expression, 1))
            }
            _ => {
                self.error(
                    self.span(expression),
                    format!("an array's size must be above zero, and this is {value}"),
                );
                None
            }
        }
    }

    /// The length that a constant expression gives, whose value is `length` unless it is specialized.
    /// Two that are computed alike must give the same type, so the first stands for both.
    pub(super) fn as_length(&mut self, expression: ExpressionId, length: u32) -> Length {
        if !self.tree[expression].is_specialized {
            return Length::Fixed(length);
        }
        let mut terms = Vec::new();
        let mut pending = vec![expression];
        while let Some(part) = pending.pop() {
            let kind = &self.tree[part].kind;
            let term = match (kind, self.tree.fixed_constant(part)) {
                (_, Some(&[bits])) => Term::Number(self.ty(part), bits),
                (&ExpressionKind::Variable(variable), _) => Term::Variable(variable),
                (&ExpressionKind::Binary(operator, ..), _) => Term::Operator(operator),
                (ExpressionKind::Construct(parts), _) if parts.len() == 1 => {
                    Term::Conversion(self.ty(part))
                }
                (ExpressionKind::Swizzle(_, lanes), _) => Term::Swizzle(lanes.clone()),
                _ => Term::Other(part),
            };
            if !matches!(term, Term::Number(..) | Term::Other(_)) {
                pending.extend(kind.operands());
            }
            terms.push(term);
        }
        Length::Specialized(
            *self.specialized_lengths.entry(terms).or_insert(expression),
            length,
        )
    }

    fn struct_type(&mut self, name: Option<Identifier>, lines: &[Variables], span: Span) -> Type {
        let id = self.tree.types.add_struct(
            name.map(|name| name.name),
            name.map_or(span, |name| name.span),
            None,
        );
        if self.profile.follows(sksl_rule::GLOBAL_STRUCTS) && !self.is_global() {
            self.error(
                span,
                "a runtime effect must define its structs outside functions",
            );
        }
        // Skia's own programs may put a layout on a member, to no effect.
        let layout = if self.profile.follows(sksl_rule::STRUCT_MEMBER_LAYOUTS) {
            Words::of(&[Keyword::Layout])
        } else {
            Words::NONE
        };
        let mut members = Vec::new();
        for line in lines {
            let qualifiers = Qualifiers {
                entries: Vec::new(),
                ..self.qualifiers(&line.qualifiers)
            };
            self.allow(
                &line.qualifiers,
                Words::PRECISION.union(layout),
                "a struct's member",
            );
            self.members(line, &qualifiers, &mut members);
        }
        for member in &mut members {
            if self.has_unsized(member.ty) {
                self.error(member.span, "an array in a struct needs a size");
                member.ty = Type::Error;
            }
        }
        let ty = self.finish_struct(id, members);
        if let Some(name) = name {
            self.declare(name, Symbol::Type(ty));
        }
        ty
    }

    /// One line of a struct's or a block's members.
    pub(super) fn members(
        &mut self,
        line: &Variables,
        qualifiers: &Qualifiers,
        members: &mut Vec<DeclaredMember>,
    ) {
        if matches!(line.ty.base, BaseType::Struct(..)) {
            self.require(
                feature::EMBEDDED_STRUCTS,
                "a struct defined inside another",
                line.ty.span,
            );
        }
        let mut qualifiers = qualifiers.clone();
        let base = self.declared_type(&line.ty, &mut qualifiers);
        for declarator in &line.declarators {
            let Identifier { name, span } = declarator.name;
            let mut ty = self.with_dimensions(base, &declarator.dimensions);
            if matches!(
                self.tree.types.innermost(ty),
                Type::Void | Type::RayQuery | Type::Subroutine(_) | Type::Opaque(Opaque::Child(_))
            ) {
                self.error(span, format!("a member cannot be {}", self.quoted(ty)));
                ty = Type::Error;
            }
            if declarator.initializer.is_some() {
                self.error(span, "a member cannot have an initializer");
            }
            members.push(DeclaredMember {
                name,
                span,
                ty,
                qualifiers: qualifiers.clone(),
            });
        }
    }

    pub(super) fn set_members(&mut self, id: StructId, declared: Vec<DeclaredMember>) {
        let mut members = Vec::new();
        let mut qualifiers = Vec::new();
        for member in declared {
            members.push(Member {
                attributes: member.qualifiers.attributes(),
                ..Member::new(member.name, member.span, member.ty)
            });
            qualifiers.push(member.qualifiers);
        }
        self.tree.types.set_members(id, members);
        self.member_qualifiers[id] = qualifiers;
    }

    pub(super) fn finish_struct(&mut self, id: StructId, members: Vec<DeclaredMember>) -> Type {
        let mut seen = FxHashMap::default();
        for member in &members {
            self.check_name(Identifier {
                name: member.name,
                span: member.span,
            });
            if let Some(earlier) = seen.insert(member.name, member.span) {
                let message = format!("two members are named `{}`", self.text(member.name));
                self.report.add(
                    Diagnostic::error(member.span, message).label(earlier, "the first is here"),
                );
            }
        }
        self.set_members(id, members);
        let contents = self.tree.types.contents(Type::Struct(id));
        let span = self.tree.types[id].span;
        if contents.depth > limits::NESTING {
            self.report.add(too_deep(span, "types"));
        } else if contents.fields.max(contents.resources) > limits::COMPONENTS {
            self.report.add(too_large(span));
        } else {
            return Type::Struct(id);
        }
        Type::Error
    }

    /// Whether any of the type's own dimensions lacks a size.
    pub(super) fn has_unsized(&self, ty: Type) -> bool {
        self.tree
            .types
            .as_array(ty)
            .is_some_and(|array| array.length == Length::Unsized || self.has_unsized(array.element))
    }

    /// The type itself, unless its values would be too large to handle.
    pub(super) fn within_size_limit(&mut self, ty: Type, span: Span) -> Type {
        if self.tree.types.components(ty) <= limits::COMPONENTS {
            return ty;
        }
        self.report.add(too_large(span));
        Type::Error
    }

    pub(super) fn default_precision(&mut self, specifier: &TypeSpecifier) {
        let ty = self.declared_type(
            specifier,
            &mut Qualifiers {
                words: Words::PRECISION,
                entries: Vec::new(),
            },
        );
        if !matches!(ty, Type::Error | Type::FLOAT | Type::INT | Type::Opaque(_)) {
            self.error(
                specifier.span,
                "only `float`, `int` and the sampler and image types have a default precision",
            );
        } else if self.require(feature::GLSL, "`precision`", specifier.span)
            && !self.scopes.precisions.contains(&ty)
        {
            self.scopes.precisions.push(ty);
        }
    }

    /// Reports a precision that is missing or misplaced. We compute everything in 32 bits, but a
    /// shader that works here should also work in WebGL.
    fn check_precision(&mut self, ty: Type, qualifiers: &Qualifiers, span: Span) {
        let family = match ty {
            Type::Shaped(shape) if shape.scalar == Scalar::Float => Type::FLOAT,
            Type::Shaped(shape) if shape.scalar != Scalar::Bool => return,
            Type::Opaque(_) => ty,
            Type::Error => return,
            _ if qualifiers.words.has_any(Words::PRECISION) => {
                return self.error(span, format!("{} cannot have a precision", self.quoted(ty)));
            }
            _ => return,
        };
        let needs_one = match family {
            _ if !self.profile.es || self.profile.dialect != Dialect::Glsl => false,
            Type::Opaque(Opaque::Combined(image)) => ![Dimension::Flat, Dimension::Cube]
                .map(Image::plain)
                .contains(&image),
            Type::Opaque(opaque) => matches!(opaque, Opaque::Storage(_)),
            _ => self.profile.kind.is_fragment(),
        };
        if needs_one
            && !qualifiers.words.has_any(Words::PRECISION)
            && !self.scopes.precisions.contains(&family)
        {
            let line = format!("precision highp {};", self.type_name(family));
            let error = Diagnostic::error(
                span,
                format!("{} has no default precision here", self.quoted(family)),
            );
            self.report
                .add(error.help(format!("write `{line}` near the top of the shader")));
            self.scopes.precisions.push(family);
        }
    }
}

fn too_large(span: Span) -> Diagnostic {
    Diagnostic::error(
        span,
        format!(
            "this is too large: the limit for one value is {} numbers",
            limits::COMPONENTS
        ),
    )
}
