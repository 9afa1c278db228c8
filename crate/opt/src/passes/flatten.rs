//! Takes code out of constructs that it need not be in. In a control-flow graph this is merging a
//! basic block with its only successor.
//!
//! ```text
//! %x = block { %y = sin %a; exit %y }                 =>    %y = sin %a
//!
//! %x = if %c { return } else {                        =>    if %c { return }
//!   %y = sin %a; exit %y                                    %y = sin %a
//! }
//! ```
//!
//! Both are the same case: a construct with only one exit, at the end of one of its regions. That
//! region's code simply runs on into what follows the construct, so it can stand there.
//!
//! Before that comes jump threading: where a block is followed only by the exit of an outer block,
//! its own exits are pointed straight at that one.

use crate::analysis::Jumps;
use crate::rewrite::{Replacements, bodies, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{Inst, Module, Op, Region, Values};

pub const PASS: Pass = Pass {
    name: "flatten",
    help: "Dissolves blocks and `else` arms that nest code for no reason",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut flattener = Flattener {
        jumps: Jumps::of(module),
        replacements: Replacements::default(),
        changed: false,
    };
    for body in bodies(module) {
        let insts = take_insts(module, body);
        flattener.fill(module, body, &insts);
    }
    flattener.changed
}

struct Flattener {
    jumps: Jumps,
    replacements: Replacements,
    changed: bool,
}

impl Flattener {
    /// Appends `insts` to `region`, flattened. Gives false if that ended the region.
    fn fill(&mut self, module: &mut Module, region: Region, insts: &[Inst]) -> bool {
        for (index, &inst) in insts.iter().enumerate() {
            self.replacements.update_operands(module, inst);
            if module[inst].op == Op::Block && insts.len() == index + 2 {
                self.forward_exits(module, inst, insts[index + 1]);
            }
            if !module[inst].op.is_construct() {
                module[region].insts.push(inst);
            } else if !self.construct(module, region, inst) {
                return false;
            }
        }
        module.terminator(region).is_none()
    }

    /// Where `block` is followed only by the `exit` of something further out, its own exits can go
    /// there at once.
    fn forward_exits(&mut self, module: &mut Module, block: Inst, next: Inst) {
        let (Op::Exit, Some(outer)) = (module[next].op, module[next].target()) else {
            return;
        };
        // A loop or an `if` that is left from deep inside would cost a block or a flag later. A
        // block with one exit needs no threading.
        if module[outer].op != Op::Block || self.jumps.exits(block).nth(1).is_none() {
            return;
        }
        self.replacements.update_operands(module, next);
        let results = module[block].results.clone();
        let handed_on = module[next].operands.clone();
        let exits: Vec<Inst> = self.jumps.exits(block).collect();
        for exit in exits {
            let mut operands = Values::new();
            for &value in &handed_on {
                match results.iter().position(|&result| result == value) {
                    Some(index) => operands.push(module[exit].operands[index]),
                    None => operands.push(value),
                }
            }
            module[exit].operands = operands;
            module[exit].detail = module[next].detail.clone();
            self.jumps.record(module, exit);
        }
        self.jumps.forget_exits(block);
    }

    /// The construct's only exit and the region that it ends, if there is such a one.
    fn only_exit_at_end(&self, module: &Module, construct: Inst) -> Option<(Region, Inst)> {
        let mut exits = self.jumps.exits(construct);
        let exit = exits.next()?;
        if exits.next().is_some() {
            return None;
        }
        let mut regions = module[construct].regions.iter();
        let &inner = regions.find(|&&inner| module.terminator(inner) == Some(exit))?;
        Some((inner, exit))
    }

    /// Appends the construct to `region`, flattened. Gives false if that ended the region.
    fn construct(&mut self, module: &mut Module, region: Region, construct: Inst) -> bool {
        let first_exit = self.jumps.exits(construct).next();
        let only_exit = self.only_exit_at_end(module, construct);
        match (module[construct].op, only_exit) {
            // Nothing after a block without an exit can run.
            (Op::Block, _) if first_exit.is_none() => {
                let insts = take_insts(module, module[construct].regions[0]);
                self.changed = true;
                self.fill(module, region, &insts)
            }
            (Op::Block, Some((inner, exit))) => {
                self.move_out(module, region, construct, inner, exit)
            }
            (Op::If, Some((inner, exit)))
                if module[inner].insts.len() > 1 || !module[construct].results.is_empty() =>
            {
                self.keep(module, region, construct, Some(inner));
                self.move_out(module, region, construct, inner, exit)
            }
            (op, _) => {
                self.keep(module, region, construct, None);
                // Flattening its contents may have brought a block's only exit to its end.
                let is_ripe = op == Op::Block
                    && module.terminator(module[construct].regions[0]) == first_exit;
                if is_ripe && self.jumps.exits(construct).nth(1).is_none() {
                    module[region].insts.pop();
                    return self.construct(module, region, construct);
                }
                true
            }
        }
    }

    /// Appends the construct to `region` as it is, and flattens each of its regions but `except`.
    fn keep(
        &mut self,
        module: &mut Module,
        region: Region,
        construct: Inst,
        except: Option<Region>,
    ) {
        module[region].insts.push(construct);
        for inner in module[construct].regions.clone() {
            if Some(inner) != except {
                let insts = take_insts(module, inner);
                self.fill(module, inner, &insts);
            }
        }
    }

    /// Moves all of `inner` but its `exit` to the end of `region`, and lets the exit's operands
    /// stand for the construct's results. Gives false if that ended the region.
    fn move_out(
        &mut self,
        module: &mut Module,
        region: Region,
        construct: Inst,
        inner: Region,
        exit: Inst,
    ) -> bool {
        let mut insts = std::mem::replace(&mut module[inner].insts, vec![exit]);
        insts.pop();
        let runs_on = self.fill(module, region, &insts);
        let results = std::mem::take(&mut module[construct].results);
        let operands = std::mem::take(&mut module[exit].operands);
        for (result, operand) in results.into_iter().zip(operands) {
            let value = self.replacements.resolve(operand);
            self.replacements.replace(module, result, value);
        }
        self.changed = true;
        runs_on
    }
}
