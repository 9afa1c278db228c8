//! What names mean at a place, which is all that completion, hover, signature help and go to definition need.
//!
//! The statement being typed seldom parses, so this reads scopes and declarations, which outlive such an error.

mod built_in;
mod declared;
mod help;
mod members;

use crate::Analysis;
use crate::tree::Tree;
use shaderscope_ir::{FileId, Sources, Span};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    pub name: String,
    /// `variable`, `function`, `type`, `property`, `constant` (a macro) or `keyword`.
    pub kind: &'static str,
    /// Its declaration, or each of its overloads.
    pub signatures: Vec<String>,
    pub help: Option<String>,
    /// [`Span::NOWHERE`] for what is built in.
    pub definition: Span,
}

impl Meaning {
    fn new(name: &str, kind: &'static str) -> Self {
        Self {
            name: name.into(),
            kind,
            signatures: Vec::new(),
            help: None,
            definition: Span::NOWHERE,
        }
    }
}

/// One question, and its answer so far.
struct Query<'a> {
    tree: &'a mut Tree,
    sources: &'a Sources,
    file: FileId,
    offset: u32,
    only: Option<&'a str>,
    found: BTreeMap<String, Meaning>,
}

impl Analysis {
    /// The names that can start at the byte `offset`, or just the one called `only`. After a dot, they are members.
    pub fn meanings(
        &mut self,
        sources: &Sources,
        file: FileId,
        offset: u32,
        only: Option<&str>,
    ) -> Vec<Meaning> {
        let mut query = Query {
            tree: &mut self.tree,
            sources,
            file,
            offset,
            only,
            found: BTreeMap::new(),
        };
        let before = sources[file]
            .text
            .get(..offset as usize)
            .unwrap_or_default();
        match before.trim_end().strip_suffix('.') {
            Some(owner) => query.add_members(owner.trim_end()),
            // From the outermost layer in, so that each hides those before it.
            None => {
                query.add_built_ins();
                query.add_declared();
                query.add_macros(&self.macros);
            }
        }
        query.found.into_values().collect()
    }
}

impl Query<'_> {
    fn wants(&self, name: &str) -> bool {
        self.only.is_none_or(|only| only == name)
    }

    /// A function joins the overloads of its name. Anything else hides what the name meant.
    fn add(&mut self, meaning: Meaning) {
        if !self.wants(&meaning.name) {
            return;
        }
        match self.found.get_mut(&meaning.name) {
            Some(known) if known.kind == "function" && meaning.kind == "function" => {
                for signature in meaning.signatures {
                    if !known.signatures.contains(&signature) {
                        known.signatures.push(signature);
                    }
                }
                known.help = known.help.take().or(meaning.help);
                if known.definition.file.is_none() {
                    known.definition = meaning.definition;
                }
            }
            _ => drop(self.found.insert(meaning.name.clone(), meaning)),
        }
    }
}

#[cfg(test)]
mod tests;
