//! What can follow a dot: a struct's members, or a vector's lanes.

use super::{Meaning, Query};
use crate::types::Type;
use shaderscope_ir::Span;

/// One link of `lights[i].color`.
enum Link<'a> {
    Member(&'a str),
    Index,
}

/// Splits `a.bc` into `a.` and `bc`.
fn split_last_word(text: &str) -> (&str, &str) {
    let before = text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    text.split_at(before.len())
}

/// The text before the bracket that matches the last character.
fn before_brackets(text: &str) -> Option<&str> {
    let mut depth = 0;
    for (index, character) in text.char_indices().rev() {
        match character {
            ')' | ']' => depth += 1,
            '(' | '[' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(text[..index].trim_end());
        }
    }
    None
}

impl Query<'_> {
    /// `owner` is all the text up to the dot.
    pub(super) fn add_members(&mut self, owner: &str) {
        let Some(ty) = self
            .checked_type(owner)
            .or_else(|| self.written_type(owner))
        else {
            return;
        };
        for method in self.vocabulary.methods(self.tree, ty) {
            self.add(method);
        }
        let ty = self.through_pointer(ty);
        for (name, definition) in self.member_names(ty) {
            if let Some(member) = self.member_type(ty, &name) {
                let signatures = vec![self.vocabulary.typed_name(self.tree, &name, member)];
                self.add(Meaning {
                    signatures,
                    definition,
                    ..Meaning::new(&name, "property")
                });
            }
        }
    }

    /// A dot or an index after a pointer applies to what that points to.
    fn through_pointer(&self, ty: Type) -> Type {
        let pointer = self.tree.types.as_pointer(ty);
        pointer.map_or(ty, |pointer| pointer.pointee)
    }

    fn member_names(&self, ty: Type) -> Vec<(String, Span)> {
        if let Type::Struct(id) | Type::Reference(id) = ty {
            let members = self.tree.types[id].members.iter();
            return members
                .map(|member| (self.tree.names[member.name].into(), member.span))
                .collect();
        }
        // Of the hundreds of swizzles, those that are offered are single lanes and runs from the
        // first.
        let offered = self.vocabulary.lane_names()[..2]
            .iter()
            .flat_map(|set| (0..4).flat_map(|end| [&set[end..=end], &set[..=end]]));
        offered
            .chain(self.only)
            .map(|name| (name.into(), Span::NOWHERE))
            .collect()
    }

    fn member_type(&self, ty: Type, name: &str) -> Option<Type> {
        if let Type::Struct(id) | Type::Reference(id) = ty {
            let index = self
                .tree
                .types
                .member_named(id, self.tree.names.find(name)?)?;
            return Some(self.tree.types[id].members[index as usize].ty);
        }
        let shape = ty
            .shape()
            .filter(|shape| shape.is_vector() && (1..=4).contains(&name.len()))?;
        let is_swizzle = self.vocabulary.lane_names().iter().any(|set| {
            name.chars()
                .all(|lane| set[..shape.rows.into()].contains(lane))
        });
        if !is_swizzle {
            return None;
        }
        Some(Type::vector(shape.scalar, name.len() as u8))
    }

    /// The type of the expression that ends where `owner` does. The tree has one if the statement
    /// parsed.
    fn checked_type(&self, owner: &str) -> Option<Type> {
        let ending_here = self
            .tree
            .expressions
            .iter()
            .map(|(_, expression)| expression)
            .filter(|expression| {
                expression.span.file == Some(self.file)
                    && expression.span.end as usize == owner.len()
            });
        ending_here
            .map(|expression| expression.ty)
            .find(|&ty| ty != Type::Error)
    }

    /// The type of a text such as `lights[i].color`, for a statement that did not parse. It reads
    /// backwards to the name or call at the start, and then follows the members and indexes from
    /// there.
    fn written_type(&self, mut text: &str) -> Option<Type> {
        let mut links = Vec::new();
        let root = loop {
            if text.ends_with(']') {
                links.push(Link::Index);
                text = before_brackets(text)?;
                continue;
            }
            if text.ends_with(')') {
                let before = before_brackets(text)?;
                let inner = text[before.len()..text.len() - 1].trim();
                // `(*pointer)` has the members that the pointer has.
                text = inner.strip_prefix("(*").unwrap_or(before);
            }
            let (before, word) = split_last_word(text);
            let Some(owner) = before.trim_end().strip_suffix('.') else {
                break word;
            };
            links.push(Link::Member(word));
            text = owner.trim_end();
        };
        let mut ty = self.named_type(root)?;
        for link in links.iter().rev() {
            ty = self.through_pointer(ty);
            ty = match link {
                Link::Member(name) => self.member_type(ty, name)?,
                Link::Index => self.tree.types.indexed(ty)?.0,
            };
        }
        Some(ty)
    }

    fn named_type(&self, name: &str) -> Option<Type> {
        if let Some(binding) = self
            .visible()
            .rfind(|binding| &self.tree.names[binding.name] == name)
        {
            return self.tree.type_of(binding.symbol);
        }
        self.vocabulary.built_in_type(name)
    }
}
