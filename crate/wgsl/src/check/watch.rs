//! A debugger's watch, which is checked after the whole module.

use super::Checker;
use crate::syntax::Node;
use shaderscope_tree::types::Type;
use shaderscope_tree::watch::Watch;
use shaderscope_tree::{ExpressionId, Tree};

impl Checker<'_> {
    /// Checks `written` with the local names of the watch's place, and gives the tree that it is in.
    pub fn watch(mut self, watch: &Watch, written: Node) -> (Tree, ExpressionId) {
        for local in watch.bindings(&self.tree, self.sources) {
            self.meanings.insert(self.tree.bindings[local].name, local);
        }
        // It counts as inside a function, where calls are allowed.
        self.body.result = Some(Type::Void);
        let value = self.value(written);
        let value = self.concretize(value);
        (self.tree, value)
    }
}
