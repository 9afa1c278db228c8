//! The lexer: cuts IR text into tokens. Line ends are tokens too, because they end instructions.

use crate::{Diagnostic, FileId, Span};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Quoted,
    /// `%name`
    Value,
    /// `@name`
    Label,
    /// `.xy`, `.0`, `.member`
    Part,
    Symbol,
    /// A character that the text form has no use for.
    Stray,
    LineEnd,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Without the `%`, `@` or `.` in front.
    pub text: &'a str,
    pub span: Span,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether `name` can follow `%` or `@` without quotes.
pub fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(is_word_byte)
}

/// Whether `name` can stand by itself without quotes.
pub fn is_word(name: &str) -> bool {
    is_plain(name) && !name.as_bytes()[0].is_ascii_digit()
}

/// The text in quotes. A quote, a backslash or a control character becomes `\` and two hexadecimal
/// digits.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        if matches!(character, '"' | '\\') || character.is_control() {
            quoted += &format!("\\{:02x}", u32::from(character));
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}

/// The name that a token's text spells, quoted or not; `None` for a global written with no name at
/// all.
pub fn spelled_name(text: &str) -> Option<Cow<'_, str>> {
    let Some(quoted) = text.strip_prefix('"') else {
        // What follows a `'` only tells globals of one name apart.
        let name = text.split('\'').next()?;
        return if name.is_empty() {
            None
        } else {
            Some(name.into())
        };
    };
    let mut pieces = quoted.split('"').next()?.split('\\');
    let mut name = pieces.next()?.to_string();
    for piece in pieces {
        if let Some(digits) = piece.get(..2)
            && let Ok(code) = u8::from_str_radix(digits, 16)
        {
            name.push(code.into());
            name.push_str(&piece[2..]);
        } else {
            name.push('\\');
            name.push_str(piece);
        }
    }
    Some(name.into())
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl Scanner<'_> {
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        if found {
            self.at += 1;
        }
        found
    }

    fn skip(&mut self, belongs: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&belongs) {
            self.at += 1;
        }
    }

    fn rest_of_quoted(&mut self) -> Result<(), &'static str> {
        self.skip(|byte| !matches!(byte, b'"' | b'\n' | b'\r'));
        if !self.eat(b'"') {
            return Err("this string has no closing `\"`");
        }
        Ok(())
    }

    /// A word or a string, and then the `'2` that tells globals of one name apart.
    fn name(&mut self) -> Result<(), &'static str> {
        let start = self.at;
        if self.eat(b'"') {
            self.rest_of_quoted()?;
        } else {
            self.skip(is_word_byte);
        }
        if self.eat(b'\'') {
            self.skip(|byte| byte.is_ascii_digit());
        }
        if self.at == start {
            return Err("expected a name after this");
        }
        Ok(())
    }

    fn rest_of_number(&mut self) {
        self.skip(|byte| is_word_byte(byte) || byte == b'.');
        if self.text[..self.at].ends_with(['e', 'E']) && (self.eat(b'-') || self.eat(b'+')) {
            self.skip(is_word_byte);
        }
    }

    /// Moves past the token that starts with `first`, and gives its kind. Gives `None` for a space
    /// or a comment.
    fn token(&mut self, first: char) -> Result<Option<Kind>, &'static str> {
        self.at += first.len_utf8();
        Ok(Some(match first {
            '\n' | '\r' => Kind::LineEnd,
            ';' => {
                self.skip(|byte| !matches!(byte, b'\n' | b'\r'));
                return Ok(None);
            }
            _ if first.is_whitespace() || first == '\u{feff}' => return Ok(None),
            '"' => self.rest_of_quoted().map(|()| Kind::Quoted)?,
            '%' => self.name().map(|()| Kind::Value)?,
            '@' => self.name().map(|()| Kind::Label)?,
            '.' => self.name().map(|()| Kind::Part)?,
            '-' if self.eat(b'>') => Kind::Symbol,
            '-' | '0'..='9' => {
                self.rest_of_number();
                Kind::Number
            }
            '_' | 'a'..='z' | 'A'..='Z' => {
                self.skip(is_word_byte);
                Kind::Word
            }
            '(' | ')' | '{' | '}' | '[' | ']' | '<' | '>' | ',' | ':' | '=' => Kind::Symbol,
            _ => Kind::Stray,
        }))
    }
}

/// The last token is [`Kind::End`].
pub fn tokenize(text: &str, file: FileId) -> Result<Vec<Token<'_>>, Box<Diagnostic>> {
    let mut scanner = Scanner { text, at: 0 };
    let mut tokens = Vec::new();
    while let Some(first) = text[scanner.at..].chars().next() {
        let start = scanner.at;
        let kind = scanner.token(first);
        let span = Span::new(file, start..scanner.at);
        if let Some(kind) = kind.map_err(|message| Diagnostic::error(span, message))? {
            if kind == Kind::Stray {
                return Err(Diagnostic::stray(first, span).into());
            }
            let sigil = usize::from(matches!(kind, Kind::Value | Kind::Label | Kind::Part));
            tokens.push(Token {
                kind,
                text: &text[start + sigil..scanner.at],
                span,
            });
        }
    }
    tokens.push(Token {
        kind: Kind::End,
        text: "",
        span: Span::new(file, text.len()..text.len()),
    });
    Ok(tokens)
}
