//! Splits assembly text into words and quoted strings.

use shaderscope_ir::{Diagnostic, FileId, Span};

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    /// As written, with a string's quotes.
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    /// What a quoted string says. A backslash stands for the character after it.
    pub fn string(self) -> Option<String> {
        let mut characters = self.text.strip_prefix('"')?.strip_suffix('"')?.chars();
        let mut string = String::new();
        while let Some(next) = characters.next() {
            if next == '\\' {
                string.extend(characters.next());
            } else {
                string.push(next);
            }
        }
        Some(string)
    }

    pub fn is_opcode(self) -> bool {
        self.text
            .strip_prefix("Op")
            .is_some_and(|name| name.starts_with(|first: char| first.is_ascii_uppercase()))
    }
}

pub(super) fn tokenize(text: &str, file: FileId) -> Result<Vec<Token<'_>>, Diagnostic> {
    let is_space = |character: char| character.is_whitespace() || character == '\u{FEFF}';
    let mut tokens = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(is_space);
        let start = text.len() - rest.len();
        let length = match rest.chars().next() {
            None => return Ok(tokens),
            Some(';') => {
                rest = rest.trim_start_matches(|character| !matches!(character, '\n' | '\r'));
                continue;
            }
            Some('=') => 1,
            Some('"') => string_length(rest).ok_or_else(|| {
                Diagnostic::error(
                    Span::new(file, start..start + 1),
                    "this string has no closing quote",
                )
            })?,
            Some(_) => rest
                .find(|next| is_space(next) || matches!(next, ';' | '='))
                .unwrap_or(rest.len()),
        };
        tokens.push(Token {
            text: &rest[..length],
            span: Span::new(file, start..start + length),
        });
        rest = &rest[length..];
    }
}

/// The length in bytes of the quoted string that `text` starts with, if it ends.
fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    }
}
