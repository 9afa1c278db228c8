//! Statements.

use super::Writer;
use super::page::{end_of, start_of};
use crate::Language::{Hlsl, Msl, Wgsl};
use crate::program::{Block, Case, Expression, Loop, Statement, StatementKind};
use shaderscope_ir::{Hint, Span};
use shaderscope_tree::{Storage, VariableId};

impl Writer<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.page.arrive(statement.span);
            self.page.line(statement.span, "");
            self.statement(statement);
        }
    }

    /// Writes a statement on the line that has been started.
    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Block(block) => {
                self.page.end_line_at(start_of(statement.span));
                self.page.push("{");
                self.close_block(block, &[]);
            }
            StatementKind::If(arms, otherwise) => self.branch(arms, otherwise.as_ref()),
            StatementKind::Switch(selector, cases) => self.switch(selector, cases, statement.span),
            StatementKind::Loop(looped) => self.looped(looped, statement.span),
            StatementKind::Comment(text) => self.page.push(&format!("// {text}")),
            _ => {
                self.simple(statement);
                self.page.push(";");
            }
        }
    }

    /// A statement that holds no other, without its semicolon.
    fn simple(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Declare(id, value) => self.local(*id, value.as_ref()),
            StatementKind::Expression(expression) => {
                // Of WGSL's own functions, one that gives a member of its result is no statement.
                if self.to == Wgsl
                    && matches!(&expression.kind, crate::program::Kind::Spelled(_))
                    && expression.shape().is_some()
                {
                    self.page.push("_ = ");
                }
                self.expression(expression);
            }
            StatementKind::Return(value) => {
                self.page.push("return");
                if let Some(value) = value {
                    self.page.push(" ");
                    self.assigned_value(value);
                }
            }
            StatementKind::Break => self.page.push("break"),
            StatementKind::Continue => self.page.push("continue"),
            _ if self.to == Msl => self.page.push("discard_fragment()"),
            _ => self.page.push("discard"),
        }
    }

    fn local(&mut self, id: VariableId, value: Option<&Expression>) {
        let variable = &self.program.variables[id];
        let is_constant = variable.attributes.is_constant && value.is_some();
        let head = match self.to {
            Wgsl if is_constant => format!("const {}", variable.name),
            Wgsl if value.is_none() => format!("var {}", self.declarator(id)),
            Wgsl if self.assigned.contains(&id) => format!("var {}", variable.name),
            Wgsl => format!("let {}", variable.name),
            _ if is_constant => format!("const {}", self.declarator(id)),
            _ if variable.storage == Storage::Shared => {
                format!("threadgroup {}", self.declarator(id))
            }
            _ => self.declarator(id),
        };
        self.page.push(&head);
        if let Some(value) = value {
            self.page.push(" =");
            // A global that has become a local has its name far above.
            let name = variable.span.max(start_of(self.page.current_span()));
            self.after_equals(name, value);
        }
    }

    /// `if (a)` or, in WGSL, `if a`.
    fn head(&mut self, keyword: &str, condition: &Expression) {
        self.page.push(&format!(
            "{keyword} {}",
            if self.to == Wgsl { "" } else { "(" }
        ));
        self.expression(condition);
        self.page.push(if self.to == Wgsl { "" } else { ")" });
        self.page.end_line_at(condition.span);
    }

    /// The statements of a block whose brace is open, and the brace that closes it.
    pub(super) fn close_block(&mut self, block: &Block, continuing: &[Statement]) {
        self.page.depth += 1;
        self.statements(&block.statements);
        if !continuing.is_empty() {
            self.continuing(continuing);
        }
        self.page.comments_before(end_of(block.span));
        self.page.depth -= 1;
        let start = block.span.end.saturating_sub(1);
        self.page.line(
            Span {
                start,
                ..block.span
            },
            "}",
        );
    }

    /// Writes what follows a head, and says whether that ends in a brace on a line of its own. One
    /// short statement stays on the line of its head, if the author had it there.
    fn body(&mut self, block: &Block) -> bool {
        let head = self.page.current_span();
        if let [only] = &block.statements[..]
            && only.lists().is_empty()
            && !matches!(
                only.kind,
                StatementKind::Declare(..) | StatementKind::Comment(_)
            )
        {
            let is_bare = block.is_bare && self.to != Wgsl;
            let is_jump = only.span.file.is_none() && only.expressions().is_empty();
            let is_on_head = only.span.file.is_some()
                && head.file.is_some()
                && !self.page.is_on_later_line(head, end_of(only.span));
            if is_jump
                || (is_on_head
                    && block.span.file.is_some()
                    && !self.page.is_on_later_line(only.span, end_of(block.span)))
            {
                self.page.push(if is_bare { " " } else { " { " });
                self.statement(only);
                self.page.push(if is_bare { "" } else { " }" });
                self.page.end_line_at(only.span);
                return false;
            } else if is_bare
                && !self
                    .page
                    .has_comments_in(end_of(head).to(start_of(only.span)))
            {
                self.page.depth += 1;
                self.page.line(only.span, "");
                self.statement(only);
                self.page.depth -= 1;
                return false;
            }
        }
        self.page.push(" {");
        self.close_block(block, &[]);
        true
    }

    fn branch(&mut self, arms: &[(Expression, Block)], otherwise: Option<&Block>) {
        let mut is_closed = false;
        for (position, (condition, block)) in arms.iter().enumerate() {
            if position > 0 {
                self.start_else(is_closed, condition.span);
                self.page.push(" ");
            }
            self.head("if", condition);
            is_closed = self.body(block);
        }
        if let Some(block) = otherwise {
            let keyword = self
                .text
                .token_before(block.span)
                .filter(|_| block.span.file.is_some());
            self.start_else(is_closed, keyword.map_or(Span::NOWHERE, |token| token.span));
            self.body(block);
        }
    }

    fn start_else(&mut self, is_closed: bool, place: Span) {
        if is_closed {
            self.page.push(" else");
            self.page.end_line_at(place);
        } else {
            self.page.comments_before(place);
            self.page.line(place, "else");
        }
    }

    fn switch(&mut self, selector: &Expression, cases: &[Case], span: Span) {
        self.head("switch", selector);
        self.page.push(" {");
        self.page.depth += 1;
        for case in cases {
            let first = case
                .statements
                .first()
                .map_or(Span::NOWHERE, |first| first.span);
            let label = self.label_before(first);
            self.page.arrive(label);
            self.labels(case, label);
            let declares = case
                .statements
                .iter()
                .any(|each| matches!(each.kind, StatementKind::Declare(..)));
            // In WGSL a case ends by itself.
            let statements = match case.statements.split_last() {
                Some((last, rest))
                    if self.to == Wgsl && matches!(last.kind, StatementKind::Break) =>
                {
                    rest
                }
                _ => &case.statements,
            };
            if self.to == Wgsl && statements.is_empty() {
                self.page.push(" {}");
                continue;
            }
            self.page.push(if self.to == Wgsl || declares {
                " {"
            } else {
                ""
            });
            self.page.depth += 1;
            self.statements(statements);
            if let Some(last) = case
                .statements
                .iter()
                .rfind(|each| each.span.file.is_some())
                .filter(|_| self.to == Wgsl || declares)
            {
                let end = self.page.end_of_line(end_of(last.span));
                self.page.comments_before(end.min(end_of(span)));
            }
            self.page.depth -= 1;
            if self.to == Wgsl || declares {
                self.page.line(Span::NOWHERE, "}");
            }
        }
        self.page.depth -= 1;
        self.close_block(
            &Block {
                span,
                ..Block::default()
            },
            &[],
        );
    }

    /// The `case` or `default` that stands last before a statement.
    fn label_before(&self, statement: Span) -> Span {
        let before = std::iter::successors(self.text.token_before(statement), |token| {
            self.text.token_before(token.span)
        });
        let label = before
            .take(8)
            .find(|token| matches!(self.text.word(token), "case" | "default"));
        label.map_or(Span::NOWHERE, |token| token.span)
    }

    fn labels(&mut self, case: &Case, span: Span) {
        if self.to == Wgsl {
            self.page
                .line(span, if case.labels.is_empty() { "" } else { "case " });
            for (position, label) in case.labels.iter().enumerate() {
                self.expression(label);
                self.page
                    .push(if position + 1 < case.labels.len() || case.is_default {
                        ", "
                    } else {
                        ""
                    });
            }
            return self
                .page
                .push(if case.is_default { "default:" } else { ":" });
        }
        for label in &case.labels {
            self.page.line(span, "case ");
            self.expression(label);
            self.page.push(":");
        }
        if case.is_default {
            self.page.line(span, "default:");
        }
    }

    fn looped(&mut self, looped: &Loop, span: Span) {
        match looped.hint.filter(|_| self.to == Hlsl) {
            Some(Hint::Flatten) => self.page.push("[unroll] "),
            Some(Hint::Keep) => self.page.push("[loop] "),
            _ => {}
        }
        // The body's own span takes in the head, whose comments come first.
        let first = looped
            .body
            .statements
            .iter()
            .map(|each| each.span)
            .find(|each| each.file == span.file && each.start > span.start);
        let head = first
            .and_then(|first| self.text.token_before(first))
            .map_or(start_of(span), |token| token.span);
        let has_head = !looped.start.is_empty() || !looped.step.is_empty();
        match &looped.condition {
            Some(condition) if looped.tests_last => {
                self.page.push("do {");
                self.page.end_line_at(head);
                self.close_block(&looped.body, &[]);
                self.head(" while", condition);
                return self.page.push(";");
            }
            Some(condition) if !has_head => self.head("while", condition),
            None if !has_head && self.to == Wgsl => self.page.push("loop"),
            condition => {
                self.page.push("for (");
                self.joined(&looped.start);
                self.page.push(if condition.is_some() { "; " } else { ";" });
                condition
                    .iter()
                    .for_each(|condition| self.expression(condition));
                self.page
                    .push(if looped.step.is_empty() { ";" } else { "; " });
                self.joined(&looped.step);
                self.page.push(")");
            }
        }
        self.page.end_line_at(head);
        if looped.continuing.is_empty() {
            self.body(&looped.body);
        } else {
            self.page.push(" {");
            self.close_block(&looped.body, &looped.continuing);
        }
    }

    /// One part of the head of a `for`.
    fn joined(&mut self, statements: &[Statement]) {
        for (position, statement) in statements.iter().enumerate() {
            self.page.push(if position > 0 { ", " } else { "" });
            match &statement.kind {
                StatementKind::Declare(id, Some(value)) if position > 0 => {
                    self.page
                        .push(&format!("{} = ", self.program.variables[*id].name));
                    self.assigned_value(value);
                }
                _ => self.simple(statement),
            }
        }
    }

    /// In WGSL's `continuing`, the last statement can be `break if`.
    fn continuing(&mut self, statements: &[Statement]) {
        self.page.line(Span::NOWHERE, "continuing {");
        self.page.depth += 1;
        match statements.split_last() {
            Some((
                last @ Statement {
                    kind: StatementKind::If(arms, None),
                    ..
                },
                rest,
            )) if last.breaks() => {
                self.statements(rest);
                self.page.arrive(last.span);
                self.page.line(last.span, "break if ");
                self.expression(&arms[0].0);
                self.page.push(";");
            }
            _ => self.statements(statements),
        }
        self.page.depth -= 1;
        self.page.line(Span::NOWHERE, "}");
    }
}
