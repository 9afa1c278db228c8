//! The text that a module came from, and places in it.

use crate::{Arena, Id, define_id, limits};
use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

define_id! {
    /// A file in a [`Sources`] table.
    pub struct FileId;
}

/// A range of bytes in one file. The default span is nowhere: it marks what the compiler made up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: Option<FileId>,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NOWHERE: Span = Span {
        file: None,
        start: 0,
        end: 0,
    };

    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self {
            file: Some(file),
            start: bytes.start as u32,
            end: bytes.end as u32,
        }
    }

    /// The smallest span that covers both. Where they are in different files it is `self`, unless
    /// that is nowhere.
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return if self.file.is_some() { self } else { other };
        }
        Span {
            file: self.file,
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }

    /// The key for [`sort_by_ranks`](crate::sort_by_ranks) that sorts spans by file, and then by
    /// start.
    pub fn ranks(self) -> [u32; 2] {
        [
            self.file.map_or(0, |file| file.index() as u32 + 1),
            self.start,
        ]
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place as people count it: from 1, and columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: Arc<str>,
    /// The `#include` that first brought it in.
    pub included_at: Option<Span>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The byte offset of each line. LF, CRLF and a lone CR all end one.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |at: usize| {
                bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
            };
            let mut starts = vec![0];
            for at in 0..bytes.len() {
                if ends_line(at) {
                    starts.push(at as u32 + 1);
                }
            }
            starts
        })
    }

    /// The line that a byte offset is on, counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    pub fn line_column(&self, offset: u32) -> LineColumn {
        let line = self.line(offset);
        let line_start = self.line_starts()[line as usize - 1];
        let before = self
            .text
            .get(line_start as usize..offset as usize)
            .unwrap_or_default();
        LineColumn {
            line,
            column: before.chars().count() as u32 + 1,
        }
    }
}

/// An `#include` that was obeyed.
#[derive(Clone, Debug)]
pub struct Inclusion {
    pub directive: Span,
    /// As it is written there.
    pub path: String,
    /// `None` where there is no such file.
    pub file: Option<FileId>,
}

/// The files of one compile.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Arena<FileId, SourceFile>,
    /// One for each path that a file includes. With these the sources can be preprocessed again,
    /// as they are for a debugger's watch, and nothing has to be looked for a second time.
    pub inclusions: Vec<Inclusion>,
    /// The number that is to be fed from a uniform. The preprocessor takes it away if it needs the
    /// value itself.
    pub live_number: Option<Span>,
}

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        self.files.push(SourceFile {
            name: name.into(),
            text: text.into(),
            included_at: None,
            line_starts: OnceLock::new(),
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.files.iter()
    }

    /// Notes that `directive` brings `file` in, unless an earlier one has.
    pub fn place(&mut self, file: FileId, directive: Span) {
        self.files[file].included_at.get_or_insert(directive);
    }

    /// `span`, then the `#include` that brought its file in, and so on outwards.
    pub fn way_out(&self, span: Span) -> impl Iterator<Item = Span> {
        std::iter::successors(Some(span), |span| self[span.file?].included_at)
            .take(limits::NESTING + 2)
    }

    /// Where `span` lies in `file`: at its own start, or at the `#include` that leads to it.
    pub fn offset_in(&self, file: FileId, span: Span) -> Option<u32> {
        let found = self.way_out(span).find(|step| step.file == Some(file))?;
        Some(found.start)
    }

    /// A key that sorts spans as the preprocessor comes to them: the outermost file, and then the
    /// offset in each file on the way in.
    pub fn reading_order(&self, span: Span) -> Vec<u32> {
        let mut order = Vec::new();
        let mut outermost = span;
        for step in self.way_out(span) {
            order.push(step.start);
            outermost = step;
        }
        order.push(outermost.ranks()[0]);
        order.reverse();
        order
    }

    /// The line on which `span` starts.
    pub fn line(&self, span: Span) -> Option<u32> {
        Some(self.files.get(span.file?)?.line(span.start))
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.files[file]
    }
}

#[cfg(test)]
mod tests {
    use super::{LineColumn, Sources};

    #[test]
    fn lines_end_in_any_convention_and_columns_count_characters() {
        let mut sources = Sources::default();
        let file = sources.add("a.glsl", "a\r\nb\rc\néx");
        assert_eq!(sources[file].line_starts(), [0, 3, 5, 7]);
        assert_eq!(
            sources[file].line_column(9),
            LineColumn { line: 4, column: 2 }
        );
    }
}
