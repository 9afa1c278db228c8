//! Parts of things: indexes, members, swizzles and `.length()`; and what can be written to.

use super::Checker;
use crate::ProgramKind;
use crate::profile::words::Keyword;
use crate::profile::{NEVER, feature, sksl_rule};
use crate::syntax::{self, Identifier};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Shape, Span};
use shaderscope_tree::report::suggest;
use shaderscope_tree::types::{Length, StructId, Type};
use shaderscope_tree::{BinaryOperator, ExpressionId, ExpressionKind, Lanes, Storage, Variable};

/// SkSL alone has the last, for the sides of a rectangle.
const SWIZZLE_SETS: [&str; 4] = ["xyzw", "rgba", "stpq", "LTRB"];

impl Checker<'_> {
    pub(super) fn index(
        &mut self,
        base: syntax::ExpressionId,
        index: Option<syntax::ExpressionId>,
        span: Span,
    ) -> ExpressionId {
        let base = self.expression(base);
        let Some(index) = index.map(|index| self.value(index)) else {
            return self.fail_at(span, "this needs an index");
        };
        let index = self.widen_integer(index);
        if IS_COMPLETE && let Some(part) = self.later_index(base, index, span) {
            return part;
        }
        let ty = self.ty(base);
        let index_type = self.ty(index);
        let at = self.span(index);
        let Some((element, length)) = self.tree.types.indexed(ty) else {
            return if ty == Type::Error {
                base
            } else {
                self.fail_at(span, format!("{} cannot be indexed", self.quoted(ty)))
            };
        };
        if !index_type.is_integer_scalar() {
            return self.mismatch(index, Type::INT);
        }
        let fixed_index = if self.tree[index].is_specialized {
            None
        } else {
            self.tree.integer(index)
        };
        match (fixed_index, length) {
            (Some(value @ ..0), _) => {
                return self.fail_at(
                    at,
                    format!("an index cannot be negative, and this is {value}"),
                );
            }
            (Some(value), Length::Fixed(length)) if value >= length.into() => {
                return self.fail_at(
                    at,
                    format!("index {value} is past the end of {}", self.quoted(ty)),
                );
            }
            (Some(value), Length::Unsized) => {
                self.note_length(base, (value as u32).saturating_add(1).min(i32::MAX as u32))
            }
            (None, _) if ty.is_array() => self.check_dynamic_index(base, length, at),
            _ => {}
        }
        if self.must_unroll() {
            self.check_unrolled_index(index);
        }
        self.add(ExpressionKind::Index(base, index), element, span)
    }

    /// Records that an unsized array needs at least this many elements.
    fn note_length(&mut self, array: ExpressionId, length: u32) {
        let used = match self.tree[array].kind {
            ExpressionKind::Variable(variable) => &mut self.tree.variables[variable].used_length,
            ExpressionKind::Member(block, position) => match self.ty(block) {
                Type::Struct(id) => &mut self.tree.types.member_mut(id, position).used_length,
                _ => return,
            },
            _ => return,
        };
        *used = length.max(*used);
    }

    fn check_dynamic_index(&mut self, array: ExpressionId, length: Length, at: Span) {
        let ty = self.ty(array);
        let root = self.tree.root(array);
        let storage = root.map(|root| self.tree[root].storage);
        let is_bound = matches!(storage, Some(Storage::Uniform | Storage::Buffer));
        let is_descriptor = self.tree.types.as_opaque(ty).is_some()
            || (is_bound && self.tree.types.as_block(ty).is_some());
        let is_patch = match self.tree[array].kind {
            ExpressionKind::Variable(variable) => {
                self.profile.kind != ProgramKind::Geometry && self.is_vertex_array(variable)
            }
            _ => false,
        };
        if length == Length::Unsized && !self.is_runtime_sized(array) {
            if is_descriptor
                && self.require(
                    feature::NON_UNIFORM,
                    "a computed index into an unsized array of resources",
                    at,
                )
            {
                self.note_length(array, Variable::UNBOUNDED);
            } else if !is_descriptor && !is_patch {
                self.error(
                    at,
                    "this array has no size, so its index must be a constant expression",
                );
            }
        } else if is_descriptor
            && self.has(feature::MODERN)
            && !self.has(feature::BINDLESS)
            && storage != Some(Storage::Buffer)
        {
            self.require(
                feature::DYNAMIC_OPAQUE_INDEX,
                "a computed index into an array of samplers or blocks",
                at,
            );
        } else if storage == Some(Storage::Output)
            && self.profile.es
            && self.profile.kind.is_fragment()
            && self.has(feature::MODERN)
        {
            self.error(
                at,
                "the index of a fragment output must be a constant expression",
            );
        }
    }

    /// Whether this is the unsized last member of a buffer.
    fn is_runtime_sized(&self, array: ExpressionId) -> bool {
        let ExpressionKind::Member(block, _) = self.tree[array].kind else {
            return false;
        };
        let (Type::Struct(id) | Type::Reference(id)) = self.ty(block) else {
            return false;
        };
        self.tree.types[id]
            .block
            .as_ref()
            .is_some_and(|block| block.is_storage_buffer)
    }

    pub(super) fn field(
        &mut self,
        base: syntax::ExpressionId,
        field: Identifier,
        span: Span,
    ) -> ExpressionId {
        if self.profile.follows(sksl_rule::SETTINGS)
            && let Some(setting) = self.setting(base, field, span)
        {
            return setting;
        }
        let base = self.expression(base);
        if let Some(property) = self.child_property(self.ty(base), field, span) {
            return property;
        }
        match self.ty(base) {
            Type::Error => base,
            Type::Struct(id) | Type::Reference(id) => {
                match self.tree.types.member_named(id, field.name) {
                    Some(position) => self.member(base, position, span),
                    None => self.no_such_member(id, field),
                }
            }
            Type::Shaped(shape) if !shape.is_matrix() => self.swizzle(base, shape, field, span),
            ty => {
                let error = Diagnostic::error(
                    field.span,
                    format!(
                        "{} has no field `{}`",
                        self.quoted(ty),
                        self.text(field.name)
                    ),
                );
                self.fail(if self.text(field.name) == "length" {
                    error.help("write `.length()`")
                } else {
                    error
                })
            }
        }
    }

    #[cold]
    fn no_such_member(&mut self, id: StructId, field: Identifier) -> ExpressionId {
        let text = self.text(field.name);
        let definition = &self.tree.types[id];
        let error = Diagnostic::error(
            field.span,
            format!("{} has no member `{text}`", self.quoted(Type::Struct(id))),
        );
        if !self.report.has_room() {
            return self.fail(error);
        }
        let names = definition
            .members
            .iter()
            .map(|member| self.text(member.name));
        self.fail(suggest(error, text, names))
    }

    pub(super) fn member(
        &mut self,
        whole: ExpressionId,
        position: u32,
        span: Span,
    ) -> ExpressionId {
        let (Type::Struct(id) | Type::Reference(id)) = self.ty(whole) else {
            return self.poison(span);
        };
        self.add(
            ExpressionKind::Member(whole, position),
            self.tree.types[id].members[position as usize].ty,
            span,
        )
    }

    fn swizzle(
        &mut self,
        base: ExpressionId,
        shape: Shape,
        field: Identifier,
        span: Span,
    ) -> ExpressionId {
        if shape.is_scalar()
            && !self.require(
                feature::SCALAR_SWIZZLES,
                "a swizzle of a scalar",
                field.span,
            )
        {
            return self.poison(span);
        }
        if self.profile.follows(sksl_rule::SWIZZLE_CONSTANTS)
            && self.text(field.name).contains(['0', '1'])
        {
            return self.swizzle_with_constants(base, shape, field, span);
        }
        match self.lanes(self.text(field.name), shape) {
            Ok(lanes) => {
                let ty = Type::vector(shape.scalar, lanes.len() as u8);
                self.add(ExpressionKind::Swizzle(base, lanes), ty, span)
            }
            Err(message) => self.fail_at(field.span, message),
        }
    }

    /// The lanes that the letters of a swizzle choose, or the message that says why they are wrong.
    pub(super) fn lanes(&self, letters: &str, shape: Shape) -> Result<Lanes, String> {
        let ty = || self.quoted(Type::Shaped(shape));
        let sets = if self.profile.follows(sksl_rule::RECTANGLE_SWIZZLES) {
            &SWIZZLE_SETS[..]
        } else {
            &SWIZZLE_SETS[..3]
        };
        let set_of = |letter| sets.iter().find(|set| set.contains(letter));
        if letters.chars().any(|letter| set_of(letter).is_none()) {
            return Err(format!("{} has no field `{letters}`", ty()));
        } else if letters.len() > 4 {
            return Err("a swizzle has at most four components".into());
        }
        let set = letters.chars().next().and_then(set_of).unwrap_or(&"");
        let lane = |letter: char| match set.find(letter) {
            Some(lane) if lane < shape.rows.into() => Ok(lane as u8),
            Some(_) => Err(format!("{} has no component `{letter}`", ty())),
            None => Err(format!(
                "`{letters}` mixes letters from more than one of `xyzw`, `rgba` and `stpq`"
            )),
        };
        letters.chars().map(lane).collect()
    }

    pub(super) fn length(&mut self, base: ExpressionId, span: Span) -> ExpressionId {
        let ty = self.ty(base);
        if IS_COMPLETE && matches!(ty, Type::Cooperative(_)) {
            return self.cooperative_length(base, span);
        }
        let needed = if ty.is_array() {
            feature::ARRAY_VALUES.sksl(NEVER)
        } else {
            feature::VECTOR_LENGTH
        };
        let length = match self.tree.types.indexed(ty) {
            None => return self.fail_at(span, format!("{} has no `.length()`", self.quoted(ty))),
            Some(_) if !self.has(needed) => {
                let error = self.profile.lacks(
                    needed,
                    &format!("`.length()` of {}", self.quoted(ty)),
                    span,
                );
                return self.fail(if ty.is_array() {
                    error
                } else {
                    error.note("a vector's magnitude is `length(v)`")
                });
            }
            Some((_, Length::Unsized)) if self.is_runtime_sized(base) => {
                if let ExpressionKind::Member(block, _) = self.tree[base].kind
                    && matches!(self.ty(block), Type::Reference(_))
                {
                    return self.fail_at(span, "a buffer reference does not know its length");
                }
                return self.add(ExpressionKind::Length(base), Type::INT, span);
            }
            Some((_, Length::Unsized)) => return self.fail_at(span, "this array has no size yet"),
            Some((_, Length::Specialized(length, _))) => self.convert(length, Type::INT),
            Some((_, Length::Fixed(length))) => {
                self.tree.add_literal(Type::INT, &[length.into()], span)
            }
        };
        if self.tree[base].has_effects {
            self.add(
                ExpressionKind::Binary(BinaryOperator::Comma, base, length),
                Type::INT,
                span,
            )
        } else {
            length
        }
    }

    /// The parts of `expression`'s path that are in the same memory as it. The path stops at a
    /// buffer reference, which points to other memory.
    fn same_memory(&self, expression: ExpressionId) -> impl Iterator<Item = ExpressionId> {
        self.tree.path(expression).take_while(move |&part| {
            part == expression || !matches!(self.ty(part), Type::Reference(_))
        })
    }

    /// Whether the variable or one of the members on the way to `expression` has this qualifier.
    pub(super) fn is_qualified(&self, expression: ExpressionId, keyword: Keyword) -> bool {
        self.same_memory(expression)
            .any(|part| match self.tree[part].kind {
                ExpressionKind::Variable(variable) => {
                    self.variable_qualifiers[variable].has(keyword)
                }
                ExpressionKind::Member(whole, position) => match self.ty(whole) {
                    Type::Struct(id) | Type::Reference(id) => {
                        self.member_qualifiers[id][position as usize].has(keyword)
                    }
                    _ => false,
                },
                _ => false,
            })
    }

    /// The storage of what `expression` is a part of, if that is memory and not a mere value.
    pub(super) fn storage_of(&self, expression: ExpressionId) -> Option<Storage> {
        match self.tree[self.same_memory(expression).last()?].kind {
            ExpressionKind::Variable(variable) => Some(self.tree[variable].storage),
            ExpressionKind::Member(..) => Some(Storage::Buffer),
            _ => None,
        }
    }

    /// Checks that `target` can be written to, and says whether it can.
    pub(super) fn write(&mut self, target: ExpressionId) -> bool {
        let root = self.tree.root(target);
        let span = self.span(target);
        let repeats = |part: ExpressionId| match &self.tree[part].kind {
            ExpressionKind::Swizzle(_, lanes) => {
                (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index]))
            }
            _ => false,
        };
        let reason = match self.storage_of(target) {
            _ if self.ty(target) == Type::Error => return false,
            None => "it is a value, not a variable",
            Some(Storage::Input) => "it is an input",
            Some(Storage::Uniform) => "it is a uniform",
            _ if self.is_qualified(target, Keyword::Const) => "it is `const`",
            _ if self.is_qualified(target, Keyword::ReadOnly) => "it is `readonly`",
            _ if self.tree.path(target).any(repeats) => "the swizzle names a component twice",
            _ if self.tree.types.as_block(self.ty(target)).is_some() => "it is a whole block",
            _ => {
                if let Some(root) = root {
                    self.tree.variables[root].is_assigned = true;
                }
                return true;
            }
        };
        let text = self.written(span);
        let what = if text.len() <= 30 && !text.is_empty() && !text.contains('\n') {
            format!("`{text}`")
        } else {
            "this".into()
        };
        let mut error = Diagnostic::error(span, format!("cannot change {what}: {reason}"));
        if let Some(root) = root
            && self.tree[root].span.file.is_some()
        {
            error = error.label(self.tree[root].span, "declared here");
        }
        self.report.add(error);
        false
    }
}
