//! Expressions, by precedence climbing.

use super::{Parsed, Parser};
use crate::literal;
use crate::syntax::{Argument, Expression, ExpressionKind};
use crate::types::Kind;
use shaderscope_ir::{Name, Span};
use shaderscope_preprocess::{Symbol, TokenKind, precedence};
use shaderscope_tree::{BinaryOperator, UnaryOperator};

const LONGEST_TEXT: usize = 65_536;

impl Parser<'_> {
    pub(super) fn finish(&self, kind: ExpressionKind, start: Span) -> Expression {
        Expression {
            kind: Box::new(kind),
            span: self.since(start),
        }
    }

    fn chain(&self, first: Expression, links: Vec<(BinaryOperator, Expression)>) -> Expression {
        if links.is_empty() {
            return first;
        }
        let start = first.span;
        self.finish(ExpressionKind::Chain(first, links), start)
    }

    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        let first = self.assignment()?;
        let mut links = Vec::new();
        while self.take(Symbol::Comma) {
            links.push((BinaryOperator::Comma, self.assignment()?));
        }
        Ok(self.chain(first, links))
    }

    pub(super) fn assignment(&mut self) -> Parsed<Expression> {
        let target = self.conditional()?;
        let operator = match self.token().kind {
            TokenKind::Symbol(Symbol::Equal) => None,
            TokenKind::Symbol(symbol) if symbol.assignment_operator().is_some() => {
                symbol.assignment_operator()
            }
            _ => return Ok(target),
        };
        self.advance();
        let start = target.span;
        let value = self.nested(Self::assignment)?;
        Ok(self.finish(ExpressionKind::Assign(operator, target, value), start))
    }

    pub(super) fn conditional(&mut self) -> Parsed<Expression> {
        let condition = self.binary(1)?;
        if !self.take(Symbol::Question) {
            return Ok(condition);
        }
        let start = condition.span;
        let accept = self.nested(Self::expression)?;
        self.expect(Symbol::Colon)?;
        let reject = self.nested(Self::assignment)?;
        Ok(self.finish(
            ExpressionKind::Conditional(condition, accept, reject),
            start,
        ))
    }

    /// A chain of the operators that bind at least as tightly as `loosest`.
    fn binary(&mut self, loosest: u8) -> Parsed<Expression> {
        let first = self.unary()?;
        let mut links = Vec::new();
        while let TokenKind::Symbol(symbol) = self.token().kind
            && let Some(operator) = symbol.binary_operator()
            && precedence(operator) >= loosest
            && operator != BinaryOperator::LogicalXor
            && !(self.is_in_angles && matches!(symbol, Symbol::Greater | Symbol::GreaterGreater))
        {
            self.advance();
            links.push((operator, self.binary(precedence(operator) + 1)?));
        }
        Ok(self.chain(first, links))
    }

    fn unary(&mut self) -> Parsed<Expression> {
        let start = self.token().span;
        let TokenKind::Symbol(symbol) = self.token().kind else {
            return self.postfix();
        };
        let operator = match symbol {
            Symbol::Plus => UnaryOperator::Plus,
            Symbol::Minus => UnaryOperator::Negate,
            Symbol::Bang => UnaryOperator::Not,
            Symbol::Tilde => UnaryOperator::Complement,
            Symbol::PlusPlus | Symbol::MinusMinus => {
                self.advance();
                let target = self.nested(Self::unary)?;
                return Ok(self.finish(step(symbol, target, false), start));
            }
            Symbol::OpenParen if self.is_lone_type_at(self.at + 1) => return self.cast(),
            _ => return self.postfix(),
        };
        self.advance();
        let operand = self.nested(Self::unary)?;
        Ok(self.finish(ExpressionKind::Unary(operator, operand), start))
    }

    fn cast(&mut self) -> Parsed<Expression> {
        let start = self.advance().span;
        let specifier = self.nested(Self::lone_specifier)?;
        self.expect(Symbol::CloseParen)?;
        let operand = self.nested(Self::unary)?;
        Ok(self.finish(ExpressionKind::Cast(specifier, operand), start))
    }

    fn postfix(&mut self) -> Parsed<Expression> {
        let outer = self.nesting;
        let outcome = self
            .descend()
            .and_then(|()| self.primary())
            .and_then(|first| self.suffixes(first));
        self.nesting = outer;
        outcome
    }

    fn suffixes(&mut self, mut whole: Expression) -> Parsed<Expression> {
        let start = whole.span;
        loop {
            let kind = match self.token().kind {
                TokenKind::Symbol(Symbol::OpenBracket) => {
                    self.advance();
                    let index = self.inside(false, Self::expression)?;
                    self.expect(Symbol::CloseBracket)?;
                    ExpressionKind::Index(whole, index)
                }
                TokenKind::Symbol(Symbol::OpenParen) => {
                    self.advance();
                    ExpressionKind::Call(whole, self.list(Symbol::CloseParen, Self::assignment)?)
                }
                TokenKind::Symbol(Symbol::Dot) => {
                    self.advance();
                    ExpressionKind::Member(whole, self.path()?)
                }
                TokenKind::Symbol(symbol @ (Symbol::PlusPlus | Symbol::MinusMinus)) => {
                    self.advance();
                    step(symbol, whole, true)
                }
                _ => return Ok(whole),
            };
            whole = self.finish(kind, start);
            self.descend()?;
        }
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let token = self.token();
        let kind = match token.kind {
            TokenKind::Number(text) => self.number(text)?,
            TokenKind::String(_) => ExpressionKind::Text(self.strings()),
            TokenKind::Symbol(Symbol::OpenParen) => {
                self.advance();
                let inner = self.inside(false, Self::expression)?;
                self.expect(Symbol::CloseParen)?;
                return Ok(Expression {
                    span: self.since(token.span),
                    ..inner
                });
            }
            TokenKind::Stray('\'') => self.character()?,
            _ => self.named()?,
        };
        Ok(self.finish(kind, token.span))
    }

    /// Strings that stand side by side are one.
    pub(super) fn strings(&mut self) -> Name {
        let mut whole = String::new();
        while let TokenKind::String(piece) = self.token().kind {
            // Macros could otherwise repeat a long piece a million times.
            if whole.len() < LONGEST_TEXT {
                whole += &self.names[piece];
            } else {
                self.report.error(
                    self.token().span,
                    format!("this string is too long: the limit is {LONGEST_TEXT} bytes"),
                );
            }
            self.advance();
        }
        self.names.intern(&whole)
    }

    fn named(&mut self) -> Parsed<ExpressionKind> {
        if self.take_word("true") {
            return Ok(ExpressionKind::Number(Kind::Bool, 1, Span::NOWHERE));
        } else if self.take_word("false") {
            return Ok(ExpressionKind::Number(Kind::Bool, 0, Span::NOWHERE));
        } else if self.take_word("this") {
            return Ok(ExpressionKind::This);
        } else if self.take_word("sizeof") {
            return self.size_of();
        }
        let is_type = match self.look_past_path(self.at) {
            Some((after, is_type)) => is_type && self.token_at(after).is(Symbol::OpenParen),
            None if self.text() == "operator" => false,
            None if self.is_name_at(self.at) => false,
            None => return self.expected("an expression"),
        };
        if !is_type && self.text() != "unsigned" {
            return Ok(ExpressionKind::Name(self.path()?));
        }
        let specifier = self.specifier()?;
        self.expect(Symbol::OpenParen)?;
        Ok(ExpressionKind::Construct(
            specifier,
            self.list(Symbol::CloseParen, Self::initializer)?,
        ))
    }

    fn size_of(&mut self) -> Parsed<ExpressionKind> {
        if !self.sees(Symbol::OpenParen) || !self.is_lone_type_at(self.at + 1) {
            return Ok(ExpressionKind::SizeOf(Argument::Value(self.unary()?)));
        }
        self.advance();
        let specifier = self.lone_specifier()?;
        self.expect(Symbol::CloseParen)?;
        Ok(ExpressionKind::SizeOf(Argument::Type(specifier)))
    }

    fn number(&mut self, name: Name) -> Parsed<ExpressionKind> {
        let span = self.advance().span;
        let mut text = self.names[name].to_string();
        if text == "1." && self.sees(Symbol::Hash) && self.text_at(self.at + 1) == "INF" {
            self.at += 2;
            return Ok(ExpressionKind::Number(
                Kind::LiteralFloat,
                f64::INFINITY.to_bits(),
                Span::NOWHERE,
            ));
        }
        // The lexer takes all of `1.xxx` for a number.
        let mut swizzle = None;
        if let Some((digits, lanes)) = text.split_once('.')
            && lanes.starts_with(['x', 'r'])
        {
            swizzle = Some(self.made_up_path(lanes, span));
            text.truncate(digits.len());
        }
        let number = match literal::parse(&text) {
            Ok((kind, bits)) => ExpressionKind::Number(kind, bits, span),
            Err(message) => return self.fail(span, message),
        };
        Ok(match swizzle {
            Some(lanes) => ExpressionKind::Member(self.finish(number, span), lanes),
            None => number,
        })
    }

    /// A literal such as `'a'`, which the lexer gives as three tokens.
    fn character(&mut self) -> Parsed<ExpressionKind> {
        let inner = self.token_at(self.at + 1);
        let close = self.token_at(self.at + 2);
        match inner.spelling(self.names).as_bytes() {
            &[byte]
                if close.kind == TokenKind::Stray('\'')
                    && !inner.follows_space
                    && !close.follows_space =>
            {
                self.at += 3;
                Ok(ExpressionKind::Number(
                    Kind::LiteralInt,
                    byte.into(),
                    Span::NOWHERE,
                ))
            }
            _ => self.fail(
                self.token().span,
                "Shaderscope supports only character literals of one visible character",
            ),
        }
    }
}

fn step(symbol: Symbol, target: Expression, gives_old: bool) -> ExpressionKind {
    let operator = if symbol == Symbol::PlusPlus {
        BinaryOperator::Add
    } else {
        BinaryOperator::Subtract
    };
    ExpressionKind::Step {
        operator,
        target,
        gives_old,
    }
}
