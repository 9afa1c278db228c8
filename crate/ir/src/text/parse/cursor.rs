//! Steps through the tokens, and words the errors for unexpected ones.
//!
//! `sees` only looks at the next token, `eat` takes it if it fits, and `expect` fails unless it
//! does.

use super::{Parsed, Parser};
use crate::text::tokens::{Kind, Token, spelled_name};
use crate::{Diagnostic, Name, Span};
use std::str::FromStr;

impl<'a> Parser<'a> {
    pub(super) fn peek(&self) -> Token<'a> {
        self.tokens[self.at]
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        if token.kind != Kind::End {
            self.at += 1;
        }
        token
    }

    /// The token after the next.
    pub(super) fn peek_second(&self) -> Option<Token<'a>> {
        self.tokens.get(self.at + 1).copied()
    }

    /// From the start of `first` to the end of the token just taken.
    pub(super) fn since(&self, first: Token) -> Span {
        first.span.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    /// Whether the next token is this word or symbol.
    pub(super) fn sees(&self, text: &str) -> bool {
        matches!(self.peek().kind, Kind::Word | Kind::Symbol) && self.peek().text == text
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        if found {
            self.at += 1;
        }
        found
    }

    pub(super) fn eat_kind(&mut self, kind: Kind) -> Option<Token<'a>> {
        if self.peek().kind == kind {
            Some(self.take())
        } else {
            None
        }
    }

    /// Takes the next token if it is a word of the table, and gives its meaning.
    pub(super) fn eat_one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        for &(word, meaning) in table {
            if self.eat(word) {
                return Some(meaning);
            }
        }
        None
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    pub(super) fn expect_kind(&mut self, kind: Kind, what: &str) -> Parsed<Token<'a>> {
        self.eat_kind(kind).ok_or_else(|| self.expected(what))
    }

    pub(super) fn expected(&self, what: &str) -> Box<Diagnostic> {
        let token = self.peek();
        let found = match token.kind {
            Kind::LineEnd => "the end of the line".into(),
            Kind::End => "the end of the text".into(),
            _ => format!("`{}`", &self.sources[self.file].text[token.span.bytes()]),
        };
        error(token.span, format!("expected {what}, found {found}"))
    }

    pub(super) fn skip_line_ends(&mut self) {
        while self.eat_kind(Kind::LineEnd).is_some() {}
    }

    pub(super) fn at_line_end(&self) -> bool {
        matches!(self.peek().kind, Kind::LineEnd | Kind::End) || self.sees("}")
    }

    pub(super) fn end_line(&mut self) -> Parsed<()> {
        if !self.at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        self.skip_line_ends();
        Ok(())
    }

    /// A whole number, or the name of a SPIR-V enumerant.
    pub(super) fn spelled<T: FromStr>(&mut self, what: &str) -> Parsed<T> {
        let is_bare = matches!(self.peek().kind, Kind::Word | Kind::Number);
        if is_bare && let Ok(meaning) = self.peek().text.parse() {
            self.take();
            return Ok(meaning);
        }
        Err(self.expected(what))
    }

    pub(super) fn count(&mut self) -> Parsed<u32> {
        self.spelled("a whole number")
    }

    pub(super) fn intern(&mut self, token: Token) -> Option<Name> {
        spelled_name(token.text).map(|name| self.module.names.intern(&name))
    }

    /// A word or a quoted string.
    pub(super) fn name(&mut self) -> Parsed<(Name, Token<'a>)> {
        if matches!(self.peek().kind, Kind::Word | Kind::Quoted) {
            let token = self.take();
            if let Some(name) = self.intern(token) {
                return Ok((name, token));
            }
        }
        Err(self.expected("a name"))
    }

    /// Items between commas, up to and including `close`. They may run over several lines.
    pub(super) fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        loop {
            self.skip_line_ends();
            if self.eat(close) {
                return Ok(items);
            }
            items.push(item(self)?);
            self.skip_line_ends();
            if !self.eat(",") && !self.sees(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
    }
}

pub(super) fn error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(span, message))
}
