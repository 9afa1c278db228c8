//! `#define`, `#undef`, and the macros that a source starts with.

use crate::Preprocessor;
use crate::lexer::Lexer;
use crate::token::{Symbol, Token, TokenKind};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Name, Names, Severity, SideTable, Span};
use std::rc::Rc;

#[derive(Default)]
pub struct Macro {
    /// `None` for a macro that takes no parentheses.
    pub parameters: Option<Vec<Name>>,
    pub body: Vec<Piece>,
    /// Its name in the `#define`.
    pub span: Span,
    pub is_built_in: bool,
    /// Its last parameter is `...`, which takes all the arguments that are left.
    pub is_variadic: bool,
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub token: Token,
    /// The parameter that the token names.
    pub parameter: Option<usize>,
}

impl Macro {
    /// A macro may be defined again only as it was.
    fn is_same_as(&self, other: &Macro) -> bool {
        let outline = |(index, piece): (usize, &Piece)| {
            (piece.token.kind, index > 0 && piece.token.follows_space)
        };
        self.parameters == other.parameters
            && self.body.iter().enumerate().map(outline).eq(other
                .body
                .iter()
                .enumerate()
                .map(outline))
    }
}

/// Takes the macros that a source starts with.
pub struct Predefined<'a> {
    names: &'a mut Names,
    macros: &'a mut SideTable<Name, Option<Rc<Macro>>>,
}

impl Predefined<'_> {
    /// Defines `__LINE__` and `__FILE__`.
    pub fn add_position_macros(&mut self) {
        // The expander computes a built-in macro that has no body.
        self.add_built_in("__LINE__", "");
        self.add_built_in("__FILE__", "");
    }

    /// Defines a macro that the source cannot change. The replacement must not be empty.
    pub fn add_built_in(&mut self, name: &str, replacement: &str) {
        self.define(name, replacement, true);
    }

    /// Defines a macro as `#define` would.
    pub fn add(&mut self, name: &str, replacement: &str) {
        self.define(name, replacement, false);
    }

    fn define(&mut self, name: &str, replacement: &str, is_built_in: bool) {
        let mut lexer = Lexer::new(replacement.into(), None);
        let mut body = Vec::new();
        loop {
            let token = lexer.next(self.names);
            if token.kind == TokenKind::End {
                break;
            }
            body.push(Piece {
                token,
                parameter: None,
            });
        }
        let definition = Macro {
            body,
            is_built_in,
            ..Macro::default()
        };
        self.macros[self.names.intern(name)] = Some(Rc::new(definition));
    }
}

impl Preprocessor<'_> {
    pub(crate) fn predefine(&mut self) {
        self.language.predefine(&mut Predefined {
            names: self.names,
            macros: &mut self.macros,
        });
    }

    /// The name that `#define` or `#undef` is about.
    fn macro_name(&mut self, directive: Span, line: &[Token]) -> Result<(Name, Span), Diagnostic> {
        let span = line.first().map_or(directive, |token| token.span);
        let name = line
            .first()
            .and_then(Token::word)
            .ok_or_else(|| Diagnostic::error(span, "expected a macro's name"))?;
        let text = &self.names[name];
        if self.macros[name]
            .as_ref()
            .is_some_and(|old| old.is_built_in)
            || text == "defined"
        {
            return Err(Diagnostic::error(
                span,
                format!("`{text}` is built in, and cannot be changed"),
            ));
        }
        self.language.check_macro_name(text, span)?;
        Ok((name, span))
    }

    pub(crate) fn define(&mut self, directive: Span, line: &[Token]) -> Result<(), Diagnostic> {
        let (name, span) = self.macro_name(directive, line)?;
        let mut positions = FxHashMap::default();
        let (parameters, body) = match &line[1..] {
            [open, rest @ ..] if open.is(Symbol::OpenParen) && !open.follows_space => {
                let (parameters, body) = self.parameters(open.span, rest, &mut positions)?;
                (Some(parameters), body)
            }
            body => (None, body),
        };
        if let Some(paste) = [body.first(), body.last()]
            .into_iter()
            .flatten()
            .find(|end| end.is(Symbol::HashHash))
        {
            return Err(Diagnostic::error(
                paste.span,
                "`##` needs a token on each side",
            ));
        }
        let is_variadic = line[..line.len() - body.len()]
            .iter()
            .any(|token| token.is(Symbol::Dot));
        let piece = |&token: &Token| Piece {
            token,
            parameter: token.word().and_then(|word| positions.get(&word).copied()),
        };
        let new = Macro {
            parameters,
            body: body.iter().map(piece).collect(),
            span,
            is_built_in: false,
            is_variadic,
        };
        self.definitions.push((name, span));
        match self.macros[name].replace(Rc::new(new)) {
            Some(old)
                if self.macros[name]
                    .as_ref()
                    .is_some_and(|new| !new.is_same_as(&old)) =>
            {
                let text = &self.names[name];
                let severity = if self.language.has_macros_of_c() {
                    Severity::Warning
                } else {
                    Severity::Error
                };
                let error = Diagnostic::new(
                    severity,
                    span,
                    format!("the macro `{text}` is already defined as something else"),
                );
                let error = if old.span.file.is_some() {
                    error.label(old.span, "first defined here")
                } else {
                    error
                };
                Err(error.help(format!("write `#undef {text}` before this line")))
            }
            _ => Ok(()),
        }
    }

    /// Splits what follows `(` into the parameters and the body.
    fn parameters<'t>(
        &mut self,
        open: Span,
        mut rest: &'t [Token],
        positions: &mut FxHashMap<Name, usize>,
    ) -> Result<(Vec<Name>, &'t [Token]), Diagnostic> {
        let mut parameters = Vec::new();
        if rest
            .first()
            .is_some_and(|token| token.is(Symbol::CloseParen))
        {
            return Ok((parameters, &rest[1..]));
        }
        loop {
            if let [first, second, third, close, after @ ..] = rest
                && [first, second, third].iter().all(|dot| dot.is(Symbol::Dot))
                && close.is(Symbol::CloseParen)
                && self.language.has_macros_of_c()
            {
                let name = self.names.intern("__VA_ARGS__");
                positions.insert(name, parameters.len());
                parameters.push(name);
                return Ok((parameters, after));
            }
            let [token, separator, after @ ..] = rest else {
                return Err(Diagnostic::error(open, "these parameters have no `)`"));
            };
            let name = token
                .word()
                .ok_or_else(|| Diagnostic::error(token.span, "expected a parameter's name"))?;
            if positions.insert(name, parameters.len()).is_some() {
                return Err(Diagnostic::error(
                    token.span,
                    format!("two parameters are named `{}`", &self.names[name]),
                ));
            }
            parameters.push(name);
            match separator.kind {
                TokenKind::Symbol(Symbol::CloseParen) => return Ok((parameters, after)),
                TokenKind::Symbol(Symbol::Comma) => rest = after,
                _ => return Err(Diagnostic::error(separator.span, "expected `,` or `)`")),
            }
        }
    }

    pub(crate) fn undefine(&mut self, directive: Span, line: &[Token]) -> Result<(), Diagnostic> {
        let (name, _) = self.macro_name(directive, line)?;
        self.macros[name] = None;
        crate::directive::expect_end(&line[1..])
    }
}
