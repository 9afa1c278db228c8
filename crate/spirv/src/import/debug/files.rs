//! The source files that debug info names, and spans in them.
//!
//! A span is a range of bytes, where debug info has lines and columns. So a file whose text is not
//! in the module is stood in for by blank lines, long enough to hold every place that is named.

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

/// What is known of one file so far.
#[derive(Default)]
struct Draft {
    text: String,
    /// The last column that is named in each line.
    widths: BTreeMap<u32, u32>,
}

/// The draft of each file, by the id of its name.
#[derive(Default)]
pub(super) struct Drafts(BTreeMap<u32, Draft>);

impl Drafts {
    pub fn set_text(&mut self, file: u32, text: String) {
        self.0.entry(file).or_default().text = text;
    }

    pub fn continue_text(&mut self, file: u32, text: &str) {
        self.0.entry(file).or_default().text.push_str(text);
    }

    /// Notes that the file must be long enough to hold `place`.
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

    /// Adds the files to `sources`.
    pub fn finish(self, sources: &mut Sources, name_of: impl Fn(u32) -> String) -> Files {
        let mut room = limits::SOURCE_BYTES;
        // A module that was made from the user's own file, as from WGSL, names that file. It is not
        // added twice.
        let given = sources.iter().last().map(|(file, _)| file);
        let mut files = FxHashMap::default();
        for (id, draft) in self.0 {
            let name = name_of(id);
            let text = draft.padded(&mut room);
            let file = match given {
                Some(file) if sources[file].name == name && *sources[file].text == text => file,
                _ => sources.add(name, text),
            };
            files.insert(id, file);
        }
        Files(files)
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
        for (line, width) in self.widths {
            let line = line as usize;
            let width = width as usize;
            if line > lines {
                let breaks = line - lines.max(1);
                let spaces = width.saturating_sub(1);
                let Some(left) = room.checked_sub(breaks.saturating_add(spaces)) else {
                    break;
                };
                self.text.extend(std::iter::repeat_n('\n', breaks));
                self.text.extend(std::iter::repeat_n(' ', spaces));
                *room = left;
                lines = line;
            }
        }
        self.text
    }
}

/// The file that each name's id stands for.
pub(super) struct Files(FxHashMap<u32, FileId>);

impl Files {
    /// `None` if the place starts on a line that the file lacks. A column past a line's end counts
    /// as its end.
    pub fn span(&self, place: Place, sources: &Sources) -> Option<Span> {
        let file = *self.0.get(&place.file)?;
        let offset = |(line, column): Position| {
            let text = &sources[file].text;
            let starts = sources[file].line_starts();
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
