//! Value constructors, such as `vec3f(1, 2, 3)`, `f32(i)` and `array(a, b)`.

use super::Checker;
use crate::types::{self, ABSTRACT_FLOAT, ABSTRACT_INT, common_scalar};
use shaderscope_ir::{Diagnostic, Shape, Span};
use shaderscope_tree::report::count;
use shaderscope_tree::types::{Length, Type};
use shaderscope_tree::{Arguments, ExpressionId, ExpressionKind};

impl Checker<'_> {
    pub(super) fn construct(
        &mut self,
        ty: Type,
        arguments: &[ExpressionId],
        span: Span,
    ) -> ExpressionId {
        if ty == Type::Error || self.any_failed(arguments) {
            return self.poison(span);
        }
        if !types::is_constructible(&self.tree.types, ty) {
            return self.fail(span, format!("`{}` has no constructor", self.type_name(ty)));
        }
        if arguments.is_empty() {
            return self.zero(ty, span);
        }
        if self.of_value_size(ty, span) != ty {
            return self.poison(span);
        }
        let wanted = match (ty, self.tree.types.as_array(ty)) {
            (Type::Shaped(shape), _) => return self.construct_shape(shape, arguments, span),
            (Type::Struct(id), _) => self.tree.types[id].members.len(),
            (_, array) => array.and_then(|array| array.length.known()).unwrap_or(0) as usize,
        };
        if arguments.len() != wanted {
            let name = self.type_name(ty);
            let message = format!(
                "`{name}` takes {}, but is given {}",
                count(wanted, "value"),
                arguments.len()
            );
            return self.fail(span, message);
        }
        self.join(ty, arguments, span, |checker, position| match ty {
            Type::Struct(id) => checker.tree.types[id].members[position].ty,
            _ => checker
                .tree
                .types
                .indexed(ty)
                .map_or(Type::Error, |(element, _)| element),
        })
    }

    /// Makes a `ty` of the arguments. `wanted` gives what each must be, from its position.
    fn join(
        &mut self,
        ty: Type,
        arguments: &[ExpressionId],
        span: Span,
        wanted: impl Fn(&Self, usize) -> Type,
    ) -> ExpressionId {
        let mut parts = Arguments::new();
        for (position, &argument) in arguments.iter().enumerate() {
            let part_type = wanted(self, position);
            parts.push(self.expect(argument, part_type));
        }
        if self.any_failed(&parts) {
            return self.poison(span);
        }
        self.add(ExpressionKind::Construct(parts), ty, span)
    }

    fn construct_shape(
        &mut self,
        shape: Shape,
        arguments: &[ExpressionId],
        span: Span,
    ) -> ExpressionId {
        let ty = Type::Shaped(shape);
        let mut shapes = Vec::new();
        for &argument in arguments {
            let Some(part) = self.ty(argument).shape() else {
                let [whole, part] = [ty, self.ty(argument)].map(|ty| self.type_name(ty));
                return self.fail(
                    self.tree[argument].span,
                    format!("cannot make `{whole}` from `{part}`"),
                );
            };
            shapes.push(part);
        }
        if let [only] = shapes[..]
            && (only.columns, only.rows) == (shape.columns, shape.rows)
        {
            return self.convert(arguments[0], ty, span);
        }
        if let Some(error) = self.misfit(shape, &shapes, span) {
            return self.refuse(error);
        }
        self.join(ty, arguments, span, |_, position| {
            Type::vector(shape.scalar, shapes[position].rows)
        })
    }

    /// Why parts of these shapes do not make up the whole, if they do not.
    fn misfit(&self, whole: Shape, parts: &[Shape], span: Span) -> Option<Diagnostic> {
        let name = types::shape_name(whole);
        let error = |message| Some(Diagnostic::error(span, message));
        let given: usize = parts.iter().map(|part| part.components()).sum();
        if parts.iter().any(|part| part.is_matrix()) {
            let error = Diagnostic::error(
                span,
                format!("cannot make `{name}` from a matrix of another size"),
            );
            return Some(error.help("give it the columns that you want, such as `m[0].xyz`"));
        }
        if whole.is_matrix() {
            let are_scalars = parts.iter().all(|part| part.is_scalar());
            let are_columns = parts.iter().all(|part| part.rows == whole.rows);
            if given != whole.components() || !(are_scalars || are_columns) {
                let Shape { columns, rows, .. } = whole;
                return error(format!(
                    "`{name}` takes {} numbers, or {columns} vectors of {rows}",
                    whole.components()
                ));
            }
        } else if given != whole.components() && given != 1 {
            return error(format!(
                "`{name}` takes {}, but is given {given}",
                count(whole.components(), "number")
            ));
        }
        None
    }

    /// `vec3(…)` or `mat2x2(…)`, which is made of the scalar that all its arguments convert to.
    pub(super) fn construct_inferred_shape(
        &mut self,
        columns: u8,
        rows: u8,
        arguments: &[ExpressionId],
        span: Span,
    ) -> ExpressionId {
        let mut scalar = ABSTRACT_INT;
        let mut scalars = arguments
            .iter()
            .filter_map(|&argument| self.ty(argument).shape());
        if columns > 1 {
            scalar = ABSTRACT_FLOAT;
            if arguments.is_empty() {
                return self.fail(
                    span,
                    format!("an empty matrix needs its type, as in `mat{columns}x{rows}f()`"),
                );
            }
        } else if let Some(first) = scalars.next() {
            scalar = first.scalar;
        }
        for part in scalars {
            scalar = common_scalar(scalar, part.scalar).unwrap_or(scalar);
        }
        let shape = Shape {
            scalar,
            rows,
            columns,
        };
        self.construct(Type::Shaped(shape), arguments, span)
    }

    /// `array(…)`, whose elements have the type that all its arguments convert to.
    pub(super) fn construct_inferred_array(
        &mut self,
        arguments: &[ExpressionId],
        span: Span,
    ) -> ExpressionId {
        let Some(&first) = arguments.first() else {
            return self.fail(
                span,
                "an empty `array` needs its type, as in `array<f32, 4>()`",
            );
        };
        let mut element = self.ty(first);
        for &argument in arguments {
            if self.converts(element, self.ty(argument)) {
                element = self.ty(argument);
            }
        }
        let ty = self.array_of(element, Length::Fixed(arguments.len() as u32), span);
        self.construct(ty, arguments, span)
    }
}
