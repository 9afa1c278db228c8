//! Which functions wait for the rest of their workgroup.

use super::CallGraph;
use shaderscope_ir::{Function, Inst, Module, Op, SideTable};

/// For each function, whether it has a control barrier, or calls a function that does.
#[derive(Default)]
pub struct Barriers(SideTable<Function, bool>);

impl Barriers {
    pub fn of(module: &Module) -> Self {
        let mut barriers = Self::default();
        let is_barrier = |inst: Inst| module[inst].op == Op::ControlBarrier;
        if !module.walk_functions().any(is_barrier) {
            return barriers;
        }
        for function in CallGraph::of(module).callees_first {
            let mut insts = module.walk(module[function].body);
            barriers.0[function] = insts.any(|inst| barriers.waits_at(module, inst));
        }
        barriers
    }

    pub fn are_in(&self, function: Function) -> bool {
        self.0[function]
    }

    /// Whether the instruction is a control barrier, or a call that leads to one.
    pub fn waits_at(&self, module: &Module, inst: Inst) -> bool {
        module[inst].op == Op::ControlBarrier
            || module[inst].callee().is_some_and(|callee| self.0[callee])
    }
}
