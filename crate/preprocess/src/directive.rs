//! The lines that start with `#`.

use crate::Preprocessor;
use crate::language::Directive;
use crate::token::{Token, TokenKind};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::report::suggest;

type Outcome = Result<(), Diagnostic>;

const DIRECTIVES: [&str; 12] = [
    "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "include", "line",
    "error", "pragma",
];

/// An `#if` whose `#endif` has not come yet.
pub struct Conditional {
    pub span: Span,
    /// Whether the arm that is being read is taken.
    is_active: bool,
    /// No later arm can be taken: one was, or the whole conditional is left out.
    is_decided: bool,
    /// Whether it lies in an arm of another conditional that is not taken.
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
    /// Whether no conditional leaves out the text that is being read.
    pub(crate) fn is_active(&self) -> bool {
        self.conditionals
            .last()
            .is_none_or(|conditional| conditional.is_active)
    }

    /// Reads and obeys the directive that starts with the `#` at `hash`.
    pub(crate) fn directive(&mut self, hash: Span) {
        let line = self.rest_of_line();
        let Some((first, operands)) = line.split_first() else {
            return;
        };
        let span = hash.to(first.span);
        let directive = Directive {
            name: first.word().map_or("", |word| &self.names[word]),
            span,
            operands,
            names: self.names,
            is_active: self.is_active(),
            is_first: self.is_at_start,
            tokens_before: self.output_length,
        };
        let own_outcome = self.language.directive(&directive);
        self.leave_start();
        let outcome = own_outcome.unwrap_or_else(|| self.standard_directive(first, span, operands));
        if let Err(error) = outcome
            && !self.has_stopped
        {
            self.report.add(error);
        }
    }

    fn standard_directive(&mut self, first: &Token, span: Span, rest: &[Token]) -> Outcome {
        let written = first.word().map_or("", |word| &self.names[word]);
        match DIRECTIVES.into_iter().find(|&name| name == written) {
            Some(name @ ("if" | "ifdef" | "ifndef")) => self.begin_conditional(name, span, rest),
            Some(name @ ("elif" | "else" | "endif")) => self.continue_conditional(name, span, rest),
            _ if !self.is_active() => Ok(()),
            Some("define") => self.define(span, rest),
            Some("undef") => self.undefine(span, rest),
            Some("include") => self.include(span, rest),
            Some("line") => self.line(span, rest),
            Some("error") => {
                let message = format!("#error {}", self.written(rest));
                Err(Diagnostic::error(span, message.trim_end()))
            }
            Some("pragma") => {
                if self.written(rest) == "once" {
                    self.read_once.extend(span.file);
                }
                Ok(())
            }
            _ => {
                let name = first.spelling(self.names);
                let error = Diagnostic::error(first.span, format!("unknown directive `#{name}`"));
                let known = DIRECTIVES.iter().chain(self.language.directive_names());
                Err(suggest(error, &name, known.copied()))
            }
        }
    }

    /// The source text of `tokens`.
    pub(crate) fn written(&self, tokens: &[Token]) -> &str {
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
        let end = if conditional.is_left_out || !matches!(name, "else" | "endif") {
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

    /// Changes `__LINE__` and `__FILE__`. Messages keep to the lines that the user sees.
    fn line(&mut self, span: Span, line: &[Token]) -> Outcome {
        let tokens = self.expand_operands(span, line);
        let (number, rest) = self.evaluate(span, &tokens)?;
        let (file_number, rest) = match rest {
            [] => (None, rest),
            // Other preprocessors leave a file's name here.
            [name, rest @ ..] if matches!(name.kind, TokenKind::String(_)) => (None, rest),
            _ => self
                .evaluate(span, rest)
                .map(|(number, rest)| (Some(number), rest))?,
        };

        let next_line =
            number.saturating_add(i64::from(self.language.line_directive_numbers_itself()));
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
