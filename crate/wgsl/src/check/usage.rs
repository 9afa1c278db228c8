//! What a function touches, itself or through its callees. Three rules need that: which resources an
//! entry point has, what its stage forbids, and the *alias analysis*.
//!
//! That analysis lets a function assume that its pointers do not overlap. A call is an error if the
//! callee could reach one variable by two names, and writes through either.

use super::Checker;
use crate::syntax::Introducer;
use crate::words::STAGES;
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, SideTable, Span};
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{ExpressionId, ExpressionKind, FunctionId, Storage, Tree, VariableId};

/// What WGSL knows of each variable, and the typed tree does not.
#[derive(Default)]
pub struct Variables {
    /// A parameter counts as a `let`.
    pub introducers: SideTable<VariableId, Introducer>,
    /// Where the keyword of each local declaration is.
    pub keywords: SideTable<VariableId, Option<Span>>,
    /// What each `let` that is a pointer points into.
    pub roots: SideTable<VariableId, Option<Root>>,
}

/// The `var`, or the pointer parameter, that a place is in.
#[derive(Clone, Copy)]
pub struct Root {
    pub variable: VariableId,
    /// Whether the place is all of it.
    pub is_whole: bool,
}

impl Variables {
    /// The root of a place, or of the place that a pointer points to.
    pub fn root(&self, tree: &Tree, mut id: ExpressionId) -> Option<Root> {
        let mut is_whole = true;
        loop {
            id = match tree[id].kind {
                ExpressionKind::AddressOf(inner) | ExpressionKind::Dereference(inner) => inner,
                ExpressionKind::Variable(variable) => {
                    let mut root = self.roots[variable].unwrap_or(Root { variable, is_whole });
                    root.is_whole &= is_whole;
                    return Some(root);
                }
                ref kind => {
                    is_whole = false;
                    kind.whole()?
                }
            };
        }
    }
}

/// With neither, the variable is only named.
#[derive(Clone, Copy, Default)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
}

impl Access {
    pub const READ: Self = Self {
        reads: true,
        writes: false,
    };
    pub const WRITE: Self = Self {
        reads: false,
        writes: true,
    };

    pub fn or(self, other: Self) -> Self {
        Self {
            reads: self.reads || other.reads,
            writes: self.writes || other.writes,
        }
    }

    fn conflicts_with(self, other: Self) -> bool {
        (self.writes && (other.reads || other.writes)) || (self.reads && other.writes)
    }
}

#[derive(Default)]
pub struct Summary {
    /// For the globals, and for what the pointer parameters point to.
    pub accesses: FxHashMap<VariableId, Access>,
    /// For each of [`STAGES`], the first thing in the function that the stage cannot use.
    forbidden: [Option<(String, Span)>; 3],
    pub must_use: bool,
    pub is_entry_point: bool,
}

impl Summary {
    pub fn forbidden_in(&self, stage: &str) -> Option<(String, Span)> {
        self.forbidden[STAGES.iter().position(|&(name, _)| name == stage)?].clone()
    }

    /// Notes a use of something that only some stages have.
    pub fn restrict(&mut self, allows: impl Fn(&str) -> bool, what: &str, span: Span) {
        for (slot, (stage, _)) in self.forbidden.iter_mut().zip(STAGES) {
            if slot.is_none() && !allows(stage) {
                *slot = Some((what.into(), span));
            }
        }
    }

    fn access(&self, variable: VariableId) -> Access {
        self.accesses.get(&variable).copied().unwrap_or_default()
    }

    fn add(&mut self, variable: VariableId, access: Access) {
        self.accesses
            .insert(variable, self.access(variable).or(access));
    }
}

impl Checker<'_> {
    pub(super) fn is_global(&self, id: VariableId) -> bool {
        !matches!(
            self.tree[id].storage,
            Storage::Local | Storage::Parameter(_)
        )
    }

    /// Notes that the code names a global `var`.
    pub(super) fn note_global(&mut self, id: VariableId, span: Span) {
        let variable = &self.tree[id];
        let summary = &mut self.body.summary;
        summary.add(id, Access::default());
        let can_write = match variable.ty {
            Type::Opaque(Opaque::Formatted(_, texels)) => texels.can_write,
            _ => variable.storage == Storage::Buffer && !variable.attributes.memory.is_read_only,
        };
        if variable.storage == Storage::Shared {
            summary.restrict(|stage| stage == "compute", "`workgroup` memory", span);
        } else if can_write {
            summary.restrict(
                |stage| stage != "vertex",
                "a resource that can be written",
                span,
            );
        }
    }

    /// Notes what is done with a place, or with the place that a pointer points to.
    pub(super) fn note_access(&mut self, place: ExpressionId, access: Access) {
        let Some(Root { variable, .. }) = self.variables.root(&self.tree, place) else {
            return;
        };
        if self.tree[variable].storage != Storage::Local {
            self.body.summary.add(variable, access);
        }
        if access.writes && !self.is_global(variable) {
            self.body
                .writes
                .push((self.tree[place].span.start, variable));
        }
        self.tree.variables[variable].is_assigned |= access.writes;
    }

    /// Checks a call for aliasing, and counts all that the callee touches as touched here.
    pub(super) fn note_call(&mut self, callee: FunctionId, arguments: &[ExpressionId], span: Span) {
        self.body.calls.push((callee, span));
        let mut pointers = FxHashMap::<VariableId, (Access, Span)>::default();
        for (position, &argument) in arguments.iter().enumerate() {
            let root = self.variables.root(&self.tree, argument);
            let (Type::Pointer(_), Some(Root { variable, .. })) = (self.ty(argument), root) else {
                continue;
            };
            let summary = &self.summaries[callee];
            let access = summary.access(self.tree[callee].parameters[position]);
            let (earlier, first) = *pointers
                .entry(variable)
                .or_insert((Access::default(), self.tree[argument].span));
            let [function, name] = [self.tree[callee].name, self.tree[variable].name]
                .map(|name| &self.tree.names[name]);
            let error = |message| {
                Diagnostic::error(self.tree[argument].span, message)
                    .note("WGSL forbids two ways to one variable where either is used to write")
            };
            if access.conflicts_with(earlier) {
                let message = format!("`{function}` is given two pointers into `{name}`");
                self.report
                    .add(error(message).label(first, "this is the other"));
            } else if access.conflicts_with(summary.access(variable)) {
                self.report.add(error(format!(
                    "`{function}` is given a pointer into `{name}`, and also uses it by name"
                )));
            }
            pointers.insert(variable, (earlier.or(access), first));
            self.note_access(argument, access);
        }
        if !self.spend(self.summaries[callee].accesses.len(), span) {
            return;
        }
        let summary = &self.summaries[callee];
        for (&variable, &access) in &summary.accesses {
            if self.is_global(variable) {
                self.body.summary.add(variable, access);
            }
        }
        for (own, inherited) in self
            .body
            .summary
            .forbidden
            .iter_mut()
            .zip(&summary.forbidden)
        {
            if own.is_none() {
                own.clone_from(inherited);
            }
        }
    }
}
