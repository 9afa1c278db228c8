//! A jump that would cross a loop or a switch leaves that construct instead, and is made again after it.
//!
//! ```text
//! loop @l {                           %hit, %t = loop @l {
//!   if %near { exit @f %x }             if %near { exit @l true, %x }
//!   if %done { exit @l }        =>      if %done { exit @l false, undefined }
//!   repeat @l                           repeat @l
//! }                                   }
//!                                     if %hit { exit @f %t }
//! ```

use super::{Finished, Legalizer};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Builder, Detail, Inst, InstData, Op, Type, Value, Values};

impl Legalizer<'_> {
    /// A jump to the next turn of a loop further out is none: it starts as a break out of the innermost.
    pub(super) fn is_continue(&self, jump: Inst) -> bool {
        let (op, target) = self.destination(jump);
        self.innermost.is_some_and(|open| {
            target
                == if op == Op::Repeat {
                    Some(open.construct)
                } else {
                    open.body
                }
        })
    }

    fn destination(&self, jump: Inst) -> (Op, Option<Inst>) {
        (self.module[jump].op, self.module[jump].target())
    }

    pub(super) fn finish_breakable(&mut self, finished: Finished) -> usize {
        let mut exits = self.take_own_jumps(&finished);
        exits.retain(|&jump| self.module[jump].op == Op::Exit);
        let mut groups = self.take_crossing_jumps(&finished);
        self.changed |= !groups.is_empty();
        if let Some(next) = finished.next
            && let Some(index) = groups
                .iter()
                .position(|group| self.destination(group[0]) == self.destination(next))
        {
            let group = groups.remove(index);
            self.share_terminator(finished.construct, &exits, &group, next);
            exits.extend(group);
            self.flag_each(&finished, groups, exits);
            // This skips the markers in between, which would name results that are gone.
            self.module[finished.region].insts.push(next);
            self.pending.push(next);
        } else {
            self.flag_each(&finished, groups, exits);
        }
        finished.height
    }

    /// The jumps that may not leave the construct, grouped by where they go. A continue may leave a switch.
    fn take_crossing_jumps(&mut self, finished: &Finished) -> Vec<Vec<Inst>> {
        let is_switch = self.module[finished.construct].op == Op::Switch;
        let (mut groups, mut positions) = (Vec::<Vec<Inst>>::new(), FxHashMap::default());
        for jump in self.pending.split_off(finished.first_jump) {
            if is_switch && self.is_continue(jump) {
                self.pending.push(jump);
                continue;
            }
            let position = *positions
                .entry(self.destination(jump))
                .or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            groups[position].push(jump);
        }
        groups
    }

    /// Jumps that go where the terminator after the construct goes need no flag: the construct's results become
    /// that terminator's operands.
    fn share_terminator(&mut self, construct: Inst, exits: &[Inst], group: &[Inst], next: Inst) {
        for &exit in exits {
            self.module[exit].operands = self.operands_after(exit, next);
        }
        for &jump in group {
            (self.module[jump].op, self.module[jump].detail) =
                (Op::Exit, Detail::Target(construct));
        }
        self.module[construct].results.clear();
        for index in 0..self.module[next].operands.len() {
            let old = self.module[next].operands[index];
            let result = self.module.add_result(construct, self.module.ty(old));
            self.module.suggest_name(result, self.module[old].name);
            self.module[next].operands[index] = result;
        }
    }

    fn flag_each(&mut self, finished: &Finished, groups: Vec<Vec<Inst>>, mut exits: Vec<Inst>) {
        let construct = finished.construct;
        let (mut flags, mut onward) = (Vec::new(), Vec::new());
        let mut slots = self.module[construct].results.clone();
        for group in groups {
            // With no other way out, the construct can only have been left for this.
            let flag = (!exits.is_empty()).then(|| self.add_slot(construct, Type::BOOL, &exits));
            if let Some(flag) = flag {
                let name = self.module.names.intern("leaving");
                self.module.suggest_name(flag, Some(name));
                flags.push(flag);
            }
            let operands = self.carriers(construct, &group, &mut slots, &exits);
            let again = InstData {
                operands: operands.clone(),
                ..self.module[group[0]].clone()
            };
            onward.push((flag, self.module.insts.push(again)));
            for &jump in &group {
                let (given, results) = (
                    self.module[jump].operands.clone(),
                    self.module[construct].results.clone(),
                );
                let operand_for =
                    |result: Value| match operands.iter().position(|&carrier| carrier == result) {
                        Some(index) => given[index],
                        None if flags.contains(&result) => self.module.bool(Some(result) == flag),
                        None => self.module.undefined(self.module.ty(result)),
                    };
                let operands = results.into_iter().map(operand_for).collect();
                let data = &mut self.module[jump];
                (data.op, data.detail, data.operands) =
                    (Op::Exit, Detail::Target(construct), operands);
            }
            exits.extend(group);
        }
        for (flag, jump) in onward.into_iter().rev() {
            self.jump_if(finished, flag, jump);
        }
    }

    /// For each operand of the jumps, what holds it after the construct: the constant that they all give, or else
    /// a result. Each way out is followed by one thing only, so the results serve them all.
    fn carriers(
        &mut self,
        construct: Inst,
        group: &[Inst],
        slots: &mut Values,
        exits: &[Inst],
    ) -> Values {
        let mut carriers = Values::new();
        for (index, value) in self.module[group[0]]
            .operands
            .clone()
            .into_iter()
            .enumerate()
        {
            let (module, ty) = (&*self.module, self.module.ty(value));
            let is_fixed = module.is_constant(value)
                && group
                    .iter()
                    .all(|&jump| module[jump].operands[index] == value);
            let free = slots
                .iter()
                .copied()
                .find(|&slot| module.ty(slot) == ty && !carriers.contains(&slot));
            carriers.push(is_fixed.then_some(value).or(free).unwrap_or_else(|| {
                slots.push(self.add_slot(construct, ty, exits));
                slots[slots.len() - 1]
            }));
        }
        carriers
    }

    /// A new result, for which the exits so far give false, or nothing in particular.
    fn add_slot(&mut self, construct: Inst, ty: Type, exits: &[Inst]) -> Value {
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

    fn jump_if(&mut self, finished: &Finished, flag: Option<Value>, jump: Inst) {
        self.pending.push(jump);
        let location = self.module[jump].location;
        let mut builder = Builder {
            module: self.module,
            region: finished.region,
            location,
        };
        let Some(flag) = flag else {
            return builder.append(jump);
        };
        let (guard, then, otherwise) = builder.begin_if(flag);
        builder.within(then, |builder| builder.append(jump));
        builder.within(otherwise, |builder| builder.exit(guard, &[]));
    }
}
