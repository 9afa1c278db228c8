//! The user's own names that are in scope at a place.

use super::{Meaning, Query};
use crate::tree::{Binding, Direction, Storage, Symbol, Tree, VariableId};
use crate::types::Type;
use shaderscope_ir::{Id, Name, Sources, Span};

impl Query<'_> {
    fn is_before(&self, span: Span) -> bool {
        span.file
            .is_some_and(|file| (file.index(), span.start) <= (self.file.index(), self.offset))
    }

    /// Outermost first. The global scope has no span, and is open everywhere.
    pub(super) fn visible(&self) -> impl DoubleEndedIterator<Item = &Binding> {
        let is_open = |scope: Span| {
            scope.file.is_none_or(|file| {
                file == self.file && (scope.start..=scope.end).contains(&self.offset)
            })
        };
        let all = self.tree.bindings.iter().map(|(_, binding)| binding);
        all.filter(move |binding| {
            self.is_before(binding.span) && is_open(self.tree.scopes[binding.scope].span)
        })
    }

    pub(super) fn add_declared(&mut self) {
        let wanted = self
            .visible()
            .filter(|binding| self.wants(&self.tree.names[binding.name]));
        let meanings: Vec<_> = wanted
            .filter_map(|binding| self.meaning_of(binding))
            .collect();
        meanings.into_iter().for_each(|meaning| self.add(meaning));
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
        let (tree, name) = (&*self.tree, &self.tree.names[binding.name]);
        let (kind, signature, definition) = match binding.symbol {
            Symbol::Variable(variable) => ("variable", declaration(tree, variable), binding.span),
            Symbol::Member(..) => (
                "variable",
                format!("{} {name}", tree.type_name(type_of(tree, binding.symbol)?)),
                binding.span,
            ),
            Symbol::Function(id) => {
                let parameters: Vec<_> = tree[id]
                    .parameters
                    .iter()
                    .map(|&variable| declaration(tree, variable))
                    .collect();
                (
                    "function",
                    format!(
                        "{} {name}({})",
                        tree.type_name(tree[id].result),
                        parameters.join(", ")
                    ),
                    tree[id].span,
                )
            }
            Symbol::Type(_) => ("type", format!("struct {name}"), binding.span),
            Symbol::Block(_) => return None,
        };
        let help =
            comment_on(self.sources, definition).filter(|_| !is_parameter(tree, binding.symbol));
        Some(Meaning {
            signatures: vec![signature],
            help,
            definition,
            ..Meaning::new(name, kind)
        })
    }
}

/// The type of a name's value, or of what calling it gives.
pub fn type_of(tree: &Tree, symbol: Symbol) -> Option<Type> {
    match symbol {
        Symbol::Variable(variable) => Some(tree[variable].ty),
        Symbol::Member(block, index) => Some(
            tree.types[tree.types.as_block(tree[block].ty)?]
                .members
                .get(index as usize)?
                .ty,
        ),
        Symbol::Function(function) => Some(tree[function].result),
        Symbol::Type(ty) => Some(ty),
        Symbol::Block(_) => None,
    }
}

fn is_parameter(tree: &Tree, symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Variable(variable) if matches!(tree[variable].storage, Storage::Parameter(_)))
}

fn declaration(tree: &Tree, id: VariableId) -> String {
    let storage = match tree[id].storage {
        Storage::Local | Storage::Private | Storage::Parameter(Direction::In) => "",
        Storage::Input => "in ",
        Storage::Output | Storage::Parameter(Direction::Out) => "out ",
        Storage::Parameter(Direction::InOut) => "inout ",
        Storage::Uniform => "uniform ",
        Storage::Buffer => "buffer ",
        Storage::Shared => "shared ",
    };
    format!(
        "{storage}{} {}",
        tree.type_name(tree[id].ty),
        &tree.names[tree[id].name]
    )
    .trim_end()
    .into()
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
    (!lines.is_empty()).then(|| lines.join(" "))
}
