//! Shrinks a source while it still shows some fault. Internal: use the `shaderscope` crate.
//!
//! This is C-Reduce's design. Each kind of edit lists the places where it applies. Those are tried
//! in large chunks and then in smaller ones, as in delta debugging, and the kinds go round until
//! none helps.
//!
//! The edits know tokens and brackets, and no types, so that they work on a source that crashes the
//! front end. Many candidates are therefore wrong. The caller has the compiler throw those out,
//! which is quick, before it runs its own test.
//!
//! ```
//! # use shaderscope_reduce::{Reducer, Syntax};
//! let mut reducer = Reducer::new("a\nb\nc\n", Syntax::Lines);
//! while let Some(candidate) = reducer.candidate() {
//!     if candidate.contains('b') {
//!         reducer.accept();
//!     }
//! }
//! assert_eq!(reducer.text(), "b\n");
//! ```

mod code;
mod edits;
mod structure;

use code::Code;
use edits::{Edit, Kind};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

/// As much of the language as the edits need to know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Glsl,
    Sksl,
    Hlsl,
    Wgsl,
    /// An instruction on each line, as in SPIR-V's text and the IR's.
    Lines,
}

pub struct Reducer {
    /// The smallest text that has been accepted.
    code: Code,
    kinds: &'static [Kind],
    /// The position in `kinds` of the one that is being tried, and its edits of `code`.
    kind: usize,
    edits: Vec<Edit>,
    /// How many edits are tried at once. Chunks go from the end of the text to its start, so that
    /// the uses of a name are gone when its declaration has its turn.
    chunk: usize,
    /// The edits from here on have been tried in chunks of this size.
    untried: usize,
    has_shrunk: bool,
    offered: Option<Code>,
    /// The hash of each text that has been offered.
    seen: FxHashSet<u64>,
    /// The fingerprint of each single edit that has been tried. One that has failed seldom works
    /// later, so it is tried again only when nothing else is left.
    tried: FxHashSet<u64>,
    /// Whether the text has shrunk since `tried` was last emptied.
    has_second_chances: bool,
}

impl Reducer {
    pub fn new(text: &str, syntax: Syntax) -> Self {
        let mut reducer = Self {
            code: Code::new(text.into(), syntax),
            kinds: edits::kinds(syntax),
            kind: 0,
            edits: Vec::new(),
            chunk: 0,
            untried: 0,
            has_shrunk: false,
            offered: None,
            tried: FxHashSet::default(),
            has_second_chances: false,
            seen: FxHashSet::from_iter([FxBuildHasher.hash_one(text)]),
        };
        reducer.start(0);
        reducer
    }

    /// The smallest text so far.
    pub fn text(&self) -> &str {
        &self.code.text
    }

    /// What the edits in hand do, in a few words.
    pub fn activity(&self) -> &'static str {
        self.kinds[self.kind].activity
    }

    /// The next text to try, or `None` once no edit helps. Asking again rejects it.
    pub fn candidate(&mut self) -> Option<&str> {
        self.offered = None;
        while self.offered.is_none() {
            if self.untried > 0 {
                self.offer();
            } else if self.chunk > 1 {
                self.chunk = self.chunk.div_ceil(2).min(self.edits.len());
                self.untried = self.edits.len();
            } else {
                let next = self.kinds.get(self.kind + 1);
                if self.has_shrunk && next.is_none_or(|next| next.waits) {
                    self.has_shrunk = false;
                    self.start(0);
                } else if next.is_some() {
                    self.start(self.kind + 1);
                } else if std::mem::take(&mut self.has_second_chances) {
                    self.tried.clear();
                    self.start(0);
                } else {
                    return None;
                }
            }
        }
        self.offered.as_ref().map(|code| &*code.text)
    }

    /// Goes on from the latest candidate.
    pub fn accept(&mut self) {
        if let Some(code) = self.offered.take() {
            self.code = code;
            self.has_shrunk = true;
            self.has_second_chances = true;
            self.edits = (self.kinds[self.kind].edits)(&self.code);
            self.untried = self.untried.min(self.edits.len());
        }
    }

    fn start(&mut self, kind: usize) {
        self.kind = kind;
        self.edits = (self.kinds[kind].edits)(&self.code);
        self.untried = self.edits.len();
        self.chunk = if self.kinds[kind].in_chunks {
            self.untried
        } else {
            1
        };
    }

    /// Takes the next chunk, and offers what it makes of the text if that is new and no larger.
    fn offer(&mut self) {
        let first = self.untried.saturating_sub(self.chunk);
        let chunk = &self.edits[first..self.untried];
        self.untried = first;
        if !self.kinds[self.kind].in_chunks
            && !self
                .tried
                .insert(edits::fingerprint(&self.code.text, &chunk[0]))
        {
            return;
        }
        let text = edits::apply(&self.code.text, chunk);
        if self.seen.insert(FxBuildHasher.hash_one(&*text)) {
            let code = Code::new(text, self.code.syntax);
            let is_smaller = code.size() < self.code.size();
            // Laying a text out changes no token, and a second time changes nothing.
            if is_smaller || self.kinds[self.kind].only_lays_out {
                self.offered = Some(code);
            }
        }
    }
}

#[cfg(test)]
mod tests;
