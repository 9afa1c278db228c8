//! The kinds of edit, and the order in which they are tried.

mod directives;
mod expressions;
mod inlining;
mod layout;
mod removals;
mod structs;

use crate::Syntax;
use crate::code::{Code, Run};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::ops::Range;

/// Replaces some bytes of the text.
pub struct Splice {
    bytes: Range<usize>,
    text: String,
}

/// Splices that make sense only together.
pub type Edit = Vec<Splice>;

fn replace(code: &Code, run: Run, text: impl Into<String>) -> Splice {
    let bytes = code.bytes(run);
    let text = text.into();
    Splice { bytes, text }
}

/// Takes the spaces before the tokens too, where more follow them.
fn remove(code: &Code, run: Run) -> Splice {
    let mut splice = replace(code, run, "");
    if code.text[splice.bytes.end..].starts_with(char::is_whitespace) {
        splice.bytes.start = code.text[..splice.bytes.start].trim_end().len();
    }
    splice
}

/// Where two splices overlap, the one that starts first wins, and of those the longer.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut splices: Vec<&Splice> = edits.iter().flatten().collect();
    splices.sort_by_key(|splice| (splice.bytes.start, std::cmp::Reverse(splice.bytes.end)));
    let mut edited = String::new();
    let mut done = 0;
    for splice in splices {
        if splice.bytes.start >= done {
            edited.extend([&text[done..splice.bytes.start], &splice.text]);
            done = splice.bytes.end;
        }
    }
    edited + &text[done..]
}

/// The same for an edit whatever becomes of the lines that it does not touch.
pub fn fingerprint(text: &str, edit: &Edit) -> u64 {
    let mut hasher = FxHasher::default();
    for splice in edit {
        let before = text[..splice.bytes.start].rsplit('\n').next();
        let after = text[splice.bytes.end..].lines().next();
        (before, &text[splice.bytes.clone()], after, &splice.text).hash(&mut hasher);
    }
    hasher.finish()
}

pub struct Kind {
    pub activity: &'static str,
    /// They are in the order of the text, and the last is tried first.
    pub edits: fn(&Code) -> Vec<Edit>,
    /// Whether many of its edits often work together.
    pub in_chunks: bool,
    pub only_lays_out: bool,
    /// Whether the search starts again, in place of this kind, if the text has shrunk.
    pub waits: bool,
}

const fn singly(activity: &'static str, edits: fn(&Code) -> Vec<Edit>) -> Kind {
    Kind {
        activity,
        edits,
        in_chunks: false,
        only_lays_out: false,
        waits: false,
    }
}

const fn in_chunks(activity: &'static str, edits: fn(&Code) -> Vec<Edit>) -> Kind {
    Kind {
        in_chunks: true,
        ..singly(activity, edits)
    }
}

const LAYOUT: Kind = Kind {
    only_lays_out: true,
    ..singly("laying it out", layout::tidy)
};
const UNUSED: Kind = in_chunks("removing unused declarations", removals::unused);
const LINES: Kind = in_chunks("removing lines", removals::lines);

/// Makes a kind wait until those before it have no more to give.
const fn later(kind: Kind) -> Kind {
    Kind {
        waits: true,
        ..kind
    }
}

/// Those that take most away for each try come first. Inlining comes last, since it can make the
/// text longer.
const FOR_TOKENS: &[Kind] = &[
    LAYOUT,
    singly("deciding conditionals", directives::conditionals),
    UNUSED,
    in_chunks("emptying functions", removals::bodies),
    UNUSED,
    in_chunks("removing statements", removals::statements),
    UNUSED,
    in_chunks("replacing initializers", removals::initializers),
    UNUSED,
    singly("removing variables", removals::variables),
    singly("taking statements out of others", removals::wrappers),
    later(singly("expanding macros", directives::macros)),
    singly("removing parameters and members", removals::parameters),
    later(singly("simplifying expressions", expressions::simpler)),
    later(singly("merging assignments", inlining::assignments)),
    singly("forwarding stores", inlining::stores),
    singly("unwrapping structs", structs::with_one_member),
    singly("inlining variables", inlining::variables),
    singly("inlining functions", inlining::functions),
    later(LINES),
];

pub fn kinds(syntax: Syntax) -> &'static [Kind] {
    match syntax {
        Syntax::Lines => &[LINES],
        _ => FOR_TOKENS,
    }
}
