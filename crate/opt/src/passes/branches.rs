//! Branch folding: replaces a branch whose way is known with the arm that runs, and removes code
//! that cannot be reached.
//!
//! ```text
//! %x = if true { exit 1.0 } else { exit 2.0 }    =>    %x = block { exit 1.0 }
//! ```
//!
//! The construct stays as a `block`, so the exits that name it still do; `flatten` then dissolves
//! it. A loop that never repeats becomes a block in the same way.

use crate::rewrite::{Replacements, bodies, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{Builder, Detail, Inst, Module, Op, Region, SideTable};

pub const PASS: Pass = Pass {
    name: "branches",
    help: "Keeps only the arm that runs where a condition is constant",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut folder = Folder::default();
    for body in bodies(module) {
        folder.region(module, body, context);
    }
    if folder.replaced_parameters {
        folder.replacements.apply(module);
    }
    folder.changed
}

#[derive(Default)]
struct Folder {
    /// The constructs with an `exit` that can be reached.
    is_left: SideTable<Inst, bool>,
    /// The loops with a `repeat` that can be reached.
    is_repeated: SideTable<Inst, bool>,
    /// The initial value for each parameter of a loop that never repeats.
    replacements: Replacements,
    replaced_parameters: bool,
    changed: bool,
}

impl Folder {
    fn region(&mut self, module: &mut Module, region: Region, context: &mut Context) {
        let mut insts = take_insts(module, region).into_iter();
        while let Some(inst) = insts.next() {
            module[region].insts.push(inst);
            match (module[inst].op, module[inst].target()) {
                (Op::Exit, Some(construct)) => self.is_left[construct] = true,
                (Op::Repeat, Some(construct)) => self.is_repeated[construct] = true,
                (op, _) if op.is_construct() => self.construct(module, inst, context),
                _ => {}
            }
            if module[inst].op.is_construct() && !self.is_left[inst] {
                // Nothing comes out of the construct, so the rest of the region goes.
                if let Some(next) = insts.next()
                    && module[next].op != Op::Unreachable
                {
                    self.changed = true;
                }
                let location = module[inst].location;
                Builder::at(module, region, location).unreachable();
                return;
            }
        }
    }

    fn construct(&mut self, module: &mut Module, construct: Inst, context: &mut Context) {
        if let Some(taken) = only_way(module, construct) {
            context.remark(module[construct].location.span, || {
                "this branch always goes the same way".into()
            });
            self.make_block(module, construct, taken);
        }
        for region in module[construct].regions.clone() {
            self.region(module, region, context);
        }
        if module[construct].op == Op::Loop && !self.is_repeated[construct] {
            let body = module[construct].regions[0];
            let parameters = std::mem::take(&mut module[body].parameters);
            let initial_values = module[construct].operands.clone();
            for (parameter, initial) in parameters.into_iter().zip(initial_values) {
                self.replacements.replace(module, parameter, initial);
                self.replaced_parameters = true;
            }
            self.make_block(module, construct, body);
        }
    }

    fn make_block(&mut self, module: &mut Module, construct: Inst, body: Region) {
        let data = &mut module[construct];
        data.op = Op::Block;
        data.detail = Detail::None;
        data.hint = None;
        data.operands.clear();
        data.regions = [body].into_iter().collect();
        self.changed = true;
    }
}

/// The arm that an `if` or a `switch` always takes.
fn only_way(module: &Module, construct: Inst) -> Option<Region> {
    let data = &module[construct];
    match data.op {
        Op::Switch if data.regions.len() == 1 => Some(data.regions[0]),
        Op::If | Op::Switch => Some(data.region_for(module.as_constant(data.operands[0])?[0])),
        _ => None,
    }
}
