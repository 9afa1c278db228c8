//! Common subexpression elimination: computes each thing once.
//!
//! ```text
//! %a: float = sin %t                  %a: float = sin %t
//! %b: float = sin %t            =>
//! %c: float = add %a, %b              %c: float = add %a, %a
//! ```
//!
//! This is value numbering with a hash table: two instructions are equal if they have the same
//! operation and the same operands, after earlier duplicates have been replaced.
//!
//! An instruction can reuse an earlier one that is still visible. If the earlier one is in an arm
//! that has ended, and is safe to run anywhere, it moves out in front of that branch, where both
//! can see it.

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
        if finder.has_moves {
            finder.carry_out_moves(module, body);
            finder.has_moves = false;
        }
    }
    finder.changed
}

#[derive(Default)]
struct Finder {
    /// The latest instruction with each hash.
    seen: FxHashMap<u64, Inst>,
    /// The region that each instruction is in now. One that has moved out is still listed in its
    /// old region too.
    home: SideTable<Inst, Option<Region>>,
    /// The construct that each region belongs to, and the region that the construct is in.
    parent: SideTable<Region, Option<(Inst, Region)>>,
    /// The regions that the walk is inside. What they hold so far is visible.
    is_open: SideTable<Region, bool>,
    /// For each construct, the instructions that have moved out in front of it.
    moved_before: SideTable<Inst, Vec<Inst>>,
    has_moves: bool,
    replacements: Replacements,
    changed: bool,
}

impl Finder {
    fn region(&mut self, module: &mut Module, region: Region, parent: Option<(Inst, Region)>) {
        self.parent[region] = parent;
        self.is_open[region] = true;
        for inst in take_insts(module, region) {
            self.replacements.update_operands(module, inst);
            if let Some(earlier) = self.equal_earlier(module, region, inst) {
                let old = module[inst].results[0];
                let new = module[earlier].results[0];
                self.replacements.replace(module, old, new);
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
    }

    /// An earlier instruction whose result can stand for that of `inst`.
    fn equal_earlier(&mut self, module: &Module, region: Region, inst: Inst) -> Option<Inst> {
        let is_derivative = module[inst].op.effect() == Effect::Derivative;
        if !is_derivative && !is_timeless(module, inst) {
            return None;
        }
        let wanted = key(module, &module[inst]);
        let hash = FxBuildHasher.hash_one(&wanted);
        let earlier = self.seen.insert(hash, inst)?;
        let home = self.home[earlier]?;
        if key(module, &module[earlier]) != wanted {
            return None;
        }
        // A derivative reads the neighbouring pixels, and in another region other pixels may be
        // running.
        let is_usable = if is_derivative {
            home == region
        } else {
            self.is_open[home] || self.move_out(module, earlier, home)
        };
        if !is_usable {
            return None;
        }
        self.seen.insert(hash, earlier);
        Some(earlier)
    }

    /// Plans to move `inst` from its `home`, which has ended, to the innermost open region around
    /// that. Gives false if it is not safe to run there. Its operands are visible there, since the
    /// current instruction has the same ones.
    fn move_out(&mut self, module: &Module, inst: Inst, mut home: Region) -> bool {
        if !can_speculate(module, inst) {
            return false;
        }
        while let Some((construct, outer)) = self.parent[home] {
            if self.is_open[outer] {
                self.moved_before[construct].push(inst);
                self.home[inst] = Some(outer);
                self.has_moves = true;
                return true;
            }
            home = outer;
        }
        false
    }

    /// Lists each instruction of the function in its final home, and nowhere else.
    fn carry_out_moves(&mut self, module: &mut Module, region: Region) {
        for inst in take_insts(module, region) {
            for &candidate in self.moved_before[inst].iter().chain([&inst]) {
                if self.home[candidate] == Some(region) {
                    module[region].insts.push(candidate);
                }
            }
            for inner in module[inst].regions.clone() {
                self.carry_out_moves(module, inner);
            }
        }
    }
}

/// All that decides an instruction's result. The operands of a commutative operation are put in
/// order, so that `a + b` equals `b + a`.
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
