//! The user's own names that are in scope at a place.

use super::{Meaning, Query};
use crate::tree::{Binding, Storage, Symbol, Tree};
use shaderscope_ir::{Name, Sources, Span};

impl Query<'_> {
    /// The place that is asked about.
    fn place(&self) -> Span {
        Span::new(self.file, self.offset as usize..self.offset as usize)
    }

    /// Whether `span` is read at or before the place.
    fn is_before(&self, span: Span) -> bool {
        let order = |span| self.sources.reading_order(span);
        span.file.is_some() && order(span) <= order(self.place())
    }

    /// The bindings that are in scope at the place, outermost first.
    pub(super) fn visible(&self) -> impl DoubleEndedIterator<Item = &Binding> {
        // The global scope has no span, and is open everywhere.
        let is_open = |scope: Span| {
            scope.file.is_none_or(|file| {
                let offset = self.sources.offset_in(file, self.place());
                offset.is_some_and(|offset| (scope.start..=scope.end).contains(&offset))
            })
        };
        let all = self.tree.bindings.iter().map(|(_, binding)| binding);
        all.filter(move |binding| {
            let scope = self.tree.scopes[binding.scope].span;
            let is_hoisted = self.tree.semantics.hoists_globals && scope.file.is_none();
            (is_hoisted || self.is_before(binding.span)) && is_open(scope)
        })
    }

    pub(super) fn add_declared(&mut self) {
        let wanted = self
            .visible()
            .filter(|binding| self.wants(&self.tree.names[binding.name]));
        let meanings: Vec<_> = wanted
            .filter_map(|binding| self.meaning_of(binding))
            .collect();
        for meaning in meanings {
            self.add(meaning);
        }
    }

    pub(super) fn add_macros(&mut self, macros: &[(Name, Span)]) {
        for &(name, definition) in macros {
            if self.is_before(definition) && self.wants(&self.tree.names[name]) {
                let line = lines_up_from(self.sources, definition)
                    .next()
                    .unwrap_or_default();
                let signatures = vec![line.trim().into()];
                self.add(Meaning {
                    signatures,
                    definition,
                    ..Meaning::new(&self.tree.names[name], "constant")
                });
            }
        }
    }

    fn meaning_of(&self, binding: &Binding) -> Option<Meaning> {
        let tree = &*self.tree;
        let name = &tree.names[binding.name];
        let signature = self.vocabulary.declaration(tree, name, binding.symbol)?;
        let (kind, definition) = match binding.symbol {
            Symbol::Variable(_) | Symbol::Member(..) => ("variable", binding.span),
            Symbol::Function(id) => ("function", tree[id].span),
            Symbol::Type(_) | Symbol::Block(_) => ("type", binding.span),
        };
        // The comment above a parameter's line is about its function.
        let help = if is_parameter(tree, binding.symbol) {
            None
        } else {
            comment_on(self.sources, definition)
        };
        Some(Meaning {
            signatures: vec![signature],
            help,
            definition,
            ..Meaning::new(name, kind)
        })
    }
}

fn is_parameter(tree: &Tree, symbol: Symbol) -> bool {
    match symbol {
        Symbol::Variable(variable) => matches!(tree[variable].storage, Storage::Parameter(_)),
        _ => false,
    }
}

/// The line that holds `span`, and then each before it.
fn lines_up_from(sources: &Sources, span: Span) -> impl Iterator<Item = &str> {
    let text = span.file.map_or("", |file| &sources[file].text);
    let line_end = text
        .get(span.start as usize..)
        .and_then(|rest| rest.find('\n'));
    text[..line_end.map_or(text.len(), |length| span.start as usize + length)]
        .lines()
        .rev()
}

/// The `//` lines just above a declaration.
fn comment_on(sources: &Sources, span: Span) -> Option<String> {
    const MOST_LINES: usize = 4;
    let above = lines_up_from(sources, span)
        .skip(1)
        .map_while(|line| line.trim().strip_prefix("//"));
    let mut lines: Vec<_> = above.take(MOST_LINES).map(str::trim).collect();
    lines.reverse();
    if lines.is_empty() {
        None
    } else {
        Some(lines.join(" "))
    }
}
