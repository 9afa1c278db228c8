//! Interned text: identifiers, and the strings that SPIR-V carries.

use crate::{Interner, define_id};
use std::ops::Index;
use std::sync::Arc;

define_id! {
    /// A string in a [`Names`] table.
    pub struct Name;
}

/// Holds each text once. Index it with a [`Name`] to get the text.
#[derive(Clone, Debug, Default)]
pub struct Names(Interner<Name, Arc<str>>);

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.find(text)
            .unwrap_or_else(|| self.0.intern(text.into()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, text)| &**text)
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.0.find(text)
    }
}

impl Index<Name> for Names {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.0[name]
    }
}
