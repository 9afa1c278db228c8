//! Takes code out of constructs that it need not be in.
//!
//! ```text
//! %x = block { %y = sin %a; exit %y }                 =>    %y = sin %a
//!
//! %x = if %c { return } else { %y = sin %a; exit %y } =>    if %c { return }
//!                                                           %y = sin %a
//! ```
//!
//! Both are the same case: a construct with only one exit, at the end of one of its regions. That region's code simply
//! runs on into what follows the construct, so it can stand there.
//!
//! Before that, an exit to a construct that only hands its results on is pointed straight at where they go.

use crate::analysis::Jumps;
use crate::rewrite::{Replacements, bodies, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{Inst, Module, Op, Region, Value, Values};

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

    /// Where `block` is followed only by the `exit` of something further out, its own exits can go there at once.
    fn forward_exits(&mut self, module: &mut Module, block: Inst, next: Inst) {
        let Some(outer) = module[next]
            .target()
            .filter(|_| module[next].op == Op::Exit)
        else {
            return;
        };
        // Exits of a loop or an `if` from deep inside would need a block again, and one more result at each.
        if module[outer].op != Op::Block || self.jumps.exits(block).nth(1).is_none() {
            return;
        }
        self.replacements.update_operands(module, next);
        let (results, handed_on) = (module[block].results.clone(), module[next].operands.clone());
        for exit in self.jumps.exits(block).collect::<Vec<_>>() {
            let through = |value: &Value| {
                results
                    .iter()
                    .position(|result| result == value)
                    .map_or(*value, |at| module[exit].operands[at])
            };
            let operands: Values = handed_on.iter().map(through).collect();
            module[exit].operands = operands;
            module[exit].detail = module[next].detail.clone();
            self.jumps.record(module, exit);
        }
        self.jumps.forget_exits(block);
    }

    fn construct(&mut self, module: &mut Module, region: Region, construct: Inst) -> bool {
        let mut exits = self.jumps.exits(construct);
        let (first_exit, second_exit) = (exits.next(), exits.next());
        drop(exits);
        let ends_with = |&inner: &Region| {
            second_exit.is_none() && first_exit.is_some() && module.terminator(inner) == first_exit
        };
        let runs_on = module[construct].regions.iter().copied().find(ends_with);
        match (module[construct].op, runs_on.zip(first_exit)) {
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

    fn keep(
        &mut self,
        module: &mut Module,
        region: Region,
        construct: Inst,
        except: Option<Region>,
    ) {
        module[region].insts.push(construct);
        for inner in module[construct]
            .regions
            .clone()
            .into_iter()
            .filter(|&inner| Some(inner) != except)
        {
            let insts = take_insts(module, inner);
            self.fill(module, inner, &insts);
        }
    }

    /// Moves all of `inner` but its `exit` to the end of `region`.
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
        for (result, operand) in results
            .into_iter()
            .zip(std::mem::take(&mut module[exit].operands))
        {
            self.replacements
                .replace(module, result, self.replacements.resolve(operand));
        }
        self.changed = true;
        runs_on
    }
}
