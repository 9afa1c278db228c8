//! `#define`, `#undef`, and the macros that a source starts with.

use super::Preprocessor;
use crate::Dialect;
use crate::lexer::Lexer;
use crate::profile::{Extension, feature};
use crate::token::{Symbol, Token, TokenKind};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Name, Span};
use std::rc::Rc;

#[derive(Default)]
pub struct Macro {
    /// `None` for a macro that takes no parentheses.
    pub parameters: Option<Vec<Name>>,
    pub body: Vec<Piece>,
    /// Its name in the `#define`.
    pub span: Span,
    pub is_predefined: bool,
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

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self) {
        let profile = self.profile;
        if profile.is_sksl() {
            return;
        }
        // The expander computes the first two.
        self.define_text("__LINE__", "", true);
        self.define_text("__FILE__", "", true);
        self.define_text("__VERSION__", &profile.version.to_string(), true);
        let flags = [
            ("GL_ES", profile.es),
            (
                "GL_FRAGMENT_PRECISION_HIGH",
                profile.has(feature::PRECISION),
            ),
            ("GL_core_profile", !profile.es && profile.version >= 150),
        ];
        // As in WebGL2, GLSL ES 3.00 does not announce the extensions of 1.00 that it has taken in.
        let is_absorbed =
            |extension| profile.version >= 300 && extension as u8 <= Extension::Texture3d as u8;
        let extensions = Extension::ALL
            .iter()
            .filter(|&&each| each.exists_in(&profile) && !is_absorbed(each));
        let flags = flags
            .iter()
            .filter(|(_, is_defined)| *is_defined)
            .map(|(name, _)| name);
        for name in flags.chain(extensions.flat_map(|each| each.names())) {
            self.define_text(name, "1", true);
        }
        if profile.dialect == Dialect::Shadertoy {
            self.define_text("HW_PERFORMANCE", "1", false);
        }
        for (name, replacement) in &self.options.defines {
            self.define_text(name, replacement, false);
        }
    }

    fn define_text(&mut self, name: &str, replacement: &str, is_predefined: bool) {
        let mut lexer = Lexer::new(replacement.into(), None);
        let tokens = std::iter::from_fn(|| {
            Some(lexer.next(self.names)).filter(|token| token.kind != TokenKind::End)
        });
        let body = tokens
            .map(|token| Piece {
                token,
                parameter: None,
            })
            .collect();
        self.macros[self.names.intern(name)] = Some(Rc::new(Macro {
            body,
            is_predefined,
            ..Macro::default()
        }));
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
            .is_some_and(|old| old.is_predefined)
            || text == "defined"
        {
            return Err(Diagnostic::error(
                span,
                format!("`{text}` is built in, and cannot be changed"),
            ));
        }
        if text.starts_with("GL_") {
            return Err(Diagnostic::error(
                span,
                "macro names that start with `GL_` are reserved",
            ));
        }
        Ok((name, span))
    }

    pub(super) fn define(&mut self, directive: Span, line: &[Token]) -> Result<(), Diagnostic> {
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
        let piece = |&token: &Token| Piece {
            token,
            parameter: token.word().and_then(|word| positions.get(&word).copied()),
        };
        let new = Macro {
            parameters,
            body: body.iter().map(piece).collect(),
            span,
            is_predefined: false,
        };
        self.definitions.push((name, span));
        match self.macros[name].replace(Rc::new(new)) {
            Some(old)
                if self.macros[name]
                    .as_ref()
                    .is_some_and(|new| !new.is_same_as(&old)) =>
            {
                let text = &self.names[name];
                let error = Diagnostic::error(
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
        &self,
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

    pub(super) fn undefine(&mut self, directive: Span, line: &[Token]) -> Result<(), Diagnostic> {
        let (name, _) = self.macro_name(directive, line)?;
        self.macros[name] = None;
        super::directive::expect_end(&line[1..])
    }
}
