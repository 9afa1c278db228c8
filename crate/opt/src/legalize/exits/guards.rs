//! Replaces a `block` with nested `if`s.
//!
//! A *guard* is an `if` that holds an exit of the block, as in `if (far) return 0.0;`. The code
//! after a guard runs only if the guard's other arm was taken, so it can move into that arm:
//!
//! ```text
//! block @f {                          if %a {
//!   if %a { exit @f 1 }                 exit 1
//!   if %b { exit @f 2 }       =>      } else {
//!   exit @f 3                           %r = if %b { exit 2 } else { exit 3 }
//! }                                     exit %r
//!                                     }
//! ```
//!
//! Every exit of the block is then the last thing that the block does, so it need only leave its
//! own `if`. Each `if` hands the results on to the one around it.

use super::{Finishing, Legalizer};
use crate::Target;
use rustc_hash::FxHashSet;
use shaderscope_ir::{Builder, Detail, Inst, Op, Region, Values};

/// With more guards than this, a `switch` with breaks reads better than deeply nested `if`s.
const MOST_GUARDS: usize = 6;
/// The same where the SPIR-V's size counts. Each nested `if` needs phis of its own, so with more
/// guards a `switch` is fewer instructions.
const MOST_GUARDS_FOR_SIZE: usize = 1;
/// The deepest nesting that moving code may make. Browsers accept about 60 constructs.
const DEEPEST: usize = 32;

impl Legalizer<'_> {
    /// Tries to replace the block with nested `if`s. Gives their height, or `None` if the block has
    /// to stay.
    pub(super) fn replace_with_ifs(&mut self, finishing: &Finishing) -> Option<usize> {
        let block = finishing.construct;
        let body = self.module[block].regions[0];
        let mut guards = FxHashSet::default();
        self.find_guards(body, block, &mut guards);
        // If the block became a switch, each jump past it would need a flag. Sparing those flags
        // is worth more guards.
        let is_far_break =
            |&jump: &Inst| self.module[jump].target() != Some(block) && !self.is_continue(jump);
        let switch_needs_flags = self.pending[finishing.first_jump..]
            .iter()
            .any(is_far_break);
        let most = if self.target == Target::Vulkan && !switch_needs_flags {
            MOST_GUARDS_FOR_SIZE
        } else {
            MOST_GUARDS
        };
        // The block goes, and at worst each guard comes to lie inside the one before.
        let height = finishing.height - 1 + guards.len();
        if guards.len() > most || self.depth + height > DEEPEST {
            return None;
        }
        if !self.make_guards_last(body, &guards) {
            self.list_jumps_again(finishing);
            return None;
        }
        self.leave_through_guards(body, block, block, &guards);
        self.list_jumps_again(finishing);
        self.take_own_jumps(finishing);
        self.replace_with_body(finishing);
        Some(height)
    }

    /// Collects the constructs that hold an exit of `block`, and gives whether the region holds
    /// one. They are all `if`s, since exits from anything else have been given flags.
    fn find_guards(&self, region: Region, block: Inst, guards: &mut FxHashSet<Inst>) -> bool {
        let mut holds_exit = false;
        for &inst in &self.module[region].insts {
            let data = &self.module[inst];
            if data.op == Op::If {
                for &arm in &data.regions {
                    if self.find_guards(arm, block, guards) {
                        guards.insert(inst);
                        holds_exit = true;
                    }
                }
            }
            holds_exit |= data.target() == Some(block);
        }
        holds_exit
    }

    /// Moves the code after the region's first guard into that guard, leaves `unreachable` in its
    /// place, and does the same in the guard's arms. Gives false at a guard where both arms go on
    /// to that code, which would have to be copied. The moves made until then are harmless.
    fn make_guards_last(&mut self, region: Region, guards: &FxHashSet<Inst>) -> bool {
        let insts = &self.module[region].insts;
        let Some(index) = insts.iter().position(|inst| guards.contains(inst)) else {
            return true;
        };
        let guard = self.module[region].insts[index];
        let arms = self.module[guard].regions.clone();
        // The arms that go on to the code after the guard, each with its exit.
        let mut passing = Vec::new();
        for &arm in &arms {
            if let Some(last) = self.module.terminator(arm)
                && self.module[last].target() == Some(guard)
            {
                passing.push((arm, last));
            }
        }
        let next = self.only_terminator(&self.module[region].insts[index + 1..]);
        match (&passing[..], next) {
            (&[(arm, exit)], _) => {
                self.replace_results(guard, exit);
                let rest = self.module[region].insts.split_off(index + 1);
                self.module[arm].insts.pop();
                self.module[arm].insts.extend(rest);
            }
            // Only a terminator follows, and each arm can have a copy of that.
            (_, Some(next)) => {
                for &(_, exit) in &passing {
                    self.continue_with(exit, next);
                }
            }
            // No arm goes on, so the code after the guard never runs.
            ([], None) => {}
            _ => return false,
        }
        self.module[guard].results.clear();
        self.module[region].insts.truncate(index + 1);
        let location = self.module[guard].location;
        Builder::at(self.module, region, location).unreachable();
        arms.iter().all(|&arm| self.make_guards_last(arm, guards))
    }

    /// Makes the exits of `block` at the end of `region` leave `owner`, the construct that the
    /// region belongs to.
    fn leave_through_guards(
        &mut self,
        region: Region,
        owner: Inst,
        block: Inst,
        guards: &FxHashSet<Inst>,
    ) {
        match self.module[region].insts[..] {
            [.., guard, last] if guards.contains(&guard) => {
                // The guard takes the block's results from its arms, and the `unreachable` after it
                // becomes an exit that hands them on.
                let mut results = Values::new();
                for result in self.module[block].results.clone() {
                    let copy = self.module.add_result(guard, self.module.ty(result));
                    self.module.suggest_name(copy, self.module[result].name);
                    results.push(copy);
                }
                let data = &mut self.module[last];
                data.op = Op::Exit;
                data.detail = Detail::Target(owner);
                data.operands = results;
                for arm in self.module[guard].regions.clone() {
                    self.leave_through_guards(arm, guard, block, guards);
                }
            }
            [.., last] if self.module[last].target() == Some(block) => {
                self.module[last].detail = Detail::Target(owner)
            }
            _ => {}
        }
    }

    /// Finds the block's pending jumps afresh, since moving code has copied some and dropped
    /// others.
    fn list_jumps_again(&mut self, finishing: &Finishing) {
        self.pending.truncate(finishing.first_jump);
        let mut inside = FxHashSet::default();
        for inst in self
            .module
            .walk(self.module[finishing.construct].regions[0])
        {
            if let Some(target) = self.module[inst].target() {
                if !inside.contains(&target) {
                    self.pending.push(inst);
                }
            } else if self.module[inst].op.is_construct() {
                inside.insert(inst);
            }
        }
    }
}
