//! The declarations outside every function, for an editor's list of symbols.

use crate::tree::{Symbol, Tree};
use crate::types::Type;
use shaderscope_ir::Span;

pub struct Declaration {
    pub name: String,
    /// As a [`Meaning`](super::Meaning)'s.
    pub kind: &'static str,
    /// Of the name.
    pub span: Span,
    /// From the name to the end of the body or of the members.
    pub extent: Span,
    pub members: Vec<Declaration>,
}

impl Declaration {
    pub fn new(name: &str, kind: &'static str, span: Span) -> Self {
        Self {
            name: name.into(),
            kind,
            span,
            extent: span,
            members: Vec::new(),
        }
    }
}

/// They include what the front end has declared for itself, which is in no file.
pub fn declarations(tree: &Tree) -> Vec<Declaration> {
    let mut found = Vec::new();
    for (_, binding) in tree.bindings.iter() {
        let is_global = tree.scopes[binding.scope].span.file.is_none();
        let name = &tree.names[binding.name];
        match binding.symbol {
            Symbol::Function(id) => {
                let mut function = Declaration::new(name, "function", tree[id].span);
                if let Some(body) = &tree[id].body {
                    function.extent = function.span.to(tree.scopes[body.scope].span);
                }
                found.push(function);
            }
            _ if !is_global => {}
            Symbol::Variable(_) | Symbol::Member(..) => {
                found.push(Declaration::new(name, "variable", binding.span));
            }
            Symbol::Type(ty) => {
                let mut whole = Declaration::new(name, "type", binding.span);
                // An alias does not hold the members of the struct that it names.
                if let Type::Struct(id) = ty
                    && tree.types[id].name == Some(binding.name)
                {
                    for member in &tree.types[id].members {
                        if member.span.file == binding.span.file {
                            let name = &tree.names[member.name];
                            whole.extent = whole.extent.to(member.span);
                            whole
                                .members
                                .push(Declaration::new(name, "property", member.span));
                        }
                    }
                }
                found.push(whole);
            }
            Symbol::Block(_) => {}
        }
    }
    found
}
