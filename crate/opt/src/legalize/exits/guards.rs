//! Does away with a `block` by moving what follows each guard into the guard's other arm, until every exit of the
//! block is the last thing that the block does. Each exit can then leave just its own `if`.

use super::{Finished, Legalizer};
use crate::Target;
use rustc_hash::FxHashSet;
use shaderscope_ir::{Builder, Detail, Inst, Op, Region, Values};

/// A longer run of guards reads better flat, and a switch with breaks keeps it so.
const MOST_GUARDS: usize = 6;
/// Each `if` costs a merge and its phis, so from here on a switch with breaks is fewer instructions.
const MOST_GUARDS_FOR_SIZE: usize = 1;
/// Moves stop well short of the nesting that browsers accept, about 60 constructs.
const DEEPEST: usize = 32;

impl Legalizer<'_> {
    /// Gives the height of what is left, or `None` where the block has to stay.
    pub(super) fn dissolve(&mut self, finished: &Finished) -> Option<usize> {
        let (block, body) = (
            finished.construct,
            self.module[finished.construct].regions[0],
        );
        let mut guards = FxHashSet::default();
        self.find_guards(body, block, &mut guards);
        // Inside a switch, a break of something further out would need a flag.
        let is_far_break =
            |&jump: &Inst| self.module[jump].target() != Some(block) && !self.is_continue(jump);
        let spares_flags = self.pending[finished.first_jump..].iter().any(is_far_break);
        let most = if self.target == Target::Vulkan && !spares_flags {
            MOST_GUARDS_FOR_SIZE
        } else {
            MOST_GUARDS
        };
        let height = finished.height - 1 + guards.len();
        if guards.len() > most || self.depth + height > DEEPEST {
            return None;
        }
        let all_are_last = self.make_guards_last(body, &guards);
        if all_are_last {
            self.leave_through_guards(body, block, block, &guards);
        }
        self.list_jumps_again(finished);
        all_are_last.then(|| {
            self.take_own_jumps(finished);
            self.unwrap(finished);
            height
        })
    }

    /// Collects the constructs that hold an exit of `block`, and gives whether the region holds one. They are all
    /// `if`s, since exits from anything else have been given flags.
    fn find_guards(&self, region: Region, block: Inst, guards: &mut FxHashSet<Inst>) -> bool {
        let mut holds_exit = false;
        for &inst in &self.module[region].insts {
            let data = &self.module[inst];
            if data.op == Op::If
                && data
                    .regions
                    .iter()
                    .filter(|&&arm| self.find_guards(arm, block, guards))
                    .count()
                    > 0
            {
                guards.insert(inst);
                holds_exit = true;
            }
            holds_exit |= data.target() == Some(block);
        }
        holds_exit
    }

    /// Leaves `unreachable` after each guard. Fails at a guard that is passed both ways, with code after it.
    fn make_guards_last(&mut self, region: Region, guards: &FxHashSet<Inst>) -> bool {
        let Some(index) = self.module[region]
            .insts
            .iter()
            .position(|inst| guards.contains(inst))
        else {
            return true;
        };
        let guard = self.module[region].insts[index];
        let arms = self.module[guard].regions.clone();
        let passing_exit = |&arm: &Region| {
            Some((
                arm,
                self.module
                    .terminator(arm)
                    .filter(|&last| self.module[last].target() == Some(guard))?,
            ))
        };
        let passing: Vec<(Region, Inst)> = arms.iter().filter_map(passing_exit).collect();
        match (
            &passing[..],
            self.only_terminator(&self.module[region].insts[index + 1..]),
        ) {
            (&[(arm, exit)], _) => {
                self.replace_results(guard, exit);
                let rest = self.module[region].insts.split_off(index + 1);
                self.module[arm].insts.pop();
                self.module[arm].insts.extend(rest);
            }
            (_, Some(next)) => passing
                .iter()
                .for_each(|&(_, exit)| self.continue_with(exit, next)),
            ([], None) => {}
            _ => return false,
        }
        self.module[guard].results.clear();
        self.module[region].insts.truncate(index + 1);
        let location = self.module[guard].location;
        Builder {
            module: self.module,
            region,
            location,
        }
        .inst(Op::Unreachable, &[], Detail::None);
        arms.iter().all(|&arm| self.make_guards_last(arm, guards))
    }

    /// Makes the exits of `block` at the end of `region` leave `owner`, the construct that the region belongs to.
    fn leave_through_guards(
        &mut self,
        region: Region,
        owner: Inst,
        block: Inst,
        guards: &FxHashSet<Inst>,
    ) {
        match self.module[region].insts[..] {
            [.., guard, last] if guards.contains(&guard) => {
                let results = self.module[block]
                    .results
                    .clone()
                    .into_iter()
                    .map(|result| {
                        let copy = self.module.add_result(guard, self.module.ty(result));
                        self.module.suggest_name(copy, self.module[result].name);
                        copy
                    });
                let results: Values = results.collect();
                let data = &mut self.module[last];
                (data.op, data.detail, data.operands) = (Op::Exit, Detail::Target(owner), results);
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

    /// Moving code has copied some jumps and dropped others.
    fn list_jumps_again(&mut self, finished: &Finished) {
        self.pending.truncate(finished.first_jump);
        let mut inside = FxHashSet::default();
        for inst in self.module.walk(self.module[finished.construct].regions[0]) {
            match self.module[inst].target() {
                Some(target) if !inside.contains(&target) => self.pending.push(inst),
                None if self.module[inst].op.is_construct() => drop(inside.insert(inst)),
                _ => {}
            }
        }
    }
}
