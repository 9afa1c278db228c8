//! What the host of one of Skia's own programs settles at compile time: `sk_Caps`, `sk_Args`,
//! enums, and a fragment processor's keys and children.

use crate::builtins::CAPABILITIES;
use crate::check::Checker;
use crate::profile::words::Keyword;
use crate::qualifiers::{Qualifiers, Words};
use crate::syntax::{self, Declarator, ExpressionKind as Written, Identifier};
use shaderscope_ir::{Diagnostic, Scalar, Span};
use shaderscope_preprocess::Literal;
use shaderscope_tree::report::suggest;
use shaderscope_tree::types::{Child, Opaque, Type};
use shaderscope_tree::{BinaryOperator, ExpressionId, Storage, Symbol, VariableId};

const PROCESSOR: Type = Type::Opaque(Opaque::Child(Child::Processor));

impl Checker<'_> {
    /// The value that the options give to `name`.
    fn given(&mut self, name: &str, span: Span) -> Option<ExpressionId> {
        let text = self
            .options
            .defines
            .iter()
            .rev()
            .find(|(key, _)| key == name)?
            .1
            .trim();
        let (sign, digits) = text
            .strip_prefix('-')
            .map_or((1.0, text), |digits| (-1.0, digits));
        let (scalar, number) = match (digits, Literal::parse(digits)) {
            ("true" | "false", _) => (Scalar::Bool, f64::from(digits == "true")),
            (_, Ok(Literal::Integer { value, .. })) => (Scalar::Int, value as f64),
            (_, Ok(Literal::Float { value, .. })) => (Scalar::Float, value.into()),
            _ => {
                return Some(self.fail_at(
                    span,
                    format!("`{name}` is set to `{text}`, which is not a bool or a number"),
                ));
            }
        };
        Some(self.tree.add_literal(
            Type::vector(scalar, 1),
            &[scalar.encode(sign * number)],
            span,
        ))
    }

    fn given_as(&mut self, name: &str, ty: Type, default: bool, span: Span) -> ExpressionId {
        match self.given(name, span) {
            Some(value) => self.construct(ty, [value].into_iter().collect(), span),
            None => self.tree.add_literal(ty, &[default.into()], span),
        }
    }

    /// `sk_Caps.name` or `sk_Args.name`, if that is what this is.
    pub(in crate::check) fn setting(
        &mut self,
        base: syntax::ExpressionId,
        field: Identifier,
        span: Span,
    ) -> Option<ExpressionId> {
        let Written::Name(group) = self.syntax.expressions[base].kind else {
            return None;
        };
        let group = self.text(group);
        let member = self.text(field.name);
        let name = format!("{group}.{member}");
        Some(
            match (
                group,
                CAPABILITIES
                    .iter()
                    .find(|capability| capability.0 == member),
            ) {
                ("sk_Caps", Some(&(_, default))) => self.given_as(&name, Type::BOOL, default, span),
                ("sk_Caps", None) => {
                    let error = Diagnostic::error(
                        field.span,
                        format!("there is no capability named `{member}`"),
                    );
                    self.fail(suggest(
                        error,
                        member,
                        CAPABILITIES.map(|capability| capability.0),
                    ))
                }
                ("sk_Args", _) => self.given(&name, span).unwrap_or_else(|| {
                    self.fail(
                        Diagnostic::error(span, format!("`{name}` has no value"))
                            .help(format!("set it, as in `-D {name}=1`")),
                    )
                }),
                _ => return None,
            },
        )
    }

    /// An enum is another name for `int`, and its members are constants.
    pub(in crate::check) fn enumeration(&mut self, name: Identifier, members: &[Declarator]) {
        self.declare(name, Symbol::Type(Type::INT));
        // Inside the braces, an earlier member goes by its short name.
        let mut next = 0;
        let variables = self.in_scope(name.span, |checker| {
            let member = |member: &Declarator| {
                let given = member
                    .initializer
                    .and_then(|value| checker.constant_integer(value, "an enum's value"));
                let value = given.map_or(next, |(_, value)| value);
                next = value + 1;
                let qualifiers = Qualifiers {
                    words: Words::of(&[Keyword::Const]),
                    entries: Vec::new(),
                };
                let variable =
                    checker.add_variable(member.name, Type::INT, Storage::Private, qualifiers);
                checker.tree.variables[variable].initializer = Some(checker.tree.add_literal(
                    Type::INT,
                    &[Scalar::Int.encode(value as f64)],
                    member.name.span,
                ));
                let short = checker
                    .text(member.name.name)
                    .rsplit(':')
                    .next()
                    .unwrap_or_default()
                    .to_string();
                let short = checker.tree.names.intern(&short);
                checker.bind(
                    Identifier {
                        name: short,
                        ..member.name
                    },
                    Symbol::Variable(variable),
                );
                variable
            };
            members.iter().map(member).collect::<Vec<VariableId>>()
        });
        for (member, variable) in members.iter().zip(variables) {
            self.declare(member.name, Symbol::Variable(variable));
        }
    }

    /// A processor's `in` bool, integer or enum chooses between versions of its code, so it is a
    /// setting.
    pub(in crate::check) fn settle_parameter(&mut self, id: VariableId) {
        let variable = &self.tree[id];
        let is_choice = variable.ty == Type::BOOL || variable.ty.is_integer_scalar();
        if is_choice
            && self.variable_qualifiers[id].has(Keyword::In)
            && !self.variable_qualifiers[id].has(Keyword::Uniform)
        {
            let value = self.given_as(
                &format!("sk_Args.{}", self.text(variable.name)),
                variable.ty,
                false,
                variable.span,
            );
            let variable = &mut self.tree.variables[id];
            variable.storage = Storage::Private;
            variable.initializer = Some(value);
            self.variable_qualifiers[id].words = Words::of(&[Keyword::Const]);
        }
    }

    /// `child == null`, or `!=`. Here every child is present.
    pub(in crate::check) fn null_test(
        &mut self,
        operator: BinaryOperator,
        child: ExpressionId,
        other: syntax::ExpressionId,
        span: Span,
    ) -> Option<ExpressionId> {
        let is_test = self.ty(child) == PROCESSOR
            && matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual);
        if !is_test {
            return None;
        }
        let Written::Name(name) = self.syntax.expressions[other].kind else {
            return None;
        };
        if self.text(name) != "null" {
            return None;
        }
        let holds = operator == BinaryOperator::NotEqual;
        Some(self.tree.add_literal(Type::BOOL, &[holds.into()], span))
    }

    /// Answers what a processor may ask about a child. The texture that stands in for one has none
    /// of these properties.
    pub(in crate::check) fn child_property(
        &mut self,
        child: Type,
        field: Identifier,
        span: Span,
    ) -> Option<ExpressionId> {
        const PROPERTIES: [&str; 4] = [
            "preservesOpaqueInput",
            "compatibleWithCoverageAsAlpha",
            "hasConstantOutputForConstantInput",
            "usesLocalCoords",
        ];
        if child != PROCESSOR || !PROPERTIES.contains(&self.text(field.name)) {
            return None;
        }
        Some(self.tree.add_literal(Type::BOOL, &[0], span))
    }
}
