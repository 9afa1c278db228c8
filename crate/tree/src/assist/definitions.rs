//! Which declaration each name in the source stands for, as the checker resolved it.
//!
//! [`meanings`](super::meanings) goes by scopes alone, so that it works on half-written code. It
//! cannot tell overloads apart, nor the two names in `let x = x + 1`, and renaming must.

use crate::tree::{Expression, ExpressionKind, Symbol, Tree};
use crate::types::Type;
use rustc_hash::FxHashMap;
use shaderscope_ir::{Name, Sources, Span};
use std::collections::BTreeSet;

/// For the span of each name that the tree records, the span of the name in its declaration, or
/// [`Span::NOWHERE`] for what is built in. The tree does not record where types are named.
pub fn definitions(tree: &Tree, sources: &Sources) -> FxHashMap<Span, Span> {
    let mut found = FxHashMap::default();
    let mut add = |name: &str, span: Span, definition: Span| {
        // A span inside a macro's expansion covers the use of the macro, and not the name.
        if written(sources, span) == Some(name) {
            found.insert(span, definition);
        }
    };
    for (_, binding) in tree.bindings.iter() {
        let definition = match binding.symbol {
            Symbol::Function(function) => tree[function].span,
            _ => binding.span,
        };
        add(&tree.names[binding.name], binding.span, definition);
    }
    for (_, function) in tree.functions.iter() {
        add(&tree.names[function.name], function.span, function.span);
    }
    for id in tree.types.struct_ids() {
        for member in &tree.types[id].members {
            add(&tree.names[member.name], member.span, member.span);
        }
    }
    for (_, expression) in tree.expressions.iter() {
        if let Some((name, definition)) = named_by(tree, expression) {
            add(name, name_span(expression, name), definition);
        }
    }
    found
}

/// The declarations that `name` stands for where a macro's body has put it in the code.
pub fn definitions_in_macros(tree: &Tree, sources: &Sources, name: &str) -> BTreeSet<Span> {
    let mut found = BTreeSet::new();
    for (_, expression) in tree.expressions.iter() {
        if let Some((own, definition)) = named_by(tree, expression)
            && own == name
            && written(sources, name_span(expression, name)) != Some(name)
        {
            found.insert(definition);
        }
    }
    found
}

fn written(sources: &Sources, span: Span) -> Option<&str> {
    sources[span.file?].text.get(span.bytes())
}

/// Where an expression's name is written, unless a macro has put it there.
fn name_span(expression: &Expression, name: &str) -> Span {
    let mut span = expression.span;
    if matches!(expression.kind, ExpressionKind::Member(..)) {
        span.start = span.end.saturating_sub(name.len() as u32);
    } else {
        span.end = span.start + name.len() as u32;
    }
    span
}

/// The name that an expression starts with, or for a member ends with, and its declaration.
fn named_by<'a>(tree: &'a Tree, expression: &Expression) -> Option<(&'a str, Span)> {
    let (name, span): (Name, Span) = match expression.kind {
        ExpressionKind::Variable(id) if tree.is_built_in(id) => (tree[id].name, Span::NOWHERE),
        ExpressionKind::Variable(id) => (tree[id].name, tree[id].span),
        ExpressionKind::Call(id, _) => (tree[id].name, tree[id].span),
        ExpressionKind::BuiltIn(id, _) => return Some((tree[id].name, Span::NOWHERE)),
        ExpressionKind::Member(whole, position) => {
            let (Type::Struct(id) | Type::Reference(id)) = tree[whole].ty else {
                return None;
            };
            let member = tree.types[id].members.get(position as usize)?;
            (member.name, member.span)
        }
        _ => return None,
    };
    Some((&tree.names[name], span))
}
