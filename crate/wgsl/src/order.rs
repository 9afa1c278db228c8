//! The order in which to check the globals: each after those that it uses.
//!
//! It is a topological sort by depth-first search. The search keeps its own stack, since a chain of
//! uses can be longer than the machine's. A use of a global that is still on that stack is a cycle.

use crate::syntax::{GlobalKind, Syntax};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Names};
use shaderscope_tree::report::Report;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    OnStack,
    Done,
}

/// Positions in [`Syntax::globals`].
pub fn order(syntax: &Syntax, names: &Names, report: &mut Report) -> Vec<usize> {
    let globals = &syntax.globals;
    let mut positions = FxHashMap::default();
    for (position, global) in globals.iter().enumerate() {
        if let Some(word) = global.name {
            positions.entry(word.name).or_insert(position);
        }
    }
    let mut states = vec![State::Unseen; globals.len()];
    let mut order = Vec::new();
    for first in 0..globals.len() {
        if states[first] != State::Unseen {
            continue;
        }
        states[first] = State::OnStack;
        let mut stack = vec![(first, globals[first].uses.iter())];
        while let Some((user, uses)) = stack.last_mut() {
            let Some(word) = uses.next() else {
                states[*user] = State::Done;
                order.push(*user);
                stack.pop();
                continue;
            };
            let Some(&used) = positions.get(&word.name) else {
                continue;
            };
            if states[used] == State::Unseen {
                states[used] = State::OnStack;
                stack.push((used, globals[used].uses.iter()));
            } else if states[used] == State::OnStack {
                let name = &names[word.name];
                let error = match globals[used].kind {
                    GlobalKind::Function(_) => {
                        Diagnostic::error(word.span, format!("`{name}` would call itself"))
                            .help("WGSL has no recursion: write a loop")
                    }
                    _ => Diagnostic::error(word.span, format!("`{name}` depends on itself")),
                };
                let declared = globals[used].name.unwrap_or(*word).span;
                report.add(error.label(declared, "declared here"));
            }
        }
    }
    order
}
