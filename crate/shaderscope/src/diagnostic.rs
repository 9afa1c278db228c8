//! Errors and warnings as callers get them: with lines and columns in place of the compiler's spans.

use serde::Serialize;
use shaderscope_ir::{self as ir, SideTable, SourceFile, Sources, Span};
use std::fmt;

/// An error or a warning. It displays as `file:line:column: error: message`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the compile failed because of it.
    pub severity: Severity,
    /// What is wrong. Code is in backticks.
    pub message: String,
    /// Where, unless it is about the whole input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Words about the places that have a part in it.
    pub labels: Vec<Label>,
    /// Background, such as the candidate overloads.
    pub notes: Vec<String>,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// An edit that mends it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Severity {
    /// There is no output.
    Error,
    /// There is output, but it may not do what the author meant.
    Warning,
}

/// Words about a place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Label {
    /// The place.
    pub location: Location,
    /// The words.
    pub text: String,
}

/// An edit to the source.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Fix {
    /// The text to take out.
    pub location: Location,
    /// The text to put in its place.
    pub replacement: String,
}

/// A stretch of one source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Location {
    /// The source's name.
    pub file: String,
    /// The first character.
    pub start: Position,
    /// Just past the last character.
    pub end: Position,
}

/// A place between two characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// From the start of the source, in UTF-16 units, as JavaScript and most editors index text.
    pub offset: u32,
}

impl Diagnostic {
    /// An error about the input as a whole.
    #[doc(hidden)]
    pub fn unlocated(message: String) -> Self {
        Locator::new(&Sources::default()).diagnostic(&ir::Diagnostic::error(Span::NOWHERE, message))
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Location { file, start, .. }) = &self.location {
            write!(formatter, "{file}:{}:{}: ", start.line, start.column)?;
        }
        let severity = if self.severity == Severity::Error {
            "error"
        } else {
            "warning"
        };
        write!(formatter, "{severity}: {}", self.message)
    }
}

/// Turns spans into locations.
pub struct Locator<'a> {
    sources: &'a Sources,
    /// For each file, every character that takes more than one byte.
    wide: SideTable<ir::FileId, Option<Vec<WideCharacter>>>,
}

/// Where a character ends, in each of the three units that text is counted in.
#[derive(Clone, Copy, Default)]
struct WideCharacter {
    bytes: u32,
    characters: u32,
    utf16: u32,
}

impl<'a> Locator<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            wide: SideTable::default(),
        }
    }

    pub fn location(&mut self, span: Span) -> Option<Location> {
        let file = &self.sources[span.file?];
        let wide = self.wide[span.file?].get_or_insert_with(|| wide_characters(&file.text));
        let [start, end] = [span.start, span.end].map(|offset| position(file, wide, offset));
        Some(Location {
            file: file.name.clone(),
            start,
            end,
        })
    }

    pub fn diagnostic(&mut self, found: &ir::Diagnostic) -> Diagnostic {
        let label = |label: &ir::Label| {
            Some(Label {
                location: self.location(label.span)?,
                text: label.text.clone(),
            })
        };
        let labels = found.labels.iter().filter_map(label).collect();
        let fix = |fix: &ir::Fix| {
            Some(Fix {
                location: self.location(fix.span)?,
                replacement: fix.replacement.clone(),
            })
        };
        Diagnostic {
            severity: if found.is_error() {
                Severity::Error
            } else {
                Severity::Warning
            },
            message: found.message.clone(),
            fix: found.fix.as_ref().and_then(fix),
            location: self.location(found.span),
            labels,
            notes: found.notes.clone(),
            help: found.help.clone(),
        }
    }
}

fn wide_characters(text: &str) -> Vec<WideCharacter> {
    let mut end = WideCharacter::default();
    let advance = |character: char| {
        end.bytes += character.len_utf8() as u32;
        end.characters += 1;
        end.utf16 += character.len_utf16() as u32;
        (!character.is_ascii()).then_some(end)
    };
    if text.is_ascii() {
        Vec::new()
    } else {
        text.chars().filter_map(advance).collect()
    }
}

fn position(file: &SourceFile, wide: &[WideCharacter], offset: u32) -> Position {
    // From the last wide character on, all three units advance together.
    let count = |offset: u32| {
        let last = wide[..wide.partition_point(|end| end.bytes <= offset)]
            .last()
            .copied()
            .unwrap_or_default();
        (
            last.characters + offset - last.bytes,
            last.utf16 + offset - last.bytes,
        )
    };
    let line = file.line(offset);
    let (characters, utf16) = count(offset);
    let (before_line, _) = count(file.line_starts()[line as usize - 1]);
    Position {
        line,
        column: characters - before_line + 1,
        offset: utf16,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_offsets_count_utf16_units() {
        let mut sources = Sources::default();
        let text = "// é\r\n/* 🙂 */ x";
        let file = sources.add("a.glsl", text);
        let location = Locator::new(&sources)
            .location(Span::new(file, text.len() - 1..text.len()))
            .unwrap();
        assert_eq!(
            location.start,
            Position {
                line: 2,
                column: 9,
                offset: 15
            }
        );
        assert_eq!(
            location.end,
            Position {
                line: 2,
                column: 10,
                offset: 16
            }
        );
    }
}
