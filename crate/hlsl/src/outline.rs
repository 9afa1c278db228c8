//! The syntax tree as lines of text, for the page to show: a line for each node, indented under its
//! parent, with the source that it stands for.

use crate::syntax::{
    Argument, Attribute, Base, Block, Declaration, Declarator, Expression, ExpressionKind,
    Function, Path, Specifier, Statement, StatementKind, Variables, Word,
};
use crate::types::Kind;
use shaderscope_ir::{Names, Span};

pub fn syntax_outline(declarations: &[Declaration], names: &Names) -> Vec<(String, Span)> {
    let mut writer = Writer {
        names,
        depth: 0,
        lines: Vec::new(),
    };
    writer.declarations(declarations);
    writer.lines
}

struct Writer<'a> {
    names: &'a Names,
    depth: usize,
    lines: Vec<(String, Span)>,
}

impl Writer<'_> {
    fn leaf(&mut self, text: &str, span: Span) {
        self.lines.push(("  ".repeat(self.depth) + text, span));
    }

    fn node(&mut self, text: &str, span: Span, children: impl FnOnce(&mut Self)) {
        self.leaf(text, span);
        self.depth += 1;
        children(self);
        self.depth -= 1;
    }

    /// A node whose children are all expressions.
    fn over<'e>(
        &mut self,
        text: &str,
        span: Span,
        operands: impl IntoIterator<Item = &'e Expression>,
    ) {
        self.node(text, span, |writer| {
            for operand in operands {
                writer.expression(operand);
            }
        });
    }

    fn spelled(&self, word: Option<Word>) -> &str {
        word.map_or("", |word| &self.names[word.name])
    }

    /// `what` and the path's names, with its template arguments below.
    fn path(&mut self, what: &str, path: &Path) {
        let segments = path.holders.iter().chain([&path.last]);
        let names: Vec<&str> = segments
            .clone()
            .map(|segment| &self.names[segment.word.name])
            .collect();
        self.node(
            &format!("{what} {}", names.join("::")),
            path.span,
            |writer| {
                for argument in segments.flat_map(|segment| segment.arguments.iter().flatten()) {
                    writer.argument(argument);
                }
            },
        );
    }

    fn argument(&mut self, argument: &Argument) {
        match argument {
            Argument::Type(specifier) => self.specifier(specifier),
            Argument::Value(value) => self.expression(value),
        }
    }

    fn attributes(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            self.over(
                &format!("attribute {}", attribute.name),
                attribute.span,
                &attribute.arguments,
            );
        }
    }

    fn specifier(&mut self, specifier: &Specifier) {
        let span = specifier.span;
        for word in specifier.modifiers.words() {
            self.leaf(&format!("modifier {word}"), span);
        }
        match &specifier.base {
            Base::Named(path) => self.path("type", path),
            Base::Record(record) => {
                let name = self.spelled(record.name.as_ref().map(|name| name.word));
                self.node(&format!("struct {name}"), record.span, |writer| {
                    for base in &record.bases {
                        writer.path("base", base);
                    }
                    writer.declarations(record.members.as_deref().unwrap_or_default());
                });
            }
            Base::Enumeration(enumeration) => {
                self.node(
                    &format!("enum {}", self.spelled(enumeration.name)),
                    span,
                    |writer| {
                        for (word, value) in &enumeration.values {
                            writer.over(
                                &format!("enumerator {}", &writer.names[word.name]),
                                word.span,
                                value,
                            );
                        }
                    },
                );
            }
        }
        self.lengths(&specifier.lengths, span);
    }

    fn lengths(&mut self, lengths: &[Option<Expression>], span: Span) {
        for length in lengths {
            self.over("array", span, length);
        }
    }

    fn semantic(&mut self, semantic: Option<Word>) {
        if let Some(word) = semantic {
            self.leaf(&format!("semantic {}", &self.names[word.name]), word.span);
        }
    }

    fn declarator(&mut self, declarator: &Declarator) {
        let (word, annotations) = (declarator.word(), &declarator.annotations);
        self.node(
            &format!("declarator {}", &self.names[word.name]),
            word.span,
            |writer| {
                writer.lengths(&declarator.lengths, word.span);
                writer.semantic(annotations.semantic);
                for register in &annotations.registers {
                    let slot = register
                        .slot
                        .map_or(String::new(), |(class, number)| format!("{class}{number} "));
                    writer.leaf(
                        &format!("register {slot}space{}", register.space),
                        register.span,
                    );
                }
                if let Some((bytes, span)) = annotations.offset {
                    writer.leaf(&format!("packoffset {bytes} bytes"), span);
                }
                if let Some(width) = &annotations.width {
                    writer.over("bits", width.span, [width]);
                }
                if let Some(initializer) = &declarator.initializer {
                    writer.expression(initializer);
                }
            },
        );
    }

    fn variables(&mut self, what: &str, variables: &Variables) {
        self.node(what, variables.specifier.span, |writer| {
            writer.attributes(&variables.attributes);
            writer.specifier(&variables.specifier);
            for declarator in &variables.declarators {
                writer.declarator(declarator);
            }
        });
    }

    fn function(&mut self, function: &Function) {
        let word = function.path.last.word;
        self.node(
            &format!("function {}", &self.names[word.name]),
            word.span,
            |writer| {
                writer.attributes(&function.attributes);
                writer.specifier(&function.result);
                writer.semantic(function.semantic);
                for parameter in &function.parameters {
                    writer.node("parameter", parameter.specifier.span, |writer| {
                        writer.attributes(&parameter.attributes);
                        writer.specifier(&parameter.specifier);
                        writer.declarator(&parameter.declarator);
                    });
                }
                if let Some(body) = &function.body {
                    writer.block(body);
                }
            },
        );
    }

    fn declarations(&mut self, declarations: &[Declaration]) {
        for declaration in declarations {
            self.declaration(declaration);
        }
    }

    fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Variables(variables) => self.variables("declaration", variables),
            Declaration::Typedef(variables) => self.variables("typedef", variables),
            Declaration::Function(function) => self.function(function),
            Declaration::Buffer(buffer) => {
                let what = if buffer.is_texture_buffer {
                    "tbuffer"
                } else {
                    "cbuffer"
                };
                let text = format!("{what} {}", &self.names[buffer.name.name]);
                self.node(&text, buffer.name.span, |writer| {
                    writer.declarations(&buffer.members)
                });
            }
            Declaration::Namespace(name, members) => {
                let span = name.map_or(Span::NOWHERE, |word| word.span);
                self.node(
                    &format!("namespace {}", self.spelled(*name)),
                    span,
                    |writer| writer.declarations(members),
                );
            }
            Declaration::UsingNamespace(path) => self.path("using namespace", path),
            Declaration::Using(path) => self.path("using", path),
            Declaration::Template(template) => self.node("template", template.span, |writer| {
                for parameter in &template.parameters {
                    let word = parameter.name;
                    writer.leaf(
                        &format!("parameter {}", &writer.names[word.name]),
                        word.span,
                    );
                }
                writer.declaration(&template.declaration);
            }),
            Declaration::StaticAssert(condition) => {
                self.over("static_assert", condition.span, [condition])
            }
            Declaration::Text(word, _) => {
                self.leaf(&format!("string {}", &self.names[word.name]), word.span)
            }
        }
    }

    fn block(&mut self, block: &Block) {
        self.node("block", block.span, |writer| {
            for statement in &block.statements {
                writer.statement(statement);
            }
        });
    }

    fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        self.attributes(&statement.attributes);
        match &statement.kind {
            StatementKind::Empty => {}
            StatementKind::Declaration(declaration) => self.declaration(declaration),
            StatementKind::Expression(expression) => self.expression(expression),
            StatementKind::Block(block) => self.block(block),
            StatementKind::If(arms, otherwise) => {
                for (position, (condition, body)) in arms.iter().enumerate() {
                    self.node(
                        if position == 0 { "if" } else { "else if" },
                        condition.span,
                        |writer| {
                            writer.expression(condition);
                            writer.statement(body);
                        },
                    );
                }
                if let Some(body) = otherwise {
                    self.node("else", body.span, |writer| writer.statement(body));
                }
            }
            StatementKind::Switch(selector, body) => self.node("switch", span, |writer| {
                writer.expression(selector);
                writer.block(body);
            }),
            StatementKind::Label(value) => self.over(
                if value.is_some() { "case" } else { "default" },
                span,
                value,
            ),
            StatementKind::Loop(looped) => {
                let what = match &looped.start {
                    Some(_) => "for",
                    None if looped.tests_last => "do",
                    None => "while",
                };
                self.node(what, span, |writer| {
                    if let Some(start) = &looped.start {
                        writer.statement(start);
                    }
                    for expression in looped.condition.iter().chain(&looped.step) {
                        writer.expression(expression);
                    }
                    writer.statement(&looped.body);
                });
            }
            StatementKind::Break => self.leaf("break", span),
            StatementKind::Continue => self.leaf("continue", span),
            StatementKind::Discard => self.leaf("discard", span),
            StatementKind::Return(value) => self.over("return", span, value),
        }
    }

    fn expression(&mut self, expression: &Expression) {
        let span = expression.span;
        match &*expression.kind {
            &ExpressionKind::Number(Kind::Bool, bits, _) => {
                self.leaf(&format!("literal {}", bits != 0), span)
            }
            &ExpressionKind::Number(kind, bits, _) if kind.is_float() => {
                self.leaf(&format!("literal {:?}", f64::from_bits(bits)), span)
            }
            ExpressionKind::Number(_, bits, _) => self.leaf(&format!("literal {bits}"), span),
            ExpressionKind::Text(text) => {
                self.leaf(&format!("string \"{}\"", &self.names[*text]), span)
            }
            ExpressionKind::Name(path) => self.path("name", path),
            ExpressionKind::This => self.leaf("this", span),
            ExpressionKind::Unary(operator, operand) => {
                self.over(crate::words::unary_symbol(*operator), span, [operand])
            }
            ExpressionKind::Step {
                operator,
                target,
                gives_old,
            } => {
                let place = if *gives_old { "postfix" } else { "prefix" };
                self.over(
                    &format!("{place} {}", operator.text().repeat(2)),
                    span,
                    [target],
                );
            }
            // A chain is one node, since nesting it would take room that grows with its square.
            ExpressionKind::Chain(first, links) => {
                let symbols: Vec<&str> = links.iter().map(|link| link.0.text()).collect();
                self.over(
                    &symbols.join(" then "),
                    span,
                    std::iter::once(first).chain(links.iter().map(|link| &link.1)),
                );
            }
            ExpressionKind::Assign(operator, target, value) => {
                let symbol = operator.map_or("", |operator| operator.text());
                self.over(&format!("{symbol}="), span, [target, value]);
            }
            ExpressionKind::Conditional(condition, accept, reject) => {
                self.over("?:", span, [condition, accept, reject])
            }
            ExpressionKind::Index(whole, index) => self.over("index", span, [whole, index]),
            ExpressionKind::Member(whole, path) => self.over(
                &format!("member {}", &self.names[path.last.word.name]),
                span,
                [whole],
            ),
            ExpressionKind::Call(callee, arguments) => {
                self.over("call", span, std::iter::once(callee).chain(arguments))
            }
            ExpressionKind::Construct(specifier, arguments) => {
                self.node("construct", span, |writer| {
                    writer.specifier(specifier);
                    for argument in arguments {
                        writer.expression(argument);
                    }
                })
            }
            ExpressionKind::Cast(specifier, operand) => self.node("cast", span, |writer| {
                writer.specifier(specifier);
                writer.expression(operand);
            }),
            ExpressionKind::SizeOf(argument) => {
                self.node("sizeof", span, |writer| writer.argument(argument))
            }
            ExpressionKind::List(items) => self.over("list", span, items),
        }
    }
}
