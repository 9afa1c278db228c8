//! The text that a module came from, and places in it.

use crate::{Arena, Id, define_id};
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

/// The files of one compile.
#[derive(Clone, Debug, Default)]
pub struct Sources(Arena<FileId, SourceFile>);

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        self.0.push(SourceFile {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.0.iter()
    }

    /// The line on which `span` starts.
    pub fn line(&self, span: Span) -> Option<u32> {
        Some(self.0.get(span.file?)?.line(span.start))
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.0[file]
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
