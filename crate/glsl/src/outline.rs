//! The tokens and the syntax tree as lines of text, for the page to show.

use crate::syntax::{
    BaseType, Braces, Declarator, Dimension, Expression, ExpressionId, ExpressionKind, Identifier,
    Item, Qualifier, Statement, StatementKind, Syntax, TypeSpecifier, Variables,
};
use crate::{Options, ProgramKind, directives, parse};
use shaderscope_ir::{FileId, Names, Sources, Span};
use shaderscope_preprocess::{Literal as Number, token_outline};
use shaderscope_tree::BinaryOperator;
use shaderscope_tree::report::Report;

/// A chain such as `a + b + …` nests without limit, and its indents would take quadratic room.
const DEEPEST_INDENT: usize = 64;

/// Which stage of the front end to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outline {
    /// Those that came from one source line make one line.
    Tokens,
    /// A line for each node, indented under its parent.
    Syntax,
}

/// Each line, with the source that it stands for.
pub fn outline(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options,
    what: Outline,
) -> Vec<(String, Span)> {
    let mut names = Names::default();
    let mut report = Report::default();
    let kind = options.kind.unwrap_or(ProgramKind::Fragment);
    let (source, profile) =
        directives::preprocess(sources, files, options, kind, &mut names, &mut report);
    if what == Outline::Tokens {
        return token_outline(&source.tokens, &names, sources);
    }
    let syntax = parse::parse(&source, &profile, &mut names, &mut report);
    let mut writer = Writer {
        syntax: &syntax,
        names: &names,
        lines: Vec::new(),
    };
    for item in &syntax.items {
        writer.item(item, 0);
    }
    writer.lines
}

struct Writer<'a> {
    syntax: &'a Syntax,
    names: &'a Names,
    lines: Vec<(String, Span)>,
}

impl Writer<'_> {
    fn line(&mut self, depth: usize, words: &[&str], span: Span) {
        self.lines.push((
            "  ".repeat(depth.min(DEEPEST_INDENT)) + words.join(" ").trim_end(),
            span,
        ));
    }

    fn named(&mut self, depth: usize, kind: &str, Identifier { name, span }: Identifier) {
        self.line(depth, &[kind, &self.names[name]], span);
    }

    fn item(&mut self, item: &Item, depth: usize) {
        match item {
            Item::Variables(variables) => self.variables("Declaration", variables, depth),
            Item::Function(function) => {
                self.named(depth, "Function", function.name);
                self.qualifiers(&function.qualifiers, depth + 1);
                self.type_specifier(&function.result, depth + 1);
                for parameter in &function.parameters {
                    self.variables("Parameter", parameter, depth + 1);
                }
                if let Some(body) = &function.body {
                    self.braces(body, depth + 1);
                }
            }
            Item::Block(block) => {
                self.named(depth, "Interface", block.name);
                self.qualifiers(&block.qualifiers, depth + 1);
                for member in &block.members {
                    self.variables("Member", member, depth + 1);
                }
                if let Some(instance) = &block.instance {
                    self.declarator(instance, depth + 1);
                }
            }
            Item::Enum(name, values) => {
                self.named(depth, "Enum", *name);
                for value in values {
                    self.declarator(value, depth + 1);
                }
            }
            Item::Precision(ty) => {
                self.line(depth, &["Precision"], ty.span);
                self.type_specifier(ty, depth + 1);
            }
            Item::Qualify(qualifiers, names) => {
                self.qualifiers(qualifiers, depth);
                for &name in names {
                    self.named(depth + 1, "Name", name);
                }
            }
        }
    }

    fn qualifiers(&mut self, qualifiers: &[Qualifier], depth: usize) {
        for qualifier in qualifiers {
            self.line(
                depth,
                &["Qualifier", qualifier.keyword.text()],
                qualifier.span,
            );
            for argument in &qualifier.arguments {
                self.named(depth + 1, "Name", argument.name);
                self.expressions(argument.value, depth + 2);
            }
        }
    }

    fn type_specifier(&mut self, ty: &TypeSpecifier, depth: usize) {
        match &ty.base {
            BaseType::Named(name) => self.named(depth, "Type", *name),
            BaseType::Generic(name, arguments) => {
                self.named(depth, "Type", *name);
                for &argument in arguments {
                    self.expressions(Some(argument), depth + 1);
                }
            }
            BaseType::Struct(name, members) => {
                self.line(
                    depth,
                    &["Struct", name.map_or("", |name| &self.names[name.name])],
                    ty.span,
                );
                for member in members {
                    self.variables("Member", member, depth + 1);
                }
            }
        }
        self.dimensions(&ty.dimensions, depth + 1);
    }

    fn dimensions(&mut self, dimensions: &[Dimension], depth: usize) {
        for dimension in dimensions {
            self.line(depth, &["Array"], dimension.span);
            self.expressions(dimension.length, depth + 1);
        }
    }

    fn variables(&mut self, kind: &str, variables: &Variables, depth: usize) {
        self.line(depth, &[kind], variables.span);
        self.qualifiers(&variables.qualifiers, depth + 1);
        self.type_specifier(&variables.ty, depth + 1);
        for declarator in &variables.declarators {
            self.declarator(declarator, depth + 1);
        }
    }

    fn declarator(&mut self, declarator: &Declarator, depth: usize) {
        self.named(depth, "Variable", declarator.name);
        self.dimensions(&declarator.dimensions, depth + 1);
        self.expressions(declarator.initializer, depth + 1);
    }

    fn braces(&mut self, braces: &Braces, depth: usize) {
        self.line(depth, &["Block"], braces.span);
        for statement in &braces.statements {
            self.statement(statement, depth + 1);
        }
    }

    fn statement(&mut self, statement: &Statement, depth: usize) {
        let mut node = |words: &[&str], operand: Option<ExpressionId>| {
            self.line(depth, words, statement.span);
            self.expressions(operand, depth + 1);
        };
        match &statement.kind {
            StatementKind::Empty => node(&["Empty"], None),
            StatementKind::Error => node(&["Error"], None),
            StatementKind::Label(value) => {
                node(&[if value.is_some() { "Case" } else { "Default" }], *value)
            }
            StatementKind::Break => node(&["Break"], None),
            StatementKind::Continue => node(&["Continue"], None),
            StatementKind::Discard => node(&["Discard"], None),
            StatementKind::Return(value) => node(&["Return"], *value),
            StatementKind::Declaration(item) => self.item(item, depth),
            StatementKind::Expression(expression) => self.expressions(Some(*expression), depth),
            StatementKind::Braces(braces) => self.braces(braces, depth),
            StatementKind::Switch { selector, body, .. } => {
                node(&["Switch"], Some(*selector));
                self.braces(body, depth + 1);
            }
            StatementKind::If {
                arms, otherwise, ..
            } => {
                for (index, (condition, body)) in arms.iter().enumerate() {
                    self.line(
                        depth,
                        &[if index == 0 { "If" } else { "ElseIf" }],
                        self.syntax.expressions[*condition].span,
                    );
                    self.expressions(Some(*condition), depth + 1);
                    self.statement(body, depth + 1);
                }
                if let Some(body) = otherwise {
                    self.line(depth, &["Else"], body.span);
                    self.statement(body, depth + 1);
                }
            }
            StatementKind::Loop(looped) => {
                node(&["Loop", looped.keyword.text()], None);
                for part in looped.start.iter().chain(&looped.condition) {
                    self.statement(part, depth + 1);
                }
                self.expressions(looped.step, depth + 1);
                self.statement(&looped.body, depth + 1);
            }
        }
    }

    fn expressions(&mut self, root: Option<ExpressionId>, depth: usize) {
        let mut pending: Vec<_> = root.map(|root| (root, depth)).into_iter().collect();
        while let Some((id, depth)) = pending.pop() {
            let Expression { kind, span } = &self.syntax.expressions[id];
            let (title, operands) = self.describe(kind);
            self.line(depth, &[&title], *span);
            pending.extend(
                operands
                    .into_iter()
                    .rev()
                    .map(|operand| (operand, depth + 1)),
            );
        }
    }

    fn describe(&self, kind: &ExpressionKind) -> (String, Vec<ExpressionId>) {
        use ExpressionKind::{
            Assign, Binary, Call, Conditional, Error, Field, Generic, Index, InitializerList,
            Literal, Name, Step, String, Unary,
        };
        match *kind {
            Error => ("Error".into(), vec![]),
            Name(name) => (format!("Name {}", &self.names[name]), vec![]),
            String(text) => (format!("String \"{}\"", &self.names[text]), vec![]),
            Literal(Number::Bool(truth)) => (format!("Literal {truth}"), vec![]),
            Literal(Number::Integer { value, .. }) => (format!("Literal {value}"), vec![]),
            Literal(Number::Float { value, .. }) => (format!("Literal {value:?}"), vec![]),
            Literal(Number::Double(value)) => (format!("Literal {value:?}"), vec![]),
            Generic(name, ref arguments) => (
                format!("Type {}", &self.names[name.name]),
                arguments.to_vec(),
            ),
            Unary(operator, operand) => (format!("{operator:?}"), vec![operand]),
            Step {
                operator,
                target,
                is_postfix,
            } => (
                format!(
                    "{} {1}{1}",
                    if is_postfix { "Postfix" } else { "Prefix" },
                    operator.text()
                ),
                vec![target],
            ),
            Binary(operator, _, left, right) => {
                (format!("Binary {}", operator.text()), vec![left, right])
            }
            Assign(operator, _, target, value) => (
                format!("Assign {}=", operator.map_or("", BinaryOperator::text)),
                vec![target, value],
            ),
            Conditional(condition, accept, reject) => {
                ("Conditional".into(), vec![condition, accept, reject])
            }
            Call(callee, ref arguments) => ("Call".into(), [&[callee], &arguments[..]].concat()),
            Index(base, index) => ("Index".into(), [base].into_iter().chain(index).collect()),
            Field(base, field) => (format!("Field {}", &self.names[field.name]), vec![base]),
            InitializerList(ref parts) => ("List".into(), parts.to_vec()),
        }
    }
}
