//! Visiting instructions in program order, in which every definition comes before its uses.

use crate::{Inst, Module, Op, Region};
use smallvec::SmallVec;

/// The instructions of a region and of all the regions inside it. A construct comes before its
/// contents.
pub struct Walk<'a> {
    module: &'a Module,
    current: std::slice::Iter<'a, Inst>,
    /// What is left of the regions to come back to, the next one last.
    pending: SmallVec<[std::slice::Iter<'a, Inst>; 8]>,
}

impl Iterator for Walk<'_> {
    type Item = Inst;

    #[inline]
    fn next(&mut self) -> Option<Inst> {
        let inst = loop {
            match self.current.next() {
                Some(&inst) => break inst,
                None => self.current = self.pending.pop()?,
            }
        };
        // The regions are stacked last first, so that the first ends up as the current one.
        for &region in self.module[inst].regions.iter().rev() {
            let inner = self.module[region].insts.iter();
            let interrupted = std::mem::replace(&mut self.current, inner);
            self.pending.push(interrupted);
        }
        Some(inst)
    }
}

impl Module {
    /// Every instruction in the region, nested ones included, in program order.
    pub fn walk(&self, region: Region) -> Walk<'_> {
        Walk {
            module: self,
            current: self[region].insts.iter(),
            pending: SmallVec::new(),
        }
    }

    /// Every instruction of every function.
    pub fn walk_functions(&self) -> impl Iterator<Item = Inst> {
        self.function_order
            .iter()
            .flat_map(|&function| self.walk(self[function].body))
    }

    /// How many instructions a region holds, nested ones included. `bind` markers do not count.
    pub fn size_of(&self, region: Region) -> usize {
        self.walk(region)
            .filter(|&inst| self[inst].op != Op::Bind)
            .count()
    }

    /// How many instructions all functions hold.
    pub fn size(&self) -> usize {
        self.function_order
            .iter()
            .map(|&function| self.size_of(self[function].body))
            .sum()
    }
}
