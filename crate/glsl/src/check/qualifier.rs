//! Qualifier keywords: which exclude each other, the order that older versions demand, and where
//! each may stand.

use super::Checker;
use crate::ProgramKind;
use crate::profile::words::Keyword::{
    self, Const, In, Inline, Invariant, Layout, NoInline, Out, Precise, Uniform, WriteOnly,
};
use crate::profile::{feature, sksl_rule};
use crate::qualifiers::{Qualifiers, Words};
use crate::syntax::{Identifier, Qualifier};
use shaderscope_ir::Diagnostic;
use shaderscope_tree::{Storage, Symbol};

/// A declaration takes at most one from each, and older versions want them in this order.
const GROUPS: [Words; 8] = [
    Words::of(&[Inline, NoInline]),
    Words::of(&[Precise]),
    Words::of(&[Invariant]),
    Words::INTERPOLATION,
    Words::AUXILIARY,
    Words::of(&[Const]),
    Words::STORAGE,
    Words::PRECISION,
];

impl Checker<'_> {
    pub(super) fn qualifiers(&mut self, list: &[Qualifier]) -> Qualifiers {
        let mut qualifiers = Qualifiers::default();
        for (index, qualifier) in list.iter().enumerate() {
            // A very long list can only be `layout` repeated, so comparing with its start is
            // enough. That keeps the time linear.
            let earlier = &list[..index.min(Keyword::ALL.len())];
            if let Some(error) = earlier
                .iter()
                .find_map(|earlier| self.clash(earlier, qualifier))
            {
                self.report.add(error);
                continue;
            }
            qualifiers.words = qualifiers.words.and(&[qualifier.keyword]);
            if qualifier.keyword != Layout {
                continue;
            }
            for argument in &qualifier.arguments {
                if let Some(entry) = self.layout_entry(argument) {
                    qualifiers.set(entry.key, entry.value, entry.span);
                }
            }
        }
        self.has_write_only |= qualifiers.has(WriteOnly);
        qualifiers
    }

    /// The error for `later` after `earlier`, if they exclude each other or are in the wrong order.
    fn clash(&self, earlier: &Qualifier, later: &Qualifier) -> Option<Diagnostic> {
        let first = earlier.keyword;
        let second = later.keyword;
        let group = |keyword| GROUPS.iter().position(|group| group.has(keyword));
        let is_free = self.has(feature::ANY_QUALIFIER_ORDER);
        let is_allowed_pair = self.profile.follows(sksl_rule::PAIRED_STORAGE_WORDS)
            && matches!((first, second), (In, Out | Uniform) | (Out | Uniform, In));
        let is_misplaced = match (group(first), group(second)) {
            (Some(first), Some(second)) => first > second,
            (Some(_), None) => {
                second == Layout && Words::STORAGE.union(Words::PRECISION).has(first)
            }
            _ => false,
        };
        let message = if first == second
            && !(first == Layout && (is_free || self.has(feature::ENHANCED_LAYOUTS)))
        {
            format!("`{}` is given twice", second.text())
        } else if group(first).is_some() && group(first) == group(second) && !is_allowed_pair {
            format!("`{}` cannot go with `{}`", second.text(), first.text())
        } else if is_misplaced && !is_free {
            format!(
                "`{}` must come before `{}` in {}",
                second.text(),
                first.text(),
                self.profile.name()
            )
        } else {
            return None;
        };
        Some(Diagnostic::error(later.span, message))
    }

    /// Reports the qualifiers that `what` cannot have.
    pub(super) fn allow(&mut self, list: &[Qualifier], allowed: Words, what: &str) {
        for qualifier in list
            .iter()
            .filter(|qualifier| !allowed.has(qualifier.keyword))
        {
            let error = Diagnostic::error(
                qualifier.span,
                format!("{what} cannot be `{}`", qualifier.keyword.text()),
            );
            self.report
                .add(error.help("remove it").fix(qualifier.span, ""));
        }
    }

    /// `invariant gl_Position;` and `precise x;`
    pub(super) fn requalify(&mut self, list: &[Qualifier], names: &[Identifier]) {
        let words = self.qualifiers(list).words;
        for &identifier in names {
            let text = self.text(identifier.name).to_string();
            let variable = match self.lookup(identifier.name, identifier.span) {
                Some(Symbol::Variable(variable) | Symbol::Member(variable, _)) => variable,
                Some(_) => {
                    return self.error(identifier.span, format!("`{text}` is not a variable"));
                }
                None => return self.unknown(identifier, "variable"),
            };
            let declared = &self.tree[variable];
            let is_outer = declared.scope != self.scopes.current && !self.is_global();
            let is_fixed = text == "gl_FrontFacing"
                || (declared.built_in.is_some()
                    && declared.storage == Storage::Input
                    && !self.profile.es);
            if words.has(Invariant) && (is_fixed || !self.may_be_invariant(declared.storage)) {
                self.error(
                    identifier.span,
                    format!("`{text}` is not an output, so it cannot be `invariant`"),
                );
            } else if is_outer {
                self.error(
                    identifier.span,
                    format!("`{text}` can be qualified only in the scope that declares it"),
                );
            } else if declared.is_used {
                self.error(
                    identifier.span,
                    format!("`{text}` must be qualified before its first use"),
                );
            }
            let qualifiers = &mut self.variable_qualifiers[variable];
            qualifiers.words = qualifiers.words.union(words);
        }
    }

    /// Older versions wanted an input to say `invariant` if the output that feeds it does.
    pub(super) fn may_be_invariant(&self, storage: Storage) -> bool {
        let is_fed = self.profile.kind != ProgramKind::Vertex;
        storage == Storage::Output
            || (storage == Storage::Input && is_fed && self.has(feature::INVARIANT_INPUTS))
    }
}
