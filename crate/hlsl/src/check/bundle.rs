//! Structs that hold resources. SPIR-V has none, so each member is a variable of its own, and the
//! struct is only a *bundle* of those that the checker knows. It never reaches the tree.

use super::{Checker, Value};
use crate::syntax::Word;
use crate::types::{Kind, Ty};
use shaderscope_ir::Span;

impl Checker<'_> {
    pub(super) fn is_bundle(&self, ty: Ty) -> bool {
        matches!(self.types.innermost(ty), Ty::Record(_)) && self.types.has_objects(ty)
    }

    pub(super) fn bundle(&mut self, ty: Ty, parts: Vec<Value>, span: Span) -> Value {
        let token = self.literal(Kind::Bool, 0, span);
        self.bundles.insert(token.id, parts);
        Value { ty, ..token }
    }

    /// A bundle whose members `make` gives, in order, from their names and their types.
    pub(super) fn make_bundle(
        &mut self,
        word: Word,
        ty: Ty,
        make: &mut dyn FnMut(&mut Self, Word, Ty) -> Value,
    ) -> Value {
        if !self.is_bundle(ty) {
            return make(self, word, ty);
        }
        let mut parts = Vec::new();
        for position in 0..self.types.part_count(ty) {
            let whole = self.text(word.name);
            let name = match ty {
                Ty::Record(id) => format!(
                    "{whole}.{}",
                    self.text(self.types.records[id].parts[position as usize].word.name)
                ),
                _ => format!("{whole}[{position}]"),
            };
            if !self.spend(100 + name.len(), word.span) {
                return self.poison(word.span);
            }
            let part = self.made_up_word(&name, word.span);
            parts.push(self.make_bundle(part, self.types.part(ty, position), make));
        }
        self.bundle(ty, parts, word.span)
    }

    /// The members of a bundle, in order. Any other value is its own only member.
    pub(super) fn unbundle(&mut self, value: Value) -> Vec<Value> {
        if !self.bundles.contains_key(&value.id) {
            return vec![value];
        }
        self.parts(value)
            .into_iter()
            .flat_map(|part| self.unbundle(part))
            .collect()
    }

    /// Refuses an array of buffers, which only a global can be.
    pub(super) fn passable(&mut self, ty: Ty, span: Span) -> Ty {
        let is_buffer = self
            .types
            .as_object(self.types.innermost(ty))
            .is_some_and(|object| self.is_storage(object));
        if is_buffer && self.types.as_array(ty).is_some() {
            return self
                .unsupported(span, "arrays of buffers other than globals")
                .ty;
        }
        ty
    }
}
