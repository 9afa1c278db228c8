//! What the entry point reaches.
//!
//! A source often includes far more than one entry point needs. So what Shaderscope does not
//! support, or the stage does not allow, is an error only in a declaration that the entry point
//! names, directly or by way of others. The globals that it does not reach are left out.

use super::{Checker, Value};
use rustc_hash::FxHashSet;
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, SideTable, Span, define_id};
use shaderscope_tree::{FunctionId, Storage, VariableId};

define_id! { pub struct UnitId; }

/// One declaration, such as a function, a global or a struct.
#[derive(Default)]
pub struct Unit {
    /// The declarations that it names.
    pub names: Vec<UnitId>,
    pub globals: Vec<VariableId>,
    /// Its errors, each with the stage in which it is none.
    objections: Vec<(Diagnostic, Option<ExecutionModel>)>,
    /// The name and the place of each call that looks at the neighbours in a quad.
    derivatives: Vec<(String, Span)>,
}

pub fn stage_name(model: ExecutionModel) -> &'static str {
    match model {
        ExecutionModel::Vertex => "vertex",
        ExecutionModel::Fragment => "pixel",
        ExecutionModel::Geometry => "geometry",
        ExecutionModel::TessellationControl => "hull",
        ExecutionModel::TessellationEvaluation => "domain",
        _ => "compute",
    }
}

impl Checker<'_> {
    pub(super) fn in_new_unit<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let unit = self.units.push(Unit::default());
        let outer = std::mem::replace(&mut self.unit, unit);
        let outcome = check(self);
        self.unit = outer;
        outcome
    }

    pub(super) fn depend_on(&mut self, other: UnitId) {
        let names = &mut self.units[self.unit].names;
        if other != self.unit && names.last() != Some(&other) {
            names.push(other);
        }
    }

    /// An error that counts only if the entry point reaches it.
    pub(super) fn object(&mut self, error: Diagnostic) -> Value {
        let span = error.span;
        self.units[self.unit].objections.push((error, None));
        self.poison(span)
    }

    pub(super) fn unsupported(&mut self, span: Span, what: &str) -> Value {
        self.object(Diagnostic::error(
            span,
            format!("Shaderscope does not support {what}"),
        ))
    }

    pub(super) fn require_stage(&mut self, model: ExecutionModel, what: &str, span: Span) {
        let message = format!(
            "`{what}` is supported only in a {} shader",
            stage_name(model)
        );
        self.units[self.unit]
            .objections
            .push((Diagnostic::error(span, message), Some(model)));
    }

    pub(super) fn require_quads(&mut self, what: &str, span: Span) {
        self.units[self.unit].derivatives.push((what.into(), span));
    }

    /// Reports the errors that count, and gives the globals that are reached.
    pub(super) fn check_reach(
        &mut self,
        root: UnitId,
        model: ExecutionModel,
    ) -> FxHashSet<VariableId> {
        let mut seen = FxHashSet::from_iter([root]);
        let mut pending = vec![root];
        let mut reached = FxHashSet::default();
        while let Some(id) = pending.pop() {
            let unit = &mut self.units[id];
            reached.extend(unit.globals.iter().copied());
            pending.extend(unit.names.iter().filter(|&&named| seen.insert(named)));
            for (error, allowed) in unit.objections.drain(..) {
                if allowed != Some(model) {
                    self.report.add(error);
                }
            }
            for (what, span) in std::mem::take(&mut unit.derivatives) {
                if let Err(problem) = self.form_quads() {
                    self.report.error(span, format!("`{what}` {problem}"));
                }
            }
        }
        for id in self.tree.variables.ids() {
            let storage = &mut self.tree.variables[id].storage;
            if !reached.contains(&id) && !matches!(storage, Storage::Parameter(_)) {
                // Lowering declares a local only where a statement does.
                *storage = Storage::Local;
            }
        }
        if let Some(entry) = self.tree.entry {
            let in_initializers = self
                .globals
                .calls
                .iter()
                .filter(|call| seen.contains(&call.0));
            self.tree.functions[entry]
                .calls
                .extend(in_initializers.map(|call| (call.1, call.2)));
            self.check_recursion(entry);
        }
        reached
    }

    /// A depth-first search of the calls, in which a call of a function that is open is a cycle.
    fn check_recursion(&mut self, entry: FunctionId) {
        let mut is_open = SideTable::<FunctionId, bool>::default();
        let mut is_seen = SideTable::<FunctionId, bool>::default();
        let mut stack = vec![(entry, 0)];
        while let Some((caller, next)) = stack.pop() {
            is_seen[caller] = true;
            let call = self.tree[caller].calls.get(next).copied();
            is_open[caller] = call.is_some();
            let Some((callee, span)) = call else {
                continue;
            };
            stack.push((caller, next + 1));
            if is_open[callee] {
                let name = self.text(self.tree[callee].name);
                let message = format!("`{name}` calls itself, and HLSL has no recursion");
                self.report.error(span, message);
            } else if self.tree[callee].body.is_none() {
                self.report.add(self.tree.undefined(callee, span));
            } else if !is_seen[callee] {
                stack.push((callee, 0));
            }
        }
    }
}
