//! Shaderscope's lexer and preprocessor for languages in the style of C. Internal: use the
//! `shaderscope` crate.
//!
//! ```text
//! text ─ lexer ─► tokens ─ directives, macros ─► tokens for a parser
//! ```
//!
//! The directives that C has are here. A [`Language`] adds its own, such as GLSL's `#version`, and
//! the macros that a source starts with.

mod condition;
mod define;
mod directive;
mod expand;
mod include;
mod language;
mod lexer;
mod literal;
mod operator;
mod outline;
mod token;
mod watch;

pub use define::Predefined;
pub use language::{Directive, Language};
pub use lexer::Lexer;
pub use literal::Literal;
pub use operator::precedence;
pub use outline::token_outline;
pub use token::{Symbol, Token, TokenKind};
pub use watch::watch_tokens;

use define::Macro;
use directive::Conditional;
use expand::Pending;
use shaderscope_ir::{Diagnostic, FileId, Name, Names, SideTable, Sources, Span, limits};
use shaderscope_tree::report::Report;
use std::rc::Rc;

/// What to preprocess.
pub struct Input<'a> {
    /// They are read in this order, as though they were one.
    pub files: &'a [FileId],
    /// Without it, an `#include` finds only what it found when these sources were last read.
    pub include: Option<IncludeCallback<'a>>,
    pub entry_code: &'a [EntryCode],
}

/// A file that `#include` asked for.
#[derive(Clone, Debug)]
pub struct Included {
    pub name: String,
    pub text: String,
}

/// Takes the path in an `#include` and the name of the file that holds it. The error says why there
/// is no such file.
pub type IncludeCallback<'a> = &'a dyn Fn(&str, &str) -> Result<Included, String>;

/// Code that a front end writes to call the source's entry function. It is read after the files,
/// so it sees their macros, as the code that Shadertoy appends to a shader does.
pub struct EntryCode {
    /// The name of the function that it calls.
    pub callee: &'static str,
    pub text: &'static str,
}

/// The tokens of a program, and what messages and the editor need to know about its macros.
pub struct Preprocessed {
    /// Ends with [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// The tokens of each of [`Input::entry_code`].
    pub entry_code: Vec<Vec<Token>>,
    pub macro_uses: Vec<MacroUse>,
    /// The name in each `#define`.
    pub definitions: Vec<(Name, Span)>,
}

/// A use of a macro that the source defines. Its span has the name and the arguments.
#[derive(Clone, Copy, Debug)]
pub struct MacroUse {
    pub name: Name,
    pub span: Span,
    pub definition: Span,
}

struct OpenFile {
    lexer: Lexer,
    /// What `#line` added to `__LINE__`, and made of `__FILE__`.
    line_shift: i64,
    number: i64,
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    names: &'a mut Names,
    report: &'a mut Report,
    include: Option<IncludeCallback<'a>>,
    language: &'a mut dyn Language,
    /// The file being read, and under it those that included it.
    files: Vec<OpenFile>,
    /// The files that have said `#pragma once`.
    read_once: Vec<FileId>,
    conditionals: Vec<Conditional>,
    macros: SideTable<Name, Option<Rc<Macro>>>,
    /// The macros whose expansions are being read.
    is_expanding: SideTable<Name, bool>,
    /// A stack of tokens to read before the file's.
    pending: Vec<Pending>,
    macro_uses: Vec<MacroUse>,
    definitions: Vec<(Name, Span)>,
    nesting: usize,
    /// Tokens handled so far, including those that never reach the output.
    work: usize,
    output_length: usize,
    /// Whether no token and no directive has been read yet.
    is_at_start: bool,
    /// A limit was passed, and the rest of the input reads as empty.
    has_stopped: bool,
}

/// Obeys the directives and expands the macros. Files that `#include` brings in are added to
/// `sources`.
pub fn preprocess(
    sources: &mut Sources,
    input: &Input,
    language: &mut dyn Language,
    names: &mut Names,
    report: &mut Report,
) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        sources,
        names,
        report,
        include: input.include,
        language,
        files: Vec::new(),
        read_once: Vec::new(),
        conditionals: Vec::new(),
        macros: SideTable::default(),
        is_expanding: SideTable::default(),
        pending: Vec::new(),
        macro_uses: Vec::new(),
        definitions: Vec::new(),
        nesting: 0,
        work: 0,
        output_length: 0,
        is_at_start: true,
        has_stopped: false,
    };
    let mut tokens = Vec::new();
    for &file in input.files {
        preprocessor.read_file(file, &mut tokens);
    }
    if preprocessor.has_stopped {
        preprocessor.report.close();
        tokens.clear();
    }
    let nothing = input
        .files
        .last()
        .map_or(Span::NOWHERE, |&file| Span::new(file, 0..0));
    let end = tokens.last().map_or(nothing, |last| Span {
        start: last.span.end,
        ..last.span
    });
    tokens.push(Token {
        starts_line: true,
        ..Token::new(TokenKind::End, end)
    });
    let entry_code = input
        .entry_code
        .iter()
        .map(|code| preprocessor.read_entry_code(code))
        .collect();
    let Preprocessor {
        macro_uses,
        definitions,
        ..
    } = preprocessor;
    Preprocessed {
        tokens,
        entry_code,
        macro_uses,
        definitions,
    }
}

impl Preprocessor<'_> {
    fn read_file(&mut self, file: FileId, output: &mut Vec<Token>) {
        output.reserve(self.sources[file].text.len().min(limits::SOURCE_BYTES) / 3);
        self.files.clear();
        self.open(file);
        self.expand_to_end(output);
        for conditional in std::mem::take(&mut self.conditionals) {
            if !self.has_stopped {
                self.report
                    .error(conditional.span, "this conditional has no `#endif`");
            }
        }
    }

    fn read_entry_code(&mut self, code: &EntryCode) -> Vec<Token> {
        // A macro named after the entry function may have been used to define that function. It
        // must not also rewrite our call of it.
        let name = self.names.intern(code.callee);
        if let Some(wrapper) = &self.macros[name] {
            let names_itself = wrapper
                .body
                .iter()
                .any(|piece| piece.token.word() == Some(name));
            if names_itself
                && self
                    .macro_uses
                    .iter()
                    .any(|used| used.definition == wrapper.span)
            {
                self.macros[name] = None;
            }
        }
        let mut tokens = Vec::new();
        self.files = vec![OpenFile {
            lexer: Lexer::new(code.text.into(), None),
            line_shift: 0,
            number: 0,
        }];
        self.expand_to_end(&mut tokens);
        tokens.push(Token::new(TokenKind::End, Span::NOWHERE));
        tokens
    }

    fn open(&mut self, file: FileId) {
        let text = self.sources[file].text.clone();
        if text.len() > limits::SOURCE_BYTES {
            let message = format!(
                "the source is too large: the limit is {} MiB",
                limits::SOURCE_BYTES >> 20
            );
            self.stop(Diagnostic::error(Span::new(file, 0..0), message));
        }
        self.files.push(OpenFile {
            lexer: Lexer::new(text, Some(file)),
            line_shift: 0,
            number: 0,
        });
    }

    /// Reports an error after which nothing more is read.
    fn stop(&mut self, error: Diagnostic) {
        if !self.has_stopped {
            self.has_stopped = true;
            self.report.add(error);
        }
    }

    /// The next token of the file that no conditional leaves out, obeying the directives on the
    /// way.
    fn next_from_file(&mut self) -> Token {
        loop {
            let file = match self.files.last_mut() {
                Some(file) if !self.has_stopped => file,
                _ => return Token::new(TokenKind::End, Span::NOWHERE),
            };
            let token = file.lexer.next(self.names);
            if token.kind == TokenKind::End {
                if let Some(opening) = file.lexer.open_comment.take() {
                    self.report.error(opening, "this comment has no `*/`");
                }
                if self.files.len() == 1 {
                    return token;
                }
                self.files.pop();
            } else if token.starts_line && token.is(Symbol::Hash) {
                self.directive(token.span);
            } else if self.is_active() {
                self.leave_start();
                return token;
            }
        }
    }

    /// The predefined macros wait until now, as a first directive such as `#version` can change
    /// them.
    fn leave_start(&mut self) {
        if self.is_at_start {
            self.is_at_start = false;
            self.predefine();
        }
    }

    fn rest_of_line(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        while let Some(file) = self.files.last_mut()
            && !file.lexer.at_line_end()
        {
            tokens.push(file.lexer.next(self.names));
        }
        tokens
    }
}
