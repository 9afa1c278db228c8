//! The syntax that Vulkan's later extensions add: types that take arguments, and numbers of 16 bits.

use super::{Parsed, Parser};
use crate::syntax::{Arguments, Expression, ExpressionKind, Identifier};
use shaderscope_ir::Name;
use shaderscope_preprocess::{Literal, Symbol, TokenKind, precedence};
use shaderscope_tree::BinaryOperator;
use smallvec::smallvec;

impl Parser<'_> {
    /// Whether a type such as `coopmat<float, …>` starts here. The comma tells it from a comparison.
    pub(super) fn starts_generic(&self) -> bool {
        let is_generic = |word: Name| matches!(&self.names[word], "coopmat" | "tensorARM");
        self.ahead(1).is(Symbol::Less)
            && self.ahead(3).is(Symbol::Comma)
            && self.token().word().is_some_and(is_generic)
            && self.profile.may_be_for_vulkan()
    }

    /// Tells `coopmat<…> m` from the constructor `coopmat<…>(0)`.
    pub(super) fn generic_starts_declaration(&self) -> bool {
        let mut depth = 0;
        let mut distance = 2;
        loop {
            match self.ahead(distance).kind {
                TokenKind::Symbol(Symbol::OpenParen) => depth += 1,
                TokenKind::Symbol(Symbol::CloseParen) => depth -= 1,
                TokenKind::Symbol(Symbol::Greater) if depth == 0 => {
                    return !self.ahead(distance + 1).is(Symbol::OpenParen);
                }
                TokenKind::End | TokenKind::Symbol(Symbol::Semicolon) => return true,
                _ => {}
            }
            distance += 1;
        }
    }

    pub(super) fn generic(&mut self) -> Parsed<(Identifier, Arguments)> {
        let name = self.identifier("a type")?;
        let open = self.advance();
        let mut arguments = Arguments::new();
        while arguments.is_empty() || self.eat(Symbol::Comma) {
            // An argument takes only operators that bind tighter than the `>` which ends the list.
            let weakest = precedence(BinaryOperator::Greater) + 1;
            arguments.push(self.in_brackets(|parser| parser.binary(weakest))?);
        }
        self.close(Symbol::Greater, open)?;
        Ok((name, arguments))
    }

    /// Reads `1.5hf` as `float16_t(1.5)`, and so with the suffixes `s` and `us`.
    pub(super) fn sized_number(&mut self, text: Name) -> Option<ExpressionKind> {
        const SUFFIXES: [(&str, &str, &str); 3] = [
            ("hf", "HF", "float16_t"),
            ("us", "US", "uint16_t"),
            ("s", "S", "int16_t"),
        ];
        let text = &self.names[text];
        let (digits, type_name) = SUFFIXES.iter().find_map(|&(lower, upper, type_name)| {
            Some((
                text.strip_suffix(lower).or(text.strip_suffix(upper))?,
                type_name,
            ))
        })?;
        let literal = Literal::parse(digits).ok()?;
        let span = self.token().span;
        match (literal, type_name == "float16_t") {
            (
                Literal::Float {
                    has_suffix: false, ..
                },
                true,
            ) => {}
            (
                Literal::Integer {
                    value,
                    unsigned: false,
                    long: false,
                },
                false,
            ) => {
                if value > u16::MAX.into() {
                    self.report
                        .error(span, "this number does not fit in 16 bits");
                    return Some(ExpressionKind::Error);
                }
            }
            _ => return None,
        }
        let parts = [
            ExpressionKind::Name(self.names.intern(type_name)),
            ExpressionKind::Literal(literal),
        ];
        let [callee, number] =
            parts.map(|kind| self.syntax.expressions.push(Expression { kind, span }));
        Some(ExpressionKind::Call(callee, smallvec![number]))
    }
}
