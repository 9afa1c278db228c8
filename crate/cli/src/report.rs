//! Shows diagnostics on standard error, as rustc does.

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use shaderscope::internal::ir::{Diagnostic, SourceFile, Sources, Span};
use std::io::{self, Write};
use std::ops::Range;

pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources) {
    show(diagnostics.iter().map(|each| groups(each, sources)));
}

/// An error that has no place in a source.
pub fn error(message: &str) {
    show([vec![Group::with_title(Level::ERROR.primary_title(message))]]);
}

/// Writes all the reports at once, so that those of commands which run side by side do not mix.
fn show<'a>(reports: impl IntoIterator<Item = Vec<Group<'a>>>) {
    let renderer = match AutoStream::choice(&io::stderr()) {
        ColorChoice::Never => Renderer::plain(),
        _ => Renderer::styled(),
    };
    let mut text = String::new();
    for report in reports {
        text += &renderer.render(&report);
        text += "\n\n";
    }
    // With standard error closed there is nobody left to tell.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Lays a diagnostic out for the renderer: one group for itself, and a second for its fix.
fn groups<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources) -> Vec<Group<'a>> {
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut main = Group::with_title(level.primary_title(&diagnostic.message));

    // Each file gets one excerpt, which shows all the marks that are in it.
    let mut marks = marks(diagnostic);
    while let Some(first) = marks.first() {
        let first = first.span;
        let (here, elsewhere): (Vec<_>, _) = marks
            .into_iter()
            .partition(|mark| mark.span.file == first.file);
        marks = elsewhere;
        let whole = here.iter().fold(first, |all, mark| all.to(mark.span));
        if let Some(excerpt) = Excerpt::of(sources, whole) {
            let annotations = here
                .iter()
                .map(|mark| mark.kind.span(excerpt.range(mark.span)).label(mark.text));
            main = main.element(excerpt.snippet().annotations(annotations));
        }
    }
    for note in &diagnostic.notes {
        main = main.element(Level::NOTE.message(note));
    }

    if let Some(fix) = &diagnostic.fix
        && let Some(excerpt) = Excerpt::of(sources, fix.span)
    {
        let title = Level::HELP.primary_title(diagnostic.help.as_deref().unwrap_or("try this"));
        let patch = Patch::new(excerpt.range(fix.span), &fix.replacement);
        return vec![main, title.element(excerpt.snippet().patch(patch))];
    }
    if let Some(help) = &diagnostic.help {
        main = main.element(Level::HELP.message(help));
    }
    vec![main]
}

/// A span to underline, and the words to put beside it.
struct Mark<'a> {
    kind: AnnotationKind,
    span: Span,
    text: Option<&'a str>,
}

/// The diagnostic's own span comes first, and then those of its other labels.
fn marks(diagnostic: &Diagnostic) -> Vec<Mark<'_>> {
    let own_label = diagnostic
        .labels
        .iter()
        .find(|label| label.span == diagnostic.span);
    let mut marks = vec![Mark {
        kind: AnnotationKind::Primary,
        span: diagnostic.span,
        text: own_label.map(|label| &*label.text),
    }];
    for label in &diagnostic.labels {
        if label.span != diagnostic.span {
            marks.push(Mark {
                kind: AnnotationKind::Context,
                span: label.span,
                text: Some(&label.text),
            });
        }
    }
    marks
}

/// The bytes of a very long line to show after a span. No terminal is as wide.
const LONGEST_TAIL: usize = 1000;

/// The lines that a span touches. Only these go to the renderer, whose work grows with its text.
struct Excerpt<'a> {
    file: &'a SourceFile,
    first_line: usize,
    bytes: Range<usize>,
}

impl<'a> Excerpt<'a> {
    fn of(sources: &'a Sources, span: Span) -> Option<Self> {
        let file = &sources[span.file?];
        let first_line = file.line(span.start) as usize;
        let starts = file.line_starts();
        let end = starts
            .get(file.line(span.end) as usize)
            .map_or(file.text.len(), |&next| next as usize);
        let end = file
            .text
            .floor_char_boundary(end.min(span.end as usize + LONGEST_TAIL));
        Some(Self {
            file,
            first_line,
            bytes: starts[first_line - 1] as usize..end,
        })
    }

    /// Where a span lies within the excerpt, in bytes.
    fn range(&self, span: Span) -> Range<usize> {
        let within = |offset: u32| {
            let offset = (offset as usize).clamp(self.bytes.start, self.bytes.end);
            self.file.text.floor_char_boundary(offset) - self.bytes.start
        };
        within(span.start)..within(span.end)
    }

    fn snippet<T: Clone>(&self) -> Snippet<'a, T> {
        // The renderer knows only LF. Each replacement keeps the length, and so the offsets.
        let text = self.file.text[self.bytes.clone()]
            .replace("\r\n", " \n")
            .replace('\r', "\n");
        Snippet::source(text)
            .path(&self.file.name)
            .line_start(self.first_line)
    }
}
