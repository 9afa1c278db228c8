//! Expressions, by precedence climbing.

use super::{Parsed, Parser};
use crate::profile::sksl_rule;
use crate::profile::words::Keyword;
use crate::syntax::{Arguments, Expression, ExpressionId, ExpressionKind, Identifier};
use shaderscope_ir::{IS_COMPLETE, Name, Span, limits};
use shaderscope_preprocess::{Literal, Symbol, TokenKind, precedence};
use shaderscope_tree::{BinaryOperator, UnaryOperator};

impl Parser<'_> {
    pub(super) fn add(&mut self, kind: ExpressionKind, start: Span) -> ExpressionId {
        let span = self.span_from(start);
        self.syntax.expressions.push(Expression { kind, span })
    }

    fn symbol(&self) -> Option<Symbol> {
        match self.token().kind {
            TokenKind::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// An expression that may have commas in it.
    pub(super) fn expression(&mut self) -> Parsed<ExpressionId> {
        let start = self.token().span;
        let mut left = self.assignment()?;
        while self.is(Symbol::Comma) {
            let comma = self.advance();
            let right = self.assignment()?;
            left = self.add(
                ExpressionKind::Binary(BinaryOperator::Comma, comma, left, right),
                start,
            );
        }
        Ok(left)
    }

    /// An expression with no comma outside brackets.
    pub(super) fn assignment(&mut self) -> Parsed<ExpressionId> {
        let start = self.token().span;
        let left = self.binary(precedence(BinaryOperator::LogicalOr))?;
        let compound = self.symbol().and_then(Symbol::assignment_operator);
        if self.eat(Symbol::Question) {
            let accept = self.in_operand(Self::expression)?;
            self.expect(Symbol::Colon)?;
            let reject = self.in_operand(Self::assignment)?;
            Ok(self.add(ExpressionKind::Conditional(left, accept, reject), start))
        } else if let Some(operator) = self.logical_assignment() {
            let at = self.advance().to(self.advance());
            let right = self.in_operand(Self::assignment)?;
            let value = self.add(ExpressionKind::Binary(operator, at, left, right), start);
            Ok(self.add(ExpressionKind::Assign(None, at, left, value), start))
        } else if compound.is_some() || self.is(Symbol::Equal) {
            let operator = self.advance();
            let right = self.in_operand(Self::assignment)?;
            Ok(self.add(
                ExpressionKind::Assign(compound, operator, left, right),
                start,
            ))
        } else {
            Ok(left)
        }
    }

    /// Operands joined by operators of at least the precedence `weakest`. A right operand takes
    /// only operators that bind tighter, which makes equal ones group to the left.
    pub(super) fn binary(&mut self, weakest: u8) -> Parsed<ExpressionId> {
        let start = self.token().span;
        let mut left = self.unary()?;
        while let Some(operator) = self.symbol().and_then(Symbol::binary_operator)
            && precedence(operator) >= weakest
            && self.logical_assignment().is_none()
        {
            let span = self.advance();
            let right = self.in_operand(|parser| parser.binary(precedence(operator) + 1))?;
            left = self.add(ExpressionKind::Binary(operator, span, left, right), start);
        }
        Ok(left)
    }

    fn step_operator(&self) -> Option<BinaryOperator> {
        match self.symbol()? {
            Symbol::PlusPlus => Some(BinaryOperator::Add),
            Symbol::MinusMinus => Some(BinaryOperator::Subtract),
            _ => None,
        }
    }

    fn unary(&mut self) -> Parsed<ExpressionId> {
        if let Some(operator) = self.step_operator() {
            let start = self.advance();
            let target = self.in_operand(Self::unary)?;
            return Ok(self.add(
                ExpressionKind::Step {
                    operator,
                    target,
                    is_postfix: false,
                },
                start,
            ));
        }
        let operator = match self.symbol() {
            Some(Symbol::Plus) => UnaryOperator::Plus,
            Some(Symbol::Minus) => UnaryOperator::Negate,
            Some(Symbol::Bang) => UnaryOperator::Not,
            Some(Symbol::Tilde) => UnaryOperator::Complement,
            _ => return self.postfix(),
        };
        let start = self.advance();
        let operand = self.in_operand(Self::unary)?;
        Ok(self.add(ExpressionKind::Unary(operator, operand), start))
    }

    fn postfix(&mut self) -> Parsed<ExpressionId> {
        let start = self.token().span;
        let mut base = self.primary()?;
        for _ in 0..=limits::NESTING {
            let kind = if let Some(operator) = self.step_operator() {
                self.advance();
                ExpressionKind::Step {
                    operator,
                    target: base,
                    is_postfix: true,
                }
            } else if self.is(Symbol::OpenParen) {
                ExpressionKind::Call(base, self.in_brackets(Self::arguments)?)
            } else if self.is(Symbol::OpenBracket) {
                ExpressionKind::Index(base, self.dimension(Self::expression)?.length)
            } else if let Some(field) = self.field()? {
                ExpressionKind::Field(base, field)
            } else {
                return Ok(base);
            };
            base = self.add(kind, start);
        }
        Err(self.give_up("selections"))
    }

    /// `.name`. An SkSL swizzle such as `.0x` looks like a number to the lexer.
    fn field(&mut self) -> Parsed<Option<Identifier>> {
        if let TokenKind::Number(text) = self.token().kind
            && self.profile.follows(sksl_rule::SWIZZLE_CONSTANTS)
            && let Some(letters) = self.names[text].strip_prefix('.')
        {
            let letters = letters.to_string();
            return Ok(Some(Identifier {
                name: self.names.intern(&letters),
                span: self.advance(),
            }));
        }
        if self.eat(Symbol::Dot) {
            self.identifier("the name of a field").map(Some)
        } else {
            Ok(None)
        }
    }

    fn arguments(&mut self) -> Parsed<Arguments> {
        let open = self.advance();
        let mut arguments = Arguments::new();
        self.eat_void_list();
        while !self.is(Symbol::CloseParen) || self.tokens[self.at - 1].is(Symbol::Comma) {
            arguments.push(self.assignment()?);
            if !self.eat(Symbol::Comma) {
                break;
            }
        }
        self.close(Symbol::CloseParen, open)?;
        Ok(arguments)
    }

    /// The `void` of `f(void)`.
    pub(super) fn eat_void_list(&mut self) {
        if self.ahead(1).is(Symbol::CloseParen)
            && self
                .token()
                .word()
                .is_some_and(|word| &self.names[word] == "void")
        {
            self.advance();
        }
    }

    fn primary(&mut self) -> Parsed<ExpressionId> {
        let start = self.token().span;
        if IS_COMPLETE && self.starts_generic() {
            let (name, arguments) = self.generic()?;
            return Ok(self.add(ExpressionKind::Generic(name, arguments), start));
        }
        let kind = match (self.token().kind, self.keyword()) {
            (TokenKind::Word(name), None | Some(Keyword::NonUniform)) => {
                ExpressionKind::Name(self.qualified_name(name))
            }
            (_, Some(Keyword::True)) => ExpressionKind::Literal(Literal::Bool(true)),
            (_, Some(Keyword::False)) => ExpressionKind::Literal(Literal::Bool(false)),
            (TokenKind::String(text), _) => ExpressionKind::String(text),
            (TokenKind::Number(text), _) => self.number(text),
            (TokenKind::Symbol(Symbol::OpenParen), _) => {
                let open = self.advance();
                let inner = self.in_brackets(Self::expression)?;
                self.close(Symbol::CloseParen, open)?;
                return Ok(inner);
            }
            _ => return Err(self.expected("an expression")),
        };
        self.advance();
        Ok(self.add(kind, start))
    }

    fn number(&mut self, text: Name) -> ExpressionKind {
        if self.profile.has_later_extensions()
            && let Some(sized) = self.sized_number(text)
        {
            return sized;
        }
        match Literal::parse(&self.names[text]) {
            Ok(literal) => ExpressionKind::Literal(literal),
            Err(message) => {
                self.report.error(self.token().span, message);
                ExpressionKind::Error
            }
        }
    }

    /// What follows the `=` of a declaration.
    pub(super) fn initializer(&mut self) -> Parsed<ExpressionId> {
        if !self.is(Symbol::OpenBrace) {
            return self.assignment();
        }
        let open = self.advance();
        let mut elements = Arguments::new();
        loop {
            elements.push(self.in_brackets(Self::initializer)?);
            if !self.eat(Symbol::Comma) || self.is(Symbol::CloseBrace) {
                break;
            }
        }
        self.close(Symbol::CloseBrace, open)?;
        Ok(self.add(ExpressionKind::InitializerList(elements), open))
    }
}
