//! Declarations: qualifiers, types, variables, blocks and functions.

use super::{Parsed, Parser};
use crate::profile::words::Keyword;
use crate::profile::{feature, sksl_rule};
use crate::syntax::{
    BaseType, Block, Declarator, Dimension, ExpressionId, Function, Identifier, Item, Qualifier,
    QualifierArgument, TypeSpecifier, Variables,
};
use shaderscope_ir::{IS_COMPLETE, Span, limits};
use shaderscope_preprocess::{Symbol, TokenKind};
use smallvec::SmallVec;

impl Parser<'_> {
    /// Tells `T[2] x` from `a[2] = x`, which look alike until after the brackets.
    pub(super) fn starts_declaration(&self) -> bool {
        match self.keyword() {
            Some(Keyword::NonUniform) => return !self.ahead(1).is(Symbol::OpenParen),
            Some(keyword) => {
                return keyword.is_qualifier()
                    || matches!(keyword, Keyword::Struct | Keyword::Precision);
            }
            None if !self.is_identifier(0) => return false,
            None => {}
        }
        if IS_COMPLETE && self.starts_generic() {
            return self.generic_starts_declaration();
        }
        let mut distance = 1;
        let mut depth = 0;
        loop {
            match self.ahead(distance).kind {
                TokenKind::Symbol(Symbol::OpenBracket) => depth += 1,
                TokenKind::Word(_) if depth == 0 => {
                    return self.is_identifier(distance) || !self.ahead(distance).starts_line;
                }
                TokenKind::End | TokenKind::Symbol(Symbol::Semicolon) => return false,
                _ if depth == 0 => return false,
                TokenKind::Symbol(Symbol::CloseBracket) => depth -= 1,
                _ => {}
            }
            distance += 1;
        }
    }

    pub(super) fn item(&mut self) -> Parsed<Item> {
        let start = self.token().span;
        if self.eat_keyword(Keyword::Precision) {
            return self.default_precision();
        }
        if self.starts_enum() {
            return self.enumeration();
        }
        let qualifiers = self.qualifiers()?;
        if !qualifiers.is_empty() {
            let is_announced = self.ahead(1).is(Symbol::Semicolon)
                && self.profile.has(feature::BUFFER_REFERENCES)
                && qualifiers
                    .iter()
                    .any(|each| each.keyword == Keyword::Buffer);
            if self.is_identifier(0) && (self.ahead(1).is(Symbol::OpenBrace) || is_announced) {
                return self.block(qualifiers);
            }
            let requalifies = qualifiers
                .iter()
                .all(|each| matches!(each.keyword, Keyword::Invariant | Keyword::Precise));
            let ends_name = self.ahead(1).is(Symbol::Semicolon) || self.ahead(1).is(Symbol::Comma);
            if self.is(Symbol::Semicolon) || (requalifies && ends_name) {
                return self.qualify(qualifiers);
            }
        }
        let ty = self.type_specifier()?;
        if self.is_identifier(0) && self.ahead(1).is(Symbol::OpenParen) {
            return self.function(qualifiers, ty);
        }
        let is_bare = self.is(Symbol::Semicolon)
            || (matches!(ty.base, BaseType::Struct(..)) && self.lacks_declarator());
        let declarators = if is_bare {
            SmallVec::new()
        } else {
            self.declarators()?
        };
        let span = self.span_from(start);
        self.end_of_statement()?;
        Ok(Item::Variables(Variables {
            qualifiers,
            ty,
            declarators,
            span,
        }))
    }

    /// Whether the next declaration starts here, after a struct whose `;` was forgotten.
    fn lacks_declarator(&self) -> bool {
        self.token().starts_line && self.starts_declaration()
    }

    fn default_precision(&mut self) -> Parsed<Item> {
        let Some(Keyword::LowP | Keyword::MediumP | Keyword::HighP) = self.keyword() else {
            return Err(self.expected("`lowp`, `mediump` or `highp`"));
        };
        self.advance();
        let ty = self.type_specifier()?;
        self.end_of_statement()?;
        Ok(Item::Precision(ty))
    }

    fn qualify(&mut self, qualifiers: Vec<Qualifier>) -> Parsed<Item> {
        let mut names = Vec::new();
        while !self.is(Symbol::Semicolon) && (names.is_empty() || self.eat(Symbol::Comma)) {
            names.push(self.identifier("a variable's name")?);
        }
        self.end_of_statement()?;
        Ok(Item::Qualify(qualifiers, names))
    }

    fn qualifiers(&mut self) -> Parsed<Vec<Qualifier>> {
        let mut qualifiers = Vec::new();
        while let Some(keyword) = self
            .keyword()
            .filter(|keyword| keyword.is_qualifier())
            .or_else(|| self.foreign_qualifier())
        {
            let start = self.advance();
            let has_arguments = keyword == Keyword::Layout
                || (keyword == Keyword::Subroutine && self.is(Symbol::OpenParen));
            let arguments = if has_arguments {
                self.qualifier_arguments()?
            } else {
                Vec::new()
            };
            qualifiers.push(Qualifier {
                keyword,
                span: self.span_from(start),
                arguments,
            });
        }
        Ok(qualifiers)
    }

    /// Takes a word for a qualifier of another version of the language, if what follows shows that
    /// it is one, and reports it.
    fn foreign_qualifier(&mut self) -> Option<Keyword> {
        let has_arguments = self.ahead(1).is(Symbol::OpenParen);
        let precedes_type = self.ahead(1).word().is_some()
            && !self.ahead(2).starts_line
            && (self.ahead(2).word().is_some() || self.ahead(2).is(Symbol::OpenBrace));
        if !has_arguments && !precedes_type {
            return None;
        }
        let word = self.token().word()?;
        let keyword = Keyword::named(&self.names[word]).filter(|keyword| keyword.is_qualifier())?;
        self.report.add(self.profile.lacks(
            keyword.feature(),
            &format!("`{}`", keyword.text()),
            self.token().span,
        ));
        Some(keyword)
    }

    fn qualifier_arguments(&mut self) -> Parsed<Vec<QualifierArgument>> {
        let open = self.token().span;
        self.expect(Symbol::OpenParen)?;
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.eat(Symbol::Comma) {
            // `shared` is a keyword and a layout.
            let Some(name) = self.token().word() else {
                return Err(self.expected("a name"));
            };
            let name = Identifier {
                name,
                span: self.advance(),
            };
            let is_foreign = self.profile.follows(sksl_rule::EMBEDDED_CPP)
                && ["when", "ctype", "key"].contains(&&self.names[name.name]);
            let value = if !self.eat(Symbol::Equal) {
                None
            } else if is_foreign {
                self.foreign_layout(name.name)?;
                None
            } else {
                Some(self.assignment()?)
            };
            arguments.push(QualifierArgument { name, value });
        }
        self.close(Symbol::CloseParen, open)?;
        Ok(arguments)
    }

    fn type_specifier(&mut self) -> Parsed<TypeSpecifier> {
        let start = self.token().span;
        let base = if self.eat_keyword(Keyword::Struct) {
            let name = if self.is(Symbol::OpenBrace) {
                None
            } else {
                Some(self.identifier("the struct's name")?)
            };
            BaseType::Struct(name, self.in_block(Self::members)?)
        } else if IS_COMPLETE && self.starts_generic() {
            let (name, arguments) = self.generic()?;
            BaseType::Generic(name, arguments)
        } else {
            BaseType::Named(self.identifier("a type")?)
        };
        // A child that may be absent.
        if self.profile.follows(sksl_rule::NULLABLE_CHILDREN) {
            self.eat(Symbol::Question);
        }
        Ok(TypeSpecifier {
            base,
            dimensions: self.dimensions()?,
            span: self.span_from(start),
        })
    }

    fn members(&mut self) -> Parsed<Vec<Variables>> {
        self.expect(Symbol::OpenBrace)?;
        let mut members = Vec::new();
        while members.is_empty() || !self.eat(Symbol::CloseBrace) {
            let start = self.token().span;
            let qualifiers = self.qualifiers()?;
            let ty = self.type_specifier()?;
            let declarators = self.declarators()?;
            members.push(Variables {
                qualifiers,
                ty,
                declarators,
                span: self.span_from(start),
            });
            self.end_of_statement()?;
        }
        Ok(members)
    }

    /// Brackets, and what `inside` finds in them unless they are empty.
    pub(super) fn dimension(
        &mut self,
        inside: fn(&mut Self) -> Parsed<ExpressionId>,
    ) -> Parsed<Dimension> {
        let open = self.advance();
        let length = if self.is(Symbol::CloseBracket) {
            None
        } else {
            Some(self.in_brackets(inside)?)
        };
        self.close(Symbol::CloseBracket, open)?;
        Ok(Dimension {
            length,
            span: self.span_from(open),
        })
    }

    fn dimensions(&mut self) -> Parsed<Vec<Dimension>> {
        let mut dimensions = Vec::new();
        while self.is(Symbol::OpenBracket) {
            if dimensions.len() == limits::NESTING {
                return Err(self.give_up("types"));
            }
            dimensions.push(self.dimension(Self::assignment)?);
        }
        Ok(dimensions)
    }

    fn declarators(&mut self) -> Parsed<SmallVec<[Declarator; 1]>> {
        let mut declarators = SmallVec::new();
        while declarators.is_empty() || self.eat(Symbol::Comma) {
            declarators.push(self.declarator()?);
        }
        Ok(declarators)
    }

    fn declarator(&mut self) -> Parsed<Declarator> {
        let name = self.identifier("a name")?;
        let dimensions = self.dimensions()?;
        let initializer = if self.eat(Symbol::Equal) {
            Some(self.initializer()?)
        } else {
            None
        };
        Ok(Declarator {
            name,
            dimensions,
            initializer,
        })
    }

    /// One variable with no `;`: a parameter, or the condition of a loop.
    pub(super) fn single_variable(&mut self) -> Parsed<Variables> {
        let start: Span = self.token().span;
        let qualifiers = self.qualifiers()?;
        let ty = self.type_specifier()?;
        let mut declarators = SmallVec::new();
        if self.token().word().is_some() {
            declarators.push(self.declarator()?);
        }
        Ok(Variables {
            qualifiers,
            ty,
            declarators,
            span: self.span_from(start),
        })
    }

    fn block(&mut self, qualifiers: Vec<Qualifier>) -> Parsed<Item> {
        let name = self.identifier("the block's name")?;
        let members = if self.is(Symbol::Semicolon) {
            Vec::new()
        } else {
            self.members()?
        };
        let is_anonymous = self.is(Symbol::Semicolon) || self.lacks_declarator();
        let instance = if is_anonymous {
            None
        } else {
            Some(self.declarator()?)
        };
        self.end_of_statement()?;
        Ok(Item::Block(Block {
            qualifiers,
            name,
            members,
            instance,
        }))
    }

    fn function(&mut self, qualifiers: Vec<Qualifier>, result: TypeSpecifier) -> Parsed<Item> {
        let name = self.identifier("the function's name")?;
        let open = self.advance();
        let mut parameters = Vec::new();
        self.eat_void_list();
        while !self.is(Symbol::CloseParen) && (parameters.is_empty() || self.eat(Symbol::Comma)) {
            parameters.push(self.single_variable()?);
        }
        self.close(Symbol::CloseParen, open)?;
        self.attributes()?;
        let body = if self.is(Symbol::OpenBrace) {
            Some(self.braces()?)
        } else {
            self.end_of_statement()?;
            None
        };
        Ok(Item::Function(Function {
            qualifiers,
            result,
            name,
            parameters,
            body,
        }))
    }
}
