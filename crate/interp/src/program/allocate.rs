//! Hands out registers, and takes them back after a value's last use, so that a program's registers
//! stay in cache.
//!
//! This is linear-scan register allocation, with no spilling since there are as many rows as it
//! takes. [`Lifetimes`] finds where each value dies. The decoder then walks the code in order,
//! takes rows at each definition, and gives them back at each death.

use crate::lanes::Rows;
use rustc_hash::FxHashMap;
use shaderscope_ir::{Inst, Module, Region, SideTable, Value};

#[derive(Default)]
pub struct Allocator {
    /// How many rows have been handed out so far.
    pub rows: usize,
    /// The first rows of free ranges, by their length.
    free: FxHashMap<usize, Vec<usize>>,
}

impl Allocator {
    /// Rows that nothing else ever uses.
    pub fn permanent(&mut self, count: usize) -> Rows {
        let first = if count == 0 { 0 } else { self.rows };
        self.rows = self.rows.saturating_add(count);
        Rows { first, count }
    }

    /// Rows to give back later. A free range is used again only for a value of just its length.
    pub fn take(&mut self, count: usize) -> Rows {
        match self.free.get_mut(&count).and_then(Vec::pop) {
            Some(first) => Rows { first, count },
            None => self.permanent(count),
        }
    }

    pub fn give_back(&mut self, rows: Rows) {
        self.free.entry(rows.count).or_default().push(rows.first);
    }

    /// Forgets the free rows. Functions then share none, and a call need not save any.
    pub fn start_function(&mut self) {
        self.free.clear();
    }
}

/// Liveness analysis. A use inside a construct counts as lasting until that construct ends, since
/// other lanes, or the next turn of a loop, may still need the value.
#[derive(Default)]
pub struct Lifetimes {
    /// For each instruction, the results that are dead after it.
    pub ending: SideTable<Inst, Vec<Value>>,
    /// Of each result: how deep its region is, and the last instruction of that region that needs
    /// it.
    last_needed: SideTable<Value, Option<(usize, Inst)>>,
    /// The instruction being visited and the constructs around it, outermost first.
    open: Vec<Inst>,
}

impl Lifetimes {
    pub fn find(&mut self, module: &Module, region: Region) {
        for &inst in &module[region].insts {
            let depth = self.open.len();
            self.open.push(inst);
            for &operand in &module[inst].operands {
                if let Some((depth, _)) = self.last_needed[operand] {
                    self.last_needed[operand] = Some((depth, self.open[depth]));
                }
            }
            for &inner in &module[inst].regions {
                self.find(module, inner);
            }
            for &result in &module[inst].results {
                self.last_needed[result] = Some((depth, inst));
            }
            self.open.pop();
        }
        for &inst in &module[region].insts {
            for &result in &module[inst].results {
                if let Some((_, last)) = self.last_needed[result] {
                    self.ending[last].push(result);
                }
            }
        }
    }
}
