//! Structs that hold resources. SPIR-V has none, so each member is a variable of its own, and the
//! struct is only a *bundle* of those that the checker knows. It never reaches the tree. A short
//! array of resources is a bundle too, unless it is a global.

use super::{Checker, Value};
use crate::syntax::Word;
use crate::types::{Class, Kind, Ty};
use shaderscope_ir::Span;

/// The longest array of resources that is taken apart.
const LONGEST_SPLIT: usize = 16;

impl Checker<'_> {
    pub(super) fn is_bundle(&self, ty: Ty) -> bool {
        matches!(self.types.innermost(ty), Ty::Record(_)) && self.types.has_objects(ty)
    }

    /// Whether a local or a parameter of this type is a bundle.
    pub(super) fn is_split(&self, ty: Ty) -> bool {
        let element = self.types.as_object(self.types.innermost(ty));
        let is_short_array = matches!(self.types.as_array(ty), Some((_, Some(_))))
            && element.is_some_and(|object| {
                !matches!(object.class, Class::Constant | Class::TextureBuffer)
            })
            && self.types.components(ty) <= LONGEST_SPLIT;
        is_short_array || self.is_bundle(ty)
    }

    pub(super) fn bundle(&mut self, ty: Ty, parts: Vec<Value>, span: Span) -> Value {
        let token = self.literal(Kind::Bool, 0, span);
        self.bundles.insert(token.id, parts);
        Value { ty, ..token }
    }

    /// A bundle whose members `make` gives, in order, from their names and their types.
    /// `splits` says which types to take apart.
    pub(super) fn make_bundle(
        &mut self,
        word: Word,
        ty: Ty,
        splits: fn(&Self, Ty) -> bool,
        make: &mut dyn FnMut(&mut Self, Word, Ty) -> Value,
    ) -> Value {
        if !splits(self, ty) {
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
            parts.push(self.make_bundle(part, self.types.part(ty, position), splits, make));
        }
        self.bundle(ty, parts, word.span)
    }

    /// The members of a bundle, in order. Any other value is its own only member.
    pub(super) fn unbundle(&mut self, value: Value) -> Vec<Value> {
        if !self.is_split(value.ty) {
            return vec![value];
        }
        self.parts(value)
            .into_iter()
            .flat_map(|part| self.unbundle(part))
            .collect()
    }

    /// Refuses a long array of buffers, which no function can be passed.
    pub(super) fn passable(&mut self, ty: Ty, span: Span) -> Ty {
        let is_buffer = self
            .types
            .as_object(self.types.innermost(ty))
            .is_some_and(|object| self.is_storage(object));
        if is_buffer && self.types.as_array(ty).is_some() {
            return self
                .unsupported(
                    span,
                    &format!("parameters that are arrays of more than {LONGEST_SPLIT} buffers"),
                )
                .ty;
        }
        ty
    }
}
