//! `#include`. The caller finds the files, and this reads them.

use crate::Preprocessor;
use crate::token::{Symbol, Token, TokenKind};
use shaderscope_ir::{Diagnostic, FileId, Inclusion, Span, limits};
use shaderscope_tree::report::too_deep;

/// Finding a file costs about as much as reading this many tokens.
const OPENING_WORK: usize = 1000;

impl Preprocessor<'_> {
    pub(crate) fn include(&mut self, span: Span, line: &[Token]) -> Result<(), Diagnostic> {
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
        let path = path.to_string();
        match self.find(&path, span) {
            Ok(file) => self.enter(file, span),
            Err(reason) => self.stop(Diagnostic::error(
                span,
                format!("cannot include `{path}`: {reason}"),
            )),
        }
        Ok(())
    }

    /// The file that `path` names at `directive`, or why there is none.
    fn find(&mut self, path: &str, directive: Span) -> Result<FileId, String> {
        let name_at = |span: Span| span.file.map_or("", |file| &self.sources[file].name);
        let from = name_at(directive);
        for earlier in &self.sources.inclusions {
            if let Some(file) = earlier.file
                && earlier.path == path
                && name_at(earlier.directive) == from
            {
                return Ok(file);
            }
        }
        let found = match self.include {
            Some(find) => find(path, from),
            None => Err("there are no other files here".into()),
        };
        let found = found.map(|included| {
            let known = self
                .sources
                .iter()
                .find(|(_, file)| file.name == included.name);
            match known {
                Some((file, _)) => file,
                None => self.sources.add(included.name, included.text),
            }
        });
        self.sources.inclusions.push(Inclusion {
            directive,
            path: path.into(),
            file: found.as_ref().ok().copied(),
        });
        found
    }

    /// Goes on in `file`, unless it has said `#pragma once`.
    fn enter(&mut self, file: FileId, directive: Span) {
        let wanted = &self.sources[file];
        // One file can go by several paths, so it is also known by its text.
        let is_wanted = |other: FileId| {
            let other = &self.sources[other];
            other.name == wanted.name || other.text == wanted.text
        };
        if self.read_once.iter().copied().any(is_wanted) {
            return self.spend(OPENING_WORK, 0, directive);
        }
        let mut open_files = self.files.iter().filter_map(|open| open.lexer.file());
        let is_open = open_files.any(is_wanted);
        if self.files.len() > limits::NESTING {
            let error = too_deep(directive, "`#include`s");
            let advice = "this file leads back to itself: start it with `#pragma once`";
            return self.stop(if is_open { error.help(advice) } else { error });
        }
        self.spend(OPENING_WORK + wanted.text.len() / 2, 0, directive);
        if !is_open {
            self.sources.place(file, directive);
        }
        self.open(file);
    }
}
