//! Expressions: the dispatch on their syntax, and the simplest kinds.

use super::Checker;
use crate::Dialect;
use crate::profile::words::Keyword;
use crate::profile::{feature, sksl_rule};
use crate::qualifiers::Layout;
use crate::syntax::{self, ExpressionKind as Written, Identifier};
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_ir::{Diagnostic, Scalar, Span, limits};
use shaderscope_preprocess::Literal;
use shaderscope_tree::report::too_deep;
use shaderscope_tree::types::Type;
use shaderscope_tree::{Expression, ExpressionId, ExpressionKind, Storage, Symbol, VariableId};
use smallvec::smallvec;

impl Checker<'_> {
    /// Adds an expression to the tree, and folds it if it is constant.
    pub(super) fn add(&mut self, kind: ExpressionKind, ty: Type, span: Span) -> ExpressionId {
        self.folder
            .add_expression(&mut self.tree, kind, ty, span, self.report)
    }

    /// An expression whose value is read.
    pub(super) fn value(&mut self, written: syntax::ExpressionId) -> ExpressionId {
        let expression = self.expression(written);
        self.read(expression)
    }

    /// Checks that the value of `expression` can be read.
    pub(super) fn read(&mut self, expression: ExpressionId) -> ExpressionId {
        let ty = self.ty(expression);
        let span = self.span(expression);
        if matches!(ty, Type::Array(_) | Type::Struct(_)) {
            if self.tree.types.as_block(ty).is_some() {
                return self.fail_at(span, "a block is not a value: use one of its members");
            } else if self.tree.types.is_unsized(ty) {
                return self.fail_at(span, "this array has no size, so it can only be indexed");
            } else if self.within_size_limit(ty, span) == Type::Error {
                return self.poison(span);
            }
        }
        if self.has_write_only
            && !self.tree.types.has_resources(ty)
            && self.is_qualified(expression, Keyword::WriteOnly)
        {
            return self.fail_at(span, "this is `writeonly`, so it cannot be read");
        }
        expression
    }

    /// An expression that may also be written to, or be taken apart.
    pub(super) fn expression(&mut self, written: syntax::ExpressionId) -> ExpressionId {
        // The parser bounds each kind of nesting, but brackets with selections between them
        // multiply.
        if self.expression_depth > 4 * limits::NESTING {
            let failed = self.fail(too_deep(
                self.syntax.expressions[written].span,
                "expressions",
            ));
            self.report.close();
            return failed;
        }
        self.expression_depth += 1;
        let expression = self.dispatch(written);
        self.expression_depth -= 1;
        expression
    }

    fn dispatch(&mut self, written: syntax::ExpressionId) -> ExpressionId {
        let syntax::Expression { kind, span } = &self.syntax.expressions[written];
        let span = *span;
        match *kind {
            Written::Error => self.poison(span),
            Written::Name(name) => self.name(Identifier { name, span }),
            Written::Literal(literal) => self.written_literal(literal, span),
            Written::String(text) if self.has(feature::STRINGS) => {
                self.add(ExpressionKind::Text(text), Type::Text, span)
            }
            Written::String(_) => self.fail_at(span, "a shader has no strings"),
            Written::Generic(..) => self.fail_at(span, "this is a type, not a value"),
            Written::Unary(operator, operand) => self.unary(operator, operand, span),
            Written::Step {
                operator,
                target,
                is_postfix,
            } => self.step(operator, target, is_postfix, span),
            Written::Binary(..) => self.binary_chain(written),
            Written::Assign(operator, at, target, value) => {
                self.assign(operator, at, [target, value], span)
            }
            Written::Conditional(condition, accept, reject) => {
                self.conditional([condition, accept, reject], span)
            }
            Written::Call(callee, ref arguments) => self.call(callee, arguments, span),
            Written::Index(base, index) => self.index(base, index, span),
            Written::Field(base, field) => self.field(base, field, span),
            Written::InitializerList(_) => {
                self.fail_at(span, "a list in braces can only initialize a variable")
            }
        }
    }

    fn name(&mut self, identifier: Identifier) -> ExpressionId {
        let Identifier { name, span } = identifier;
        let what = match self.lookup(name, span) {
            Some(Symbol::Variable(variable)) => {
                let value = self.variable_use(variable, span);
                let is_position = self.tree[variable].built_in == Some(BuiltIn::FragCoord);
                let is_flat = is_position
                    && self.profile.dialect == Dialect::Shadertoy
                    && span.file.is_some();
                return if is_flat {
                    self.on_flat_quad(value, span)
                } else {
                    value
                };
            }
            Some(Symbol::Member(block, position)) => {
                let block = self.variable_use(block, span);
                return self.member(block, position, span);
            }
            Some(Symbol::Type(_)) => "a type",
            Some(Symbol::Block(_)) => "the name of a block",
            None if self.built_in_functions(name).next().is_none() => {
                self.unknown(identifier, "variable");
                return self.poison(span);
            }
            Some(Symbol::Function(_)) | None => "a function",
        };
        self.fail_at(
            span,
            format!("`{}` is {what}, not a value", self.text(name)),
        )
    }

    /// `gl_FragCoord` with a `z` of 0.5 and a `w` of 1. It has those on Shadertoy, whatever
    /// triangle a host draws here.
    fn on_flat_quad(&mut self, position: ExpressionId, span: Span) -> ExpressionId {
        let [pair, whole] = [2, 4].map(|lanes| Type::vector(Scalar::Float, lanes));
        let pixel = self.add(
            ExpressionKind::Swizzle(position, smallvec![0, 1]),
            pair,
            span,
        );
        let depth = self.tree.add_literal(
            pair,
            &[0.5, 1.0].map(|number| Scalar::Float.encode(number)),
            span,
        );
        self.add(
            ExpressionKind::Construct(smallvec![pixel, depth]),
            whole,
            span,
        )
    }

    /// An expression that names a variable. That of a `const` variable is as constant as its
    /// initializer.
    pub(super) fn variable_use(&mut self, id: VariableId, span: Span) -> ExpressionId {
        self.tree.variables[id].is_used = true;
        let expression = self.add(ExpressionKind::Variable(id), self.tree[id].ty, span);
        let variable = &self.tree[id];
        let is_const = self.variable_qualifiers[id].has(Keyword::Const)
            && matches!(variable.storage, Storage::Local | Storage::Private);
        if is_const && let Some(initializer) = variable.initializer {
            let Expression {
                ty,
                constant,
                is_specialized,
                ..
            } = self.tree[initializer];
            if ty == Type::Error {
                return self.poison(span);
            }
            if constant.is_some() {
                let used = &mut self.tree.expressions[expression];
                used.constant = constant;
                used.is_specialized =
                    is_specialized || self.variable_qualifiers[id].has_layout(Layout::ConstantId);
            }
        }
        expression
    }

    fn written_literal(&mut self, literal: Literal, span: Span) -> ExpressionId {
        let (scalar, bits, needed, what) = match literal {
            Literal::Bool(truth) => (Scalar::Bool, truth.into(), feature::ALWAYS, ""),
            Literal::Float {
                value: f32::INFINITY,
                ..
            } if self.profile.follows(sksl_rule::FINITE_LITERALS) => {
                return self.fail_at(span, "this number is too large for a `float`");
            }
            Literal::Float { value, has_suffix } => {
                let needed = if has_suffix {
                    feature::FLOAT_SUFFIX
                } else {
                    feature::ALWAYS
                };
                (
                    Scalar::Float,
                    value.to_bits().into(),
                    needed,
                    "the suffix `f`",
                )
            }
            Literal::Double(value) => (
                Scalar::Double,
                value.to_bits(),
                feature::DOUBLES,
                "the suffix `lf`",
            ),
            Literal::Integer {
                value,
                unsigned,
                long: true,
            } => (
                Scalar::integer(64, !unsigned),
                value,
                feature::INT64,
                "the suffix `l`",
            ),
            Literal::Integer {
                value: 0x1_0000_0000..,
                ..
            } => {
                return self.fail_at(span, "this number does not fit in 32 bits");
            }
            // In a runtime effect only its size tells an integer's type, until its use does.
            Literal::Integer { value, .. }
                if self.profile.follows(sksl_rule::LITERALS_TYPED_BY_SIZE) =>
            {
                (
                    Scalar::integer(32, value < 1 << 31),
                    value,
                    feature::ALWAYS,
                    "",
                )
            }
            Literal::Integer {
                value,
                unsigned: true,
                ..
            } => (Scalar::Uint, value, feature::MODERN, "the suffix `u`"),
            Literal::Integer { value, .. } => (Scalar::Int, value, feature::ALWAYS, ""),
        };
        self.require(needed, what, span);
        let id = self
            .tree
            .add_literal(Type::vector(scalar, 1), &[bits], span);
        if self.sources.live_number == Some(span) {
            self.tree.live_literals.push(id);
        }
        id
    }

    /// Checks an expression that must be a constant integer. `what` says what it is for, in a
    /// message.
    pub(super) fn constant_integer(
        &mut self,
        written: syntax::ExpressionId,
        what: &str,
    ) -> Option<(ExpressionId, i64)> {
        let expression = self.value(written);
        let expression = self.widen_integer(expression);
        let ty = self.ty(expression);
        let span = self.span(expression);
        if let Some(value) = self.tree.integer(expression) {
            return Some((expression, value));
        }
        if ty.is_integer_scalar() {
            let error = Diagnostic::error(span, format!("{what} must be a constant expression"));
            self.report.add(self.blame_variable_part(error, expression));
        } else if ty != Type::Error {
            self.error(
                span,
                format!("{what} must be an integer, and this is {}", self.quoted(ty)),
            );
        }
        None
    }

    /// Labels the smallest part of an expression that keeps it from being constant.
    pub(super) fn blame_variable_part(
        &self,
        error: Diagnostic,
        expression: ExpressionId,
    ) -> Diagnostic {
        let culprit = |&part: &ExpressionId| {
            self.tree[part]
                .kind
                .operands()
                .into_iter()
                .find(|&operand| self.tree[operand].constant.is_none())
        };
        match std::iter::successors(Some(expression), culprit)
            .last()
            .map(|part| self.span(part))
        {
            Some(part) if part != error.span => error.label(part, "this is not constant"),
            _ => error,
        }
    }
}
