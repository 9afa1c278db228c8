//! Jumps that cross a loop or a switch. A `break` leaves only the innermost of those, so such a
//! jump becomes a break that sets a flag, and an `if` on the flag makes the jump again after the
//! construct. If that crosses the next loop too, the same is done there.
//!
//! ```text
//! loop @l {                           %hit, %t = loop @l {
//!   if %near { exit @f %x }             if %near { exit @l true, %x }
//!   if %done { exit @l }        =>      if %done { exit @l false, undefined }
//!   repeat @l                           repeat @l
//! }                                   }
//!                                     if %hit { exit @f %t }
//! ```
//!
//! The flag and the jump's operands travel as results of the construct. The jumps that go to the
//! same place form a *group*, which shares one flag.

use super::{Finishing, Legalizer};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Builder, Detail, Inst, InstData, Op, Type, Value, Values};

impl Legalizer<'_> {
    /// Whether the jump starts the next turn of the innermost loop. A jump to the next turn of a
    /// loop further out does not count: it must first break out of the innermost.
    pub(super) fn is_continue(&self, jump: Inst) -> bool {
        let Some(innermost) = self.innermost else {
            return false;
        };
        let data = &self.module[jump];
        if data.op == Op::Repeat {
            data.target() == Some(innermost.construct)
        } else {
            data.target() == innermost.body
        }
    }

    fn destination(&self, jump: Inst) -> (Op, Option<Inst>) {
        (self.module[jump].op, self.module[jump].target())
    }

    /// Makes each jump that crosses this loop or switch leave it instead. Gives its height.
    pub(super) fn finish_breakable(&mut self, finishing: Finishing) -> usize {
        let mut exits = self.take_own_jumps(&finishing);
        exits.retain(|&jump| self.module[jump].op == Op::Exit);
        let mut groups = self.take_crossing_jumps(&finishing);
        self.changed |= !groups.is_empty();
        // A group that goes where the terminator after the construct goes needs no flag.
        if let Some(next) = finishing.next
            && let Some(index) = groups
                .iter()
                .position(|group| self.destination(group[0]) == self.destination(next))
        {
            let group = groups.remove(index);
            self.share_terminator(finishing.construct, &exits, &group, next);
            exits.extend(group);
            self.flag_each(&finishing, groups, exits);
            // This ends the region early, and so drops the `bind` markers before `next`. They would
            // name results that are gone.
            self.module[finishing.region].insts.push(next);
            self.pending.push(next);
        } else {
            self.flag_each(&finishing, groups, exits);
        }
        finishing.height
    }

    /// Takes the pending jumps that go past the construct, grouped by where they go. A continue
    /// stays pending at a switch, which it is allowed to cross.
    fn take_crossing_jumps(&mut self, finishing: &Finishing) -> Vec<Vec<Inst>> {
        let is_switch = self.module[finishing.construct].op == Op::Switch;
        let mut groups = Vec::<Vec<Inst>>::new();
        let mut positions = FxHashMap::default();
        for jump in self.pending.split_off(finishing.first_jump) {
            if is_switch && self.is_continue(jump) {
                self.pending.push(jump);
                continue;
            }
            let position = *positions
                .entry(self.destination(jump))
                .or_insert(groups.len());
            if position == groups.len() {
                groups.push(Vec::new());
            }
            groups[position].push(jump);
        }
        groups
    }

    /// Makes the jumps of `group` into exits of the construct, where `next`, the terminator after
    /// it, goes to the same place as they do. The construct's results become the operands of
    /// `next`.
    fn share_terminator(&mut self, construct: Inst, exits: &[Inst], group: &[Inst], next: Inst) {
        for &exit in exits {
            self.module[exit].operands = self.operands_after(exit, next);
        }
        for &jump in group {
            self.module[jump].op = Op::Exit;
            self.module[jump].detail = Detail::Target(construct);
        }
        self.module[construct].results.clear();
        for index in 0..self.module[next].operands.len() {
            let old = self.module[next].operands[index];
            let result = self.module.add_result(construct, self.module.ty(old));
            self.module.suggest_name(result, self.module[old].name);
            self.module[next].operands[index] = result;
        }
    }

    /// Gives each group a flag, turns its jumps into exits that set the flag, and makes the jump
    /// again after the construct. `exits` are the construct's exits so far.
    fn flag_each(&mut self, finishing: &Finishing, groups: Vec<Vec<Inst>>, mut exits: Vec<Inst>) {
        let construct = finishing.construct;
        let mut flags = Vec::new();
        let mut onward_jumps = Vec::new();
        // A slot is a result that can carry an operand of a jump: any result but a flag.
        let mut slots = self.module[construct].results.clone();
        for group in groups {
            // If the construct has no exit of its own, the first group needs no flag: its way was
            // taken if no flag is set.
            let mut flag = None;
            if !exits.is_empty() {
                let result = self.widen_results(construct, Type::BOOL, &exits);
                let name = self.module.names.intern("leaving");
                self.module.suggest_name(result, Some(name));
                flags.push(result);
                flag = Some(result);
            }
            let carriers = self.carriers(construct, &group, &mut slots, &exits);
            let again = InstData {
                operands: carriers.clone(),
                ..self.module[group[0]].clone()
            };
            onward_jumps.push((flag, self.module.insts.push(again)));
            for &jump in &group {
                let mut operands = Values::new();
                for result in self.module[construct].results.clone() {
                    let carried = carriers.iter().position(|&carrier| carrier == result);
                    operands.push(match carried {
                        Some(index) => self.module[jump].operands[index],
                        None if flags.contains(&result) => self.module.bool(Some(result) == flag),
                        None => self.module.undefined(self.module.ty(result)),
                    });
                }
                let data = &mut self.module[jump];
                data.op = Op::Exit;
                data.detail = Detail::Target(construct);
                data.operands = operands;
            }
            exits.extend(group);
        }
        // In reverse, so that a jump without a flag comes last.
        for (flag, jump) in onward_jumps.into_iter().rev() {
            self.jump_if(finishing, flag, jump);
        }
    }

    /// For each operand of the group's jumps, the value that holds it after the construct: the
    /// constant that they all give, or else one of the results in `slots`. Only one way out is
    /// taken at a time, so groups can share those results.
    fn carriers(
        &mut self,
        construct: Inst,
        group: &[Inst],
        slots: &mut Values,
        exits: &[Inst],
    ) -> Values {
        let mut carriers = Values::new();
        let operands = self.module[group[0]].operands.clone();
        for (index, &value) in operands.iter().enumerate() {
            let module = &*self.module;
            let ty = module.ty(value);
            let gives_it_too = |&jump: &Inst| module[jump].operands[index] == value;
            let is_free = |slot: &Value| module.ty(*slot) == ty && !carriers.contains(slot);
            if module.is_constant(value) && group.iter().all(gives_it_too) {
                carriers.push(value);
            } else if let Some(slot) = slots.iter().copied().find(is_free) {
                carriers.push(slot);
            } else {
                let slot = self.widen_results(construct, ty, exits);
                slots.push(slot);
                carriers.push(slot);
            }
        }
        carriers
    }

    /// Adds a result to the construct. The exits so far give false for a `bool`, which may be a
    /// flag, and otherwise an undefined value.
    fn widen_results(&mut self, construct: Inst, ty: Type, exits: &[Inst]) -> Value {
        let filler = if ty == Type::BOOL {
            self.module.bool(false)
        } else {
            self.module.undefined(ty)
        };
        for &exit in exits {
            self.module[exit].operands.push(filler);
        }
        self.module.add_result(construct, ty)
    }

    /// Appends `if flag { jump }` after the construct, or just the jump where there is no flag.
    fn jump_if(&mut self, finishing: &Finishing, flag: Option<Value>, jump: Inst) {
        self.pending.push(jump);
        let location = self.module[jump].location;
        let mut builder = Builder::at(self.module, finishing.region, location);
        let Some(flag) = flag else {
            return builder.append(jump);
        };
        let (guard, then, otherwise) = builder.begin_if(flag);
        builder.within(then, |builder| builder.append(jump));
        builder.within(otherwise, |builder| builder.exit(guard, &[]));
    }
}
