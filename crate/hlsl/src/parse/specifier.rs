//! Names and types: paths, template arguments, modifiers, and the bodies of structs and enums.

use super::{Parsed, Parser, Role};
use crate::syntax::{
    Argument, Base, Enumeration, Expression, Path, Record, Segment, Specifier, Word,
};
use crate::words::Modifiers;
use shaderscope_ir::Span;
use shaderscope_preprocess::{Symbol, TokenKind};

/// How far to look for the `>` that closes a template's arguments.
const LONGEST_ARGUMENTS: usize = 1024;

impl Parser<'_> {
    /// The position after the path at `position`, and whether its last name is a type.
    pub(super) fn look_past_path(&mut self, mut position: usize) -> Option<(usize, bool)> {
        if self.is_scope_at(position) {
            position += 2;
        }
        loop {
            if self.text_at(position) == "template" {
                position += 1;
            }
            let name = self.token_at(position).word()?;
            if !self.is_name_at(position) {
                return None;
            }
            let role = self.role(name);
            position += 1;
            if role.is_template && self.token_at(position).is(Symbol::Less) {
                position = self.look_past_angles(position)?;
            }
            if !self.is_scope_at(position) {
                return Some((position, role.is_type));
            }
            position += 2;
        }
    }

    fn look_past_angles(&self, start: usize) -> Option<usize> {
        let mut angles = 0;
        let mut parentheses = 0;
        for position in start..start + LONGEST_ARGUMENTS {
            match self.token_at(position).kind {
                TokenKind::Symbol(Symbol::OpenParen) => parentheses += 1,
                TokenKind::Symbol(Symbol::CloseParen) if parentheses > 0 => parentheses -= 1,
                TokenKind::Symbol(Symbol::CloseParen | Symbol::Semicolon | Symbol::OpenBrace)
                | TokenKind::End => break,
                _ if parentheses > 0 => {}
                TokenKind::Symbol(Symbol::Less) => angles += 1,
                TokenKind::Symbol(Symbol::Greater) => angles -= 1,
                TokenKind::Symbol(Symbol::GreaterGreater) => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(position + 1);
            }
        }
        None
    }

    /// The modifier at `position`. Most are also good names, so they count only before a word.
    fn modifier_at(&self, position: usize) -> Option<Modifiers> {
        let text = self.text_at(position);
        let is_reserved = matches!(text, "unsigned" | "const");
        if is_reserved || self.token_at(position + 1).word().is_some() || !self.is_name_at(position)
        {
            return Modifiers::named(text);
        }
        None
    }

    /// Whether the word at `position` can only start a type.
    pub(super) fn must_start_type(&self, position: usize) -> bool {
        let is_keyword = matches!(
            self.text_at(position),
            "struct" | "class" | "interface" | "enum" | "typename"
        );
        is_keyword || self.modifier_at(position).is_some()
    }

    /// Whether a type stands alone at `position`, as in a cast, and is not the start of a value.
    pub(super) fn is_lone_type_at(&mut self, position: usize) -> bool {
        if self.must_start_type(position) {
            return true;
        }
        match self.look_past_path(position) {
            Some((after, true)) => {
                // Where the path ends inside a `>>`, the next token belongs to what is round it.
                !self.token_at(after).is(Symbol::OpenParen)
                    || self.token_at(after - 1).is(Symbol::GreaterGreater) && self.is_in_angles
            }
            _ => false,
        }
    }

    pub(super) fn path(&mut self) -> Parsed<Path> {
        let start = self.token().span;
        let is_global = self.take_scope();
        let mut holders = Vec::new();
        let mut last = self.segment()?;
        while self.take_scope() {
            holders.push(std::mem::replace(&mut last, self.segment()?));
        }
        Ok(Path {
            is_global,
            holders,
            last,
            span: self.since(start),
        })
    }

    fn segment(&mut self) -> Parsed<Segment> {
        let is_marked = self.take_word("template");
        let word = if self.text() == "operator" {
            self.operator_name()?
        } else {
            self.word()?
        };
        let is_template =
            is_marked || self.role(word.name).is_template || self.is_typed_access(word);
        let mut arguments = None;
        if is_template && self.sees(Symbol::Less) && self.look_past_angles(self.at).is_some() {
            self.advance();
            arguments = Some(self.nested(|parser| parser.angle_list(Self::argument))?);
        }
        Ok(Segment { word, arguments })
    }

    /// Whether `word` is a method such as the `Load` of `bytes.Load<float>(0)`.
    fn is_typed_access(&mut self, word: Word) -> bool {
        self.sees(Symbol::Less)
            && matches!(&self.names[word.name], "Load" | "Store")
            && self.is_lone_type_at(self.at + 1)
    }

    fn operator_name(&mut self) -> Parsed<Word> {
        let start = self.advance().span;
        let TokenKind::Symbol(symbol) = self.token().kind else {
            return self.fail(start, "Shaderscope does not support conversion operators");
        };
        self.advance();
        let mut text = format!("operator{}", symbol.text());
        for (open, close) in [
            (Symbol::OpenParen, Symbol::CloseParen),
            (Symbol::OpenBracket, Symbol::CloseBracket),
        ] {
            if symbol == open {
                self.expect(close)?;
                text += close.text();
            }
        }
        let is_fixed = matches!(
            symbol,
            Symbol::Equal | Symbol::PlusPlus | Symbol::MinusMinus
        );
        if is_fixed || symbol.assignment_operator().is_some() {
            return self.fail(self.since(start), format!("`{text}` cannot be overloaded"));
        }
        Ok(Word {
            name: self.names.intern(&text),
            span: self.since(start),
        })
    }

    /// Items with commas between them, up to and with `>`.
    pub(super) fn angle_list<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.sees(Symbol::Greater) && !self.sees(Symbol::GreaterGreater) {
            if !items.is_empty() && !self.take(Symbol::Comma) {
                return self.expected("`,` or `>`");
            }
            items.push(self.inside(true, item)?);
        }
        if self.sees(Symbol::GreaterGreater) {
            self.tokens[self.at].kind = TokenKind::Symbol(Symbol::Greater);
        } else {
            self.advance();
        }
        Ok(items)
    }

    pub(super) fn argument(&mut self) -> Parsed<Argument> {
        if self.is_lone_type_at(self.at) {
            return Ok(Argument::Type(self.lone_specifier()?));
        }
        Ok(Argument::Value(self.conditional()?))
    }

    pub(super) fn lone_specifier(&mut self) -> Parsed<Specifier> {
        let mut specifier = self.specifier()?;
        specifier.lengths = self.lengths()?;
        Ok(specifier)
    }

    pub(super) fn lengths(&mut self) -> Parsed<Vec<Option<Expression>>> {
        let mut lengths = Vec::new();
        while self.take(Symbol::OpenBracket) {
            if self.take(Symbol::CloseBracket) {
                lengths.push(None);
            } else {
                lengths.push(Some(self.inside(false, Self::expression)?));
                self.expect(Symbol::CloseBracket)?;
            }
        }
        Ok(lengths)
    }

    pub(super) fn specifier(&mut self) -> Parsed<Specifier> {
        let start = self.token().span;
        let pragmas = self
            .matrix_orders
            .partition_point(|&(position, _)| position <= self.at);
        let is_row_major_by_default = pragmas > 0 && self.matrix_orders[pragmas - 1].1;
        let mut modifiers = Modifiers::default();
        while let Some(modifier) = self.modifier_at(self.at) {
            modifiers = modifiers.with(modifier);
            self.advance();
        }
        let next_is_type = self
            .token()
            .word()
            .is_some_and(|name| self.role(name).is_type);
        let base = match self.text() {
            "struct" | "class" | "interface" => self.nested(Self::record)?,
            "enum" => self.nested(Self::enumeration)?,
            _ if modifiers.has("unsigned") && !next_is_type => {
                Base::Named(self.made_up_path("int", start))
            }
            "typename" => {
                self.advance();
                Base::Named(self.path()?)
            }
            "" if !self.is_scope_at(self.at) => return self.expected("a type"),
            _ => Base::Named(self.path()?),
        };
        while matches!(self.text(), "const" | "static" | "inline") {
            modifiers = modifiers.with(Modifiers::named(self.text()).unwrap_or_default());
            self.advance();
        }
        if self.sees(Symbol::Amp) || self.sees(Symbol::Star) {
            return self.fail(
                self.token().span,
                "HLSL has no pointers or references; a parameter can be `inout`",
            );
        }
        Ok(Specifier {
            modifiers,
            base,
            lengths: Vec::new(),
            is_row_major_by_default,
            span: self.since(start),
        })
    }

    /// A path of one name that the source leaves out.
    pub(super) fn made_up_path(&mut self, text: &str, span: Span) -> Path {
        let word = Word {
            name: self.names.intern(text),
            span,
        };
        Path {
            is_global: false,
            holders: Vec::new(),
            last: Segment {
                word,
                arguments: None,
            },
            span,
        }
    }

    /// Whether `struct Name` or `enum Name` goes on to declare a variable, and so only names a type.
    fn only_names_type(&mut self) -> bool {
        let after = self.look_past_path(self.at);
        after.is_some_and(|(after, _)| {
            self.text_at(after) != "final"
                && (self.token_at(after).word().is_some()
                    || self.token_at(after).is(Symbol::CloseParen))
        })
    }

    fn record(&mut self) -> Parsed<Base> {
        let is_interface = self.text() == "interface";
        let start = self.advance().span;
        self.attributes()?;
        if self.only_names_type() {
            return Ok(Base::Named(self.path()?));
        }
        let is_template = std::mem::take(&mut self.declares_template);
        let mut name = None;
        if let Some(written) = self.token().word() {
            self.roles.insert(
                written,
                Role {
                    is_type: true,
                    is_template,
                },
            );
            name = Some(self.segment()?);
        }
        self.take_word("final");
        let mut bases = Vec::new();
        if self.take(Symbol::Colon) {
            while bases.is_empty() || self.take(Symbol::Comma) {
                self.take_word("public");
                bases.push(self.path()?);
            }
        }
        let span = self.since(start);
        let mut members = None;
        if name.is_none() || !bases.is_empty() || self.sees(Symbol::OpenBrace) {
            members = Some(self.with_local_roles(Self::braced_declarations)?);
        }
        Ok(Base::Record(Box::new(Record {
            name,
            is_interface,
            bases,
            members,
            span,
        })))
    }

    fn enumeration(&mut self) -> Parsed<Base> {
        self.advance();
        let is_scoped = self.take_word("class") || self.take_word("struct");
        if self.only_names_type() {
            return Ok(Base::Named(self.path()?));
        }
        let mut name = None;
        if self.token().word().is_some() {
            let word = self.word()?;
            self.roles.insert(
                word.name,
                Role {
                    is_type: true,
                    is_template: false,
                },
            );
            name = Some(word);
        }
        let underlying = if self.take(Symbol::Colon) {
            Some(self.specifier()?)
        } else {
            None
        };
        self.expect(Symbol::OpenBrace)?;
        let values = self.list(Symbol::CloseBrace, |parser| {
            let word = parser.word()?;
            let value = if parser.take(Symbol::Equal) {
                Some(parser.conditional()?)
            } else {
                None
            };
            Ok((word, value))
        })?;
        Ok(Base::Enumeration(Box::new(Enumeration {
            name,
            is_scoped,
            underlying,
            values,
        })))
    }
}
