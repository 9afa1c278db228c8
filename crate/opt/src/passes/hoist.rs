//! Loop-invariant code motion: what is the same on every turn of a loop is computed once, before
//! it.
//!
//! ```text
//! loop (%i = 0) {                     %s: float = sin %t
//!   %s: float = sin %t          =>    loop (%i = 0) {
//!   …                                   …
//! ```
//!
//! An instruction needs to be in only as many loops as the deepest of its operands is. If it is in
//! more, and is safe to run even where the loop would have skipped it, it moves out of all the
//! others at once.

use crate::analysis::can_speculate;
use crate::rewrite::{bodies, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{Inst, Module, Op, Region, SideTable, Value};

pub const PASS: Pass = Pass {
    name: "hoist",
    help: "Moves work that is the same on every turn out of its loop",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut hoister = Hoister::default();
    for body in bodies(module) {
        hoister.region(module, body, context);
    }
    hoister.changed
}

#[derive(Default)]
struct Hoister {
    /// How many loops enclose each value's definition.
    loops_around: SideTable<Value, usize>,
    /// For each enclosing loop, outermost first, the instructions to put in front of it.
    hoisted: Vec<Vec<Inst>>,
    changed: bool,
}

impl Hoister {
    fn region(&mut self, module: &mut Module, region: Region, context: &mut Context) {
        let here = self.hoisted.len();
        for &parameter in &module[region].parameters {
            self.loops_around[parameter] = here;
        }
        for inst in take_insts(module, region) {
            let mut needed = 0;
            for &operand in &module[inst].operands {
                needed = needed.max(self.loops_around[operand]);
            }
            let depth = if needed < here && can_speculate(module, inst) {
                needed
            } else {
                here
            };
            for &result in &module[inst].results {
                self.loops_around[result] = depth;
            }
            if depth < here {
                self.hoisted[depth].push(inst);
                self.changed = true;
                continue;
            }
            if module[inst].op == Op::Loop {
                self.hoist_from(module, region, inst, context);
            } else {
                for inner in module[inst].regions.clone() {
                    self.region(module, inner, context);
                }
            }
            module[region].insts.push(inst);
        }
    }

    /// Walks a loop's body, and appends what has moved out of it to `region`, where the loop will
    /// follow.
    fn hoist_from(
        &mut self,
        module: &mut Module,
        region: Region,
        construct: Inst,
        context: &mut Context,
    ) {
        self.hoisted.push(Vec::new());
        self.region(module, module[construct].regions[0], context);
        let hoisted = self.hoisted.pop().unwrap_or_default();
        let span = module[construct].location.span;
        match hoisted.len() {
            0 => {}
            1 => context.remark(span, || "moved 1 instruction out of this loop".into()),
            count => context.remark(span, || {
                format!("moved {count} instructions out of this loop")
            }),
        }
        module[region].insts.extend(hoisted);
    }
}
