//! Hands out registers, and takes them back after a value's last use, so that a program's registers stay in cache.

use crate::lanes::Rows;
use rustc_hash::FxHashMap;
use shaderscope_ir::{Inst, Module, Region, SideTable, Value};

#[derive(Default)]
pub struct Allocator {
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

    pub fn take(&mut self, count: usize) -> Rows {
        match self.free.get_mut(&count).and_then(Vec::pop) {
            Some(first) => Rows { first, count },
            None => self.permanent(count),
        }
    }

    pub fn give_back(&mut self, rows: Rows) {
        self.free.entry(rows.count).or_default().push(rows.first);
    }

    /// Functions share no rows, so a call saves none.
    pub fn start_function(&mut self) {
        self.free.clear();
    }
}

/// The results that are dead after each instruction. A use inside a construct lasts until the construct ends, since
/// other lanes, or the next turn, may still need the value.
#[derive(Default)]
pub struct Lifetimes {
    pub ending: SideTable<Inst, Vec<Value>>,
    /// Of each result: how deep its region is, and the last instruction of that region that needs it.
    last_needed: SideTable<Value, Option<(usize, Inst)>>,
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
            module[inst]
                .regions
                .iter()
                .for_each(|&inner| self.find(module, inner));
            module[inst]
                .results
                .iter()
                .for_each(|&result| self.last_needed[result] = Some((depth, inst)));
            self.open.pop();
        }
        for &result in module[region]
            .insts
            .iter()
            .flat_map(|&inst| &module[inst].results)
        {
            if let Some((_, last)) = self.last_needed[result] {
                self.ending[last].push(result);
            }
        }
    }
}
