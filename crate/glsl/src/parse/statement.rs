//! Statements.

use super::{Parsed, Parser, Reported};
use crate::profile::words::Keyword;
use crate::profile::{feature, sksl_rule};
use crate::syntax::{Braces, ExpressionId, Item, Loop, Statement, StatementKind};
use shaderscope_ir::{Diagnostic, Hint};
use shaderscope_preprocess::Symbol;

impl Parser<'_> {
    pub(super) fn braces(&mut self) -> Parsed<Braces> {
        let open = self.token().span;
        self.expect(Symbol::OpenBrace)?;
        self.in_block(|parser| {
            let mut statements = Vec::new();
            while !parser.eat(Symbol::CloseBrace) {
                if parser.is_at_end() {
                    parser
                        .report
                        .add(Diagnostic::error(open, "this `{` has no `}`"));
                    break;
                }
                statements.push(parser.statement_or_recover());
            }
            Ok(Braces {
                statements,
                span: parser.span_from(open),
            })
        })
    }

    fn statement_or_recover(&mut self) -> Statement {
        let start = self.at;
        let span = self.token().span;
        self.statement().unwrap_or_else(|Reported| {
            self.recover(start);
            Statement {
                kind: StatementKind::Error,
                span: self.span_from(span),
            }
        })
    }

    /// The statement under an `if` or a loop. With its braces it counts as one level of nesting.
    fn body(&mut self) -> Parsed<Statement> {
        if self.is(Symbol::OpenBrace) {
            self.statement()
        } else {
            self.in_block(Self::statement)
        }
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.token().span;
        let mut hint = self.attributes()?;
        let is_static = self.profile.follows(sksl_rule::STATIC_BRANCHES) && self.eat(Symbol::At);
        if is_static {
            hint = Some(Hint::Static);
        }
        let mut kind = match self.keyword() {
            Some(Keyword::If) => self.if_chain(hint)?,
            Some(Keyword::Switch) => StatementKind::Switch {
                selector: self.head()?,
                body: self.braces()?,
                hint,
            },
            _ if is_static => return Err(self.expected("`if` or `switch`")),
            Some(Keyword::For) => self.for_loop()?,
            Some(Keyword::While) => self.while_loop()?,
            Some(Keyword::Do) => self.do_loop()?,
            Some(keyword @ (Keyword::Case | Keyword::Default)) => {
                self.advance();
                let value = if keyword == Keyword::Case {
                    Some(self.expression()?)
                } else {
                    None
                };
                self.expect(Symbol::Colon)?;
                StatementKind::Label(value)
            }
            _ if self.is(Symbol::OpenBrace) => StatementKind::Braces(self.braces()?),
            _ => self.simple_statement()?,
        };
        if let StatementKind::Loop(looped) = &mut kind {
            looped.hint = hint;
        }
        Ok(Statement {
            kind,
            span: self.span_from(start),
        })
    }

    /// Reads attributes such as `[[unroll]]`. Those of statements are only hints, and all but
    /// those about unrolling and flattening are ignored.
    pub(super) fn attributes(&mut self) -> Parsed<Option<Hint>> {
        if !self.is(Symbol::OpenBracket) || !self.ahead(1).is(Symbol::OpenBracket) {
            return Ok(None);
        }
        let outer = self.advance();
        let inner = self.advance();
        if !self.profile.has(feature::ATTRIBUTES) {
            self.report.add(self.profile.lacks(
                feature::ATTRIBUTES,
                "an attribute",
                outer.to(inner),
            ));
        }
        let mut hint = None;
        loop {
            let attribute = self.identifier("an attribute")?;
            self.syntax.attributes.push(attribute);
            match &self.names[attribute.name] {
                "unroll" | "flatten" => hint = Some(Hint::Flatten),
                "dont_unroll" | "loop" | "dont_flatten" | "branch" => hint = Some(Hint::Keep),
                _ => {}
            }
            if self.is(Symbol::OpenParen) {
                let open = self.advance();
                self.in_brackets(Self::expression)?;
                self.close(Symbol::CloseParen, open)?;
            }
            if !self.eat(Symbol::Comma) {
                break;
            }
        }
        self.close(Symbol::CloseBracket, inner)?;
        self.close(Symbol::CloseBracket, outer)?;
        Ok(hint)
    }

    /// A statement that ends with `;`.
    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        let kind = if self.starts_declaration() {
            return Ok(StatementKind::Declaration(Box::new(self.item()?)));
        } else if self.is(Symbol::Semicolon) {
            StatementKind::Empty
        } else if self.eat_keyword(Keyword::Break) {
            StatementKind::Break
        } else if self.eat_keyword(Keyword::Continue) {
            StatementKind::Continue
        } else if self.eat_keyword(Keyword::Discard) {
            StatementKind::Discard
        } else if self.eat_keyword(Keyword::Return) {
            StatementKind::Return(self.expression_before(Symbol::Semicolon)?)
        } else {
            StatementKind::Expression(self.expression()?)
        };
        self.end_of_statement()?;
        Ok(kind)
    }

    fn expression_before(&mut self, end: Symbol) -> Parsed<Option<ExpressionId>> {
        if self.is(end) {
            Ok(None)
        } else {
            self.expression().map(Some)
        }
    }

    /// A keyword, then an expression in parentheses.
    fn head(&mut self) -> Parsed<ExpressionId> {
        self.in_parentheses(Self::expression)
    }

    fn in_parentheses<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.advance();
        let open = self.token().span;
        self.expect(Symbol::OpenParen)?;
        let parsed = parse(self)?;
        self.close(Symbol::CloseParen, open)?;
        Ok(parsed)
    }

    fn if_chain(&mut self, hint: Option<Hint>) -> Parsed<StatementKind> {
        let mut arms = Vec::new();
        let otherwise = loop {
            arms.push((self.head()?, self.body()?));
            if !self.eat_keyword(Keyword::Else) {
                break None;
            }
            if hint == Some(Hint::Static) || self.keyword() != Some(Keyword::If) {
                break Some(Box::new(self.body()?));
            }
        };
        Ok(StatementKind::If {
            arms,
            otherwise,
            hint,
        })
    }

    fn loop_condition(&mut self) -> Parsed<Statement> {
        let start = self.token().span;
        let kind = if self.starts_declaration() {
            StatementKind::Declaration(Box::new(Item::Variables(self.single_variable()?)))
        } else {
            StatementKind::Expression(self.expression()?)
        };
        Ok(Statement {
            kind,
            span: self.span_from(start),
        })
    }

    fn for_loop(&mut self) -> Parsed<StatementKind> {
        let (start, condition, step) = self.in_parentheses(|parser| {
            let span = parser.token().span;
            if parser.keyword().is_some() && !parser.starts_declaration() {
                return Err(parser.expected("a declaration or an expression"));
            }
            let start = Statement {
                kind: parser.in_block(Self::simple_statement)?,
                span: parser.span_from(span),
            };
            let condition = if parser.is(Symbol::Semicolon) {
                None
            } else {
                Some(parser.loop_condition()?)
            };
            parser.expect(Symbol::Semicolon)?;
            Ok((
                Some(start),
                condition,
                parser.expression_before(Symbol::CloseParen)?,
            ))
        })?;
        Ok(StatementKind::Loop(Box::new(Loop {
            keyword: Keyword::For,
            start,
            condition,
            step,
            body: self.body()?,
            hint: None,
        })))
    }

    fn while_loop(&mut self) -> Parsed<StatementKind> {
        let condition = Some(self.in_parentheses(Self::loop_condition)?);
        let body = self.body()?;
        Ok(StatementKind::Loop(Box::new(Loop {
            keyword: Keyword::While,
            start: None,
            condition,
            step: None,
            body,
            hint: None,
        })))
    }

    fn do_loop(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let body = self.body()?;
        if self.keyword() != Some(Keyword::While) {
            return Err(self.expected("`while`"));
        }
        let test = self.head()?;
        let condition = Some(Statement {
            kind: StatementKind::Expression(test),
            span: self.syntax.expressions[test].span,
        });
        self.end_of_statement()?;
        Ok(StatementKind::Loop(Box::new(Loop {
            keyword: Keyword::Do,
            start: None,
            condition,
            step: None,
            body,
            hint: None,
        })))
    }
}
