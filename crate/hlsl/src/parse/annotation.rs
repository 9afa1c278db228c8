//! What stands round a declaration: attributes before it, and semantics and registers after it.

use super::{Parsed, Parser};
use crate::syntax::{Annotations, Attribute, Register};
use shaderscope_ir::Span;
use shaderscope_preprocess::{Symbol, TokenKind};

impl Parser<'_> {
    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.take(Symbol::OpenBracket) {
            let is_double = self.take(Symbol::OpenBracket);
            attributes.append(&mut self.list(Symbol::CloseBracket, Self::attribute)?);
            if is_double {
                self.expect(Symbol::CloseBracket)?;
            }
        }
        Ok(attributes)
    }

    fn attribute(&mut self) -> Parsed<Attribute> {
        let start = self.token().span;
        let mut words = Vec::new();
        while words.is_empty() || self.take_scope() {
            if self.text().is_empty() {
                return self.expected("the name of an attribute");
            }
            words.push(self.text().to_ascii_lowercase());
            self.advance();
        }
        let mut arguments = Vec::new();
        if self.take(Symbol::OpenParen) {
            arguments = self.list(Symbol::CloseParen, Self::assignment)?;
        }
        Ok(Attribute {
            name: words.join("::"),
            arguments,
            span: self.since(start),
        })
    }

    pub(super) fn annotations(&mut self) -> Parsed<Annotations> {
        let mut annotations = Annotations::default();
        while self.take(Symbol::Colon) {
            let start = self.token().span;
            let has_arguments = self.token_at(self.at + 1).is(Symbol::OpenParen);
            if self.take_word("register") {
                annotations.registers.extend(self.register(start)?);
            } else if self.take_word("packoffset") {
                annotations.offset = Some((self.pack_offset()?, self.since(start)));
            } else if self.text().is_empty() || self.text() == "sizeof" {
                annotations.width = Some(self.conditional()?);
            } else if has_arguments {
                return self.expected("a semantic, `register` or `packoffset`");
            } else {
                annotations.semantic = Some(self.word()?);
            }
        }
        // An effect's annotations are for its host alone.
        if self.sees(Symbol::Less) {
            self.skip_brackets(Symbol::Less, Symbol::Greater)?;
        }
        Ok(annotations)
    }

    /// Gives `None` for one that is meant for a profile of Direct3D 9.
    fn register(&mut self, start: Span) -> Parsed<Option<Register>> {
        self.expect(Symbol::OpenParen)?;
        let profile = self.text().split('_').next().unwrap_or_default();
        let has_profile = matches!(profile, "vs" | "ps" | "cs" | "gs" | "hs" | "ds");
        let is_old = has_profile
            && self
                .text()
                .split('_')
                .nth(1)
                .is_some_and(|major| major < "4");
        if has_profile {
            self.advance();
            self.expect(Symbol::Comma)?;
        }
        let mut slot = None;
        if !self.text().starts_with("space") {
            let Some((class @ ('b' | 't' | 's' | 'u' | 'c' | 'i'), mut number)) =
                letter_and_number(self.text())
            else {
                return self.expected("a register, such as `b0`, `t0`, `s0` or `u0`");
            };
            self.advance();
            if self.take(Symbol::OpenBracket) {
                number = number.saturating_add(self.small_number()?);
                self.expect(Symbol::CloseBracket)?;
            }
            slot = Some((class, number));
        }
        let mut space = 0;
        if slot.is_none() || self.take(Symbol::Comma) {
            let Some(Ok(number)) = self.text().strip_prefix("space").map(str::parse) else {
                return self.expected("a space, such as `space1`");
            };
            self.advance();
            space = number;
        }
        self.expect(Symbol::CloseParen)?;
        Ok(if is_old {
            None
        } else {
            Some(Register {
                slot,
                space,
                span: self.since(start),
            })
        })
    }

    fn small_number(&mut self) -> Parsed<u32> {
        if let TokenKind::Number(text) = self.token().kind
            && let Ok(number) = self.names[text].parse()
        {
            self.advance();
            return Ok(number);
        }
        self.expected("a whole number")
    }

    fn pack_offset(&mut self) -> Parsed<u32> {
        self.expect(Symbol::OpenParen)?;
        let Some(('c', register @ ..4096)) = letter_and_number(self.text()) else {
            return self.expected("a register from `c0` to `c4095`");
        };
        self.advance();
        let mut lane = 0;
        if self.take(Symbol::Dot) {
            lane = match self.text() {
                "x" | "r" => 0,
                "y" | "g" => 1,
                "z" | "b" => 2,
                "w" | "a" => 3,
                _ => return self.expected("`x`, `y`, `z` or `w`"),
            };
            self.advance();
        }
        self.expect(Symbol::CloseParen)?;
        Ok(16 * register + 4 * lane)
    }
}

fn letter_and_number(text: &str) -> Option<(char, u32)> {
    let letter = text.chars().next()?.to_ascii_lowercase();
    match text.get(1..)? {
        "" => Some((letter, 0)),
        digits => Some((letter, digits.parse().ok()?)),
    }
}
