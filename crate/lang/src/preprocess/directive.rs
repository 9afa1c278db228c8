//! The lines that start with `#`.

use super::Preprocessor;
use crate::ProgramKind;
use crate::profile::{DESKTOP_VERSIONS, ES_VERSIONS, Extension};
use crate::report::{suggest, too_deep};
use crate::token::{Symbol, Token, TokenKind};
use shaderscope_ir::{Diagnostic, Span, limits};

type Outcome = Result<(), Diagnostic>;

const DIRECTIVES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "version",
    "extension",
    "include",
    "line",
    "error",
    "pragma",
];

/// An `#if` whose `#endif` has not come yet.
pub struct Conditional {
    pub span: Span,
    is_active: bool,
    /// No later arm can be taken: one was, or the whole conditional is left out.
    is_decided: bool,
    is_left_out: bool,
    has_else: bool,
}

pub fn expect_end(rest: &[Token]) -> Outcome {
    match (rest.first(), rest.last()) {
        (Some(first), Some(last)) => Err(Diagnostic::error(
            first.span.to(last.span),
            "expected the end of the line",
        )),
        _ => Ok(()),
    }
}

impl Preprocessor<'_> {
    pub(super) fn is_active(&self) -> bool {
        self.conditionals
            .last()
            .is_none_or(|conditional| conditional.is_active)
    }

    pub(super) fn directive(&mut self, hash: Span) {
        let line = self.rest_of_line();
        let Some((first, rest)) = line.split_first() else {
            return;
        };
        let span = hash.to(first.span);
        let known = first.word().and_then(|word| {
            DIRECTIVES
                .into_iter()
                .find(|name| **name == self.names[word])
        });
        if known != Some("version") {
            self.leave_start();
        }
        let outcome = match known {
            Some("version") if self.is_active() => self.version(span, rest),
            // It can only be in the C++ of a section.
            _ if self.profile.kind == ProgramKind::FragmentProcessor => Ok(()),
            Some("extension")
                if self.profile.is_sksl() && !self.profile.kind.is_runtime_effect() =>
            {
                Ok(())
            }
            _ if self.profile.is_sksl() => Err(Diagnostic::error(span, "SkSL has no preprocessor")
                .help("write a `const` variable or a function in place of a macro")),
            Some(name @ ("if" | "ifdef" | "ifndef")) => self.begin_conditional(name, span, rest),
            Some(name @ ("elif" | "else" | "endif")) => self.continue_conditional(name, span, rest),
            _ if !self.is_active() => Ok(()),
            Some("define") => self.define(span, rest),
            Some("undef") => self.undefine(span, rest),
            Some("extension") => self.extension(span, rest),
            Some("include") => self.include(span, rest),
            Some("line") => self.line(span, rest),
            Some("error") => Err(Diagnostic::error(
                span,
                format!("#error {}", self.written(rest)).trim_end(),
            )),
            Some("pragma") => Ok(()),
            _ => {
                let name = first.spelling(self.names);
                Err(suggest(
                    Diagnostic::error(first.span, format!("unknown directive `#{name}`")),
                    &name,
                    DIRECTIVES,
                ))
            }
        };
        if let Err(error) = outcome
            && !self.has_stopped
        {
            self.report.add(error);
        }
    }

    /// The source text of `tokens`.
    fn written(&self, tokens: &[Token]) -> &str {
        let span = tokens
            .iter()
            .fold(Span::NOWHERE, |span, token| span.to(token.span));
        span.file
            .map_or("", |file| &self.sources[file].text[span.bytes()])
    }

    fn begin_conditional(&mut self, name: &str, span: Span, line: &[Token]) -> Outcome {
        let is_left_out = !self.is_active();
        let holds = match (name, line.first().and_then(Token::word)) {
            _ if is_left_out => Ok(false),
            ("if", _) => self.condition(span, line),
            (_, Some(word)) => {
                expect_end(&line[1..]).map(|()| self.macros[word].is_some() == (name == "ifdef"))
            }
            (_, None) => Err(Diagnostic::error(
                span,
                format!("`#{name}` needs a macro's name"),
            )),
        };
        let is_active = holds == Ok(true);
        let is_decided = is_active || is_left_out;
        self.conditionals.push(Conditional {
            span,
            is_active,
            is_decided,
            is_left_out,
            has_else: false,
        });
        holds.map(drop)
    }

    fn continue_conditional(&mut self, name: &str, span: Span, line: &[Token]) -> Outcome {
        let Some(mut conditional) = self.conditionals.pop() else {
            return Err(Diagnostic::error(span, format!("`#{name}` without `#if`")));
        };
        let end = if conditional.is_left_out {
            Ok(())
        } else {
            expect_end(line)
        };
        let holds = match name {
            "endif" => return end,
            _ if conditional.has_else => {
                Err(Diagnostic::error(span, format!("`#{name}` after `#else`")))
            }
            "else" => end.map(|()| !conditional.is_decided),
            _ if conditional.is_decided => Ok(false),
            _ => self.condition(span, line),
        };
        conditional.has_else |= name == "else";
        conditional.is_active = holds == Ok(true);
        conditional.is_decided |= conditional.is_active;
        self.conditionals.push(conditional);
        holds.map(drop)
    }

    fn version(&mut self, span: Span, line: &[Token]) -> Outcome {
        if !self.is_at_start {
            return Err(Diagnostic::error(
                span,
                "`#version` must come first, after nothing but comments",
            ));
        }
        let words: Vec<String> = line
            .iter()
            .map(|token| token.spelling(self.names))
            .collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let number = words
            .first()
            .and_then(|word| word.parse::<u16>().ok())
            .unwrap_or(0);
        let is_sksl = self.profile.is_sksl();
        let (es, is_valid) = match words.get(1..).unwrap_or_default() {
            rest if is_sksl => (true, rest.is_empty() && matches!(number, 100 | 300)),
            [] if ES_VERSIONS.contains(&number) => (true, number == 100),
            [] => (false, DESKTOP_VERSIONS.contains(&number)),
            ["es"] => (true, ES_VERSIONS[1..].contains(&number)),
            ["core" | "compatibility"] => {
                (false, number >= 150 && DESKTOP_VERSIONS.contains(&number))
            }
            _ => (true, false),
        };
        // After an error, go on in the nearest language, so that the rest of the source still makes sense.
        self.profile.version = if is_sksl {
            self.profile.version.max(number.min(300))
        } else {
            number.clamp(100, 460)
        };
        self.profile.es = es;
        self.leave_start();
        let span = line.last().map_or(span, |last| span.to(last.span));
        let error = || Diagnostic::error(span, format!("`{}` is not a version", words.join(" ")));
        match is_valid {
            true => Ok(()),
            false if is_sksl => Err(error().help("SkSL has `#version 100` and `#version 300`")),
            false if words.len() == 1 && es => Err(error()
                .help(format!("write `#version {number} es`"))
                .fix(span, format!("#version {number} es"))),
            false => Err(error().note(
                "the versions are 100, 300 es, 310 es, 320 es, 110 to 150, 330, and 400 to 460",
            )),
        }
    }

    fn extension(&mut self, span: Span, line: &[Token]) -> Outcome {
        let (name, behavior) = match line {
            [name, colon, behavior] if name.word().is_some() && colon.is(Symbol::Colon) => {
                (name, behavior)
            }
            _ => {
                return Err(Diagnostic::error(
                    span,
                    "expected `#extension NAME : BEHAVIOR`",
                ));
            }
        };
        let (text, action) = (name.spelling(self.names), behavior.spelling(self.names));
        if !["require", "enable", "warn", "disable"].contains(&action.as_str()) {
            return Err(Diagnostic::error(
                behavior.span,
                "expected `require`, `enable`, `warn` or `disable`",
            ));
        }
        let profile = self.profile;
        let mut available = Extension::ALL
            .iter()
            .copied()
            .filter(|extension| extension.exists_in(&profile));
        match (
            Extension::named(&text).filter(|extension| extension.exists_in(&profile)),
            action.as_str(),
        ) {
            (Some(extension), _) => self.profile.extensions.set(extension, action != "disable"),
            (None, "warn" | "disable") if text == "all" => {
                available
                    .for_each(|extension| self.profile.extensions.set(extension, action == "warn"));
            }
            (None, _) if text == "all" => {
                return Err(Diagnostic::error(
                    name.span,
                    "`all` takes `warn` or `disable`",
                ));
            }
            (None, _) => {
                let message = format!(
                    "the extension `{text}` is not supported in {}",
                    profile.name()
                );
                let make = if action == "require" {
                    Diagnostic::error
                } else {
                    Diagnostic::warning
                };
                return Err(suggest(
                    make(name.span, message),
                    &text,
                    available.by_ref().map(Extension::name),
                ));
            }
        }
        Ok(())
    }

    fn include(&mut self, span: Span, line: &[Token]) -> Outcome {
        let span = line.last().map_or(span, |last| span.to(last.span));
        let path = match line {
            [
                Token {
                    kind: TokenKind::String(path),
                    ..
                },
            ] => &self.names[*path],
            [open, path @ .., close] if open.is(Symbol::Less) && close.is(Symbol::Greater) => {
                self.written(path)
            }
            _ => return Err(Diagnostic::error(span, "expected `#include \"FILE\"`")),
        };
        let from = span.file.map_or("", |file| &self.sources[file].name);
        let found = self
            .options
            .include
            .map_or(Err("there are no other files here".into()), |find| {
                find(path, from)
            });
        match found {
            _ if self.files.len() > limits::NESTING => self.stop(too_deep(span, "`#include`s")),
            Err(reason) => self.stop(Diagnostic::error(
                span,
                format!("cannot include `{path}`: {reason}"),
            )),
            Ok(included) => {
                // Finding a file costs about as much as reading this many tokens.
                const OPENING_WORK: usize = 1000;
                self.spend(OPENING_WORK + included.text.len() / 2, 0, span);
                let known = self
                    .sources
                    .iter()
                    .find(|(_, file)| file.name == included.name)
                    .map(|(file, _)| file);
                let file = known.unwrap_or_else(|| self.sources.add(included.name, included.text));
                self.open(file);
            }
        }
        Ok(())
    }

    /// Changes `__LINE__` and `__FILE__`. Messages keep to the lines that the user sees.
    fn line(&mut self, span: Span, line: &[Token]) -> Outcome {
        let tokens = self.expand_operands(span, line);
        let (number, rest) = self.evaluate(span, &tokens)?;
        let (file_number, rest) = match rest {
            [] => (None, rest),
            _ => self
                .evaluate(span, rest)
                .map(|(number, rest)| (Some(number), rest))?,
        };
        // Before GLSL 3.30 the directive numbered its own line, not the next.
        let next_line =
            number.saturating_add(i64::from(!self.profile.es && self.profile.version < 330));
        if let Some(open) = self.files.last_mut()
            && let Some(file) = open.lexer.file()
        {
            let real_line = i64::from(self.sources[file].line(open.lexer.offset())) + 1;
            open.line_shift = next_line.clamp(0, i32::MAX.into()) - real_line;
            open.number = file_number.unwrap_or(open.number);
        }
        expect_end(rest)
    }
}
