//! Splits text into tokens, and tells the brackets of `array<f32, 4>` from the comparisons of
//! `a < b, c > d`.
//!
//! That is the specification's *template list discovery*. A `<` after a name is a candidate. It opens
//! a template list if a `>` follows in the same brackets, before anything that no template argument
//! can hold, such as `;` or `&&`.

use crate::Preprocessed;
use shaderscope_ir::{Diagnostic, FileId, Id, Sources, Span, limits};
use shaderscope_tree::report::Report;
use std::ops::Range;
use unicode_ident::{is_xid_continue, is_xid_start};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    /// An operator or a mark of punctuation.
    Mark,
    TemplateStart,
    TemplateEnd,
    /// The end of the last file.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

/// The longer ones come first, so that the first match is the longest. `?` and `#` are not WGSL's,
/// but the parser has advice for them.
const MARKS: [&str; 48] = [
    "<<=", ">>=", "->", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "++", "--", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "(", ")", "[", "]", "{", "}", ",", ";", ":", ".", "@", "=",
    "<", ">", "+", "-", "*", "/", "%", "&", "|", "^", "!", "~", "_", "?", "#",
];

fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(character: char) -> bool {
    is_line_break(character) || matches!(character, ' ' | '\t' | '\u{200e}' | '\u{200f}')
}

/// The tokens of all the files, and then one [`Kind::End`].
pub fn tokens_of_files<'a>(
    sources: &'a Sources,
    files: &[FileId],
    report: &mut Report,
) -> Vec<Token<'a>> {
    let mut all = Vec::new();
    let mut end = Span::NOWHERE;
    for &file in files {
        let text = &*sources[file].text;
        if text.len() > limits::SOURCE_BYTES {
            let megabytes = limits::SOURCE_BYTES >> 20;
            let message = format!("the source is over the limit of {megabytes} MiB");
            report.error(Span::new(file, 0..0), message);
            report.close();
            continue;
        }
        all.extend(tokens(text, &|bytes| Span::new(file, bytes), report));
        let length = text.trim_end().len();
        end = Span::new(file, length..length);
    }
    all.push(Token {
        kind: Kind::End,
        text: "",
        span: end,
    });
    all
}

/// As [`tokens_of_files`] gives them, each with its place in the files.
pub fn tokens_of_preprocessed<'a>(
    code: &'a dyn Preprocessed,
    report: &mut Report,
) -> Vec<Token<'a>> {
    let mut all = tokens(code.text(), &|bytes| code.place_of(bytes), report);
    let last = all.last().map_or(Span::NOWHERE, |token| token.span);
    all.push(Token {
        kind: Kind::End,
        text: "",
        span: Span {
            start: last.end,
            ..last
        },
    });
    all
}

/// The tokens of a text that is known to have no stray characters.
pub fn tokens_of_text(text: &str) -> Vec<Token<'_>> {
    let file = FileId::from_index(0);
    tokens(
        text,
        &|bytes| Span::new(file, bytes),
        &mut Report::default(),
    )
}

fn tokens<'a>(
    text: &'a str,
    place_of: &dyn Fn(Range<usize>) -> Span,
    report: &mut Report,
) -> Vec<Token<'a>> {
    if let Some(at) = text.find('\0') {
        report.add(Diagnostic::stray('\0', place_of(at..at + 1)));
    }
    let mut lexer = Lexer {
        tokens: Vec::new(),
        candidates: Vec::new(),
        depth: 0,
    };
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let span_of = |length: usize| place_of(at..at + length);
        let mut length = first.len_utf8();
        if rest.starts_with("//") {
            length = rest.find(is_line_break).unwrap_or(rest.len());
        } else if rest.starts_with("/*") {
            length = comment_length(rest).unwrap_or_else(|| {
                report.error(span_of(2), "this comment is never closed");
                rest.len()
            });
        } else if let Some((kind, token_length)) = lexer.next(rest, first) {
            length = token_length;
            lexer.push(Token {
                kind,
                text: &rest[..length],
                span: span_of(length),
            });
        } else if !is_blank(first) {
            let span = span_of(length);
            let error = Diagnostic::stray(first, span);
            // What only looks like a mark is read as that mark, so that it is the only error.
            let meant = error.fix.as_ref().map(|fix| &*fix.replacement);
            if let Some(text) = MARKS.into_iter().find(|&mark| Some(mark) == meant) {
                let kind = Kind::Mark;
                lexer.push(Token { kind, text, span });
            }
            report.add(error);
        }
        at += length;
    }
    lexer.tokens
}

/// Block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut depth = 0;
    let mut at = 0;
    loop {
        match bytes.get(at..at + 2)? {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
        if depth == 0 {
            return Some(at);
        }
    }
}

/// All that could be meant as one number, such as `1.5e-3f`. `literal` says whether it is one.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    let exponent = if is_hexadecimal { b'p' } else { b'e' };
    let mut has_point = false;
    for (at, &byte) in bytes.iter().enumerate() {
        let belongs = match byte {
            b'.' => !std::mem::replace(&mut has_point, true),
            b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() == exponent,
            _ => byte.is_ascii_alphanumeric(),
        };
        if !belongs {
            return at;
        }
    }
    bytes.len()
}

struct Lexer<'a> {
    tokens: Vec<Token<'a>>,
    /// The position and the depth of each `<` that may yet open a template list.
    candidates: Vec<(usize, usize)>,
    /// How many round and square brackets are open.
    depth: usize,
}

impl<'a> Lexer<'a> {
    /// The kind and the length of the token at the start of `rest`, if one starts there.
    fn next(&self, rest: &str, first: char) -> Option<(Kind, usize)> {
        if is_xid_start(first) || first == '_' {
            let length = rest.find(|c| !is_xid_continue(c)).unwrap_or(rest.len());
            let kind = if &rest[..length] == "_" {
                Kind::Mark
            } else {
                Kind::Word
            };
            return Some((kind, length));
        }
        let digits = rest.strip_prefix('.').unwrap_or(rest);
        if digits.starts_with(|c: char| c.is_ascii_digit()) {
            return Some((Kind::Number, number_length(rest)));
        }
        let is_open = |&(_, depth): &(usize, usize)| depth == self.depth;
        if first == '>' && self.candidates.last().is_some_and(is_open) {
            return Some((Kind::TemplateEnd, 1));
        }
        if is_blank(first) {
            return None;
        }
        let mark = MARKS.iter().find(|&&mark| rest.starts_with(mark))?;
        Some((Kind::Mark, mark.len()))
    }

    fn push(&mut self, token: Token<'a>) {
        let follows_word = self
            .tokens
            .last()
            .is_some_and(|last| last.kind == Kind::Word);
        match token.text {
            ">" if token.kind == Kind::TemplateEnd => {
                if let Some((position, _)) = self.candidates.pop() {
                    self.tokens[position].kind = Kind::TemplateStart;
                }
            }
            "<" if follows_word => self.candidates.push((self.tokens.len(), self.depth)),
            "(" | "[" => self.depth += 1,
            ")" | "]" => {
                self.drop_innermost_candidates();
                self.depth = self.depth.saturating_sub(1);
            }
            "&&" | "||" => self.drop_innermost_candidates(),
            ";" | "{" | ":" | "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^="
            | "<<=" => {
                self.candidates.clear();
                self.depth = 0;
            }
            _ => {}
        }
        self.tokens.push(token);
    }

    fn drop_innermost_candidates(&mut self) {
        let outer = self
            .candidates
            .partition_point(|&(_, depth)| depth < self.depth);
        self.candidates.truncate(outer);
    }
}
