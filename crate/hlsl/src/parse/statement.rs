//! Statements.

use super::{Parsed, Parser};
use crate::syntax::{Block, Expression, Loop, Statement, StatementKind};
use shaderscope_preprocess::Symbol;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let start = self.token().span;
        self.expect(Symbol::OpenBrace)?;
        let mut statements = Vec::new();
        self.with_local_roles(|parser| {
            while !parser.is_at_end() && !parser.sees(Symbol::CloseBrace) {
                match parser.statement() {
                    Ok(statement) => statements.push(statement),
                    Err(_) => parser.skip_statement(),
                }
            }
        });
        // A block that is still being typed is kept, for the editor's questions.
        if !self.take(Symbol::CloseBrace) {
            self.report.error(start, "this `{` has no `}`");
        }
        Ok(Block {
            statements,
            span: self.since(start),
        })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        self.nested(Self::statement_here)
    }

    /// What an `if` or a loop governs. Its braces are no level of their own.
    fn governed(&mut self) -> Parsed<Statement> {
        if self.sees(Symbol::OpenBrace) {
            self.statement_here()
        } else {
            self.statement()
        }
    }

    fn statement_here(&mut self) -> Parsed<Statement> {
        let mut attributes = self.attributes()?;
        let start = self.token().span;
        let kind = if self.starts_declaration() {
            StatementKind::Declaration(Box::new(self.declaration(std::mem::take(&mut attributes))?))
        } else {
            self.statement_kind()?
        };
        Ok(Statement {
            attributes,
            kind,
            span: self.since(start),
        })
    }

    fn statement_kind(&mut self) -> Parsed<StatementKind> {
        if self.sees(Symbol::OpenBrace) {
            return Ok(StatementKind::Block(self.block()?));
        }
        match self.text() {
            "if" => self.branches(),
            "for" => self.with_local_roles(Self::for_loop),
            "while" | "do" => self.while_loop(),
            "switch" => {
                self.advance();
                Ok(StatementKind::Switch(self.condition()?, self.block()?))
            }
            "case" | "default" => {
                let has_value = self.text() == "case";
                self.advance();
                let value = if has_value {
                    Some(self.conditional()?)
                } else {
                    None
                };
                self.expect(Symbol::Colon)?;
                Ok(StatementKind::Label(value))
            }
            _ => self.simple_statement(),
        }
    }

    /// One that ends with a semicolon.
    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        let kind = if self.take_word("break") {
            StatementKind::Break
        } else if self.take_word("continue") {
            StatementKind::Continue
        } else if self.take_word("discard") {
            StatementKind::Discard
        } else if self.take_word("return") {
            StatementKind::Return(self.expression_before(Symbol::Semicolon)?)
        } else {
            self.expression_before(Symbol::Semicolon)?
                .map_or(StatementKind::Empty, StatementKind::Expression)
        };
        self.expect(Symbol::Semicolon)?;
        Ok(kind)
    }

    fn expression_before(&mut self, end: Symbol) -> Parsed<Option<Expression>> {
        if self.sees(end) {
            Ok(None)
        } else {
            Ok(Some(self.expression()?))
        }
    }

    fn condition(&mut self) -> Parsed<Expression> {
        self.expect(Symbol::OpenParen)?;
        if self.starts_declaration() {
            return self.fail(
                self.token().span,
                "Shaderscope does not support declarations in conditions",
            );
        }
        let condition = self.expression()?;
        self.expect(Symbol::CloseParen)?;
        Ok(condition)
    }

    fn branches(&mut self) -> Parsed<StatementKind> {
        let mut arms = Vec::new();
        while self.take_word("if") {
            arms.push((self.condition()?, self.governed()?));
            if !self.take_word("else") {
                return Ok(StatementKind::If(arms, None));
            }
        }
        Ok(StatementKind::If(arms, Some(Box::new(self.governed()?))))
    }

    fn for_loop(&mut self) -> Parsed<StatementKind> {
        self.advance();
        self.expect(Symbol::OpenParen)?;
        let first = self.token().span;
        let kind = if self.starts_declaration() {
            StatementKind::Declaration(Box::new(self.declaration(Vec::new())?))
        } else {
            let start = self.expression_before(Symbol::Semicolon)?;
            self.expect(Symbol::Semicolon)?;
            start.map_or(StatementKind::Empty, StatementKind::Expression)
        };
        let start = Some(Statement {
            attributes: Vec::new(),
            kind,
            span: self.since(first),
        });
        let condition = self.expression_before(Symbol::Semicolon)?;
        self.expect(Symbol::Semicolon)?;
        let step = self.expression_before(Symbol::CloseParen)?;
        self.expect(Symbol::CloseParen)?;
        let body = self.governed()?;
        Ok(StatementKind::Loop(Box::new(Loop {
            start,
            condition,
            step,
            body,
            tests_last: false,
        })))
    }

    fn while_loop(&mut self) -> Parsed<StatementKind> {
        let early_body = if self.take_word("do") {
            Some(self.governed()?)
        } else {
            None
        };
        if !self.take_word("while") {
            return self.expected("`while`");
        }
        let condition = Some(self.condition()?);
        let tests_last = early_body.is_some();
        let body = match early_body {
            Some(body) => {
                self.expect(Symbol::Semicolon)?;
                body
            }
            None => self.governed()?,
        };
        Ok(StatementKind::Loop(Box::new(Loop {
            start: None,
            condition,
            step: None,
            body,
            tests_last,
        })))
    }
}
