//! What names mean at a place. Completion, hover, signature help and go to definition all come
//! down to that question.
//!
//! The statement that is being typed seldom parses, so the answer comes from scopes and
//! declarations, which survive such an error.

mod declared;
mod definitions;
mod members;
mod outline;

pub use definitions::{definitions, definitions_in_macros};
pub use outline::{Declaration, declarations};

use crate::tree::{Symbol, Tree};
use crate::types::Type;
use shaderscope_ir::{FileId, Name, Sources, Span};
use std::collections::BTreeMap;

/// What one name stands for.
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
    /// A meaning with no signature, help or definition.
    pub fn new(name: &str, kind: &'static str) -> Self {
        Self {
            name: name.into(),
            kind,
            signatures: Vec::new(),
            help: None,
            definition: Span::NOWHERE,
        }
    }
}

/// What a front end knows and the tree does not: its built-in names, and how it writes things.
pub trait Vocabulary {
    /// The keywords and the built-in types, variables and functions. With `only`, those of other
    /// names may be left out. Listing overloads can add array types to the tree.
    fn built_ins(&self, tree: &mut Tree, only: Option<&str>) -> Vec<Meaning>;

    /// The type of the built-in variable of this name, or else the built-in type of this name.
    fn built_in_type(&self, name: &str) -> Option<Type>;

    /// A name with its type, as in the declaration of a member: `vec3 color`.
    fn typed_name(&self, tree: &Tree, name: &str, ty: Type) -> String;

    /// The head of a symbol's declaration, or `None` for a symbol that code cannot use.
    fn declaration(&self, tree: &Tree, name: &str, symbol: Symbol) -> Option<String>;

    /// The built-in methods of a type, in a language that has those.
    fn methods(&self, _: &Tree, _: Type) -> Vec<Meaning> {
        Vec::new()
    }

    /// The sets of four letters that a swizzle can be made of. Completion offers the first two.
    fn lane_names(&self) -> &'static [&'static str];
}

/// Asks for the names that can start at a place in the source.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub sources: &'a Sources,
    pub file: FileId,
    /// In bytes.
    pub offset: u32,
    /// Asks about this name alone.
    pub only: Option<&'a str>,
}

/// The answer to `question`, sorted by name. After a dot, the names are members. `macros` has the
/// name in each `#define`, in a language that has those.
pub fn meanings(
    tree: &mut Tree,
    vocabulary: &dyn Vocabulary,
    macros: &[(Name, Span)],
    question: Question,
) -> Vec<Meaning> {
    let Question {
        sources,
        file,
        offset,
        only,
    } = question;
    let mut query = Query {
        tree,
        vocabulary,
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
    if let Some(owner) = before.trim_end().strip_suffix('.') {
        query.add_members(owner.trim_end());
    } else {
        // The outermost names come first, so that the later ones hide them.
        for built_in in vocabulary.built_ins(query.tree, only) {
            query.add(built_in);
        }
        query.add_declared();
        query.add_macros(macros);
    }
    query.found.into_values().collect()
}

/// One question, and its answer so far.
struct Query<'a> {
    tree: &'a mut Tree,
    vocabulary: &'a dyn Vocabulary,
    sources: &'a Sources,
    file: FileId,
    offset: u32,
    only: Option<&'a str>,
    found: BTreeMap<String, Meaning>,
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
            _ => {
                self.found.insert(meaning.name.clone(), meaning);
            }
        }
    }
}
