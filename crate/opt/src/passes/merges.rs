//! Removes the results of constructs, and the parameters of loops, that have nothing to choose between.
//!
//! ```text
//! %x = if %c { …; exit %a } else { …; exit %a }      =>    uses of %x become %a
//! loop (%x = %a) { …; repeat %x }                    =>    uses of %x become %a
//! ```
//!
//! Two that receive the same values from everywhere become one.

use crate::analysis::Jumps;
use crate::rewrite::{Replacements, bodies};
use crate::{Context, Pass};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Inst, Module, Op, Region, SideTable, Value, Values};

pub const PASS: Pass = Pass {
    name: "merges",
    help: "Removes results and loop parameters that only ever get one value",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut simplifier = Simplifier::default();
    for body in bodies(module) {
        simplifier.region(module, body, 0);
    }
    if simplifier.changed {
        simplifier.replacements.apply(module);
    }
    simplifier.changed
}

#[derive(Default)]
struct Simplifier {
    jumps: Jumps,
    /// How many constructs enclose each value's definition.
    depth: SideTable<Value, u32>,
    replacements: Replacements,
    changed: bool,
}

impl Simplifier {
    /// Inner constructs go first, since a value that passes through one of those looks new until then.
    fn region(&mut self, module: &mut Module, region: Region, depth: u32) {
        module[region]
            .parameters
            .iter()
            .for_each(|&parameter| self.depth[parameter] = depth);
        for index in 0..module[region].insts.len() {
            let inst = module[region].insts[index];
            module[inst]
                .results
                .iter()
                .for_each(|&result| self.depth[result] = depth);
            self.jumps.record(module, inst);
            if module[inst].op.is_construct() {
                for inner in module[inst].regions.clone() {
                    self.region(module, inner, depth + 1);
                }
                self.construct(module, inst, depth);
            }
        }
    }

    fn construct(&mut self, module: &mut Module, construct: Inst, depth: u32) {
        if module[construct].op == Op::Loop {
            let senders: Vec<Inst> = self.jumps.repeats(construct).chain([construct]).collect();
            self.find_redundant(
                module,
                &module[module[construct].regions[0]].parameters.clone(),
                &senders,
                depth,
            );
            self.changed |= self.jumps.retain_parameters(module, construct, |value| {
                self.replacements.resolve(value) == value
            });
        }
        if !module[construct].results.is_empty() {
            let senders: Vec<Inst> = self.jumps.exits(construct).collect();
            self.find_redundant(module, &module[construct].results.clone(), &senders, depth);
            self.changed |= self.jumps.retain_results(module, construct, |value| {
                self.replacements.resolve(value) == value
            });
        }
    }

    fn find_redundant(
        &mut self,
        module: &mut Module,
        receivers: &[Value],
        senders: &[Inst],
        depth: u32,
    ) {
        let mut by_incoming = FxHashMap::<Values, Value>::default();
        for (position, &receiver) in receivers.iter().enumerate().filter(|_| !senders.is_empty()) {
            let incoming: Values = senders
                .iter()
                .map(|&sender| self.replacements.resolve(module[sender].operands[position]))
                .collect();
            let mut choices = incoming
                .iter()
                .copied()
                .filter(|&value| value != receiver && !module.is_undefined(value));
            let first = choices.next().unwrap_or(incoming[incoming.len() - 1]);
            let only = choices.all(|value| value == first) && self.depth[first] <= depth;
            let replacement = if only {
                first
            } else {
                *by_incoming.entry(incoming).or_insert(receiver)
            };
            if replacement != receiver {
                self.replacements.replace(module, receiver, replacement);
            }
        }
    }
}
