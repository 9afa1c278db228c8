//! Shows diagnostics on standard error, as rustc does.

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use shaderscope::internal::ir::{Diagnostic, SourceFile, Sources, Span};
use std::io::Write;
use std::ops::Range;

pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources) {
    for diagnostic in diagnostics {
        show(&groups(diagnostic, sources));
    }
}

/// An error that has no place in a source.
pub fn error(message: &str) {
    show(&[Group::with_title(Level::ERROR.primary_title(message))]);
}

fn show(groups: &[Group]) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(
        anstream::stderr(),
        "{}\n",
        Renderer::styled().render(groups)
    );
}

fn groups<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources) -> Vec<Group<'a>> {
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut main = Group::with_title(level.primary_title(&diagnostic.message));

    let own_label = diagnostic
        .labels
        .iter()
        .find(|label| label.span == diagnostic.span);
    let mut marks = vec![(
        AnnotationKind::Primary,
        diagnostic.span,
        own_label.map(|label| &*label.text),
    )];
    let others = diagnostic
        .labels
        .iter()
        .filter(|label| label.span != diagnostic.span);
    marks.extend(others.map(|label| (AnnotationKind::Context, label.span, Some(&*label.text))));
    while let Some(&(_, first, _)) = marks.first() {
        let (here, elsewhere): (Vec<_>, _) = marks
            .into_iter()
            .partition(|(_, span, _)| span.file == first.file);
        marks = elsewhere;
        if let Some(excerpt) = Excerpt::of(
            sources,
            here.iter().fold(first, |all, &(_, span, _)| all.to(span)),
        ) {
            let annotations = here
                .iter()
                .map(|&(kind, span, text)| kind.span(excerpt.range(span)).label(text));
            main = main.element(excerpt.snippet().annotations(annotations));
        }
    }
    main = main.elements(
        diagnostic
            .notes
            .iter()
            .map(|note| Level::NOTE.message(note)),
    );

    let fix = diagnostic
        .fix
        .as_ref()
        .and_then(|fix| Some((fix, Excerpt::of(sources, fix.span)?)));
    let Some((fix, excerpt)) = fix else {
        return vec![main.elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)))];
    };
    let title = Level::HELP.primary_title(diagnostic.help.as_deref().unwrap_or("try this"));
    vec![
        main,
        title.element(
            excerpt
                .snippet()
                .patch(Patch::new(excerpt.range(fix.span), &fix.replacement)),
        ),
    ]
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
        let (first_line, starts) = (file.line(span.start) as usize, file.line_starts());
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
