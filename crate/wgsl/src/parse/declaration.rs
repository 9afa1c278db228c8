//! Directives, declarations and attributes.

use super::{Lost, Parsed, Parser};
use crate::lexer::Kind;
use crate::syntax::{Attribute, Function, Global, GlobalKind, Introducer, Typed, Variable, Word};
use crate::words::instead_of;
use shaderscope_ir::Diagnostic;

/// The attributes whose arguments are plain words, which no declaration can hide.
const TAKE_WORDS: [&str; 2] = ["builtin", "interpolate"];

impl Parser<'_, '_> {
    /// One directive or declaration. After an error, it skips to the next.
    pub(super) fn global(&mut self) {
        let start = self.position;
        let mut global = Global {
            kind: GlobalKind::Error,
            name: None,
            attributes: Vec::new(),
            uses: Vec::new(),
        };
        let outcome = match self.peek().text {
            ";" => self.expect(";"),
            "enable" | "requires" | "diagnostic" => self.directive(),
            _ => self.declaration(&mut global),
        };
        if outcome.is_err() {
            self.skip_global(start);
        }
        self.depth = 0;
        self.forget_locals(0);
        global.uses = std::mem::take(&mut self.uses);
        if global.name.is_some() || !matches!(global.kind, GlobalKind::Error) {
            self.syntax.globals.push(global);
        }
    }

    /// Skips to the first word that starts a declaration outside the braces of the one that began
    /// at `start`. A `fn` or a `struct` can start nothing else, so it counts inside them too.
    fn skip_global(&mut self, start: usize) {
        let error = self.position.max(start + 1);
        let mut braces = 0usize;
        let mut parentheses = 0usize;
        self.position = start;
        while self.peek().kind != Kind::End {
            let text = self.peek().text;
            let may_start = match self.tokens[self.position.saturating_sub(1)].text {
                ";" | "}" => true,
                // An attribute, or the arrow before a result, is in the middle of a declaration.
                ")" | "->" => false,
                _ => parentheses == 0,
            };
            let starts_global = match text {
                "fn" | "struct" | "alias" | "override" => true,
                "var" | "const" | "const_assert" | "@" => braces == 0 && may_start,
                _ => false,
            };
            if starts_global && self.position >= error {
                return;
            }
            match self.take().text {
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                "(" => parentheses += 1,
                ")" => parentheses = parentheses.saturating_sub(1),
                _ => {}
            }
        }
    }

    fn directive(&mut self) -> Parsed<()> {
        let keyword = self.take();
        if !self.syntax.globals.is_empty() {
            let message = format!("`{}` must come before every declaration", keyword.text);
            self.report.error(keyword.span, message);
        }
        if keyword.text == "diagnostic" {
            let filter = self.filter()?;
            self.syntax.filters.push(filter);
            return self.semicolon();
        }
        if self.at(";") {
            return self.fail(self.expected("the name of an extension"));
        }
        let names = self.list(";", |parser| parser.name("the name of an extension"))?;
        if keyword.text == "enable" {
            self.syntax.extensions.extend(names);
        } else {
            self.syntax.language_features.extend(names);
        }
        Ok(())
    }

    /// `(off, derivative_uniformity)`. A rule of some other tool has a dot in its name.
    fn filter(&mut self) -> Parsed<[Word; 2]> {
        self.expect("(")?;
        let severity = self.name("a severity")?;
        self.expect(",")?;
        let mut rule = self.name("the name of a rule")?;
        if self.accept(".") {
            let second = self.name("the name of a rule")?;
            let whole = format!("{}.{}", &self.names[rule.name], &self.names[second.name]);
            rule.name = self.names.intern(&whole);
            rule.span = rule.span.to(second.span);
        }
        self.accept(",");
        self.expect(")")?;
        Ok([severity, rule])
    }

    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.at("@") {
            let start = self.take().span;
            let text = self.peek().text;
            if self.peek().kind != Kind::Word {
                return self.fail(self.expected("the name of an attribute"));
            }
            let mut attribute = Attribute {
                name: self.word(),
                span: start,
                arguments: Vec::new(),
                words: Vec::new(),
            };
            if text == "diagnostic" {
                attribute.words = self.filter()?.into();
            } else if self.accept("(") {
                if self.at(")") {
                    return self.fail(self.expected("an argument"));
                } else if TAKE_WORDS.contains(&text) {
                    attribute.words = self.list(")", |parser| parser.name("a name"))?;
                } else {
                    attribute.arguments = self.list(")", Self::expression)?;
                }
            }
            attribute.span = self.span_from(start);
            attributes.push(attribute);
        }
        Ok(attributes)
    }

    /// Fills in `global` as it goes, so that the name is there even after an error.
    fn declaration(&mut self, global: &mut Global) -> Parsed<()> {
        global.attributes = self.attributes()?;
        if let Some(introducer) = self.introducer() {
            let variable = self.variable(introducer, &mut global.name)?;
            global.kind = GlobalKind::Variable(variable);
            return self.semicolon();
        }
        if self.accept("const_assert") {
            global.kind = GlobalKind::Assertion(self.expression()?);
            self.semicolon()
        } else if self.accept("alias") {
            global.name = Some(self.name("a name for the type")?);
            self.expect("=")?;
            global.kind = GlobalKind::Alias(self.elaborated_name("a type")?);
            self.semicolon()
        } else if self.accept("struct") {
            global.name = Some(self.name("a name for the struct")?);
            global.kind = GlobalKind::Struct(self.members()?);
            Ok(())
        } else if self.accept("fn") {
            global.name = Some(self.name("a name for the function")?);
            global.kind = GlobalKind::Function(self.function()?);
            Ok(())
        } else {
            self.refuse_c_declaration()?;
            self.fail(self.expected("a declaration, such as `fn`, `struct`, `var` or `const`"))
        }
    }

    /// Explains WGSL's order to someone who wrote `float x` or `float f(`.
    pub(super) fn refuse_c_declaration(&mut self) -> Parsed<()> {
        let [ty, name, after] = [0, 1, 2].map(|count| self.peek_ahead(count));
        if ty.kind != Kind::Word
            || name.kind != Kind::Word
            || !matches!(after.text, "=" | ";" | "(")
        {
            return Ok(());
        }
        let own_type = instead_of(ty.text).unwrap_or(ty.text);
        let span = ty.span.to(name.span);
        let error = Diagnostic::error(span, "in WGSL a type comes after the name that it is for");
        self.fail(match (after.text, ty.text) {
            ("(", "void") => error.help(format!("write `fn {}(…)`", name.text)),
            ("(", _) => error.help(format!("write `fn {}(…) -> {own_type}`", name.text)),
            _ => {
                let meant = format!("var {}: {own_type}", name.text);
                error.help(format!("write `{meant}`")).fix(span, meant)
            }
        })
    }

    pub(super) fn introducer(&mut self) -> Option<Introducer> {
        Introducer::ALL
            .into_iter()
            .find(|each| self.accept(each.text()))
    }

    /// What follows `var`, `let`, `const` or `override`. `declared` is given the name as soon as it
    /// is known.
    pub(super) fn variable(
        &mut self,
        introducer: Introducer,
        declared: &mut Option<Word>,
    ) -> Parsed<Variable> {
        let keyword = self.last_span();
        let mut template = Vec::new();
        if introducer == Introducer::Var {
            template = self.template_list()?;
        }
        let name = self.name("a name")?;
        *declared = Some(name);
        let mut ty = None;
        if self.accept(":") {
            ty = Some(self.elaborated_name("a type")?);
        }
        let mut initializer = None;
        if self.accept("=") {
            initializer = Some(self.expression()?);
        }
        Ok(Variable {
            introducer,
            keyword,
            template,
            name,
            ty,
            initializer,
        })
    }

    fn typed(&mut self) -> Parsed<Typed> {
        let attributes = self.attributes()?;
        let name = self.name("a name")?;
        if !self.accept(":") {
            return self.fail(
                self.expected("`:`")
                    .help("write the name first: `name: type`"),
            );
        }
        Ok(Typed {
            attributes,
            name,
            ty: self.elaborated_name("a type")?,
        })
    }

    fn members(&mut self) -> Parsed<Vec<Typed>> {
        self.expect("{")?;
        if self.at("}") {
            return self.fail(Diagnostic::error(
                self.peek().span,
                "a struct needs a member",
            ));
        }
        self.list("}", |parser| {
            let member = parser.typed()?;
            if parser.at(";") {
                let span = parser.peek().span;
                let error = Diagnostic::error(span, "a member ends in `,` in WGSL");
                parser.report.add(error.fix(span, ","));
                parser.tokens[parser.position].text = ",";
            }
            Ok(member)
        })
    }

    fn function(&mut self) -> Result<Function, Lost> {
        self.expect("(")?;
        let parameters = self.list(")", Self::typed)?;
        let mut result = None;
        let mut result_attributes = Vec::new();
        if self.accept("->") {
            result_attributes = self.attributes()?;
            result = Some(self.elaborated_name("a type")?);
        }
        for parameter in &parameters {
            self.declare_local(parameter.name);
        }
        Ok(Function {
            parameters,
            result,
            result_attributes,
            body: self.block()?,
        })
    }
}
