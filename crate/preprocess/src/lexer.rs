//! Cuts text into tokens. It drops comments, line continuations, and what a web page adds to copied
//! code: unusual spaces, zero-width characters and Markdown fences.

use crate::token::{Symbol, Token, TokenKind};
use shaderscope_ir::{FileId, Name, Names, Span};
use std::sync::Arc;

/// Reads the tokens of one text.
///
/// A line continuation or a zero-width character can stand anywhere, even inside a word. The lexer
/// calls these invisible sequences, and steps over them whenever it moves.
pub struct Lexer {
    text: Arc<str>,
    file: Option<FileId>,
    /// The offset of the next byte to read, which is never the start of an invisible sequence.
    at: usize,
    /// The end of the last byte taken, before the invisible sequences after it.
    taken: usize,
    /// Whether the token being read has an invisible sequence in it or right after it.
    is_broken: bool,
    starts_line: bool,
    follows_space: bool,
    /// A `/*` that nothing closes.
    pub open_comment: Option<Span>,
}

/// The length of the line continuation or zero-width character that `bytes` start with.
fn invisible_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', b'\r' | b'\n', ..] => 2,
        // U+200B to U+200F, the word joiner U+2060, the byte-order mark U+FEFF.
        [0xE2, 0x80, 0x8B..=0x8F, ..] | [0xE2, 0x81, 0xA0, ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
        _ => 0,
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl Lexer {
    /// Without a `file`, the tokens have no place in the source.
    pub fn new(text: Arc<str>, file: Option<FileId>) -> Self {
        let mut lexer = Self {
            text,
            file,
            at: 0,
            taken: 0,
            is_broken: false,
            starts_line: true,
            follows_space: false,
            open_comment: None,
        };
        lexer.take(0);
        lexer
    }

    pub fn file(&self) -> Option<FileId> {
        self.file
    }

    pub fn offset(&self) -> u32 {
        self.at as u32
    }

    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// The byte after the current one.
    fn next_byte(&self) -> Option<u8> {
        let mut rest = self.rest().get(1..)?;
        while let length @ 1.. = invisible_length(rest) {
            rest = &rest[length..];
        }
        rest.first().copied()
    }

    /// Moves past this many bytes, and past any invisible sequences after them.
    #[inline]
    fn take(&mut self, bytes: usize) {
        self.at += bytes;
        self.taken = self.at;
        while let length @ 1.. = invisible_length(self.rest()) {
            self.at += length;
            self.is_broken = true;
        }
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.byte().is_some_and(&wanted) {
            self.take(1);
        }
    }

    fn span_from(&self, start: usize) -> Span {
        Span {
            file: self.file,
            start: start as u32,
            end: self.taken.max(start) as u32,
        }
    }

    /// Skips spaces and comments, and says whether the line (or the text) ends there.
    pub fn at_line_end(&mut self) -> bool {
        loop {
            match self.byte() {
                None | Some(b'\n' | b'\r') => return true,
                Some(b' ' | b'\t' | 0x0B | 0x0C) => self.take(1),
                Some(b'/') if self.next_byte() == Some(b'/') => self.skip_line_comment(),
                Some(b'/') if self.next_byte() == Some(b'*') => self.skip_block_comment(),
                Some(b'`') if self.rest().starts_with(b"```") => self.skip_line_comment(),
                Some(0x80..) if self.character().is_whitespace() => {
                    self.take(self.character().len_utf8())
                }
                Some(_) => return false,
            }
            self.follows_space = true;
        }
    }

    fn character(&self) -> char {
        self.text[self.at..].chars().next().unwrap_or_default()
    }

    fn skip_line_comment(&mut self) {
        loop {
            let start = self.at;
            self.at += self
                .rest()
                .iter()
                .position(|byte| matches!(byte, b'\n' | b'\r'))
                .unwrap_or(self.rest().len());
            // In a line that could not be decoded, a backslash may be the second half of a
            // Shift-JIS character.
            let is_cut_short = |line: &str| {
                line.contains('\u{FFFD}') && !line.ends_with(|last: char| last.is_ascii())
            };
            if self.byte().is_none()
                || self.text[start..self.at]
                    .strip_suffix('\\')
                    .is_none_or(is_cut_short)
            {
                return;
            }
            self.at += if self.rest().starts_with(b"\r\n") {
                2
            } else {
                1
            };
        }
    }

    fn skip_block_comment(&mut self) {
        let start = self.at;
        self.take(1);
        self.take(1);
        let opening = self.span_from(start);
        while let Some(star) = self.text[self.at..].find('*') {
            self.take(star + 1);
            if self.byte() == Some(b'/') {
                return self.take(1);
            }
        }
        self.at = self.text.len();
        self.open_comment = Some(opening);
    }

    /// The next token. At the end of the text, it is [`TokenKind::End`] again and again.
    pub fn next(&mut self, names: &mut Names) -> Token {
        while self.at_line_end() && self.byte().is_some() {
            self.take(1);
            self.starts_line = true;
            self.follows_space = true;
        }
        let start = self.at;
        self.is_broken = false;
        let kind = match self.byte() {
            None => TokenKind::End,
            Some(b'0'..=b'9') => self.number(names),
            Some(b'.') if self.next_byte().is_some_and(|byte| byte.is_ascii_digit()) => {
                self.number(names)
            }
            Some(byte) if is_word_byte(byte) => {
                self.take_while(is_word_byte);
                TokenKind::Word(self.intern(start, names))
            }
            Some(_) => self
                .string(names)
                .or_else(|| self.symbol())
                .unwrap_or_else(|| {
                    let character = self.character();
                    self.take(character.len_utf8());
                    TokenKind::Stray(character)
                }),
        };
        let starts_line = std::mem::take(&mut self.starts_line);
        let follows_space = std::mem::take(&mut self.follows_space);
        let span = if self.file.is_some() {
            self.span_from(start)
        } else {
            Span::NOWHERE
        };
        Token {
            kind,
            span,
            starts_line,
            follows_space,
            is_inert: false,
        }
    }

    /// The text from `start` to here, without its invisible sequences.
    fn intern(&self, start: usize, names: &mut Names) -> Name {
        let text = &self.text[start..self.taken];
        if self.is_broken {
            return names.intern(&text.replace(
                |character: char| !character.is_ascii_graphic() || character == '\\',
                "",
            ));
        }
        names.intern(text)
    }

    fn number(&mut self, names: &mut Names) -> TokenKind {
        let start = self.at;
        self.take_while(|byte| byte.is_ascii_digit());
        if self.byte() == Some(b'.') {
            self.take(1);
            self.take_while(|byte| byte.is_ascii_digit());
        }
        if matches!(
            (self.byte(), self.next_byte()),
            (Some(b'e' | b'E'), Some(b'+' | b'-'))
        ) {
            self.take(1);
            self.take(1);
        }
        self.take_while(is_word_byte);
        TokenKind::Number(self.intern(start, names))
    }

    fn string(&mut self, names: &mut Names) -> Option<TokenKind> {
        let inside = self.rest().strip_prefix(b"\"")?;
        let mut length = 0;
        while !matches!(inside.get(length)?, b'"' | b'\n' | b'\r') {
            length += invisible_length(&inside[length..]).max(1);
        }
        if inside[length] != b'"' {
            return None;
        }
        let text = names.intern(&self.text[self.at + 1..][..length]);
        self.take(length + 2);
        Some(TokenKind::String(text))
    }

    /// Takes the longest symbol that starts here. Every prefix of a symbol is one too, so it can
    /// grow a byte at a time.
    fn symbol(&mut self) -> Option<TokenKind> {
        let mut spelling = [0; 3];
        let mut found = None;
        for length in 1..=spelling.len() {
            spelling[length - 1] = self.byte().unwrap_or_default();
            let Some(symbol) = Symbol::spelled(&spelling[..length]) else {
                break;
            };
            found = Some(TokenKind::Symbol(symbol));
            self.take(1);
        }
        found
    }
}
