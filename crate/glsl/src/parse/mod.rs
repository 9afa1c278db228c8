//! A recursive-descent parser that always returns a tree.
//!
//! It recovers from an error in panic mode, by skipping to the end of the statement or declaration.
//! A `;` that is missing at the end of a line is reported, and parsing goes on as if it were there.

mod declaration;
mod expression;
mod sksl;
mod statement;
mod vulkan;

use crate::profile::words::Keyword;
use crate::profile::{Profile, sksl_rule};
use crate::syntax::{ExpressionId, ExpressionKind, Identifier, Syntax};
use shaderscope_ir::{Diagnostic, Name, Names, SideTable, Span, limits};
use shaderscope_preprocess::{Preprocessed, Symbol, Token, TokenKind};
use shaderscope_tree::report::{Report, too_deep};

/// An error that is already in the report.
struct Reported;
type Parsed<T> = Result<T, Reported>;

struct Parser<'a> {
    tokens: &'a [Token],
    /// The index of the next token.
    at: usize,
    names: &'a mut Names,
    profile: &'a Profile,
    report: &'a mut Report,
    /// The keyword that each name is in this version of the language.
    keywords: SideTable<Name, Option<Keyword>>,
    syntax: Syntax,
    statement_nesting: usize,
    bracket_nesting: usize,
    /// Operators that wait for their right operand.
    operator_nesting: usize,
}

pub fn parse(
    source: &Preprocessed,
    profile: &Profile,
    names: &mut Names,
    report: &mut Report,
) -> Syntax {
    let Preprocessed {
        tokens, entry_code, ..
    } = source;
    if let Some(error) = quoted_shader(tokens, profile) {
        report.add(error);
        report.close();
    }
    let mut parser = Parser::new(tokens, Syntax::default(), profile, names, report);
    parser.syntax.macros = source.definitions.clone();
    parser.items();
    for tokens in entry_code {
        parser.tokens = tokens;
        parser.at = 0;
        let body = parser.braces().ok();
        parser.syntax.entry_code.push(body);
    }
    parser.syntax
}

/// Adds an expression that is all of `tokens` to `syntax`.
pub fn lone_expression(
    tokens: &[Token],
    syntax: Syntax,
    profile: &Profile,
    names: &mut Names,
    report: &mut Report,
) -> (Syntax, ExpressionId) {
    let mut parser = Parser::new(tokens, syntax, profile, names, report);
    let expression = match parser.expression() {
        Ok(expression) => expression,
        Err(Reported) => parser.add(ExpressionKind::Error, tokens[0].span),
    };
    parser.eat(Symbol::Semicolon);
    if !parser.is_at_end() {
        parser.expected("an operator");
    }
    (parser.syntax, expression)
}

impl<'a> Parser<'a> {
    fn new(
        tokens: &'a [Token],
        syntax: Syntax,
        profile: &'a Profile,
        names: &'a mut Names,
        report: &'a mut Report,
    ) -> Self {
        let mut keywords = SideTable::default();
        for &keyword in Keyword::ALL {
            if profile.has(keyword.feature())
                && let Some(name) = names.find(keyword.text())
            {
                keywords[name] = Some(keyword);
            }
        }
        Self {
            tokens,
            at: 0,
            names,
            profile,
            report,
            keywords,
            syntax,
            statement_nesting: 0,
            bracket_nesting: 0,
            operator_nesting: 0,
        }
    }

    fn items(&mut self) {
        while !self.is_at_end() {
            let start = self.at;
            if self.eat(Symbol::Semicolon) {
                if self.profile.follows(sksl_rule::NO_STRAY_SEMICOLONS) {
                    let error = Diagnostic::error(
                        self.previous_span(),
                        "Skia refuses a `;` that ends nothing",
                    );
                    self.report
                        .add(error.help("remove it").fix(self.previous_span(), ""));
                }
                continue;
            }
            if self.eat(Symbol::CloseBrace) {
                self.report
                    .error(self.previous_span(), "this `}` has no `{`");
                continue;
            }
            let parsed = if self.is(Symbol::At) && self.profile.follows(sksl_rule::EMBEDDED_CPP) {
                self.section()
            } else {
                self.attributes()
                    .and_then(|_| self.item())
                    .map(|item| self.syntax.items.push(item))
            };
            if parsed.is_err() {
                self.recover(start);
            }
        }
    }

    fn ahead(&self, distance: usize) -> &Token {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    fn token(&self) -> &Token {
        &self.tokens[self.at]
    }

    fn is_at_end(&self) -> bool {
        self.token().kind == TokenKind::End
    }

    /// Takes the next token, and gives its span. At the end it stays there.
    fn advance(&mut self) -> Span {
        let span = self.token().span;
        self.at += usize::from(!self.is_at_end());
        span
    }

    fn previous_span(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    /// From `start` to the last token that was taken.
    fn span_from(&self, start: Span) -> Span {
        start.to(self.previous_span())
    }

    fn is(&self, symbol: Symbol) -> bool {
        self.token().is(symbol)
    }

    /// Takes the next token if it is `symbol`, and says whether it was.
    fn eat(&mut self, symbol: Symbol) -> bool {
        let found = self.is(symbol);
        self.at += usize::from(found);
        found
    }

    fn keyword(&self) -> Option<Keyword> {
        self.keywords[self.token().word()?]
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = self.keyword() == Some(keyword);
        self.at += usize::from(found);
        found
    }

    fn is_identifier(&self, distance: usize) -> bool {
        self.ahead(distance)
            .word()
            .is_some_and(|name| self.keywords[name].is_none())
    }

    fn identifier(&mut self, what: &str) -> Parsed<Identifier> {
        match self.token().word() {
            Some(name) if self.is_identifier(0) => Ok(Identifier {
                name,
                span: self.advance(),
            }),
            _ => Err(self.expected(what)),
        }
    }

    fn expect(&mut self, symbol: Symbol) -> Parsed<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", symbol.text())))
        }
    }

    /// Expects the bracket that closes the one at `open`.
    fn close(&mut self, symbol: Symbol, open: Span) -> Parsed<()> {
        if self.eat(symbol) {
            return Ok(());
        }
        let error = self
            .unexpected(&format!("`{}`", symbol.text()))
            .label(open, "to close this");
        Err(self.fail(error))
    }

    fn end_of_statement(&mut self) -> Parsed<()> {
        if self.eat(Symbol::Semicolon) {
            return Ok(());
        }
        let starts_another =
            self.token().starts_line && (self.token().word().is_some() || self.is_at_end());
        if !starts_another && !self.is(Symbol::CloseBrace) {
            return Err(self.expected("`;`"));
        }
        let last = self.previous_span();
        let error = Diagnostic::error(last, "expected `;` after this").help("add `;`");
        self.report.add(error.fix(
            Span {
                start: last.end,
                ..last
            },
            ";",
        ));
        Ok(())
    }

    fn fail(&mut self, error: Diagnostic) -> Reported {
        self.report.add(error);
        Reported
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Reported {
        self.fail(self.unexpected(what))
    }

    fn unexpected(&self, what: &str) -> Diagnostic {
        let token = self.token();
        let found = match token.kind {
            TokenKind::Stray(character) => return Diagnostic::stray(character, token.span),
            TokenKind::End => "the end of the source".into(),
            _ if self.keyword().is_some() => {
                format!("the keyword `{}`", token.spelling(self.names))
            }
            _ => format!("`{}`", token.spelling(self.names)),
        };
        Diagnostic::error(token.span, format!("expected {what}, found {found}"))
    }

    /// Runs `parse` one level deeper in what `counter` counts. Past `limit`, the rest of the source
    /// is given up.
    fn nested<T>(
        &mut self,
        counter: fn(&mut Self) -> &mut usize,
        (limit, what): (usize, &str),
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if *counter(self) > limit {
            return Err(self.give_up(what));
        }
        *counter(self) += 1;
        let parsed = parse(self);
        *counter(self) -= 1;
        parsed
    }

    /// Reports that `what` nest too deeply, and skips the rest of the source.
    #[cold]
    fn give_up(&mut self, what: &str) -> Reported {
        self.report.add(too_deep(self.token().span, what));
        self.report.close();
        self.at = self.tokens.len() - 1;
        Reported
    }

    fn in_block<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nested(
            |parser| &mut parser.statement_nesting,
            (limits::NESTING, "blocks"),
            parse,
        )
    }

    fn in_brackets<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nested(
            |parser| &mut parser.bracket_nesting,
            (limits::NESTING, "brackets"),
            parse,
        )
    }

    /// Each level of brackets may hold an operator or two, as in `a + b * (…)`.
    fn in_operand<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nested(
            |parser| &mut parser.operator_nesting,
            (2 * limits::NESTING, "operators"),
            parse,
        )
    }

    /// Skips the rest of the statement or declaration that began at the token `start`.
    fn recover(&mut self, start: usize) {
        let weight =
            |token: &Token, open, close| i32::from(token.is(open)) - i32::from(token.is(close));
        let read = &self.tokens[start..self.at];
        let mut braces: i32 = read
            .iter()
            .map(|token| weight(token, Symbol::OpenBrace, Symbol::CloseBrace))
            .sum();
        // The semicolons in the head of a `for` do not end it.
        let is_for = self.tokens[start]
            .word()
            .is_some_and(|word| self.keywords[word] == Some(Keyword::For));
        let mut parens: i32 = read
            .iter()
            .map(|token| weight(token, Symbol::OpenParen, Symbol::CloseParen))
            .sum();
        // A `}` that this text did not open closes the enclosing block.
        while !self.is_at_end() && (braces > 0 || !self.is(Symbol::CloseBrace) || self.at == start)
        {
            let token = *self.token();
            self.advance();
            braces += weight(&token, Symbol::OpenBrace, Symbol::CloseBrace);
            parens += weight(&token, Symbol::OpenParen, Symbol::CloseParen);
            let ends = token.is(Symbol::CloseBrace)
                || (token.is(Symbol::Semicolon) && (!is_for || parens <= 0));
            if braces <= 0 && ends && self.keyword() != Some(Keyword::Else) {
                break;
            }
        }
        self.syntax
            .skipped_names
            .extend(self.tokens[start..self.at].iter().filter_map(Token::word));
    }
}

/// SkSL has no quotes outside a fragment processor's C++, so one means that the host's string came
/// along.
fn quoted_shader(tokens: &[Token], profile: &Profile) -> Option<Diagnostic> {
    let is_quote = |token: &&Token| {
        matches!(
            token.kind,
            TokenKind::String(_) | TokenKind::Stray('"' | '`')
        )
    };
    if !profile.follows(sksl_rule::NO_STRINGS) || profile.follows(sksl_rule::EMBEDDED_CPP) {
        return None;
    }
    let quote = tokens.iter().find(is_quote)?;
    let error = Diagnostic::error(quote.span, "SkSL has no strings");
    Some(
        error.help(
            "paste only the shader, without its quotes or the Kotlin or JavaScript around them",
        ),
    )
}
