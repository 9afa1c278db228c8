//! Declarations: variables, functions, buffers, namespaces and templates.

use super::{Parsed, Parser, Role};
use crate::syntax::{
    Annotations, Attribute, Base, Buffer, Declaration, Declarator, Expression, ExpressionKind,
    Function, Parameter, Path, Specifier, Template, TemplateParameter, Variables,
};
use crate::words::{EFFECT_TYPES, Modifiers};
use shaderscope_preprocess::{Symbol, TokenKind};

const TYPE: Role = Role {
    is_type: true,
    is_template: false,
};

impl Parser<'_> {
    /// Up to a `}` or the end.
    pub(super) fn declarations(&mut self) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        while !self.is_at_end() && !self.sees(Symbol::CloseBrace) {
            match self.passed_over() {
                Ok(true) => continue,
                Ok(false) => match self
                    .attributes()
                    .and_then(|attributes| self.declaration(attributes))
                {
                    Ok(declaration) => declarations.push(declaration),
                    Err(_) => self.skip_statement(),
                },
                Err(_) => self.skip_statement(),
            }
        }
        declarations
    }

    pub(super) fn braced_declarations(&mut self) -> Parsed<Vec<Declaration>> {
        self.expect(Symbol::OpenBrace)?;
        let declarations = self.nested(|parser| Ok(parser.declarations()))?;
        self.expect(Symbol::CloseBrace)?;
        Ok(declarations)
    }

    /// Skips what means nothing to a shader, such as an effect's technique, and says if it did.
    pub(super) fn passed_over(&mut self) -> Parsed<bool> {
        if self.take(Symbol::Semicolon) {
            return Ok(true);
        }
        let is_label =
            self.token_at(self.at + 1).is(Symbol::Colon) && !self.is_scope_at(self.at + 1);
        if is_label && matches!(self.text(), "public" | "private" | "protected") {
            self.at += 2;
            return Ok(true);
        }
        let mut position = self.at;
        while matches!(
            self.text_at(position),
            "static" | "const" | "uniform" | "extern" | "shared"
        ) {
            position += 1;
        }
        let text = self.text_at(position);
        let is_technique = matches!(
            text,
            "technique" | "technique10" | "technique11" | "Technique" | "fxgroup"
        );
        let is_annotated = text == "string" && self.token_at(position + 2).is(Symbol::Less);
        let is_state =
            (is_annotated || EFFECT_TYPES.contains(&text)) && self.is_name_at(position + 1);
        let is_own_type = self
            .token_at(position)
            .word()
            .is_some_and(|name| self.role(name).is_type);
        if is_own_type || !(is_technique || is_state) {
            return Ok(false);
        }
        while !self.sees(Symbol::OpenBrace) && !self.take(Symbol::Semicolon) {
            if self.is_at_end() {
                return self.expected("`;`");
            } else if self.sees(Symbol::Less) {
                self.skip_brackets(Symbol::Less, Symbol::Greater)?;
            } else {
                self.advance();
            }
        }
        if self.sees(Symbol::OpenBrace) {
            self.skip_brackets(Symbol::OpenBrace, Symbol::CloseBrace)?;
        }
        Ok(true)
    }

    pub(super) fn declaration(&mut self, mut attributes: Vec<Attribute>) -> Parsed<Declaration> {
        match self.text() {
            "cbuffer" | "tbuffer" => return self.buffer(attributes),
            "template" => return self.nested(Self::template),
            "using" => return self.using(),
            "typedef" => return self.typedef(),
            "namespace" => {
                self.advance();
                let name = if self.sees(Symbol::OpenBrace) {
                    None
                } else {
                    Some(self.word()?)
                };
                return Ok(Declaration::Namespace(name, self.braced_declarations()?));
            }
            "_Static_assert" | "static_assert" => return self.static_assert(),
            _ => {}
        }
        if let Some(text) = self.string()? {
            return Ok(text);
        }
        let specifier = self.specifier()?;
        attributes.append(&mut self.attributes()?);
        let mut declarators = Vec::new();
        let is_definition = !matches!(specifier.base, Base::Named(_));
        if !is_definition || !self.sees(Symbol::Semicolon) {
            if is_definition && self.token().starts_line && self.starts_declaration() {
                self.expect(Symbol::Semicolon)?;
                return Ok(Declaration::Variables(Variables {
                    attributes,
                    specifier,
                    declarators,
                }));
            }
            let path = self.declared_path()?;
            if self.sees(Symbol::OpenParen) {
                return self.function(attributes, specifier, path);
            }
            declarators.push(self.declarator(path)?);
            while self.take(Symbol::Comma) {
                let path = self.declared_path()?;
                declarators.push(self.declarator(path)?);
            }
        }
        self.expect(Symbol::Semicolon)?;
        Ok(Declaration::Variables(Variables {
            attributes,
            specifier,
            declarators,
        }))
    }

    /// `string name = "…";`, if that is next. Only `printf` can use it.
    fn string(&mut self) -> Parsed<Option<Declaration>> {
        let mut position = self.at;
        while Modifiers::named(self.text_at(position)).is_some() {
            position += 1;
        }
        let is_string = self.text_at(position) == "string"
            && self.token_at(position + 2).is(Symbol::Equal)
            && matches!(self.token_at(position + 3).kind, TokenKind::String(_));
        if !is_string {
            return Ok(None);
        }
        self.at = position + 1;
        let word = self.word()?;
        self.advance();
        let text = self.strings();
        self.expect(Symbol::Semicolon)?;
        Ok(Some(Declaration::Text(word, text)))
    }

    fn declared_path(&mut self) -> Parsed<Path> {
        let is_template = std::mem::take(&mut self.declares_template);
        // A bit field may have no name.
        if self.sees(Symbol::Colon) && !self.is_scope_at(self.at) {
            return Ok(self.made_up_path("", self.token().span));
        }
        let path = self.path()?;
        if is_template && path.holders.is_empty() {
            self.roles.insert(
                path.last.word.name,
                Role {
                    is_type: false,
                    is_template,
                },
            );
        }
        Ok(path)
    }

    pub(super) fn declarator(&mut self, path: Path) -> Parsed<Declarator> {
        let name = path.last.word.name;
        if self.role(name).is_type {
            self.set_role(name, Role::VALUE);
        }
        let lengths = self.lengths()?;
        let annotations = self.annotations()?;
        let mut initializer = None;
        if self.take(Symbol::Equal) && !self.take_word("sampler_state") {
            initializer = Some(self.initializer()?);
        } else if self.sees(Symbol::OpenBrace) {
            let is_state = self.token_at(self.at + 1).is(Symbol::CloseBrace)
                || self.token_at(self.at + 2).is(Symbol::Equal)
                || self.token_at(self.at + 2).is(Symbol::OpenBracket);
            if !is_state {
                return self.expected("`=` before an initializer list");
            }
            // An effect's state block is for its host alone.
            self.skip_brackets(Symbol::OpenBrace, Symbol::CloseBrace)?;
        }
        Ok(Declarator {
            path,
            lengths,
            annotations,
            initializer,
        })
    }

    pub(super) fn initializer(&mut self) -> Parsed<Expression> {
        let start = self.token().span;
        if !self.take(Symbol::OpenBrace) {
            return self.assignment();
        }
        let items = self.nested(|parser| parser.list(Symbol::CloseBrace, Self::initializer))?;
        Ok(self.finish(ExpressionKind::List(items), start))
    }

    fn function(
        &mut self,
        attributes: Vec<Attribute>,
        result: Specifier,
        path: Path,
    ) -> Parsed<Declaration> {
        self.with_local_roles(|parser| {
            parser.advance();
            if parser.text() == "void" && parser.token_at(parser.at + 1).is(Symbol::CloseParen) {
                parser.advance();
            }
            let parameters = parser.list(Symbol::CloseParen, Self::parameter)?;
            let result_lengths = parser.lengths()?;
            parser.take_word("const");
            let annotations = parser.annotations()?;
            if let Some(register) = annotations.registers.first() {
                parser
                    .report
                    .error(register.span, "a function has no register");
            }
            let mut body = None;
            if parser.sees(Symbol::OpenBrace) {
                body = Some(parser.block()?);
            } else if !parser.take(Symbol::Semicolon) {
                return parser.expected("`{` or `;`");
            }
            let semantic = annotations.semantic;
            let function = Function {
                attributes,
                result,
                result_lengths,
                path,
                parameters,
                semantic,
                body,
            };
            Ok(Declaration::Function(Box::new(function)))
        })
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let attributes = self.attributes()?;
        let specifier = self.specifier()?;
        let is_for_mesh = matches!(&specifier.base, Base::Named(path) if matches!(&self.names[path.last.word.name], "vertices" | "indices" | "primitives" | "payload"));
        if is_for_mesh && self.is_name_at(self.at + 1) {
            return self.fail(specifier.span, "Shaderscope does not support mesh shaders");
        }
        let path = if self.text().is_empty() {
            self.made_up_path("", specifier.span)
        } else {
            self.path()?
        };
        Ok(Parameter {
            attributes,
            specifier,
            declarator: self.declarator(path)?,
        })
    }

    fn buffer(&mut self, attributes: Vec<Attribute>) -> Parsed<Declaration> {
        let is_texture_buffer = self.text() == "tbuffer";
        self.advance();
        let name = self.word()?;
        let annotations = self.annotations()?;
        let members = self.braced_declarations()?;
        Ok(Declaration::Buffer(Box::new(Buffer {
            attributes,
            is_texture_buffer,
            name,
            annotations,
            members,
        })))
    }

    fn typedef(&mut self) -> Parsed<Declaration> {
        self.advance();
        let specifier = self.specifier()?;
        let mut declarators = Vec::new();
        while declarators.is_empty() || self.take(Symbol::Comma) {
            let path = self.path()?;
            self.roles.insert(path.last.word.name, TYPE);
            let lengths = self.lengths()?;
            declarators.push(Declarator {
                path,
                lengths,
                annotations: Annotations::default(),
                initializer: None,
            });
        }
        self.expect(Symbol::Semicolon)?;
        Ok(Declaration::Typedef(Variables {
            attributes: Vec::new(),
            specifier,
            declarators,
        }))
    }

    fn using(&mut self) -> Parsed<Declaration> {
        self.advance();
        let is_template = std::mem::take(&mut self.declares_template);
        let is_namespace = self.take_word("namespace");
        let path = self.path()?;
        let declaration = if is_namespace {
            Declaration::UsingNamespace(path)
        } else if self.take(Symbol::Equal) {
            self.roles.insert(
                path.last.word.name,
                Role {
                    is_type: true,
                    is_template,
                },
            );
            let specifier = self.lone_specifier()?;
            let declarator = Declarator {
                path,
                lengths: Vec::new(),
                annotations: Annotations::default(),
                initializer: None,
            };
            Declaration::Typedef(Variables {
                attributes: Vec::new(),
                specifier,
                declarators: vec![declarator],
            })
        } else {
            Declaration::Using(path)
        };
        self.expect(Symbol::Semicolon)?;
        Ok(declaration)
    }

    fn static_assert(&mut self) -> Parsed<Declaration> {
        self.advance();
        self.expect(Symbol::OpenParen)?;
        let condition = self.assignment()?;
        if self.take(Symbol::Comma) {
            self.assignment()?;
        }
        self.expect(Symbol::CloseParen)?;
        self.expect(Symbol::Semicolon)?;
        Ok(Declaration::StaticAssert(condition))
    }

    fn template(&mut self) -> Parsed<Declaration> {
        let span = self.advance().span;
        self.with_local_roles(|parser| {
            parser.expect(Symbol::Less)?;
            let parameters = parser.angle_list(Self::template_parameter)?;
            let attributes = parser.attributes()?;
            parser.declares_template = true;
            let declaration = parser.declaration(attributes);
            parser.declares_template = false;
            Ok(Declaration::Template(Box::new(Template {
                parameters,
                declaration: declaration?,
                span,
            })))
        })
    }

    fn template_parameter(&mut self) -> Parsed<TemplateParameter> {
        let start = self.token().span;
        let is_type = self.take_word("typename") || self.take_word("class");
        let value_type = if is_type {
            None
        } else {
            Some(self.specifier()?)
        };
        if self.sees(Symbol::Dot) {
            return self.fail(self.token().span, "HLSL has no variadic templates");
        }
        let name = if self.text().is_empty() {
            self.made_up_path("", start).last.word
        } else {
            self.word()?
        };
        self.set_role(name.name, if is_type { TYPE } else { Role::VALUE });
        let default = if self.take(Symbol::Equal) {
            Some(self.argument()?)
        } else {
            None
        };
        Ok(TemplateParameter {
            name,
            value_type,
            default,
        })
    }

    /// Whether a declaration starts here, and not an expression.
    pub(super) fn starts_declaration(&mut self) -> bool {
        if self.must_start_type(self.at)
            || matches!(
                self.text(),
                "typedef" | "using" | "_Static_assert" | "static_assert"
            )
        {
            return true;
        }
        let Some((after, is_type)) = self.look_past_path(self.at) else {
            return false;
        };
        // A name that is no type, at the end of a line, is more likely an unfinished statement.
        let is_named = self.is_name_at(after) || Modifiers::named(self.text_at(after)).is_some();
        is_named && (is_type || !self.token_at(after).starts_line)
    }
}
