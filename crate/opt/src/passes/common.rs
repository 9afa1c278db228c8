//! Common subexpression elimination: computes each thing once.
//!
//! ```text
//! %a: float = sin %t                  %a: float = sin %t
//! %b: float = sin %t            =>
//! %c: float = add %a, %b              %c: float = add %a, %a
//! ```
//!
//! An instruction can reuse an earlier one that is still visible. If the earlier one is in an arm that has ended, and
//! is safe to run anywhere, it moves out in front of that branch, where both can see it.

use crate::analysis::{can_speculate, is_timeless};
use crate::rewrite::{Replacements, bodies, take_insts};
use crate::{Context, Pass};
use rustc_hash::{FxBuildHasher, FxHashMap};
use shaderscope_ir::{Effect, Inst, InstData, Module, Region, SideTable, Value};
use std::hash::BuildHasher;

pub const PASS: Pass = Pass {
    name: "common",
    help: "Computes each repeated expression once",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut finder = Finder::default();
    for body in bodies(module) {
        finder.seen.clear();
        finder.region(module, body, None);
    }
    finder.changed
}

#[derive(Default)]
struct Finder {
    /// The latest instruction with each hash.
    seen: FxHashMap<u64, Inst>,
    /// The region that each instruction is in now. One that has moved out is still listed in its old region too.
    home: SideTable<Inst, Option<Region>>,
    /// The construct that each region belongs to, and the region that the construct is in.
    parent: SideTable<Region, Option<(Inst, Region)>>,
    is_open: SideTable<Region, bool>,
    /// For each construct, the instructions that have moved out in front of it.
    moved_before: SideTable<Inst, Vec<Inst>>,
    has_moves: bool,
    replacements: Replacements,
    changed: bool,
}

impl Finder {
    fn region(&mut self, module: &mut Module, region: Region, parent: Option<(Inst, Region)>) {
        (self.parent[region], self.is_open[region]) = (parent, true);
        for inst in take_insts(module, region) {
            self.replacements.update_operands(module, inst);
            if let Some(earlier) = self.equal_earlier(module, region, inst) {
                self.replacements.replace(
                    module,
                    module[inst].results[0],
                    module[earlier].results[0],
                );
                self.changed = true;
                continue;
            }
            self.home[inst] = Some(region);
            module[region].insts.push(inst);
            for inner in module[inst].regions.clone() {
                self.region(module, inner, Some((inst, region)));
            }
        }
        self.is_open[region] = false;
        if parent.is_none() && std::mem::take(&mut self.has_moves) {
            self.carry_out_moves(module, region);
        }
    }

    fn equal_earlier(&mut self, module: &Module, region: Region, inst: Inst) -> Option<Inst> {
        let is_derivative = module[inst].op.effect() == Effect::Derivative;
        if !is_derivative && !is_timeless(module, inst) {
            return None;
        }
        let latest = self
            .seen
            .entry(FxBuildHasher.hash_one(key(module, &module[inst])))
            .or_insert(inst);
        let earlier = std::mem::replace(latest, inst);
        let home = self.home[earlier]
            .filter(|_| key(module, &module[earlier]) == key(module, &module[inst]))?;
        // Under a branch the neighbouring pixels may be elsewhere, so a derivative there is another question.
        let is_usable = if is_derivative {
            home == region
        } else {
            self.is_open[home] || self.move_out(module, earlier, home)
        };
        is_usable.then(|| {
            self.seen
                .insert(FxBuildHasher.hash_one(key(module, &module[inst])), earlier);
            earlier
        })
    }

    /// Its operands are also the current instruction's, so they are visible from the innermost region around both.
    fn move_out(&mut self, module: &Module, inst: Inst, mut home: Region) -> bool {
        if !can_speculate(module, inst) {
            return false;
        }
        while let Some((construct, outer)) = self.parent[home] {
            if self.is_open[outer] {
                self.moved_before[construct].push(inst);
                (self.home[inst], self.has_moves) = (Some(outer), true);
                return true;
            }
            home = outer;
        }
        false
    }

    fn carry_out_moves(&mut self, module: &mut Module, region: Region) {
        for inst in take_insts(module, region) {
            let moved = self.moved_before[inst].iter().copied();
            module[region].insts.extend(
                moved
                    .chain([inst])
                    .filter(|&inst| self.home[inst] == Some(region)),
            );
            for inner in module[inst].regions.clone() {
                self.carry_out_moves(module, inner);
            }
        }
    }
}

/// All that decides an instruction's result.
fn key<'a>(module: &Module, data: &'a InstData) -> impl std::hash::Hash + PartialEq + use<'a> {
    let result = &module[data.results[0]];
    let (first_two, rest): (Option<(Value, Value)>, &[Value]) = match &data.operands[..] {
        &[x, y, ref rest @ ..] if data.op.row().commutative => (Some((x.min(y), x.max(y))), rest),
        all => (None, all),
    };
    (
        data.op,
        first_two,
        rest,
        &data.detail,
        result.ty,
        result.decorations,
    )
}
