//! Collects diagnostics, and finds the name that a misspelt one was meant to be.

use shaderscope_ir::{Diagnostic, Span, limits};

/// Past this many errors the rest are noise, and making them would take longer than the compile.
const MOST_ERRORS: usize = 100;
const MOST_WARNINGS: usize = 100;

#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    errors: usize,
    is_closed: bool,
}

impl Report {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let has_room = match diagnostic.is_error() {
            true => !self.is_full(),
            false => !self.is_closed && self.diagnostics.len() - self.errors < MOST_WARNINGS,
        };
        let is_repeat = |last: &Diagnostic| {
            last.span == diagnostic.span && last.severity == diagnostic.severity
        };
        if has_room && !self.diagnostics.last().is_some_and(is_repeat) {
            self.errors += usize::from(diagnostic.is_error());
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.add(Diagnostic::error(span, message));
    }

    /// Whether an error would still be shown, and so is worth the search for a suggestion.
    pub fn has_room(&self) -> bool {
        !self.is_full()
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    fn is_full(&self) -> bool {
        self.is_closed || self.errors >= MOST_ERRORS
    }

    /// Takes nothing more: after a limit has cut the work short, all else would follow from that.
    pub fn close(&mut self) {
        self.is_closed = true;
    }
}

pub fn too_deep(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(
        span,
        format!(
            "{what} are nested too deeply: the limit is {}",
            limits::NESTING
        ),
    )
}

/// `1 argument`, `2 arguments`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Adds "did you mean" and its fix to an error about `wrong`, if one of `candidates` is near enough.
pub fn suggest<'a>(
    error: Diagnostic,
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    const LONGEST_WORD: usize = 64;
    let allowed = if wrong.len() > LONGEST_WORD {
        0
    } else {
        wrong.len() / 3
    };
    let near = candidates
        .into_iter()
        .filter(|candidate| *candidate != wrong && candidate.len().abs_diff(wrong.len()) <= allowed)
        .filter(|candidate| candidate.len() <= LONGEST_WORD)
        .map(|candidate| {
            (
                edit_distance(wrong.as_bytes(), candidate.as_bytes()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= allowed);
    match near.min() {
        Some((_, meant)) => {
            let span = error.span;
            error
                .help(format!("did you mean `{meant}`?"))
                .fix(span, meant)
        }
        None => error,
    }
}

/// Insertions, deletions, changes and swaps of neighbours, with case ignored.
fn edit_distance(left: &[u8], right: &[u8]) -> usize {
    let mut rows = [
        vec![0; right.len() + 1],
        (0..=right.len()).collect(),
        vec![0; right.len() + 1],
    ];
    for (i, a) in left.iter().enumerate() {
        let [older, last, row] = &mut rows;
        row[0] = i + 1;
        for (j, b) in right.iter().enumerate() {
            row[j + 1] = (last[j] + usize::from(!a.eq_ignore_ascii_case(b)))
                .min(last[j + 1] + 1)
                .min(row[j] + 1);
            if i > 0 && j > 0 && *a == right[j - 1] && left[i - 1] == *b {
                row[j + 1] = row[j + 1].min(older[j - 1] + 1);
            }
        }
        rows.rotate_left(1);
    }
    rows[1][right.len()]
}
