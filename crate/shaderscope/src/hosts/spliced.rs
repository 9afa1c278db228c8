//! Text that is put together from pieces, each of which knows its place in the sources.

use shaderscope_ir::Span;
use shaderscope_wgsl::Preprocessed;
use std::ops::Range;

#[derive(Default)]
pub struct Spliced {
    text: String,
    /// In the order of the text.
    pieces: Vec<Piece>,
}

struct Piece {
    /// Where it starts in the text.
    start: usize,
    place: Span,
    /// Whether it is the source's own text, so that each byte has a place of its own.
    is_copy: bool,
}

impl Spliced {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds the text that stands at `place`.
    pub fn copy(&mut self, text: &str, place: Span) {
        self.push(text, place, true);
    }

    /// Adds text that stands in for what is at `place`, such as the value of a macro.
    pub fn insert(&mut self, text: &str, place: Span) {
        self.push(text, place, false);
    }

    fn push(&mut self, text: &str, place: Span, is_copy: bool) {
        if !text.is_empty() {
            let start = self.text.len();
            self.pieces.push(Piece {
                start,
                place,
                is_copy,
            });
            self.text.push_str(text);
        }
    }

    pub fn append(&mut self, other: Spliced) {
        for piece in other.pieces {
            let start = self.text.len() + piece.start;
            self.pieces.push(Piece { start, ..piece });
        }
        self.text.push_str(&other.text);
    }
}

impl Preprocessed for Spliced {
    fn text(&self) -> &str {
        &self.text
    }

    /// Bytes of several pieces get their place in the first.
    fn place_of(&self, bytes: Range<usize>) -> Span {
        let after = self
            .pieces
            .partition_point(|piece| piece.start <= bytes.start);
        let Some(piece) = self.pieces[..after].last() else {
            return Span::NOWHERE;
        };
        let Some(file) = piece.place.file.filter(|_| piece.is_copy) else {
            return piece.place;
        };
        let source = piece.place.bytes();
        let moved = |offset: usize| source.end.min(source.start + offset - piece.start);
        Span::new(file, moved(bytes.start)..moved(bytes.end))
    }
}
