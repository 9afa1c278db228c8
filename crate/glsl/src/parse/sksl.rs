//! What only SkSL's older kinds of program have: enums, and the C++ that a fragment processor
//! carries for its host.

use super::{Parsed, Parser};
use crate::profile::sksl_rule;
use crate::syntax::{Declarator, Identifier, Item, Section};
use shaderscope_ir::{Diagnostic, Name, Span, leave_to_full_module};
use shaderscope_preprocess::{Symbol, TokenKind};
use shaderscope_tree::BinaryOperator;

impl Parser<'_> {
    fn is_word(&self, distance: usize, text: &str) -> bool {
        self.ahead(distance)
            .word()
            .is_some_and(|word| &self.names[word] == text)
    }

    pub(super) fn starts_enum(&self) -> bool {
        self.profile.follows(sksl_rule::ENUMS)
            && self.is_word(0, "enum")
            && self.is_word(1, "class")
    }

    /// `enum class Mode { kFirst, kSecond = 4 };`, whose members are named `Mode::kFirst` and so
    /// on.
    pub(super) fn enumeration(&mut self) -> Parsed<Item> {
        self.at += 2;
        let name = self.identifier("the enum's name")?;
        self.expect(Symbol::OpenBrace)?;
        let mut members = Vec::new();
        while !self.is(Symbol::CloseBrace) {
            let member = self.identifier("a name")?;
            let initializer = if self.eat(Symbol::Equal) {
                Some(self.assignment()?)
            } else {
                None
            };
            members.push(Declarator {
                name: Identifier {
                    name: self.join(name.name, member.name),
                    ..member
                },
                dimensions: Vec::new(),
                initializer,
            });
            if !self.eat(Symbol::Comma) {
                break;
            }
        }
        self.expect(Symbol::CloseBrace)?;
        self.end_of_statement()?;
        Ok(Item::Enum(name, members))
    }

    fn join(&mut self, scope: Name, member: Name) -> Name {
        self.names
            .intern(&format!("{}::{}", &self.names[scope], &self.names[member]))
    }

    /// The name at the current token, with any `::member` after it. It stops on the last token of
    /// that.
    pub(super) fn qualified_name(&mut self, name: Name) -> Name {
        let is_qualified = self.ahead(1).is(Symbol::Colon)
            && self.ahead(2).is(Symbol::Colon)
            && self.profile.follows(sksl_rule::ENUMS);
        let member = match self.ahead(3).word() {
            Some(member) if is_qualified => member,
            _ => return name,
        };
        self.at += 3;
        self.join(name, member)
    }

    /// The operator of `&&=`, `||=` or `^^=`, which are two tokens each.
    pub(super) fn logical_assignment(&self) -> Option<BinaryOperator> {
        let TokenKind::Symbol(symbol @ (Symbol::AmpAmp | Symbol::PipePipe | Symbol::CaretCaret)) =
            self.token().kind
        else {
            return None;
        };
        if !self.ahead(1).is(Symbol::Equal) || !self.profile.follows(sksl_rule::LOGICAL_ASSIGNMENTS)
        {
            return None;
        }
        symbol.binary_operator()
    }

    /// Skips C++ up to one of `ends` that is outside all brackets, and gives its span.
    fn foreign_code(&mut self, ends: &[Symbol]) -> Parsed<Span> {
        let start = self.previous_span();
        let mut depth = 0;
        while depth > 0 || !ends.iter().any(|&end| self.is(end)) {
            match self.token().kind {
                TokenKind::End => {
                    return Err(self.fail(Diagnostic::error(start, "this C++ code has no end")));
                }
                TokenKind::Symbol(Symbol::OpenBrace | Symbol::OpenParen | Symbol::OpenBracket) => {
                    depth += 1
                }
                TokenKind::Symbol(
                    Symbol::CloseBrace | Symbol::CloseParen | Symbol::CloseBracket,
                ) => depth -= 1,
                _ => {}
            }
            self.advance();
        }
        Ok(Span {
            start: start.end,
            end: self.token().span.start.max(start.end),
            ..start
        })
    }

    /// `@name(argument) { C++ }`
    pub(super) fn section(&mut self) -> Parsed<()> {
        leave_to_full_module();
        self.advance();
        let name = self.identifier("the section's name")?.name;
        let mut argument = None;
        if self.eat(Symbol::OpenParen) {
            argument = Some(self.identifier("a name")?.name);
            self.expect(Symbol::CloseParen)?;
        }
        self.expect(Symbol::OpenBrace)?;
        let code = self.foreign_code(&[Symbol::CloseBrace])?;
        self.advance();
        self.syntax.sections.push(Section {
            name,
            argument,
            code,
        });
        Ok(())
    }

    /// The value of `when`, `ctype` or `key` in a layout. Its argument is the variable that it is
    /// about.
    pub(super) fn foreign_layout(&mut self, name: Name) -> Parsed<()> {
        const LONGEST_DECLARATION: usize = 64;
        let code = self.foreign_code(&[Symbol::Comma, Symbol::CloseParen])?;
        let end = (1..LONGEST_DECLARATION).find(|&distance| {
            let is_named = self.is_identifier(distance - 1)
                && distance >= 2
                && self.is_identifier(distance - 2);
            is_named
                && [Symbol::Semicolon, Symbol::Equal, Symbol::OpenBracket]
                    .iter()
                    .any(|&end| self.ahead(distance).is(end))
        });
        let argument = end.and_then(|distance| self.ahead(distance - 1).word());
        self.syntax.sections.push(Section {
            name,
            argument,
            code,
        });
        Ok(())
    }
}
