//! Local variables and parameters that are resources.
//!
//! Each is a [`Choice`] among all that may have been assigned to it. An assignment that is sure to
//! run replaces those. One under a branch adds an option, and sets a hidden selector:
//!
//! ```text
//! Texture2D map = day;                uint map_choice = 0;
//! if (is_dark) map = night;     =>    if (is_dark) map_choice = 1;
//! return map[at];                     return map_choice == 0 ? day[at] : night[at];
//! ```

use super::choice::Choice;
use super::scope::{Entity, SpaceId};
use super::statement::run;
use super::{Checker, Value};
use crate::syntax::Word;
use crate::types::{Kind, Ty};
use shaderscope_ir::Span;
use shaderscope_tree::{ExpressionId, ExpressionKind, Statement, StatementKind, Storage, Symbol};

/// Its times are the checker's count of work, which grows as the source is read.
#[derive(Clone, Copy)]
pub struct LocalResource {
    word: Word,
    space: SpaceId,
    declared_at: usize,
    last_used_at: usize,
}

impl Checker<'_> {
    /// Declares a local that is, or holds, resources.
    pub(super) fn local_resource(
        &mut self,
        word: Word,
        ty: Ty,
        first: Option<Value>,
        output: &mut Vec<Statement>,
    ) {
        if self.body.switch_space == Some(self.space) {
            self.unsupported(
                word.span,
                "a resource that is declared directly in a `switch`; put it in braces",
            );
        }
        let mut firsts = match first {
            Some(first) => self.unbundle(first).into_iter(),
            None => Vec::new().into_iter(),
        };
        let value = self.make_bundle(word, ty, Self::is_split, &mut |checker, word, ty| {
            let first = firsts.next();
            if !checker.types.has_objects(ty) {
                return checker.add_local(word, ty, first, output);
            }
            let local = checker.add_local_resource(word, ty, Vec::new());
            if let Some(first) = first {
                let step = checker.assign_resource(local, first, true, word.span);
                if checker.has_effects(step) {
                    output.push(run(step));
                }
            }
            local
        });
        self.declare_resource(word, value);
    }

    pub(super) fn declare_resource(&mut self, word: Word, value: Value) {
        self.declare(word, Entity::Alias(value));
        // No statement declares this variable. It is only for the editor.
        let shown = self.add_variable(word, value.ty, Storage::Local);
        self.tell_editor(word, Symbol::Variable(shown));
    }

    pub(super) fn add_local_resource(&mut self, word: Word, ty: Ty, options: Vec<Value>) -> Value {
        let selector = None;
        let token = self.choice(ty, Choice { selector, options }, word.span);
        let local = LocalResource {
            word,
            space: self.space,
            declared_at: self.work,
            last_used_at: 0,
        };
        self.local_resources.insert(token.id, local);
        token
    }

    pub(super) fn note_use(&mut self, value: Value) {
        if let Some(local) = self.local_resources.get_mut(&value.id) {
            local.last_used_at = self.work;
        }
    }

    /// `target = value`, where both are or hold resources. `is_sure` unless the target is chosen.
    pub(super) fn assign_resource(
        &mut self,
        target: Value,
        value: Value,
        is_sure: bool,
        span: Span,
    ) -> Value {
        if target.ty == Ty::Error || value.ty == Ty::Error {
            self.spoil(target, span);
            return self.poison(span);
        } else if !self.types.has_objects(target.ty) {
            return self.assign(None, target, value, span);
        } else if let Some(&local) = self.local_resources.get(&target.id) {
            return self.rebind(target, local, value, is_sure && local.space == self.space);
        } else if let Some(choice) = self.choice_in(target) {
            return self.by_options(&choice, span, &mut |checker, position| {
                checker.assign_resource(choice.options[position], value, false, span)
            });
        } else if !self.bundles.contains_key(&target.id) {
            return self.unsupported(
                target.span,
                "assigning to a resource that is no local variable",
            );
        }
        let mut steps = Vec::new();
        for (part, new) in self.parts(target).into_iter().zip(self.parts(value)) {
            steps.push(self.assign_resource(part, new, is_sure, span));
        }
        self.actions(&steps, span)
    }

    fn rebind(
        &mut self,
        target: Value,
        local: LocalResource,
        value: Value,
        is_sure: bool,
    ) -> Value {
        let span = target.span;
        let mut next = if is_sure {
            Choice::default()
        } else {
            self.choices[&target.id].clone()
        };
        let needs_selector = !is_sure || self.is_undecided(value);
        let step = self.distribute(&[value], span, &mut |checker, chosen| {
            let mut steps = Vec::new();
            let id = checker.freeze(chosen[0].id, local, &mut steps);
            if needs_selector {
                let selector = *next
                    .selector
                    .get_or_insert_with(|| checker.hidden_variable(local, "choice", Ty::UINT));
                let position = checker.integer(Kind::Uint, next.options.len() as i64, span);
                steps.push(checker.store(selector, position, span));
            }
            next.options.push(Value { id, ..target });
            checker.actions(&steps, span)
        });
        // A use earlier in a loop has been written for the options so far, and would miss the new one.
        let last_used_at = self.local_resources[&target.id].last_used_at;
        let mut loops = self.body.loops_started_at.iter();
        if loops.any(|&start| local.declared_at < start && start <= last_used_at) {
            return self.unsupported(span, "assigning to a resource that an earlier part of the loop uses; declare it inside the loop");
        }
        self.choices.insert(target.id, next);
        if step.ty == Ty::Error {
            self.spoil(target, span);
        }
        step
    }

    /// After an assignment that failed, the uses of a local resource get no errors of their own.
    pub(super) fn spoil(&mut self, target: Value, span: Span) {
        if self.local_resources.contains_key(&target.id) {
            let (selector, options) = (None, vec![self.poison(span)]);
            self.choices.insert(target.id, Choice { selector, options });
        }
        for part in self.bundles.get(&target.id).cloned().unwrap_or_default() {
            self.spoil(part, span);
        }
    }

    /// Whether a resource may be one of several.
    fn is_undecided(&self, mut value: Value) -> bool {
        while let Some(choice) = self.choices.get(&value.id) {
            match choice.options[..] {
                [only] => value = only,
                _ => return true,
            }
        }
        false
    }

    /// The same resource, with each computed index kept in a variable. `steps` get the assignments.
    fn freeze(
        &mut self,
        id: ExpressionId,
        local: LocalResource,
        steps: &mut Vec<Value>,
    ) -> ExpressionId {
        let (ty, span) = (self.tree[id].ty, self.tree[id].span);
        let kind = match self.tree[id].kind {
            ExpressionKind::Variable(_) | ExpressionKind::Error => return id,
            ExpressionKind::AddressOf(place) => {
                ExpressionKind::AddressOf(self.freeze(place, local, steps))
            }
            ExpressionKind::Member(whole, position) => {
                ExpressionKind::Member(self.freeze(whole, local, steps), position)
            }
            ExpressionKind::Index(whole, mut index) => {
                let whole = self.freeze(whole, local, steps);
                if self.tree[index].constant.is_none() {
                    let is_signed = self.lower(Ty::INT) == self.tree[index].ty;
                    let ty = if is_signed { Ty::INT } else { Ty::UINT };
                    let kept = self.hidden_variable(local, "index", ty);
                    steps.push(self.store(
                        kept,
                        Value {
                            id: index,
                            ty,
                            span,
                        },
                        span,
                    ));
                    index = kept.id;
                }
                ExpressionKind::Index(whole, index)
            }
            _ => {
                return self
                    .unsupported(span, "keeping this resource in a variable")
                    .id;
            }
        };
        self.add_lowered(kind, ty, span)
    }

    /// A variable that starts at zero, in the block that declares `local`.
    fn hidden_variable(&mut self, local: LocalResource, suffix: &str, ty: Ty) -> Value {
        let span = local.word.span;
        let word = self.made_up_word(&format!("{}_{suffix}", self.text(local.word.name)), span);
        let id = self.in_space(local.space, |checker| {
            checker.add_variable(word, ty, Storage::Local)
        });
        self.tree.variables[id].initializer = Some(self.zero(ty, span).id);
        self.spaces[local.space].hidden.push(id);
        self.variable(id, ty, span)
    }

    /// Puts the declarations of the current block's hidden variables before its statements.
    pub(super) fn declare_hidden(&mut self, statements: &mut Vec<Statement>) {
        let hidden = std::mem::take(&mut self.spaces[self.space].hidden);
        let declarations = hidden.into_iter().map(|id| Statement {
            kind: StatementKind::Declare(id),
            span: self.tree[id].span,
        });
        statements.splice(0..0, declarations);
    }
}
