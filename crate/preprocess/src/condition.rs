//! The integer expressions of `#if`, `#elif` and `#line`. They are evaluated as they are parsed, by
//! precedence climbing.

use crate::Preprocessor;
use crate::literal::Literal;
use crate::operator::precedence;
use crate::token::{Symbol, Token, TokenKind};
use shaderscope_ir::{Diagnostic, Span, limits};
use shaderscope_tree::BinaryOperator::{
    self, Add, BitAnd, BitOr, BitXor, Comma, Divide, Equal, Greater, GreaterEqual, Less, LessEqual,
    LogicalAnd, LogicalOr, LogicalXor, Multiply, NotEqual, Remainder, ShiftLeft, ShiftRight,
    Subtract,
};
use shaderscope_tree::report::too_deep;

impl Preprocessor<'_> {
    pub(crate) fn condition(
        &mut self,
        directive: Span,
        line: &[Token],
    ) -> Result<bool, Diagnostic> {
        let tokens = self.expand_operands(directive, line);
        let (value, rest) = self.evaluate(directive, &tokens)?;
        crate::directive::expect_end(rest)?;
        Ok(value != 0)
    }

    /// Expands macros, other than the operands of `defined`.
    pub(crate) fn expand_operands(&mut self, directive: Span, line: &[Token]) -> Vec<Token> {
        let mut line = line.to_vec();
        for index in 0..line.len() {
            if line[index]
                .word()
                .is_some_and(|word| &self.names[word] == "defined")
                && let Some(operand) = line[index + 1..]
                    .iter_mut()
                    .take(2)
                    .find(|token| !token.is(Symbol::OpenParen))
            {
                operand.is_inert = true;
            }
        }
        let tokens = self.expand_list(&line, directive);
        self.depend_on(&tokens);
        tokens
    }

    /// The value of the expression that `tokens` start with, and the tokens after it.
    pub(crate) fn evaluate<'t>(
        &self,
        directive: Span,
        tokens: &'t [Token],
    ) -> Result<(i64, &'t [Token]), Diagnostic> {
        let mut evaluator = Evaluator {
            preprocessor: self,
            tokens,
            last: directive,
            nesting: 0,
        };
        Ok((evaluator.binary(0, true)?, evaluator.tokens))
    }
}

struct Evaluator<'p, 'a, 't> {
    preprocessor: &'p Preprocessor<'a>,
    tokens: &'t [Token],
    /// The span of the token that was read last, for errors.
    last: Span,
    nesting: usize,
}

impl Evaluator<'_, '_, '_> {
    fn next(&mut self) -> TokenKind {
        let Some(token) = self.tokens.split_off_first() else {
            return TokenKind::End;
        };
        self.last = token.span;
        token.kind
    }

    fn close(&mut self) -> Result<(), Diagnostic> {
        match self.next() {
            TokenKind::Symbol(Symbol::CloseParen) => Ok(()),
            _ => Err(Diagnostic::error(self.last, "expected `)`")),
        }
    }

    /// Evaluates operands joined by operators of at least the precedence `weakest`. An operand that
    /// `&&` or `||` skips is not `live`: it may divide by zero and use undefined names.
    fn binary(&mut self, weakest: u8, live: bool) -> Result<i64, Diagnostic> {
        let mut left = self.unary(live)?;
        while let Some(&Token {
            kind: TokenKind::Symbol(symbol),
            span,
            ..
        }) = self.tokens.first()
            && let Some(operator) = symbol.binary_operator()
            && precedence(operator) >= weakest
            && !matches!(operator, Comma | LogicalXor)
        {
            self.next();
            let is_skipped =
                (operator == LogicalAnd && left == 0) || (operator == LogicalOr && left != 0);
            let right = self.binary(precedence(operator) + 1, live && !is_skipped)?;
            if live && right == 0 && matches!(operator, Divide | Remainder) {
                return Err(Diagnostic::error(span, "division by zero"));
            }
            left = apply(operator, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Result<i64, Diagnostic> {
        if self.nesting > limits::NESTING {
            return Err(too_deep(self.last, "operators"));
        }
        self.nesting += 1;
        let value = match self.next() {
            TokenKind::Symbol(Symbol::Plus) => self.unary(live)?,
            TokenKind::Symbol(Symbol::Minus) => self.unary(live)?.wrapping_neg(),
            TokenKind::Symbol(Symbol::Tilde) => !self.unary(live)?,
            TokenKind::Symbol(Symbol::Bang) => i64::from(self.unary(live)? == 0),
            TokenKind::Symbol(Symbol::OpenParen) => {
                let value = self.binary(0, live)?;
                self.close()?;
                value
            }
            other => self.operand(other, live)?,
        };
        self.nesting -= 1;
        Ok(value)
    }

    fn operand(&mut self, token: TokenKind, live: bool) -> Result<i64, Diagnostic> {
        let Preprocessor {
            names, language, ..
        } = self.preprocessor;
        match token {
            TokenKind::Number(text) => match Literal::parse(&names[text]) {
                Ok(Literal::Integer { value, .. }) => Ok(value as i64),
                Ok(_) => Err(Diagnostic::error(
                    self.last,
                    "the preprocessor computes with integers only",
                )),
                Err(message) => Err(Diagnostic::error(self.last, message)),
            },
            TokenKind::Word(word) if &names[word] == "defined" => self.defined(),
            TokenKind::Word(_) if !live || language.undefined_names_are_zero() => Ok(0),
            TokenKind::Word(word) => Err(Diagnostic::error(
                self.last,
                format!("`{}` is not a macro", &names[word]),
            )
            .help(format!(
                "to ask whether it is defined, write `defined({})`",
                &names[word]
            ))),
            _ => Err(Diagnostic::error(
                self.last,
                "expected an integer expression",
            )),
        }
    }

    fn defined(&mut self) -> Result<i64, Diagnostic> {
        let has_parentheses = self
            .tokens
            .first()
            .is_some_and(|token| token.is(Symbol::OpenParen));
        if has_parentheses {
            self.next();
        }
        let TokenKind::Word(name) = self.next() else {
            return Err(Diagnostic::error(
                self.last,
                "expected a macro's name after `defined`",
            ));
        };
        if has_parentheses {
            self.close()?;
        }
        Ok(i64::from(self.preprocessor.macros[name].is_some()))
    }
}

fn apply(operator: BinaryOperator, left: i64, right: i64) -> i64 {
    match operator {
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        Divide => left.checked_div(right).unwrap_or(0),
        Remainder => left.checked_rem(right).unwrap_or(0),
        ShiftLeft => left.wrapping_shl(right as u32),
        ShiftRight => left.wrapping_shr(right as u32),
        BitAnd => left & right,
        BitOr => left | right,
        BitXor => left ^ right,
        Less => i64::from(left < right),
        Greater => i64::from(left > right),
        LessEqual => i64::from(left <= right),
        GreaterEqual => i64::from(left >= right),
        Equal => i64::from(left == right),
        NotEqual => i64::from(left != right),
        LogicalAnd => i64::from(left != 0 && right != 0),
        LogicalOr => i64::from(left != 0 || right != 0),
        LogicalXor => i64::from((left != 0) != (right != 0)),
        Comma => right,
    }
}
