//! The tokens and the syntax tree as lines of text, for the panes that show them. Each line comes
//! with its place in the source.

use crate::Setting;
use crate::lexer::Kind;
use crate::syntax::{
    Block, ExpressionKind, Global, GlobalKind, Node, Statement, StatementKind, Syntax, Typed,
    Variable,
};
use shaderscope_ir::{FileId, Names, Sources, Span, limits};
use shaderscope_tree::report::Report;

pub fn token_outline(
    sources: &Sources,
    files: &[FileId],
    setting: &Setting,
) -> Vec<(String, Span)> {
    let mut lines = Vec::new();
    for token in setting.tokens(sources, files, &mut Report::default()) {
        let kind = match token.kind {
            Kind::Word if crate::words::is_keyword(token.text) => "keyword",
            Kind::Word => "name",
            Kind::Number => "number",
            Kind::Mark => "symbol",
            Kind::TemplateStart | Kind::TemplateEnd => "template",
            Kind::End => break,
        };
        lines.push((format!("{kind:<9}{}", token.text), token.span));
    }
    lines
}

pub fn syntax_outline(
    sources: &Sources,
    files: &[FileId],
    setting: &Setting,
) -> Vec<(String, Span)> {
    let mut names = Names::default();
    let mut report = Report::default();
    let tokens = setting.tokens(sources, files, &mut report);
    let syntax = crate::parse::parse(tokens, &mut names, &mut report);
    let mut writer = Writer {
        sources,
        syntax: &syntax,
        lines: Vec::new(),
    };
    for global in &syntax.globals {
        writer.global(global);
    }
    writer.lines
}

struct Writer<'a> {
    sources: &'a Sources,
    syntax: &'a Syntax,
    lines: Vec<(String, Span)>,
}

impl Writer<'_> {
    fn line(&mut self, depth: usize, text: &str, span: Span) {
        self.lines
            .push((format!("{}{text}", "  ".repeat(depth)), span));
    }

    /// The source of a span, on one line.
    fn source(&self, span: Span) -> String {
        let text = span
            .file
            .and_then(|file| self.sources[file].text.get(span.bytes()));
        text.unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn written(&self, node: Node) -> String {
        self.source(self.syntax.expressions[node].span)
    }

    fn global(&mut self, global: &Global) {
        let span = global.name.map_or(Span::NOWHERE, |word| word.span);
        let name = self.source(span);
        match &global.kind {
            GlobalKind::Error => self.line(0, &format!("error in {name}"), span),
            GlobalKind::Variable(variable) => self.variable(0, variable),
            GlobalKind::Alias(ty) => {
                self.line(0, &format!("alias {name} = {}", self.written(*ty)), span)
            }
            GlobalKind::Struct(members) => {
                self.line(0, &format!("struct {name}"), span);
                self.typed("member", members);
            }
            GlobalKind::Function(function) => {
                let result = function
                    .result
                    .map(|ty| format!(" -> {}", self.written(ty)));
                self.line(
                    0,
                    &format!("function {name}{}", result.unwrap_or_default()),
                    span,
                );
                self.typed("parameter", &function.parameters);
                self.block(1, "block", &function.body);
            }
            GlobalKind::Assertion(condition) => {
                self.line(0, "const_assert", self.syntax.expressions[*condition].span);
                self.expression(1, *condition);
            }
        }
        for attribute in &global.attributes {
            self.line(
                1,
                &format!("attribute {}", self.source(attribute.span)),
                attribute.span,
            );
        }
    }

    fn typed(&mut self, what: &str, list: &[Typed]) {
        for typed in list {
            let text = format!(
                "{what} {}: {}",
                self.source(typed.name.span),
                self.written(typed.ty)
            );
            self.line(1, &text, typed.name.span);
        }
    }

    fn variable(&mut self, depth: usize, variable: &Variable) {
        let ty = variable
            .ty
            .map(|ty| format!(": {}", self.written(ty)))
            .unwrap_or_default();
        let text = format!(
            "{} {}{ty}",
            variable.introducer.text(),
            self.source(variable.name.span)
        );
        self.line(depth, &text, variable.name.span);
        if let Some(value) = variable.initializer {
            self.expression(depth + 1, value);
        }
    }

    fn block(&mut self, depth: usize, label: &str, block: &Block) {
        self.line(depth, label, block.span);
        for statement in &block.statements {
            self.statement(depth + 1, statement);
        }
        if let Some(continuing) = &block.continuing {
            self.block(depth + 1, "continuing", continuing);
        }
    }

    fn statement(&mut self, depth: usize, statement: &Statement) {
        let inner = depth + 1;
        let mut head = |text: &str, operands: &[Node]| {
            self.line(depth, text, statement.span);
            for &operand in operands {
                self.expression(inner, operand);
            }
        };
        match statement.kind {
            StatementKind::Declare(ref variable) => self.variable(depth, variable),
            StatementKind::Assign(target, operator, value) => head(
                &format!("{}=", operator.map_or("", |each| each.text())),
                &[target, value],
            ),
            StatementKind::Ignore(value) => head("_ =", &[value]),
            StatementKind::Step(target, operator) => head(&operator.text().repeat(2), &[target]),
            StatementKind::Call(call) => self.expression(depth, call),
            StatementKind::Block(ref block) => self.block(depth, "block", block),
            StatementKind::If(ref arms, ref otherwise) => {
                head("if", &[]);
                for (condition, block) in arms {
                    self.expression(inner, *condition);
                    self.block(inner, "then", block);
                }
                if let Some(block) = otherwise {
                    self.block(inner, "else", block);
                }
            }
            StatementKind::Switch(ref switch) => {
                head("switch", &[switch.selector]);
                for case in &switch.cases {
                    let labels: Vec<String> = case
                        .labels
                        .iter()
                        .map(|&(_, span)| self.source(span))
                        .collect();
                    self.block(inner, &format!("case {}", labels.join(", ")), &case.body);
                }
            }
            StatementKind::Loop(ref looped) => {
                head("loop", &[]);
                if let Some(start) = &looped.start {
                    self.statement(inner, start);
                }
                if let Some(condition) = looped.condition {
                    self.expression(inner, condition);
                }
                if let Some(step) = &looped.step {
                    self.statement(inner, step);
                }
                self.block(inner, "block", &looped.body);
            }
            StatementKind::Break => head("break", &[]),
            StatementKind::BreakIf(condition) => head("break if", &[condition]),
            StatementKind::Continue => head("continue", &[]),
            StatementKind::Discard => head("discard", &[]),
            StatementKind::Return(value) => head("return", value.as_slice()),
            StatementKind::Assertion(condition) => head("const_assert", &[condition]),
        }
    }

    fn expression(&mut self, depth: usize, node: Node) {
        let span = self.syntax.expressions[node].span;
        let (text, operands) = match self.syntax.expressions[node].kind {
            // Only a chain such as `a + b + …` gets this deep.
            _ if depth > limits::NESTING => ("…".into(), Vec::new()),
            ExpressionKind::Error => ("error".into(), Vec::new()),
            ExpressionKind::Literal(..) | ExpressionKind::Name(..) => {
                (self.source(span), Vec::new())
            }
            ExpressionKind::Call(callee, ref arguments) => {
                (format!("call {}", self.written(callee)), arguments.clone())
            }
            ExpressionKind::Parenthesized(inner) => return self.expression(depth, inner),
            ExpressionKind::Unary(_, operand)
            | ExpressionKind::AddressOf(operand)
            | ExpressionKind::Dereference(operand) => (
                self.source(Span {
                    end: span.start + 1,
                    ..span
                }),
                vec![operand],
            ),
            ExpressionKind::Binary(operator, left, right) => {
                (operator.text().into(), vec![left, right])
            }
            ExpressionKind::Index(whole, index) => ("index".into(), vec![whole, index]),
            ExpressionKind::Member(whole, word) => {
                (format!(".{}", self.source(word.span)), vec![whole])
            }
            ExpressionKind::Unfinished(whole) => (".".into(), vec![whole]),
        };
        self.line(depth, &text, span);
        for operand in operands {
            self.expression(depth + 1, operand);
        }
    }
}
