//! Statements.

use super::expression::binary_operator;
use super::{Parsed, Parser};
use crate::lexer::Kind;
use crate::syntax::{
    Block, Case, ExpressionKind, Introducer, Loop, Node, Statement, StatementKind, Switch,
    Variable, Word,
};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::BinaryOperator;

/// What may end a block besides its brace.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Plain,
    Continuing,
    BreakIf,
}

impl Parser<'_, '_> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        self.block_ending_in(Ending::Plain)
    }

    fn block_ending_in(&mut self, ending: Ending) -> Parsed<Block> {
        let mut block = Block {
            attributes: self.attributes()?,
            span: self.peek().span,
            ..Block::default()
        };
        if !self.accept("{") {
            return self.fail(
                self.expected("`{`")
                    .help("WGSL wants braces even round one statement"),
            );
        }
        self.descend("blocks")?;
        let depth = self.depth;
        let locals = self.locals.len();
        while !self.accept("}") {
            if self.peek().kind == Kind::End || self.at_function() {
                self.report.error(block.span, "this `{` is never closed");
                block.has_errors = true;
                // The scope reaches to where someone may be typing.
                block.span = block.span.to(self.peek().span);
                if self.peek().kind == Kind::End {
                    block.span.end = u32::MAX;
                }
                break;
            }
            let start = self.position;
            let mut declared = None;
            if self
                .part_of_block(&mut block, ending, &mut declared)
                .is_err()
            {
                block.has_errors = true;
                if let Some(name) = declared {
                    block.statements.push(self.unknown_variable(name));
                }
                self.depth = depth;
                self.skip_statement(start);
            }
        }
        self.forget_locals(locals);
        self.depth = depth - 1;
        block.span = self.span_from(block.span);
        Ok(block)
    }

    /// Whether a function or a struct starts here, which shows that a `}` is missing.
    fn at_function(&self) -> bool {
        let is_stage = matches!(self.peek_ahead(1).text, "vertex" | "fragment" | "compute");
        self.at("fn") || self.at("struct") || (self.at("@") && is_stage)
    }

    fn part_of_block(
        &mut self,
        block: &mut Block,
        ending: Ending,
        declared: &mut Option<Word>,
    ) -> Parsed<()> {
        if self.accept(";") {
            return Ok(());
        }
        let is_last = if ending == Ending::Continuing && self.accept("continuing") {
            block.continuing = Some(Box::new(self.block_ending_in(Ending::BreakIf)?));
            true
        } else {
            let statement = self.statement(declared)?;
            let is_break_if = matches!(statement.kind, StatementKind::BreakIf(_));
            if is_break_if && ending != Ending::BreakIf {
                let error = Diagnostic::error(
                    statement.span,
                    "`break if` can only end a `continuing` block",
                );
                self.report.add(error.help("write `if … { break; }`"));
            }
            block.statements.push(statement);
            is_break_if && ending == Ending::BreakIf
        };
        if is_last && !self.at("}") {
            return self.fail(self.expected("`}`"));
        }
        Ok(())
    }

    /// Declares a name whose declaration did not parse, so that using it is no second error.
    fn unknown_variable(&mut self, name: Word) -> Statement {
        self.declare_local(name);
        let variable = Variable {
            keyword: name.span,
            introducer: Introducer::Var,
            template: Vec::new(),
            name,
            ty: None,
            initializer: Some(self.add(ExpressionKind::Error, name.span)),
        };
        Statement {
            kind: StatementKind::Declare(variable),
            attributes: Vec::new(),
            span: name.span,
        }
    }

    /// Skips the statement that began at `start`: past its `;` or its braces, or up to the `}` of
    /// its block.
    fn skip_statement(&mut self, start: usize) {
        let error = self.position;
        let is_for = self.tokens[start].text == "for";
        let mut braces = 0;
        self.position = start;
        while self.peek().kind != Kind::End && (self.position == start || !self.at_function()) {
            let is_past_error = self.position >= error && self.position > start;
            let starts_statement = matches!(self.peek().text, "let" | "var" | "return" | "for");
            if braces == 0 && (self.at("}") || (is_past_error && starts_statement && !is_for)) {
                return;
            }
            let ends = match self.take().text {
                "{" => {
                    braces += 1;
                    false
                }
                "}" => {
                    braces -= 1;
                    !self.at("else")
                }
                ";" => !is_for,
                _ => false,
            };
            if ends && braces == 0 && self.position >= error {
                return;
            }
        }
    }

    fn statement(&mut self, declared: &mut Option<Word>) -> Parsed<Statement> {
        let start = self.peek().span;
        let attributes = self.attributes()?;
        let kind = match self.peek().text {
            "{" => StatementKind::Block(self.block()?),
            "if" => self.chain_of_ifs()?,
            "switch" => self.switch()?,
            "loop" | "while" | "for" => self.looped()?,
            _ => {
                if let Some(attribute) = attributes.first() {
                    self.report
                        .error(attribute.span, "this statement takes no attributes");
                }
                let kind = self.jump_or_simple(declared)?;
                self.semicolon()?;
                kind
            }
        };
        Ok(Statement {
            kind,
            attributes,
            span: self.span_from(start),
        })
    }

    fn jump_or_simple(&mut self, declared: &mut Option<Word>) -> Parsed<StatementKind> {
        Ok(if self.accept("break") {
            if self.accept("if") {
                StatementKind::BreakIf(self.expression()?)
            } else {
                StatementKind::Break
            }
        } else if self.accept("continue") {
            StatementKind::Continue
        } else if self.accept("discard") {
            StatementKind::Discard
        } else if self.accept("return") {
            if self.at(";") || self.at("}") {
                StatementKind::Return(None)
            } else {
                StatementKind::Return(Some(self.expression()?))
            }
        } else if self.accept("const_assert") {
            StatementKind::Assertion(self.expression()?)
        } else if self.at("continuing") {
            let message = "`continuing` can only end the body of a `loop`";
            return self.fail(Diagnostic::error(self.peek().span, message));
        } else {
            self.simple(declared)?
        })
    }

    /// A declaration, an assignment or a call: what the head of a `for` can hold.
    fn simple(&mut self, declared: &mut Option<Word>) -> Parsed<StatementKind> {
        if let Some(introducer) = self.introducer() {
            let variable = self.variable(introducer, declared)?;
            self.declare_local(variable.name);
            return Ok(StatementKind::Declare(variable));
        }
        if self.accept("_") {
            self.expect("=")?;
            return Ok(StatementKind::Ignore(self.expression()?));
        }
        if self.peek().kind == Kind::Word && self.peek_ahead(1).kind == Kind::Word {
            let name = self.peek_ahead(1);
            let name = Word {
                name: self.names.intern(name.text),
                span: name.span,
            };
            self.refuse_c_declaration()
                .inspect_err(|_| *declared = Some(name))?;
        }
        let target = self.unary()?;
        let text = self.peek().text;
        let compound = text.strip_suffix('=').and_then(binary_operator);
        if self.accept("++") {
            Ok(StatementKind::Step(target, BinaryOperator::Add))
        } else if self.accept("--") {
            Ok(StatementKind::Step(target, BinaryOperator::Subtract))
        } else if text == "=" || (compound.is_some() && !matches!(text, "<=" | ">=")) {
            self.take();
            let operator = compound.map(|(operator, _)| operator);
            Ok(StatementKind::Assign(target, operator, self.expression()?))
        } else if let ExpressionKind::Call(..) = self.syntax.expressions[target].kind {
            Ok(StatementKind::Call(target))
        } else {
            self.fail(self.expected("`=` or a call"))
        }
    }

    fn chain_of_ifs(&mut self) -> Parsed<StatementKind> {
        let mut arms = Vec::new();
        while self.accept("if") {
            arms.push((self.expression()?, self.block()?));
            if !self.accept("else") {
                return Ok(StatementKind::If(arms, None));
            }
        }
        Ok(StatementKind::If(arms, Some(self.block()?)))
    }

    fn switch(&mut self) -> Parsed<StatementKind> {
        self.take();
        let selector = self.expression()?;
        let attributes = self.attributes()?;
        self.expect("{")?;
        let mut cases = Vec::new();
        while !self.accept("}") {
            let mut labels = Vec::new();
            if self.at("default") {
                labels.push(self.label()?);
            } else if self.accept("case") {
                labels.push(self.label()?);
                while self.accept(",") && !matches!(self.peek().text, ":" | "{" | "@") {
                    labels.push(self.label()?);
                }
            } else {
                return self.fail(self.expected("`case` or `default`"));
            }
            self.accept(":");
            let body = self.block()?;
            cases.push(Case { labels, body });
        }
        Ok(StatementKind::Switch(Switch {
            selector,
            attributes,
            cases,
        }))
    }

    fn label(&mut self) -> Parsed<(Option<Node>, Span)> {
        if self.accept("default") {
            return Ok((None, self.last_span()));
        }
        let value = self.expression()?;
        Ok((Some(value), self.span_of(value)))
    }

    fn looped(&mut self) -> Parsed<StatementKind> {
        let locals = self.locals.len();
        let mut looped = Box::<Loop>::default();
        let mut ending = Ending::Plain;
        match self.take().text {
            "loop" => ending = Ending::Continuing,
            "while" => looped.condition = Some(self.expression()?),
            _ => self.head_of_for(&mut looped)?,
        }
        looped.body = self.block_ending_in(ending)?;
        self.forget_locals(locals);
        Ok(StatementKind::Loop(looped))
    }

    fn head_of_for(&mut self, looped: &mut Loop) -> Parsed<()> {
        self.expect("(")?;
        looped.start = self.clause(";")?;
        if !self.at(";") {
            looped.condition = Some(self.expression()?);
        }
        self.expect(";")?;
        looped.step = self.clause(")")?;
        match looped
            .step
            .take_if(|step| matches!(step.kind, StatementKind::Declare(_)))
        {
            Some(step) => self.fail(Diagnostic::error(step.span, "a loop's step cannot declare")),
            None => Ok(()),
        }
    }

    /// The first or the last clause of a `for`, and the mark that ends it.
    fn clause(&mut self, end: &str) -> Parsed<Option<Statement>> {
        if self.accept(end) {
            return Ok(None);
        }
        let start = self.peek().span;
        let statement = Statement {
            kind: self.simple(&mut None)?,
            attributes: Vec::new(),
            span: self.span_from(start),
        };
        self.expect(end)?;
        Ok(Some(statement))
    }
}
