//! A text as tokens, with its brackets matched.

use crate::Syntax;
use shaderscope_ir::{FileId, Id, Names};
use shaderscope_preprocess::{Lexer, Symbol, TokenKind};
use std::ops::Range;

/// A run of tokens, by their positions.
pub type Run = Range<usize>;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Word,
    Number,
    /// A whole line that starts with `#`.
    Directive,
    Other,
}

struct Token {
    class: Class,
    bytes: Range<usize>,
    /// For a bracket, the one that matches it. Otherwise the token itself.
    partner: usize,
}

pub struct Code {
    pub text: String,
    pub syntax: Syntax,
    tokens: Vec<Token>,
}

impl Code {
    pub fn new(text: String, syntax: Syntax) -> Self {
        let mut lexer = Lexer::new(text.as_str().into(), Some(FileId::from_index(0)));
        let mut names = Names::default();
        let mut tokens: Vec<Token> = Vec::new();
        let mut open_brackets = Vec::new();
        loop {
            let token = lexer.next(&mut names);
            let class = match token.kind {
                TokenKind::End => break,
                TokenKind::Symbol(Symbol::Hash) if token.starts_line => Class::Directive,
                TokenKind::Word(_) => Class::Word,
                TokenKind::Number(_) => Class::Number,
                _ => Class::Other,
            };
            let bytes = token.span.bytes();
            if let Some(last) = tokens.last_mut()
                && last.class == Class::Directive
                && !token.starts_line
            {
                last.bytes.end = bytes.end;
                continue;
            }
            let position = tokens.len();
            let mut partner = position;
            match &text[bytes.clone()] {
                "(" | "[" | "{" => open_brackets.push(position),
                ")" | "]" | "}" => {
                    if let Some(open) = open_brackets.pop() {
                        partner = open;
                        tokens[open].partner = position;
                    }
                }
                _ => {}
            }
            tokens.push(Token {
                class,
                bytes,
                partner,
            });
        }
        Self {
            text,
            syntax,
            tokens,
        }
    }

    pub fn all(&self) -> Run {
        0..self.tokens.len()
    }

    /// The text of a token. It is empty past the end.
    pub fn at(&self, position: usize) -> &str {
        let token = self.tokens.get(position);
        token.map_or("", |token| &self.text[token.bytes.clone()])
    }

    /// The text of the token before. It is empty at the start.
    pub fn before(&self, position: usize) -> &str {
        position.checked_sub(1).map_or("", |before| self.at(before))
    }

    pub fn is(&self, position: usize, class: Class) -> bool {
        let token = self.tokens.get(position);
        token.is_some_and(|token| token.class == class)
    }

    pub fn partner(&self, position: usize) -> usize {
        let token = self.tokens.get(position);
        token.map_or(position, |token| token.partner)
    }

    /// The position after a token, or after all that it opens.
    pub fn skip(&self, position: usize) -> usize {
        self.partner(position).max(position) + 1
    }

    /// The tokens between a bracket and its partner.
    pub fn inside(&self, open: usize) -> Run {
        open + 1..self.partner(open).max(open + 1)
    }

    /// The positions in a run that are inside none of its brackets.
    pub fn outermost(&self, run: Run) -> impl Iterator<Item = usize> {
        let positions = std::iter::successors(Some(run.start), |&at| Some(self.skip(at)));
        positions.take_while(move |&at| at < run.end)
    }

    /// The parts of a run between its outermost commas.
    pub fn split_at_commas(&self, run: Run) -> Vec<Run> {
        let mut parts = Vec::new();
        let mut start = run.start;
        for comma in self.outermost(run.clone()).filter(|&at| self.at(at) == ",") {
            parts.push(start..comma);
            start = comma + 1;
        }
        if start < run.end {
            parts.push(start..run.end);
        }
        parts
    }

    /// An empty run lies just after the token before it.
    pub fn bytes(&self, run: Run) -> Range<usize> {
        let end = self.end_of(run.end);
        match self.tokens.get(run.start) {
            Some(first) if !run.is_empty() => first.bytes.start..end,
            _ => end..end,
        }
    }

    /// Where the first `count` tokens end.
    pub fn end_of(&self, count: usize) -> usize {
        let last = self.tokens[..count.min(self.tokens.len())].last();
        last.map_or(0, |token| token.bytes.end)
    }

    pub fn written(&self, run: Run) -> &str {
        &self.text[self.bytes(run)]
    }

    /// The spaces and comments before a token.
    pub fn gap(&self, position: usize) -> &str {
        &self.text[self.end_of(position)..self.tokens[position].bytes.start]
    }

    /// The positions at which `name` is a word of its own, and no member of something else.
    pub fn uses_of(&self, name: &str, run: Run) -> impl Iterator<Item = usize> {
        run.filter(move |&at| self.at(at) == name && self.before(at) != ".")
    }

    /// Each accepted edit must lower this, so the search ends. The parts that come first count for
    /// more, which lets an edit trade a function or a variable for a longer expression.
    pub fn size(&self) -> [usize; 6] {
        let mut size = [0, 0, 0, 0, self.tokens.len(), self.text.len()];
        for position in self.all() {
            let text = self.at(position);
            match self.tokens[position].class {
                Class::Directive => size[0] += 1,
                _ if text == "{" => size[1] += 1,
                _ if text == ";" => size[2] += 1,
                Class::Word if !is_word_of_constant(text) => size[3] += 1,
                _ => {}
            }
        }
        size
    }
}

/// Whether a constant such as `vec3(1.0)` may be written with this word.
fn is_word_of_constant(word: &str) -> bool {
    let stems = ["vec", "ivec", "mat", "float", "half"];
    let has_size = |stem: &&str| {
        let rest = word.strip_prefix(*stem);
        rest.is_some_and(|rest| rest.starts_with(['2', '3', '4']))
    };
    matches!(word, "true" | "false") || stems.iter().any(has_size)
}
