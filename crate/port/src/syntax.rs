//! Expressions without types, as the body of a macro or a formula of the library has them. The
//! parser climbs by precedence.

use shaderscope_ir::Names;
use shaderscope_preprocess::{Lexer, Symbol, TokenKind, precedence};
use shaderscope_tree::{BinaryOperator, UnaryOperator};

/// Text with more tokens than this is not parsed, which bounds the parser's recursion.
const MOST_TOKENS: usize = 600;

pub struct Syntax {
    pub head: Head,
    pub operands: Vec<Syntax>,
}

#[derive(PartialEq)]
pub enum Head {
    Number(String),
    Name(String),
    Call(String),
    Field(String),
    Unary(UnaryOperator),
    Binary(BinaryOperator),
    Conditional,
    Index,
}

/// `None` unless the text is one expression that assigns nothing.
pub fn parse(text: &str) -> Option<Syntax> {
    let mut names = Names::default();
    let mut lexer = Lexer::new(text.into(), None);
    let mut tokens = Vec::new();
    loop {
        match lexer.next(&mut names).kind {
            TokenKind::End => break,
            _ if tokens.len() == MOST_TOKENS => return None,
            token => tokens.push(token),
        }
    }
    tokens.reverse();
    let mut parser = Parser { names, tokens };
    let syntax = parser.conditional()?;
    Some(syntax).filter(|_| parser.tokens.is_empty())
}

struct Parser {
    names: Names,
    /// The next is the last.
    tokens: Vec<TokenKind>,
}

fn node(head: Head, operands: Vec<Syntax>) -> Syntax {
    Syntax { head, operands }
}

impl Parser {
    fn eat(&mut self, symbol: Symbol) -> bool {
        let found = self
            .tokens
            .pop_if(|token| *token == TokenKind::Symbol(symbol));
        found.is_some()
    }

    /// An expression, and the symbol that must end it.
    fn until(&mut self, end: Symbol) -> Option<Syntax> {
        let inner = self.conditional()?;
        Some(inner).filter(|_| self.eat(end))
    }

    fn conditional(&mut self) -> Option<Syntax> {
        let condition = self.binary(precedence(BinaryOperator::LogicalOr))?;
        if !self.eat(Symbol::Question) {
            return Some(condition);
        }
        let operands = vec![condition, self.until(Symbol::Colon)?, self.conditional()?];
        Some(node(Head::Conditional, operands))
    }

    fn binary(&mut self, weakest: u8) -> Option<Syntax> {
        let mut left = self.unary()?;
        while let Some(TokenKind::Symbol(symbol)) = self.tokens.last()
            && let Some(operator) = symbol.binary_operator()
            && precedence(operator) >= weakest
        {
            self.tokens.pop();
            let right = self.binary(precedence(operator) + 1)?;
            left = node(Head::Binary(operator), vec![left, right]);
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Syntax> {
        let operator = match self.tokens.last()? {
            TokenKind::Symbol(Symbol::Plus) => UnaryOperator::Plus,
            TokenKind::Symbol(Symbol::Minus) => UnaryOperator::Negate,
            TokenKind::Symbol(Symbol::Bang) => UnaryOperator::Not,
            TokenKind::Symbol(Symbol::Tilde) => UnaryOperator::Complement,
            _ => return self.postfix(),
        };
        self.tokens.pop();
        Some(node(Head::Unary(operator), vec![self.unary()?]))
    }

    fn postfix(&mut self) -> Option<Syntax> {
        let mut whole = self.primary()?;
        loop {
            if self.eat(Symbol::OpenBracket) {
                whole = node(Head::Index, vec![whole, self.until(Symbol::CloseBracket)?]);
            } else if self.eat(Symbol::Dot) {
                let TokenKind::Word(field) = self.tokens.pop()? else {
                    return None;
                };
                whole = node(Head::Field(self.names[field].into()), vec![whole]);
            } else {
                return Some(whole);
            }
        }
    }

    fn primary(&mut self) -> Option<Syntax> {
        match self.tokens.pop()? {
            TokenKind::Number(digits) => {
                Some(node(Head::Number(self.names[digits].into()), Vec::new()))
            }
            TokenKind::Symbol(Symbol::OpenParen) => self.until(Symbol::CloseParen),
            TokenKind::Word(name) if self.eat(Symbol::OpenParen) => {
                let mut arguments = Vec::new();
                while !self.eat(Symbol::CloseParen) {
                    if !arguments.is_empty() && !self.eat(Symbol::Comma) {
                        return None;
                    }
                    arguments.push(self.conditional()?);
                }
                Some(node(Head::Call(self.names[name].into()), arguments))
            }
            TokenKind::Word(name) => Some(node(Head::Name(self.names[name].into()), Vec::new())),
            _ => None,
        }
    }
}
