//! Statements.

use super::{Parsed, Parser};
use crate::syntax::{
    Block, Declaration, Expression, ExpressionKind, Loop, Statement, StatementKind, Variables,
};
use shaderscope_ir::Span;
use shaderscope_preprocess::Symbol;

/// What stands in the parentheses of an `if`, a `switch` or a `while`.
struct Condition {
    /// The `int left = count()` of `if (int left = count())`. The value is then `left`.
    declaration: Option<Statement>,
    value: Expression,
}

fn plain(kind: StatementKind, span: Span) -> Statement {
    Statement {
        attributes: Vec::new(),
        kind,
        span,
    }
}

/// Puts a statement in a block with the declaration in its condition, if there is one.
fn after(declaration: Option<Statement>, kind: StatementKind, span: Span) -> StatementKind {
    match declaration {
        Some(first) => StatementKind::Block(Block {
            statements: vec![first, plain(kind, span)],
            span,
        }),
        None => kind,
    }
}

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
        let kind = if self.passed_over()? {
            StatementKind::Empty
        } else if self.starts_declaration() {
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
                let start = self.advance().span;
                let Condition { declaration, value } = self.condition()?;
                let switch = StatementKind::Switch(value, self.block()?);
                Ok(after(declaration, switch, self.since(start)))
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

    fn condition(&mut self) -> Parsed<Condition> {
        self.expect(Symbol::OpenParen)?;
        let condition = if self.starts_declaration() {
            self.declaring_condition()?
        } else {
            Condition {
                declaration: None,
                value: self.expression()?,
            }
        };
        self.expect(Symbol::CloseParen)?;
        Ok(condition)
    }

    fn declaring_condition(&mut self) -> Parsed<Condition> {
        let specifier = self.specifier()?;
        let start = specifier.span;
        let path = self.path()?;
        let declarator = self.declarator(path)?;
        if declarator.initializer.is_none() {
            return self.expected("`=`");
        }
        let word = declarator.word();
        let text = self.names[word.name].to_string();
        let value = Expression {
            kind: Box::new(ExpressionKind::Name(self.made_up_path(&text, word.span))),
            span: word.span,
        };
        let variables = Declaration::Variables(Variables {
            attributes: Vec::new(),
            specifier,
            declarators: vec![declarator],
        });
        let declaration = Some(plain(
            StatementKind::Declaration(Box::new(variables)),
            self.since(start),
        ));
        Ok(Condition { declaration, value })
    }

    fn branches(&mut self) -> Parsed<StatementKind> {
        let start = self.token().span;
        let mut first = None;
        let mut arms = Vec::new();
        let otherwise = loop {
            self.advance();
            let Condition { declaration, value } = self.condition()?;
            first = first.or(declaration);
            arms.push((value, self.governed()?));
            if !self.take_word("else") {
                break None;
            } else if !self.continues_chain() {
                break Some(Box::new(self.governed()?));
            }
        };
        Ok(after(
            first,
            StatementKind::If(arms, otherwise),
            self.since(start),
        ))
    }

    /// Whether an `if` is next that can be one more arm. One that declares a name needs its own block.
    fn continues_chain(&mut self) -> bool {
        if self.text() != "if" {
            return false;
        }
        self.at += 2;
        let declares = self.starts_declaration();
        self.at -= 2;
        !declares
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
        let start = Some(plain(kind, self.since(first)));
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
        let Condition { declaration, value } = self.condition()?;
        let tests_last = early_body.is_some();
        if let Some(declaration) = declaration.as_ref().filter(|_| tests_last) {
            return self.fail(
                declaration.span,
                "the condition of a `do` loop cannot declare a name",
            );
        }
        let mut body = match early_body {
            Some(body) => {
                self.expect(Symbol::Semicolon)?;
                body
            }
            None => self.governed()?,
        };
        let mut condition = None;
        if let Some(declaration) = declaration {
            // The name is declared anew in each turn, so the test moves into the body.
            let span = declaration.span.to(body.span);
            let leave = Box::new(plain(StatementKind::Break, value.span));
            let test = StatementKind::If(vec![(value, body)], Some(leave));
            body = plain(after(Some(declaration), test, span), span);
        } else {
            condition = Some(value);
        }
        Ok(StatementKind::Loop(Box::new(Loop {
            start: None,
            condition,
            step: None,
            body,
            tests_last,
        })))
    }
}
