//! Redundant phi elimination: removes the results of constructs, and the parameters of loops, that
//! have nothing to choose between.
//!
//! ```text
//! %x = if %c { …; exit %a } else { …; exit %a }      =>    uses of %x become %a
//! loop (%x = %a) { …; repeat %x }                    =>    uses of %x become %a
//! ```
//!
//! An undefined value counts as equal to any other. Also, two phis of one construct that receive
//! the same values from everywhere become one.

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
    /// Inner constructs go first. A value that passes through one unchanged looks like another
    /// value until that construct's phi is gone.
    fn region(&mut self, module: &mut Module, region: Region, depth: u32) {
        for &parameter in &module[region].parameters {
            self.depth[parameter] = depth;
        }
        for index in 0..module[region].insts.len() {
            let inst = module[region].insts[index];
            for &result in &module[inst].results {
                self.depth[result] = depth;
            }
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
            let parameters = module[module[construct].regions[0]].parameters.clone();
            self.find_redundant(module, &parameters, &senders, depth);
            let stays = |value| self.replacements.resolve(value) == value;
            self.changed |= self.jumps.retain_parameters(module, construct, stays);
        }
        if !module[construct].results.is_empty() {
            let senders: Vec<Inst> = self.jumps.exits(construct).collect();
            self.find_redundant(module, &module[construct].results.clone(), &senders, depth);
            let stays = |value| self.replacements.resolve(value) == value;
            self.changed |= self.jumps.retain_results(module, construct, stays);
        }
    }

    /// Notes a replacement for each redundant phi among `receivers`, whose values are the operands
    /// of `senders`. `depth` is that of the construct.
    fn find_redundant(
        &mut self,
        module: &mut Module,
        receivers: &[Value],
        senders: &[Inst],
        depth: u32,
    ) {
        if senders.is_empty() {
            return;
        }
        let mut by_incoming = FxHashMap::<Values, Value>::default();
        for (position, &receiver) in receivers.iter().enumerate() {
            let incoming: Values = senders
                .iter()
                .map(|&sender| self.replacements.resolve(module[sender].operands[position]))
                .collect();
            let mut choices = incoming
                .iter()
                .copied()
                .filter(|&value| value != receiver && !module.is_undefined(value));
            let first = choices.next().unwrap_or(incoming[incoming.len() - 1]);
            // A value from inside the construct is not visible where the phi is used.
            let is_visible = self.depth[first] <= depth;
            let replacement = if is_visible && choices.all(|value| value == first) {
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
