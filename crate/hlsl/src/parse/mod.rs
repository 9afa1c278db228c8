//! A recursive-descent parser.
//!
//! As in C++, the grammar depends on which names are types: `(a)-b` is a cast or a difference, and
//! `a<b>(c)` a call or two comparisons. So the parser notes the role of each name that it sees
//! declared. After an error it skips to the end of the statement, and goes on.

mod annotation;
mod declaration;
mod expression;
mod specifier;
mod statement;

use crate::syntax::{Declaration, Expression, Word};
use crate::words::{self, KEYWORDS};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Name, Names, Span, limits};
use shaderscope_preprocess::{Symbol, Token, TokenKind};
use shaderscope_tree::report::{Report, too_deep};

/// An error has been reported.
struct Failed;

type Parsed<T> = Result<T, Failed>;

#[derive(Clone, Copy, Default)]
struct Role {
    is_type: bool,
    is_template: bool,
}

impl Role {
    const VALUE: Role = Role {
        is_type: false,
        is_template: false,
    };
}

struct Parser<'a> {
    tokens: Vec<Token>,
    at: usize,
    matrix_orders: &'a [(usize, bool)],
    names: &'a mut Names,
    report: &'a mut Report,
    roles: FxHashMap<Name, Role>,
    /// The roles that local names have hidden, to bring back at the end of their block.
    hidden: Vec<(Name, Role)>,
    nesting: usize,
    /// Set between angle brackets, where `>` is no operator.
    is_in_angles: bool,
    /// Set after `template <…>`, until the name that it declares.
    declares_template: bool,
}

/// The program's declarations, and the expression of a debugger's watch if there is one. Both lists
/// of tokens end with [`TokenKind::End`].
pub fn parse(
    tokens: Vec<Token>,
    watch: Option<Vec<Token>>,
    matrix_orders: &[(usize, bool)],
    names: &mut Names,
    report: &mut Report,
) -> (Vec<Declaration>, Option<Expression>) {
    let mut parser = Parser {
        tokens,
        at: 0,
        matrix_orders,
        names,
        report,
        roles: FxHashMap::default(),
        hidden: Vec::new(),
        nesting: 0,
        is_in_angles: false,
        declares_template: false,
    };
    let mut declarations = parser.declarations();
    while !parser.is_at_end() {
        parser
            .report
            .error(parser.token().span, "this `}` closes nothing");
        parser.advance();
        declarations.append(&mut parser.declarations());
    }
    let watch = watch.and_then(|tokens| parser.lone_expression(tokens).ok());
    (declarations, watch)
}

impl Parser<'_> {
    fn lone_expression(&mut self, tokens: Vec<Token>) -> Parsed<Expression> {
        (self.tokens, self.at) = (tokens, 0);
        let expression = self.expression()?;
        self.take(Symbol::Semicolon);
        if !self.is_at_end() {
            return self.expected("an operator");
        }
        Ok(expression)
    }

    fn token_at(&self, position: usize) -> Token {
        self.tokens[position.min(self.tokens.len() - 1)]
    }

    fn token(&self) -> Token {
        self.token_at(self.at)
    }

    /// The text of a word, or nothing for another kind of token.
    fn text_at(&self, position: usize) -> &str {
        self.token_at(position)
            .word()
            .map_or("", |name| &self.names[name])
    }

    fn text(&self) -> &str {
        self.text_at(self.at)
    }

    fn is_at_end(&self) -> bool {
        self.token().kind == TokenKind::End
    }

    fn advance(&mut self) -> Token {
        let token = self.token();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    fn sees(&self, symbol: Symbol) -> bool {
        self.token().is(symbol)
    }

    fn take(&mut self, symbol: Symbol) -> bool {
        let is_there = self.sees(symbol);
        if is_there {
            self.advance();
        }
        is_there
    }

    fn take_word(&mut self, word: &str) -> bool {
        let is_there = self.text() == word;
        if is_there {
            self.advance();
        }
        is_there
    }

    /// Whether `::` is at `position`. The lexer gives it as two colons.
    fn is_scope_at(&self, position: usize) -> bool {
        let second = self.token_at(position + 1);
        self.token_at(position).is(Symbol::Colon)
            && second.is(Symbol::Colon)
            && !second.follows_space
    }

    fn take_scope(&mut self) -> bool {
        let is_there = self.is_scope_at(self.at);
        if is_there {
            self.at += 2;
        }
        is_there
    }

    /// From `start` to the end of the last token that was taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.token_at(self.at.saturating_sub(1)).span)
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Parsed<T> {
        self.report.error(span, message);
        Err(Failed)
    }

    fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        let token = self.token();
        let error = match token.kind {
            TokenKind::Stray(character) => Diagnostic::stray(character, token.span),
            TokenKind::End => {
                Diagnostic::error(token.span, format!("expected {what}, but the source ends"))
            }
            _ => Diagnostic::error(
                token.span,
                format!("expected {what}, found `{}`", token.spelling(self.names)),
            ),
        };
        self.report.add(error);
        Err(Failed)
    }

    fn expect(&mut self, symbol: Symbol) -> Parsed<()> {
        if self.take(symbol) {
            return Ok(());
        }
        if symbol == Symbol::Semicolon && self.token().starts_line && self.at > 0 {
            // The line is complete but for that, so the next one can be read as it is.
            let last = self.token_at(self.at - 1).span;
            let end = Span {
                start: last.end,
                ..last
            };
            self.report
                .add(Diagnostic::error(last, "expected `;` after this").fix(end, ";"));
            return Ok(());
        }
        self.expected(&format!("`{}`", symbol.text()))
    }

    fn is_name_at(&self, position: usize) -> bool {
        let text = self.text_at(position);
        !text.is_empty() && !KEYWORDS.contains(&text)
    }

    fn word(&mut self) -> Parsed<Word> {
        match self.token().word() {
            Some(name) if self.is_name_at(self.at) => Ok(Word {
                name,
                span: self.advance().span,
            }),
            _ => self.expected("a name"),
        }
    }

    fn role(&mut self, name: Name) -> Role {
        let text = &self.names[name];
        *self.roles.entry(name).or_insert_with(|| Role {
            is_type: words::is_type(text),
            is_template: words::is_template(text),
        })
    }

    /// Gives a name a role until the end of the innermost function or block.
    fn set_role(&mut self, name: Name, role: Role) {
        let old = self.role(name);
        self.hidden.push((name, old));
        self.roles.insert(name, role);
    }

    fn with_local_roles<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.hidden.len();
        let outcome = parse(self);
        for (name, role) in self.hidden.drain(outer..).rev() {
            self.roles.insert(name, role);
        }
        outcome
    }

    /// Goes one level deeper. Past the limit, nothing more is read.
    fn descend(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > limits::NESTING {
            self.report
                .add(too_deep(self.token().span, "brackets and blocks"));
            self.report.close();
            self.at = self.tokens.len() - 1;
            return Err(Failed);
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.nesting;
        let outcome = self.descend().and_then(|()| parse(self));
        self.nesting = outer;
        outcome
    }

    /// Parses the inside of brackets of any kind, which decide what `>` means there.
    fn inside<T>(
        &mut self,
        is_in_angles: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.is_in_angles, is_in_angles);
        let outcome = parse(self);
        self.is_in_angles = outer;
        outcome
    }

    /// Items with commas between them, up to and with `close`.
    fn list<T>(&mut self, close: Symbol, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if self.take(close) {
            return Ok(items);
        }
        loop {
            items.push(self.inside(false, item)?);
            let has_comma = self.take(Symbol::Comma);
            if !has_comma || (close == Symbol::CloseBrace && self.sees(close)) {
                self.expect(close)?;
                return Ok(items);
            }
        }
    }

    /// Skips past the next `;` or block, or up to the `}` that closes the one that is open.
    fn skip_statement(&mut self) {
        let mut depth = 0;
        while !self.is_at_end() {
            if self.sees(Symbol::CloseBrace) && depth == 0 {
                return;
            }
            match self.advance().kind {
                TokenKind::Symbol(Symbol::OpenBrace) => depth += 1,
                TokenKind::Symbol(Symbol::CloseBrace) if depth == 1 => return,
                TokenKind::Symbol(Symbol::CloseBrace) => depth -= 1,
                TokenKind::Symbol(Symbol::Semicolon) if depth == 0 => return,
                _ => {}
            }
        }
    }

    /// Skips from `open`, which is the next token, past its `close`.
    fn skip_brackets(&mut self, open: Symbol, close: Symbol) -> Parsed<()> {
        self.expect(open)?;
        let mut depth = 1;
        while depth > 0 {
            if self.is_at_end() {
                return self.expect(close);
            }
            let token = self.advance();
            depth += i32::from(token.is(open)) - i32::from(token.is(close));
        }
        Ok(())
    }
}
