//! The code of the longer rules that SkSL has and GLSL lacks. [`sksl_rule`] lists all the rules,
//! and the shared checker calls these where they apply.

mod limits;
mod loops;
mod names;
mod settings;

use super::Checker;
use crate::builtins::EVAL;
use crate::profile::sksl_rule;
use crate::profile::words::Keyword;
use crate::qualifiers::{Layout, Qualifiers, Words};
use crate::syntax::{self, BaseType, Identifier, Item, StatementKind as Written, TypeSpecifier};
use shaderscope_ir::{Diagnostic, Scalar, Shape, Span};
use shaderscope_tree::types::{Child, Opaque, Type};
use shaderscope_tree::{
    Arguments, BinaryOperator, Direction, ExpressionId, ExpressionKind, FunctionId, Lanes, Storage,
    VariableId,
};
use smallvec::smallvec;

impl Checker<'_> {
    /// `half` and `short` are `mediump float` and `mediump int`.
    pub(super) fn mark_half(&mut self, specifier: &TypeSpecifier, qualifiers: &mut Qualifiers) {
        if let BaseType::Named(name) = specifier.base
            && self.profile.follows(sksl_rule::HALF_TYPES)
            && is_half_name(self.text(name.name))
        {
            if qualifiers.words.has_any(Words::PRECISION) {
                self.error(
                    specifier.span,
                    format!("`{}` already has a precision", self.text(name.name)),
                );
            }
            qualifiers.words = qualifiers.words.and(&[Keyword::MediumP]);
        }
    }

    /// Whether a value is made of halves, which matters only in choosing between overloads that
    /// differ in nothing else.
    pub(super) fn is_half(&self, expression: ExpressionId) -> bool {
        let mut pending = vec![expression];
        let mut has_half = false;
        while let Some(part) = pending.pop() {
            let is_half = match self.tree[part].kind {
                _ if self.tree[part].is_literal => continue,
                ExpressionKind::Variable(_) | ExpressionKind::Member(..) => {
                    self.is_qualified(part, Keyword::MediumP)
                }
                ExpressionKind::Call(function, _) => {
                    self.tree[function].attributes.has_relaxed_precision
                }
                ExpressionKind::Construct(_) => is_half_name(self.written(self.span(part))),
                ExpressionKind::Index(whole, _) => {
                    pending.push(whole);
                    continue;
                }
                ref kind => {
                    pending.extend(
                        kind.operands()
                            .into_iter()
                            .filter(|&operand| self.ty(operand) != Type::BOOL),
                    );
                    continue;
                }
            };
            if !is_half {
                return false;
            }
            has_half = true;
        }
        has_half
    }

    /// A swizzle with `0` or `1` in it, as a vector that is built first and then swizzled.
    pub(super) fn swizzle_with_constants(
        &mut self,
        base: ExpressionId,
        shape: Shape,
        field: Identifier,
        span: Span,
    ) -> ExpressionId {
        let text = self.text(field.name).to_string();
        let (letters, digits): (String, String) = text
            .chars()
            .partition(|character| !matches!(character, '0' | '1'));
        let lanes = match self.lanes(&letters, shape) {
            _ if text.len() > 4 => {
                return self.fail_at(field.span, "a swizzle has at most four components");
            }
            _ if letters.is_empty() => {
                return self.fail_at(field.span, "a swizzle must name at least one component");
            }
            _ if self.profile.follows(sksl_rule::SWIZZLE_CONSTANT_LAST)
                && (!text.starts_with(&letters) || digits.len() > 1) =>
            {
                return self.fail_at(
                    field.span,
                    "only the last component of a swizzle can be a constant",
                );
            }
            Ok(lanes) => lanes,
            Err(message) => return self.fail_at(field.span, message),
        };
        let named = lanes.len() as u8;
        let ty = Type::vector(shape.scalar, text.len() as u8);
        let mut parts: Arguments = smallvec![self.add(
            ExpressionKind::Swizzle(base, lanes),
            Type::vector(shape.scalar, named),
            span
        )];
        for digit in digits.chars() {
            parts.push(self.tree.add_literal(
                Type::vector(shape.scalar, 1),
                &[shape.scalar.encode(f64::from(digit == '1'))],
                span,
            ));
        }
        let mut next = [0, named];
        let position = |character: char| {
            let next = &mut next[usize::from(character.is_ascii_digit())];
            std::mem::replace(next, *next + 1)
        };
        let order: Lanes = text.chars().map(position).collect();
        let whole = self.add(ExpressionKind::Construct(parts), ty, span);
        if order.is_sorted() {
            whole
        } else {
            self.add(ExpressionKind::Swizzle(whole, order), ty, span)
        }
    }

    /// `child.eval(…)`
    pub(super) fn evaluate_child(
        &mut self,
        child: ExpressionId,
        method: Identifier,
        mut arguments: Arguments,
        span: Span,
    ) -> ExpressionId {
        arguments.insert(0, child);
        let name = self.tree.names.intern(EVAL);
        self.call_by_name(Identifier { name, ..method }, arguments, span)
    }

    /// A fragment processor's child runs at the same pixel as its parent.
    pub(super) fn add_pixel_position(&mut self, arguments: &mut Arguments) {
        let name = self.tree.names.intern("sk_FragCoord");
        if arguments
            .first()
            .is_some_and(|&child| self.ty(child) == Type::Opaque(Opaque::Child(Child::Processor)))
            && let Some(variable) = self.built_in_variable(name, Span::NOWHERE)
        {
            let position = self.variable_use(variable, Span::NOWHERE);
            arguments.insert(
                1,
                self.add(
                    ExpressionKind::Swizzle(position, smallvec![0, 1]),
                    Type::vector(Scalar::Float, 2),
                    Span::NOWHERE,
                ),
            );
        }
    }

    /// SkSL's constructors drop no components, and in 2019 did not mix bools with numbers.
    pub(super) fn sksl_constructor_problem(
        &self,
        ty: Type,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<Diagnostic> {
        let shapes: Vec<Shape> = arguments
            .iter()
            .filter_map(|&argument| self.ty(argument).shape())
            .collect();
        let given: usize = shapes.iter().map(|shape| shape.components()).sum();
        let is_bool = |shape: &Shape| shape.scalar == Scalar::Bool;
        let message = match ty {
            Type::Struct(_) if self.profile.follows(sksl_rule::FEW_CONSTRUCTORS) => {
                format!(
                    "{} has no constructor in a {}",
                    self.quoted(ty),
                    self.profile.kind.description()
                )
            }
            Type::Shaped(shape)
                if self.profile.follows(sksl_rule::FEW_CONSTRUCTORS)
                    && shapes.iter().any(|part| {
                        is_bool(part) != is_bool(&shape) && (is_bool(&shape) || !shape.is_scalar())
                    }) =>
            {
                format!(
                    "{} cannot be made from a mix of bools and numbers",
                    self.quoted(ty)
                )
            }
            Type::Shaped(shape)
                if shape.is_matrix() && shapes.iter().all(|part| part.is_matrix()) =>
            {
                return None;
            }
            Type::Shaped(shape) if given > shape.components() => {
                let message = format!(
                    "{} takes {} components, but is given {given}",
                    self.quoted(ty),
                    shape.components()
                );
                return Some(
                    Diagnostic::error(span, message)
                        .help("SkSL drops none: choose them with a swizzle"),
                );
            }
            _ => return None,
        };
        Some(Diagnostic::error(span, message))
    }

    /// Prepares a literal that is too large for an `int` to be negated. 2147483648 becomes an
    /// `int`, since its negative fits, and a larger one becomes a `float`.
    pub(super) fn signed_literal(&mut self, literal: ExpressionId) -> ExpressionId {
        if !self.tree[literal].is_literal {
            return literal;
        }
        match self.tree.integer(literal) {
            Some(0x8000_0000) => self.convert(literal, Type::INT),
            Some(0x8000_0001..) => self.convert(literal, Type::FLOAT),
            _ => literal,
        }
    }

    pub(super) fn check_divisor(&mut self, operator: BinaryOperator, divisor: ExpressionId) {
        if !matches!(operator, BinaryOperator::Divide | BinaryOperator::Remainder) {
            return;
        }
        let Some(shape) = self.ty(divisor).shape() else {
            return;
        };
        // A processor's settings are zero only until the host gives them values.
        let is_final =
            !self.profile.follows(sksl_rule::LATE_SETTINGS) || self.tree[divisor].is_literal;
        let is_zero = |components: &[u64]| {
            components
                .iter()
                .any(|&bits| shape.scalar.decode(bits) == 0.0)
        };
        if is_final && self.tree.fixed_constant(divisor).is_some_and(is_zero) {
            self.error(self.span(divisor), "division by zero");
        }
    }

    /// `(c ? a : b) = value`, as a choice between two assignments.
    pub(super) fn assign_either(
        &mut self,
        operator: Option<BinaryOperator>,
        at: Span,
        [condition, accept, reject, value]: [ExpressionId; 4],
        span: Span,
    ) -> ExpressionId {
        let [accept, reject] =
            [accept, reject].map(|target| self.assign_to(operator, at, target, value, span));
        match self.tree.fixed_constant(condition) {
            Some([1]) => accept,
            Some(_) => reject,
            None if self.ty(accept) != self.ty(reject) => self.poison(span),
            None => self.add(
                ExpressionKind::Conditional(condition, accept, reject),
                self.ty(accept),
                span,
            ),
        }
    }

    /// Skia wants braces round a declaration that is the body of a branch or a loop.
    pub(super) fn check_scoped(&mut self, body: &syntax::Statement) {
        if matches!(&body.kind, Written::Declaration(item) if matches!(**item, Item::Variables(_)))
        {
            self.report.add(
                Diagnostic::error(body.span, "this variable needs a scope of its own")
                    .help("put it in braces"),
            );
        }
    }

    pub(super) fn check_sksl_variable(&mut self, id: VariableId) {
        let variable = &self.tree[id];
        let ty = variable.ty;
        let span = variable.span;
        let element = self.tree.types.innermost(ty);
        let is_color = matches!(
            element,
            Type::Shaped(Shape {
                scalar: Scalar::Float,
                columns: 1,
                rows: 3 | 4
            })
        );
        let is_plain = element.shape().is_some_and(|shape| match shape.scalar {
            Scalar::Float => !shape.is_matrix() || shape.rows == shape.columns,
            Scalar::Int => !self.variable_qualifiers[id]
                .words
                .has_any(Words::of(&[Keyword::LowP, Keyword::MediumP])),
            _ => false,
        });
        let is_first_output = [Layout::Location, Layout::Index]
            .iter()
            .all(|&key| self.variable_qualifiers[id].layout(key) == Some(0));
        let problem = if self.variable_qualifiers[id].has_layout(Layout::Color) && !is_color {
            "`layout(color)` needs three or four floats".into()
        } else if self.profile.follows(sksl_rule::PLAIN_UNIFORMS)
            && variable.storage == Storage::Uniform
            && !is_plain
            && !matches!(ty, Type::Opaque(Opaque::Child(_)) | Type::Error)
        {
            format!(
                "a runtime effect cannot have a uniform of this type: \
                 {} is not made of `float`, `half` or `int`, or is not square",
                self.quoted(ty)
            )
        } else if variable.storage == Storage::Output
            && self.profile.kind.is_fragment()
            && is_first_output
        {
            "location 0, index 0 belongs to `sk_FragColor`".into()
        } else if ["sk_Caps", "sk_Args"].contains(&self.text(variable.name)) {
            format!("`{}` is reserved", self.text(variable.name))
        } else {
            return;
        };
        self.error(span, problem);
    }

    pub(super) fn check_out_parameters(&mut self, id: FunctionId) {
        let is_unassigned = |&&parameter: &&VariableId| {
            self.tree.direction(parameter) == Direction::Out && !self.tree[parameter].is_assigned
        };
        if let Some(&parameter) = self.tree[id].parameters.iter().find(is_unassigned) {
            let parameter = &self.tree[parameter];
            self.error(
                parameter.span,
                format!(
                    "the `out` parameter `{}` is never assigned",
                    self.text(parameter.name)
                ),
            );
        }
    }
}

fn is_half_name(text: &str) -> bool {
    let rest = ["half", "short", "ushort"]
        .iter()
        .find_map(|name| text.strip_prefix(name));
    rest.is_some_and(|rest| {
        !rest.starts_with(|next: char| next.is_ascii_alphabetic() || next == '_')
    })
}
