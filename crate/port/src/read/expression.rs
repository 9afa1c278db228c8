//! Expressions.

use super::Reader;
use crate::Language;
use crate::program::{Expression, Form, Kind, binary, convert, sequence, swizzle};
use shaderscope_ir::{Diagnostic, Scalar, Span, limits};
use shaderscope_tree::BinaryOperator::{BitAnd, ShiftLeft, ShiftRight};
use shaderscope_tree::types::Type;
use shaderscope_tree::{
    BinaryOperator, ExpressionId, ExpressionKind, Storage, UnaryOperator, VariableId,
};

impl Reader<'_> {
    pub(super) fn expression(&mut self, id: ExpressionId) -> Expression {
        let written = &self.tree[id];
        let span = written.span;
        let ty = self.ty(written.ty, span);
        self.work += 1;
        if self.depth == limits::NESTING || self.work > limits::COMPONENTS {
            let message = format!(
                "this is too large to port: the limits are {} operators in a row, and {} in all",
                limits::NESTING,
                limits::COMPONENTS
            );
            let error = Diagnostic::error(span, message).help("split it into several statements");
            self.program.report(error);
            return Expression::zero(ty);
        }
        if matches!(written.kind, ExpressionKind::Literal) || self.must_fold(id) {
            return self.folded(id, ty);
        }
        self.depth += 1;
        let mut expression = self.by_kind(id, ty);
        // What a needless conversion leaves keeps its own place, which may be that of a macro.
        let is_converted =
            matches!(&written.kind, ExpressionKind::Construct(parts) if parts.len() == 1);
        if !is_converted || expression.kind == Kind::Construct || expression.span.file.is_none() {
            expression.span = span;
        }
        self.depth -= 1;
        if let (Some(from), Some(to)) = (written.ty.shape(), expression.shape())
            && let Some(components) = self.tree.fixed_constant(id)
        {
            let narrow = |&bits| match from.scalar == to.scalar {
                true => bits,
                false => to.scalar.encode(from.scalar.decode(bits)),
            };
            expression.value = Some(components.iter().map(narrow).collect());
        }
        float_steps(expression)
    }

    pub(super) fn expressions(&mut self, ids: &[ExpressionId]) -> Vec<Expression> {
        ids.iter().map(|&id| self.expression(id)).collect()
    }

    fn by_kind(&mut self, id: ExpressionId, ty: Type) -> Expression {
        let tree = self.tree;
        let span = tree[id].span;
        let kind = match tree[id].kind {
            ExpressionKind::Variable(variable) => return self.use_of(variable),
            ExpressionKind::AddressOf(place)
            | ExpressionKind::Dereference(place)
            | ExpressionKind::Unary(UnaryOperator::Plus, place) => return self.expression(place),
            ExpressionKind::Construct(ref parts) => return self.construct(id, ty, parts),
            ExpressionKind::BuiltIn(overload, ref arguments) => {
                return self.built_in(&tree[overload], arguments, ty, span);
            }
            ExpressionKind::With(ref variables, body) => {
                let mut steps = Vec::new();
                for &variable in variables {
                    if let Some((variable, value)) = self.local(variable, &mut steps) {
                        steps.push(Expression::declare(variable, value));
                    }
                }
                return sequence(steps, self.expression(body));
            }
            ExpressionKind::Swizzle(vector, ref lanes) => {
                let mut chosen = swizzle(self.expression(vector), lanes);
                if let Kind::Swizzle(_, is_color) = &mut chosen.kind {
                    let letters = self
                        .text
                        .at(span)
                        .rsplit_once('.')
                        .map_or("x", |(_, letters)| letters);
                    *is_color = letters.chars().all(|letter| "rgba".contains(letter));
                }
                return chosen;
            }
            ExpressionKind::Member(whole, position) => match self.split_block(whole) {
                Some(block) => return self.use_of_part(block, position),
                None => Kind::Member(position),
            },
            ExpressionKind::Index(whole, position) => {
                match (self.color_array(whole), tree.integer(position)) {
                    (Some(colors), Some(position)) => {
                        return self.use_of_part(colors, position as u32);
                    }
                    _ => Kind::Index,
                }
            }
            ExpressionKind::Unary(operator, _) => Kind::Unary(operator),
            ExpressionKind::Binary(operator, ..) => Kind::Binary(operator),
            ExpressionKind::Assign {
                operator,
                gives_old,
                ..
            } => Kind::Assign(operator, self.form(id, gives_old)),
            ExpressionKind::Conditional(..) => Kind::Conditional,
            ExpressionKind::Length(_) => Kind::Length,
            // A geometry shader's `Append` gets its parameter only if that shader is the entry point.
            ExpressionKind::Call(function, ref arguments)
                if arguments.len() != tree[function].parameters.len() =>
            {
                let advice = "port a vertex, a fragment or a compute shader";
                self.program.refuse(span, "a stream of vertices", advice);
                return Expression::zero(ty);
            }
            ExpressionKind::Call(function, _) => Kind::Call(self.function(function, span)),
            _ => {
                self.program
                    .refuse(span, "a string or a subroutine", "call the function itself");
                return Expression::zero(ty);
            }
        };
        let mut expression = Expression::new(kind, self.expressions(&tree[id].kind.operands()), ty);
        if let Kind::Binary(operator) | Kind::Assign(Some(operator), _) = expression.kind
            && operator != BinaryOperator::Comma
        {
            for (side, other) in [(1, 0), (0, 1)] {
                if expression.operands[other].is_vector() {
                    undo_splat(&mut expression.operands[side]);
                }
            }
        }
        if let Kind::Binary(ShiftLeft | ShiftRight)
        | Kind::Assign(Some(ShiftLeft | ShiftRight), _) = expression.kind
        {
            self.drop_needless_mask(&mut expression.operands[1]);
        }
        if expression.kind == Kind::Length {
            expression.ty = Type::UINT;
            return convert(
                expression,
                ty.shape().map_or(Scalar::Uint, |shape| shape.scalar),
            );
        }
        expression
    }

    /// HLSL's front end writes `count & 31` into each shift, which no author would.
    fn drop_needless_mask(&self, masked: &mut Expression) {
        if self.program.from != Language::Hlsl || masked.kind != Kind::Binary(BitAnd) {
            return;
        }
        let target_masks = matches!(self.program.to, Language::Wgsl | Language::Hlsl);
        let is_needless = match &masked.operands[0].value {
            Some(count) => Some(count) == masked.value.as_ref(),
            None => target_masks && masked.operands[1].is_always(|mask| mask == 31.0),
        };
        if is_needless {
            *masked = masked.operands[0].take();
            undo_splat(masked);
        }
    }

    fn form(&self, id: ExpressionId, gives_old: bool) -> Form {
        let written = self
            .text
            .at(self.tree[id].span)
            .trim_end_matches([';', ' ']);
        let ExpressionKind::Assign {
            operator: Some(operator),
            value,
            ..
        } = self.tree[id].kind
        else {
            return Form::Plain;
        };
        let step = operator.text().repeat(2);
        let is_step = self.tree[value].constant.is_some() && !written.contains('=');
        if gives_old {
            Form::Postfix
        } else if is_step && written.starts_with(&step) {
            Form::Prefix
        } else if is_step && written.ends_with(&step) {
            // It is a statement of WGSL, so its value is never used.
            Form::Postfix
        } else {
            Form::Plain
        }
    }

    fn use_of(&mut self, variable: VariableId) -> Expression {
        if let Some(place) = self.aliases.get(&variable) {
            let mut place = place.clone();
            place.move_to(Span::NOWHERE);
            return place;
        }
        let variable = self.variable(variable);
        self.program.name(variable)
    }

    fn use_of_part(&mut self, block: VariableId, position: u32) -> Expression {
        if !self.parts.contains_key(&(block, position)) {
            self.split(block);
        }
        let part = self.part(block, position);
        self.program.name(part)
    }

    fn split_block(&self, whole: ExpressionId) -> Option<VariableId> {
        match self.tree[whole].kind {
            ExpressionKind::Variable(block) if self.is_split(block) => Some(block),
            _ => None,
        }
    }

    /// `gl_FragData`, if that is what the expression is.
    fn color_array(&self, whole: ExpressionId) -> Option<VariableId> {
        let ExpressionKind::Variable(id) = self.tree[whole].kind else {
            return None;
        };
        let variable = &self.tree[id];
        let is_color = variable.storage == Storage::Output && variable.built_in.is_none();
        Some(id).filter(|_| is_color && variable.ty.is_array() && self.tree.is_built_in(id))
    }

    /// A local and its value. A pointer or a resource becomes another name for its place, whose
    /// indexes are computed in `steps`.
    pub(super) fn local(
        &mut self,
        id: VariableId,
        steps: &mut Vec<Expression>,
    ) -> Option<(VariableId, Option<Expression>)> {
        let written = &self.tree[id];
        if let (Type::Pointer(_) | Type::Opaque(_), Some(value)) = (written.ty, written.initializer)
        {
            let mut place = self.expression(value);
            while place.kind == Kind::Binary(BinaryOperator::Comma) {
                steps.push(place.operands[0].take());
                place = place.operands[1].take();
            }
            self.program.pin(&mut place, steps);
            self.aliases.insert(id, place);
            return None;
        }
        if !self.has_narrow_type(id) {
            return None;
        }
        let variable = self.variable(id);
        Some((
            variable,
            written
                .initializer
                .map(|value| self.initializer(value, variable)),
        ))
    }

    /// Afterwards the parts of a scalar, a vector or a matrix are made of its own kind of scalar.
    fn construct(&mut self, id: ExpressionId, ty: Type, parts: &[ExpressionId]) -> Expression {
        let tree = self.tree;
        let Some(&first) = parts.first() else {
            return Expression::zero(ty);
        };
        let is_implicit = parts.len() == 1 && tree[first].span == tree[id].span;
        let Some(shape) = ty.shape() else {
            let converts = parts.len() == 1
                && tree.types.contents(tree[first].ty).depth
                    == tree.types.contents(tree[id].ty).depth;
            if !converts || matches!(ty, Type::Opaque(_)) {
                return Expression::construct(ty, self.expressions(parts));
            }
            let value = self.expression(first);
            return if value.ty == ty {
                value
            } else {
                self.folded(id, ty)
            };
        };
        if let Some(wide) = tree[id].ty.shape().filter(|_| self.is_wide(tree[id].ty))
            && tree[id].constant.is_none()
            && tree.types.contents(tree[first].ty).has(|from| {
                from.width() < 64
                    && from.is_float() == wide.scalar.is_float()
                    && from != Scalar::Bool
            })
        {
            self.refuse_width(wide.scalar, tree[id].span);
        }
        let mut operands: Vec<_> = parts
            .iter()
            .map(|&part| self.converted(part, shape.scalar))
            .collect();
        if operands.len() == 1 && operands[0].ty == ty {
            let only = operands.remove(0);
            let is_implicit = only.is_implicit && is_implicit;
            return Expression {
                is_implicit,
                ..only
            };
        }
        Expression {
            is_implicit,
            ..Expression::construct(ty, operands)
        }
    }
}

/// Gives back the scalar that the author wrote, where a front end has spread it over a vector.
pub fn undo_splat(value: &mut Expression) {
    if value.is_implicit && value.is_splat() {
        *value = value.operands[0].take();
    }
}

/// Turns `(step, a).x` into `(step, a.x)`, so that a place is never a comma.
fn float_steps(mut expression: Expression) -> Expression {
    let has_place = expression.is_part() || matches!(expression.kind, Kind::Assign(..));
    if !has_place || expression.operands[0].kind != Kind::Binary(BinaryOperator::Comma) {
        return expression;
    }
    let span = expression.span;
    let mut comma = expression.operands[0].take();
    expression.operands[0] = comma.operands[1].take();
    binary(
        BinaryOperator::Comma,
        comma.operands[0].take(),
        float_steps(expression),
    )
    .at(span)
}
