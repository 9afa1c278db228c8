//! The source files that debug info names, and spans in them.
//!
//! A span is a range of bytes, where debug info has lines and columns. So a file whose text is not in the module is
//! stood in for by blank lines, long enough to hold every place that is named.

use rustc_hash::FxHashMap;
use shaderscope_ir::{FileId, Sources, Span, limits};
use std::collections::BTreeMap;

/// A line and a column, each counted from 1, or 0 where it is not known.
pub(super) type Position = (u32, u32);

/// A stretch of the file whose name is the `OpString` with the id `file`.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub file: u32,
    pub start: Position,
    pub end: Position,
}

#[derive(Default)]
struct Draft {
    text: String,
    /// The last column that is named in each line.
    widths: BTreeMap<u32, u32>,
}

#[derive(Default)]
pub(super) struct Drafts(BTreeMap<u32, Draft>);

impl Drafts {
    pub fn set_text(&mut self, file: u32, text: String) {
        self.0.entry(file).or_default().text = text;
    }

    pub fn continue_text(&mut self, file: u32, text: &str) {
        self.0.entry(file).or_default().text.push_str(text);
    }

    pub fn make_room(&mut self, place: Place) {
        for (line, column) in [place.start, place.end] {
            let width = self
                .0
                .entry(place.file)
                .or_default()
                .widths
                .entry(line)
                .or_default();
            *width = column.max(*width);
        }
    }

    pub fn finish(self, sources: &mut Sources, name_of: impl Fn(u32) -> String) -> Files {
        let mut room = limits::SOURCE_BYTES;
        let given = sources.iter().last().map(|(file, _)| file);
        let add = |(id, draft): (u32, Draft)| {
            let (name, text) = (name_of(id), draft.padded(&mut room));
            // A module that was made from the user's own file, as from WGSL, leads back to that.
            let same =
                given.filter(|&file| sources[file].name == name && *sources[file].text == text);
            (id, same.unwrap_or_else(|| sources.add(name, text)))
        };
        Files(self.0.into_iter().map(add).collect())
    }
}

impl Draft {
    /// Adds the lines that are named and missing, for as long as there is `room`.
    fn padded(mut self, room: &mut usize) -> String {
        let mut lines = if self.text.is_empty() {
            0
        } else {
            1 + self.text.matches('\n').count()
        };
        for (line, width) in self
            .widths
            .into_iter()
            .map(|(line, width)| (line as usize, width as usize))
        {
            if line > lines {
                let (breaks, spaces) = (line - lines.max(1), width.saturating_sub(1));
                let Some(left) = room.checked_sub(breaks.saturating_add(spaces)) else {
                    break;
                };
                self.text.extend(
                    std::iter::repeat_n('\n', breaks).chain(std::iter::repeat_n(' ', spaces)),
                );
                (*room, lines) = (left, line);
            }
        }
        self.text
    }
}

pub(super) struct Files(FxHashMap<u32, FileId>);

impl Files {
    pub fn span(&self, place: Place, sources: &Sources) -> Option<Span> {
        let file = *self.0.get(&place.file)?;
        let offset = |(line, column): Position| {
            let (text, starts) = (&sources[file].text, sources[file].line_starts());
            let start = *starts.get(line.checked_sub(1)? as usize)? as usize;
            let end = starts
                .get(line as usize)
                .map_or(text.len(), |&next| next as usize - 1);
            let bytes = text[start..end]
                .char_indices()
                .nth(column.saturating_sub(1) as usize);
            Some(bytes.map_or(end, |(bytes, _)| start + bytes))
        };
        let start = offset(place.start)?;
        Some(Span::new(
            file,
            start..offset(place.end).unwrap_or(start).max(start),
        ))
    }
}
