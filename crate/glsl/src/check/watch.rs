//! A debugger's watch, which is checked after the whole program.

use super::Checker;
use crate::profile::Profile;
use crate::syntax::{self, Identifier};
use shaderscope_tree::watch::Watch;
use shaderscope_tree::{Binding, ExpressionId};

impl Checker<'_> {
    /// Checks `written` by the rules of `language`, with the local names of the watch's place.
    pub fn watch(
        &mut self,
        watch: &Watch,
        written: syntax::ExpressionId,
        language: Profile,
    ) -> ExpressionId {
        let own_language = std::mem::replace(&mut self.profile, language);
        let locals = watch.bindings(&self.tree, self.sources);
        let value = self.in_scope(watch.place, |checker| {
            for local in locals {
                let Binding {
                    name, span, symbol, ..
                } = checker.tree.bindings[local];
                checker.bind(Identifier { name, span }, symbol);
            }
            checker.value(written)
        });
        self.profile = own_language;
        value
    }
}
