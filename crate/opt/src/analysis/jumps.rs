//! The `exit` and `repeat` instructions that name each construct: what a control-flow graph calls
//! predecessors.

use shaderscope_ir::{Inst, Module, Op, SideTable, Value};

/// The jumps to each construct, the last recorded first. They are kept as linked lists, so that no
/// construct needs an allocation of its own.
#[derive(Default)]
pub struct Jumps {
    first_exit: SideTable<Inst, Option<Inst>>,
    first_repeat: SideTable<Inst, Option<Inst>>,
    /// The jump after each one in its list.
    next: SideTable<Inst, Option<Inst>>,
}

impl Jumps {
    pub fn of(module: &Module) -> Self {
        let mut jumps = Self::default();
        for inst in module.walk_functions() {
            jumps.record(module, inst);
        }
        jumps
    }

    /// Adds `inst`, if it is a jump.
    #[inline]
    pub fn record(&mut self, module: &Module, inst: Inst) {
        if let Some(construct) = module[inst].target() {
            let first = if module[inst].op == Op::Exit {
                &mut self.first_exit
            } else {
                &mut self.first_repeat
            };
            self.next[inst] = first[construct].replace(inst);
        }
    }

    /// Empties the construct's list of exits. Call it once each has been given another target and
    /// recorded again.
    pub fn forget_exits(&mut self, construct: Inst) {
        self.first_exit[construct] = None;
    }

    pub fn exits(&self, construct: Inst) -> impl Iterator<Item = Inst> + Clone {
        std::iter::successors(self.first_exit[construct], |&jump| self.next[jump])
    }

    pub fn repeats(&self, construct: Inst) -> impl Iterator<Item = Inst> + Clone {
        std::iter::successors(self.first_repeat[construct], |&jump| self.next[jump])
    }

    /// Drops the results that `keep` refuses, and the operands that the exits give for them. Gives
    /// whether there were any.
    pub fn retain_results(
        &self,
        module: &mut Module,
        construct: Inst,
        keep: impl Fn(Value) -> bool,
    ) -> bool {
        let results = module[construct].results.clone();
        module[construct].results.retain(|result| keep(*result));
        drop_operands(module, self.exits(construct), &results, keep)
    }

    /// Drops the parameters of a loop that `keep` refuses, with their initial and repeated values.
    /// Gives whether there were any.
    pub fn retain_parameters(
        &self,
        module: &mut Module,
        construct: Inst,
        keep: impl Fn(Value) -> bool,
    ) -> bool {
        let body = module[construct].regions[0];
        let parameters = module[body].parameters.clone();
        module[body].parameters.retain(|parameter| keep(*parameter));
        let senders = self.repeats(construct).chain([construct]);
        drop_operands(module, senders, &parameters, keep)
    }
}

/// Each of `senders` passes its operands, in order, to `receivers`: as a call does to parameters,
/// or an `exit` to results. This drops the operands whose receivers `keep` refuses, and gives
/// whether there were any.
pub fn drop_operands(
    module: &mut Module,
    senders: impl Iterator<Item = Inst>,
    receivers: &[Value],
    keep: impl Fn(Value) -> bool,
) -> bool {
    if receivers.iter().all(|&receiver| keep(receiver)) {
        return false;
    }
    for sender in senders {
        let mut receivers = receivers.iter();
        module[sender]
            .operands
            .retain(|_| receivers.next().is_some_and(|&receiver| keep(receiver)));
    }
    true
}
