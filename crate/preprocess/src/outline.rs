//! The tokens as lines of text, for the page to show.

use crate::{Token, TokenKind};
use shaderscope_ir::{Names, Sources, Span};

/// The tokens that came from one source line make one line.
pub fn token_outline(tokens: &[Token], names: &Names, sources: &Sources) -> Vec<(String, Span)> {
    let tokens = match tokens {
        [rest @ .., last] if last.kind == TokenKind::End => rest,
        _ => tokens,
    };
    let place = |token: &Token| (token.span.file, sources.line(token.span));
    let mut lines = Vec::new();
    for line in tokens.chunk_by(|a, b| place(a) == place(b)) {
        let words: Vec<String> = line.iter().map(|token| token.spelling(names)).collect();
        lines.push((words.join(" "), line[0].span));
    }
    lines
}
