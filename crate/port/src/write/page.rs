//! The lines of the port, and the source's comments and blank lines among them.
//!
//! The writer says which place in the source it has come to. The comments before that place are
//! then written: at the end of the last line if that has the code which they followed, and else on
//! lines of their own.

use crate::Language;
use crate::text::Text;
use shaderscope_ir::{FileId, Span};
use shaderscope_preprocess::Symbol;

const INDENT: &str = "    ";

#[derive(Default)]
struct Line {
    text: String,
    span: Span,
}

pub struct Page<'a> {
    text: &'a Text<'a>,
    to: Language,
    lines: Vec<Line>,
    pub depth: usize,
    /// For each of the text's comments, whether it is on the page.
    is_written: Vec<bool>,
    /// Comments before this place belong to other declarations.
    floor: Span,
    /// The last line of the source on which something has started.
    last_start: Option<(FileId, u32)>,
}

/// The empty span at the start of another.
pub fn start_of(span: Span) -> Span {
    Span {
        end: span.start,
        ..span
    }
}

pub fn end_of(span: Span) -> Span {
    Span {
        start: span.end,
        ..span
    }
}

impl<'a> Page<'a> {
    pub fn new(text: &'a Text<'a>, to: Language) -> Self {
        Self {
            text,
            to,
            lines: Vec::new(),
            depth: 0,
            is_written: vec![false; text.comments.len()],
            floor: Span::NOWHERE,
            last_start: None,
        }
    }

    pub fn finish(mut self) -> (String, Vec<Span>) {
        self.lines.pop_if(|last| last.text.is_empty());
        let text = self
            .lines
            .iter()
            .flat_map(|line| [line.text.trim_end(), "\n"])
            .collect();
        (text, self.lines.iter().map(|line| line.span).collect())
    }

    /// Starts a line that stands for `span`.
    pub fn line(&mut self, span: Span, text: &str) {
        self.lines.push(Line {
            text: INDENT.repeat(self.depth) + text,
            span,
        });
    }

    pub fn push(&mut self, text: &str) {
        if let Some(last) = self.lines.last_mut() {
            last.text.push_str(text);
        }
    }

    /// Adds text after one space.
    fn append(&mut self, text: &str) {
        if self
            .lines
            .last()
            .is_some_and(|last| !last.text.ends_with(' '))
        {
            self.push(" ");
        }
        self.push(text);
    }

    /// Says that the current line stands for the source up to the end of `span`, and no further.
    pub fn end_line_at(&mut self, span: Span) {
        if let Some(last) = self
            .lines
            .last_mut()
            .filter(|last| last.span.file == span.file && span.end >= last.span.start)
        {
            last.span.end = span.end;
        }
    }

    pub fn current_span(&self) -> Span {
        self.lines.last().map_or(Span::NOWHERE, |last| last.span)
    }

    /// A blank line, unless there is one or a block has just opened.
    pub fn blank(&mut self) {
        if self
            .lines
            .last()
            .is_some_and(|last| !last.text.is_empty() && !last.text.ends_with('{'))
        {
            self.lines.push(Line::default());
        }
    }

    pub fn line_of(&self, place: Span) -> Option<(FileId, u32)> {
        Some((place.file?, self.text.sources.line(place)?))
    }

    /// Whether the source has `later` on a line after the one on which `earlier` ends.
    pub fn is_on_later_line(&self, earlier: Span, later: Span) -> bool {
        earlier.file.is_some()
            && earlier.file == later.file
            && self.line_of(end_of(earlier)) < self.line_of(later)
    }

    /// The source's line up to a place.
    fn text_before(&self, place: Span) -> &'a str {
        let Some((file, line)) = self.line_of(place) else {
            return "";
        };
        let start = self.text.sources[file].line_starts()[line as usize - 1];
        self.text.at(Span {
            start,
            end: place.start,
            ..place
        })
    }

    pub fn end_of_line(&self, place: Span) -> Span {
        let Some((file, line)) = self.line_of(place) else {
            return place;
        };
        let source = &self.text.sources[file];
        let end = source
            .line_starts()
            .get(line as usize)
            .map_or(source.text.len(), |&next| next as usize - 1);
        Span::new(file, end..end)
    }

    /// Keeps the blank line that the source has above a place, or above the directives and
    /// attributes that stand over it.
    fn space_as_in_source(&mut self, place: Span) {
        let Some((file, line)) = self
            .line_of(place)
            .filter(|&line| Some(line) != self.last_start)
        else {
            return;
        };
        self.last_start = Some((file, line));
        let source = &self.text.sources[file];
        let lines = source.line_starts()[..line as usize].windows(2).rev();
        let mut above = lines.map(|pair| source.text[pair[0] as usize..pair[1] as usize].trim());
        let is_dropped = |text: &&str| {
            (text.starts_with('#') && !text.contains("define"))
                || (text.starts_with(['@', '[']) && !text.contains(';') && !text.contains(','))
        };
        if above
            .find(|text| !is_dropped(text))
            .is_some_and(str::is_empty)
        {
            self.blank();
        }
    }

    pub fn set_floor(&mut self, floor: Span) {
        self.floor = floor;
    }

    /// Comes to the start of a statement or a declaration.
    pub fn arrive(&mut self, place: Span) {
        let is_ahead = place.file == self.floor.file && place.start >= self.floor.start;
        self.comments_before(place);
        if is_ahead {
            self.space_as_in_source(place);
        }
    }

    /// Whether a comment is still to be written inside a span.
    pub fn has_comments_in(&self, span: Span) -> bool {
        self.positions(span, end_of(span))
            .any(|position| !self.is_written[position])
    }

    fn positions(&self, from: Span, to: Span) -> std::ops::Range<usize> {
        let find = |place: Span| {
            self.text
                .comments
                .partition_point(|comment| comment.ranks() < place.ranks())
        };
        find(from)..find(to)
    }

    pub fn comments_before(&mut self, place: Span) {
        if place.file.is_none() || place.file != self.floor.file || place.start < self.floor.start {
            return;
        }
        for position in self.positions(self.floor, place) {
            self.comment(position);
        }
        self.floor = start_of(place);
    }

    /// Writes the comments inside a span, wherever the page has come to, and says whether there were
    /// any. The first goes at the end of the current line if it `trails`.
    pub fn move_comments(&mut self, span: Span, mut trails: bool) -> bool {
        let mut has_any = false;
        for position in self.positions(span, end_of(span)) {
            if std::mem::replace(&mut self.is_written[position], true) {
                continue;
            }
            has_any = true;
            let comment = self.text.comments[position];
            for line in self.comment_lines(comment, self.text_before(comment).chars().count()) {
                if std::mem::take(&mut trails) {
                    self.append(&line);
                } else {
                    self.line(comment, &line);
                }
            }
        }
        has_any
    }

    /// Forgets the comments in a function, and those over it and over its attributes.
    pub fn drop_comments(&mut self, function: Span) {
        let before = std::iter::successors(self.text.token_before(function), |token| {
            self.text.token_before(token.span)
        });
        let mut ends =
            before.filter(|token| token.is(Symbol::Semicolon) || token.is(Symbol::CloseBrace));
        let start = ends
            .next()
            .map_or(function, |token| self.end_of_line(token.span));
        for position in self.positions(start.min(function), end_of(function)) {
            self.is_written[position] = true;
        }
    }

    /// Writes the comments of the author's files that nothing has come to.
    pub fn remaining_comments(&mut self) {
        for position in 0..self.is_written.len() {
            if self.text.rank(self.text.comments[position]).is_some() {
                self.comment(position);
            }
        }
    }

    /// Writes the comments that open the first file, such as a licence. The last of them stays with
    /// the code, if it stands directly over that and is not about the whole file.
    pub fn opening_comments(&mut self) {
        let Some(&file) = self.text.own_files.first() else {
            return;
        };
        let start = Span::new(file, 0..0);
        let code = self.text.tokens_from(start).first().into_iter();
        let directives = self.text.directives.iter().map(|directive| &directive[0]);
        let spans = code.chain(directives).map(|token| token.span);
        let Some(mut first) = spans.filter(|span| span.file == Some(file)).min() else {
            return;
        };
        let is_about_file = |comment: Span| {
            let text = self.text.at(comment).to_lowercase();
            [
                "licen",
                "copyright",
                "(c)",
                "©",
                "created by",
                "author",
                "cc0",
                "cc-by",
                "cc by",
            ]
            .iter()
            .any(|word| text.contains(word))
        };
        let comments = &self.text.comments[self.positions(start, first)];
        let mut attached = first;
        for &comment in comments.iter().rev() {
            let [end, next] =
                [end_of(comment), attached].map(|place| self.text.sources.line(place).unwrap_or(0));
            if end + 1 < next {
                break;
            } else if is_about_file(comment) {
                attached = first;
                break;
            }
            attached = comment;
        }
        first = attached;
        self.floor = start;
        self.comments_before(first);
        self.blank();
    }

    fn comment(&mut self, position: usize) {
        if std::mem::replace(&mut self.is_written[position], true) {
            return;
        }
        let span = self.text.comments[position];
        let before = self.text_before(span);
        let lines = self.comment_lines(span, before.chars().count());
        let last = self.current_span();
        let is_in_last = last.file == span.file
            && (self.line_of(last)..=self.line_of(end_of(last))).contains(&self.line_of(span));
        if let ([only], true) = (&lines[..], is_in_last) {
            return self.append(only);
        }
        self.space_as_in_source(span);
        let mut place = span;
        for line in lines {
            let end = self.end_of_line(place).start.min(span.end);
            self.line(Span { end, ..place }, &line);
            place.start = (end + 1).min(span.end);
        }
    }

    /// A comment's lines, in a form that ends in the target where it ends in the source.
    fn comment_lines(&self, span: Span, column: usize) -> Vec<String> {
        let mut text = self.text.at(span).replace("\r\n", "\n").replace('\r', "\n");
        text = text.replace(
            ['\0', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'],
            " ",
        );
        let is_block = text.starts_with("/*");
        if is_block {
            let inner = text[2..]
                .strip_suffix("*/")
                .unwrap_or(&text[2..])
                .replace("*/", "* /");
            let inner = if self.to == Language::Wgsl {
                format!("{inner}*").replace("/*", "/ *")
            } else if self.to == Language::Sksl && inner.ends_with('*') {
                // Skia reads stars in pairs, and so can miss the end of `**/`.
                inner + " *"
            } else {
                inner + "*"
            };
            text = format!("/*{inner}/");
        }
        let mut lines = Vec::new();
        for (number, line) in text.split('\n').enumerate() {
            let blanks = line
                .bytes()
                .take(column)
                .take_while(|byte| matches!(byte, b' ' | b'\t'))
                .count();
            let mut line = line[blanks..].trim_end().to_string();
            if !is_block && number > 0 && !line.trim_start().starts_with("//") {
                line.insert_str(0, "// ");
            }
            // A backslash at the end would join the next line to the comment.
            if line.ends_with('\\') && !is_block && self.to != Language::Wgsl {
                line.push_str(" .");
            }
            lines.push(line);
        }
        lines
    }
}
