//! Collects diagnostics, and finds the name that a misspelt one was meant to be.

use shaderscope_ir::{Diagnostic, Span, limits};

/// Past this many errors the rest are noise, and making them would take longer than the compile.
const MOST_ERRORS: usize = 100;
const MOST_WARNINGS: usize = 100;

/// The diagnostics of one compile, up to a limit on their number.
#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    errors: usize,
    is_closed: bool,
}

impl Report {
    /// Drops a diagnostic that is past the limit, or that has the place and severity of the last.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let warnings = self.diagnostics.len() - self.errors;
        let has_room = if diagnostic.is_error() {
            self.has_room()
        } else {
            !self.is_closed && warnings < MOST_WARNINGS
        };
        let is_repeat = self.diagnostics.last().is_some_and(|last| {
            last.span == diagnostic.span && last.severity == diagnostic.severity
        });
        if !has_room || is_repeat {
            return;
        }
        if diagnostic.is_error() {
            self.errors += 1;
        }
        self.diagnostics.push(diagnostic);
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.add(Diagnostic::error(span, message));
    }

    /// Whether an error would still be shown, and so is worth the search for a suggestion.
    pub fn has_room(&self) -> bool {
        !self.is_closed && self.errors < MOST_ERRORS
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Fails with the first error, if there is one.
    pub fn first_error(self) -> Result<(), Diagnostic> {
        match self.diagnostics.into_iter().find(Diagnostic::is_error) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// Takes no more diagnostics. Once a limit has cut the work short, later errors would only be
    /// its side effects.
    pub fn close(&mut self) {
        self.is_closed = true;
    }
}

/// The error for passing the limit on nesting. `what` is a plural, such as "blocks".
pub fn too_deep(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(
        span,
        format!(
            "{what} are nested too deeply: the limit is {}",
            limits::NESTING
        ),
    )
}

/// A number with its noun: `1 argument`, `2 arguments`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Adds "did you mean" and its fix to an error about `wrong`, if one of `candidates` is near
/// enough.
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
    let mut nearest = None;
    for candidate in candidates {
        if candidate == wrong
            || candidate.len() > LONGEST_WORD
            || candidate.len().abs_diff(wrong.len()) > allowed
        {
            continue;
        }
        let distance = edit_distance(wrong.as_bytes(), candidate.as_bytes());
        // Of two that are equally near, the first in alphabetical order wins.
        if distance <= allowed && nearest.is_none_or(|best| (distance, candidate) < best) {
            nearest = Some((distance, candidate));
        }
    }
    let Some((_, meant)) = nearest else {
        return error;
    };
    let span = error.span;
    error
        .help(format!("did you mean `{meant}`?"))
        .fix(span, meant)
}

/// Whether `written` is not `name`, but for one slip of the fingers or for the case of its letters.
pub fn is_misspelling(written: &str, name: &str) -> bool {
    let starts_alike = written
        .get(..1)
        .zip(name.get(..1))
        .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    starts_alike
        && written != name
        && written.len().abs_diff(name.len()) <= 1
        && edit_distance(written.as_bytes(), name.as_bytes()) <= 1
}

/// The optimal string alignment distance: the fewest insertions, deletions, changes and swaps of
/// neighbours that turn `left` into `right`. A change of case is free.
///
/// It is the usual dynamic program. Cell `j` of a row is the distance from a prefix of `left` to
/// the first `j` bytes of `right`, and only the last three rows are kept.
fn edit_distance(left: &[u8], right: &[u8]) -> usize {
    let mut older = vec![0; right.len() + 1];
    let mut last: Vec<usize> = (0..=right.len()).collect();
    let mut row = vec![0; right.len() + 1];
    for (i, a) in left.iter().enumerate() {
        row[0] = i + 1;
        for (j, b) in right.iter().enumerate() {
            let change = last[j] + usize::from(!a.eq_ignore_ascii_case(b));
            let deletion = last[j + 1] + 1;
            let insertion = row[j] + 1;
            row[j + 1] = change.min(deletion).min(insertion);
            let is_swap = i > 0 && j > 0 && *a == right[j - 1] && left[i - 1] == *b;
            if is_swap {
                row[j + 1] = row[j + 1].min(older[j - 1] + 1);
            }
        }
        (older, last, row) = (last, row, older);
    }
    last[right.len()]
}
