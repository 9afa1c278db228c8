//! Skia's limits on the size of a runtime effect.

use crate::check::Checker;
use shaderscope_ir::{SideTable, Span};
use shaderscope_tree::types::Type;
use shaderscope_tree::{FunctionId, ScopeId, Storage};

/// The numbers in one type, in the globals, or in the variables of one function.
const MOST_SLOTS: usize = 100_000;
const DEEPEST_STRUCT: usize = 8;
const DEEPEST_CALL: usize = 50;

impl Checker<'_> {
    pub(in crate::check) fn check_effect_limits(&mut self) {
        let mut errors: Vec<(Span, String)> = Vec::new();
        let mut struct_depths = SideTable::default();
        for id in self.tree.types.struct_ids() {
            let definition = &self.tree.types[id];
            let inner = definition.members.iter().map(|member| {
                match self.tree.types.innermost(member.ty) {
                    Type::Struct(inner) => struct_depths[inner],
                    _ => 0,
                }
            });
            struct_depths[id] = 1 + inner.max().unwrap_or(0);
            if struct_depths[id] == DEEPEST_STRUCT + 1 {
                errors.push((
                    definition.span,
                    format!("structs are nested too deeply: Skia's limit is {DEEPEST_STRUCT}"),
                ));
            } else if self.tree.types.components(Type::Struct(id)) >= MOST_SLOTS {
                errors.push((
                    definition.span,
                    format!("this struct is too large: Skia's limit is {MOST_SLOTS} numbers"),
                ));
            }
        }
        if let Some(span) = self.oversized_variable() {
            let message = format!(
                "the variables up to here are too large: Skia's limit is {MOST_SLOTS} numbers"
            );
            errors.push((span, message));
        }
        if let Some(span) = self.deepest_caller() {
            let message = format!("calls are nested too deeply: Skia's limit is {DEEPEST_CALL}");
            errors.push((span, message));
        }
        for (span, message) in errors {
            self.error(span, message);
        }
    }

    /// The first variable that takes the globals, or its function's variables, past the limit.
    fn oversized_variable(&self) -> Option<Span> {
        let mut totals = SideTable::<ScopeId, usize>::default();
        for (_, variable) in self.tree.variables.iter() {
            let scopes = std::iter::successors(Some(variable.scope), |&scope| {
                self.tree.scopes[scope].parent
            });
            let is_local = matches!(variable.storage, Storage::Local | Storage::Parameter(_));
            let function = scopes
                .take_while(|&scope| is_local && scope != self.scopes.global)
                .last();
            let total = &mut totals[function.unwrap_or(self.scopes.global)];
            *total += self.tree.types.components(variable.ty);
            if *total >= MOST_SLOTS {
                return Some(variable.span);
            }
        }
        None
    }

    /// A function under which calls nest too deeply. Each round keeps only the functions that call
    /// one that the round before kept.
    fn deepest_caller(&self) -> Option<Span> {
        let mut deep: Vec<FunctionId> = self
            .tree
            .functions
            .ids()
            .filter(|&id| Some(id) != self.tree.entry)
            .collect();
        for _ in 0..DEEPEST_CALL {
            let mut is_deep = SideTable::<FunctionId, bool>::default();
            for &function in &deep {
                is_deep[function] = true;
            }
            deep.retain(|&function| {
                self.tree[function]
                    .calls
                    .iter()
                    .any(|&(callee, _)| is_deep[callee])
            });
        }
        deep.first().map(|&function| self.tree[function].span)
    }
}
