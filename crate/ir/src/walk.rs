//! Visiting instructions in program order, in which every definition comes before its uses.

use crate::{Inst, Module, Op, Region};
use smallvec::SmallVec;

/// The instructions of a region and of all the regions inside it. A construct comes before its contents.
pub struct Walk<'a> {
    module: &'a Module,
    current: std::slice::Iter<'a, Inst>,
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
        for &region in self.module[inst].regions.iter().rev() {
            self.pending.push(std::mem::replace(
                &mut self.current,
                self.module[region].insts.iter(),
            ));
        }
        Some(inst)
    }
}

impl Module {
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

    /// The instructions in a region, nested ones included. Markers do not count.
    pub fn size_of(&self, region: Region) -> usize {
        self.walk(region)
            .filter(|&inst| self[inst].op != Op::Bind)
            .count()
    }

    /// The instructions in all functions.
    pub fn size(&self) -> usize {
        self.function_order
            .iter()
            .map(|&function| self.size_of(self[function].body))
            .sum()
    }
}
