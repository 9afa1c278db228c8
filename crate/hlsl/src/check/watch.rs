//! A debugger's watch, which is checked after the whole program.

use super::{Checker, Value};
use crate::syntax::Expression;
use rustc_hash::FxHashSet;
use shaderscope_ir::Sources;
use shaderscope_tree::watch::Watch;

impl<'a> Checker<'a> {
    /// Checks `written` with the names of the watch's place.
    pub(super) fn watch(
        &mut self,
        watch: &Watch,
        sources: &Sources,
        written: &'a Expression,
    ) -> Value {
        let bindings = watch.bindings(&self.tree, sources).into_iter();
        let open: FxHashSet<_> = bindings
            .map(|id| &self.tree.bindings[id])
            .map(|binding| (binding.scope, binding.name))
            .collect();
        // The function's own namespace or struct, and the arguments of its template.
        let holds_place = |&id: &_| {
            let body = self
                .signatures
                .get(&id)
                .and_then(|signature| signature.written.body.as_ref());
            body.is_some_and(|body| {
                body.span.file == watch.place.file
                    && (body.span.start..body.span.end).contains(&watch.place.start)
            })
        };
        let function = self.tree.functions.ids().rfind(holds_place);
        let outer = function.map_or(self.global_space, |id| self.signatures[&id].space);
        let own = self.in_space(outer, |checker| checker.add_scope(written.span));
        // A space is made after those round it, so inner names hide outer ones.
        for space in self.spaces.ids() {
            let scope = self.spaces[space].scope;
            let mut entries = self.spaces[space].entries.clone();
            entries.retain(|&name, _| open.contains(&(scope, name)));
            self.spaces[own].entries.extend(entries);
        }
        let value = self.in_space(own, |checker| checker.expression(written));
        if self.types.has_objects(value.ty) {
            return self.fail(written.span, "a resource has no value to show");
        }
        let value = self.settle(value);
        self.check_bodies();
        value
    }
}
