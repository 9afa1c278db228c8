//! A quick answer to "will this value be read again?", which stands in for a liveness analysis.
//!
//! Instructions are numbered in program order, and a value is taken to be needed while a later
//! instruction uses it. The other arms of an `if` or a `switch` come later but do not run, so they
//! are passed over.

use shaderscope_ir::{Inst, Module, Region, SideTable, Value};
use std::ops::Range;

#[derive(Default)]
pub struct LaterUses {
    position: SideTable<Inst, u32>,
    /// The positions of the instructions that use each value, in ascending order.
    uses: SideTable<Value, Vec<u32>>,
    /// For each arm that the walk is in, outermost first: the positions of the arms after it.
    other_arms: Vec<Range<u32>>,
}

impl LaterUses {
    /// Numbers a function, and notes the uses of the values that `is_wanted` accepts.
    pub fn add_function(
        &mut self,
        module: &Module,
        body: Region,
        is_wanted: impl Fn(Value) -> bool,
    ) {
        for (position, inst) in (0..).zip(module.walk(body)) {
            self.position[inst] = position;
            for &operand in &module[inst].operands {
                if is_wanted(operand) {
                    self.uses[operand].push(position);
                }
            }
        }
    }

    /// Notes that the walk is now in `arm`, so that the construct's later arms are passed over.
    pub fn enter_arm(&mut self, module: &Module, construct: Inst, arm: Region) {
        let end_of = |region: Region| {
            module
                .terminator(region)
                .map_or(0, |last| self.position[last] + 1)
        };
        let last_arm = module[construct].regions.last().copied().unwrap_or(arm);
        self.other_arms.push(end_of(arm)..end_of(last_arm));
    }

    pub fn leave_arm(&mut self) {
        self.other_arms.pop();
    }

    /// Whether something that may run after `inst`, which is where the walk is, uses `value`.
    pub fn is_used_after(&self, value: Value, inst: Inst) -> bool {
        let uses = &self.uses[value];
        let first_use_from =
            |start: u32| uses.get(uses.partition_point(|&position| position < start));
        let mut start = self.position[inst] + 1;
        for skipped in self.other_arms.iter().rev() {
            if first_use_from(start).is_some_and(|&position| position < skipped.start) {
                return true;
            }
            start = skipped.end;
        }
        first_use_from(start).is_some()
    }
}
