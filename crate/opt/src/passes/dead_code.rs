//! Aggressive dead code elimination: removes what has no bearing on anything that the shader does.
//!
//! ```text
//! %unused: float = sin %x                =>
//! %y: float = cos %x                           %y: float = cos %x
//! return %y                                    return %y
//! ```
//!
//! It marks and then sweeps. Everything is taken as dead until shown to be needed, starting from
//! stores, returns and the like. A needed instruction needs its operands and the construct around
//! it. A needed result of a construct needs what each exit gives for it. So a value that only feeds
//! its own next turn of a loop goes, and so does a whole loop whose results nobody reads.

use crate::analysis::{CallGraph, Jumps};
use crate::rewrite::bodies;
use crate::{Context, Pass};
use shaderscope_ir::{
    Definition, Detail, Effect, Function, Inst, Module, Op, Region, SideTable, Value,
};

pub const PASS: Pass = Pass {
    name: "dead-code",
    help: "Removes instructions whose results are never needed",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    let liveness = Liveness::of(module);
    let mut changed = false;
    for &body in &liveness.bodies {
        changed |= liveness.sweep(module, body, context);
    }
    changed
}

#[derive(Default)]
struct Liveness {
    bodies: Vec<Region>,
    jumps: Jumps,
    /// The construct that holds each instruction.
    parent: SideTable<Inst, Option<Inst>>,
    /// The construct that each region belongs to. A function's body has none.
    owner: SideTable<Region, Option<Inst>>,
    /// The index of each result of a construct, and of each parameter of a loop.
    position: SideTable<Value, u32>,
    /// Functions that do nothing but give a result.
    is_pure: SideTable<Function, bool>,
    live_insts: SideTable<Inst, bool>,
    live_values: SideTable<Value, bool>,
    /// The work list: what has been marked, but whose own needs have not.
    pending: Vec<Need>,
}

enum Need {
    Inst(Inst),
    Value(Value),
}

impl Liveness {
    fn of(module: &Module) -> Self {
        let mut liveness = Self {
            bodies: bodies(module),
            ..Self::default()
        };
        if liveness.bodies.len() > 1 {
            for function in CallGraph::of(module).callees_first {
                let is_pure = |inst: Inst| {
                    module[inst].op == Op::Return || !liveness.has_effect(module, inst)
                };
                liveness.is_pure[function] = !module.is_imported(function)
                    && module.walk(module[function].body).all(is_pure);
            }
        }
        for body in liveness.bodies.clone() {
            liveness.survey(module, body, None);
            if let Some(terminator) = module.terminator(body) {
                liveness.need_inst(terminator);
            }
        }
        while let Some(need) = liveness.pending.pop() {
            match need {
                Need::Inst(inst) => liveness.follow_inst(module, inst),
                Need::Value(value) => liveness.follow_value(module, value),
            }
        }
        liveness
    }

    fn has_effect(&self, module: &Module, inst: Inst) -> bool {
        let data = &module[inst];
        match (data.op, &data.detail) {
            (_, Detail::Callee(callee)) => !self.is_pure[*callee],
            (_, Detail::Memory(_)) => true,
            (Op::Exit | Op::Repeat | Op::Unreachable, _) => false,
            (op, _) => matches!(op.effect(), Effect::Write | Effect::Terminator),
        }
    }

    /// Fills in the tables, and marks the instructions that are needed for their own sake.
    fn survey(&mut self, module: &Module, region: Region, parent: Option<Inst>) {
        for &inst in &module[region].insts {
            let data = &module[inst];
            self.parent[inst] = parent;
            self.jumps.record(module, inst);
            for &inner in &data.regions {
                self.survey(module, inner, Some(inst));
                self.owner[inner] = Some(inst);
                self.number(&module[inner].parameters);
            }
            if data.op.is_construct() {
                self.number(&data.results);
            }
            // A loop without an exit must stay: only `unreachable` follows it.
            let is_endless = data.op == Op::Loop && self.jumps.exits(inst).next().is_none();
            if is_endless || self.has_effect(module, inst) {
                self.need_inst(inst);
            }
        }
    }

    fn number(&mut self, values: &[Value]) {
        for (position, &value) in (0..).zip(values) {
            self.position[value] = position;
        }
    }

    fn need_inst(&mut self, inst: Inst) {
        if !self.live_insts[inst] {
            self.live_insts[inst] = true;
            self.pending.push(Need::Inst(inst));
        }
    }

    fn need_value(&mut self, value: Value) {
        if !self.live_values[value] {
            self.live_values[value] = true;
            self.pending.push(Need::Value(value));
        }
    }

    /// Marks what a needed instruction needs.
    fn follow_inst(&mut self, module: &Module, inst: Inst) {
        let data = &module[inst];
        if let Some(parent) = self.parent[inst] {
            self.need_inst(parent);
        }
        // These pass their operands on, so each is needed only if its receiver is.
        if !matches!(data.op, Op::Exit | Op::Repeat | Op::Loop) {
            for &operand in &data.operands {
                self.need_value(operand);
            }
        }
        if data.op.is_construct() {
            // The lists are taken out of `self` for the loop, which changes the rest of it.
            let jumps = std::mem::take(&mut self.jumps);
            for jump in jumps.exits(inst).chain(jumps.repeats(inst)) {
                self.need_inst(jump);
            }
            self.jumps = jumps;
            for &region in &data.regions {
                if let Some(terminator) = module.terminator(region) {
                    self.need_inst(terminator);
                }
            }
        }
        if let Some(target) = data.target() {
            self.need_inst(target);
        }
    }

    /// Marks the instruction that makes a needed value. For a phi, also marks the operands that it
    /// receives.
    fn follow_value(&mut self, module: &Module, value: Value) {
        let (producer, is_result) = match module[value].definition {
            Definition::Result(inst) => (inst, true),
            Definition::Parameter(body) => match self.owner[body] {
                Some(inst) => (inst, false),
                None => return,
            },
            Definition::Constant(_) | Definition::Undefined => return,
        };
        self.need_inst(producer);
        if module[producer].op.is_construct() {
            let jumps = std::mem::take(&mut self.jumps);
            let position = self.position[value] as usize;
            if is_result {
                for exit in jumps.exits(producer) {
                    self.need_value(module[exit].operands[position]);
                }
            } else {
                for sender in jumps.repeats(producer).chain([producer]) {
                    self.need_value(module[sender].operands[position]);
                }
            }
            self.jumps = jumps;
        }
    }

    /// A `bind` marker makes nothing needed, and stays for as long as its value does.
    fn stays(&self, module: &Module, inst: Inst) -> bool {
        let is_there = |value: Value| self.live_values[value] || module.is_constant(value);
        self.live_insts[inst] || (module[inst].op == Op::Bind && is_there(module[inst].operands[0]))
    }

    fn sweep(&self, module: &mut Module, region: Region, context: &mut Context) -> bool {
        let mut insts = std::mem::take(&mut module[region].insts);
        let mut changed = false;
        insts.retain(|&inst| {
            let stays = self.stays(module, inst);
            let is_loop = module[inst].op == Op::Loop;
            if stays && module[inst].op.is_construct() {
                let is_live = |value: Value| self.live_values[value];
                changed |= self.jumps.retain_results(module, inst, is_live);
                if is_loop {
                    changed |= self.jumps.retain_parameters(module, inst, is_live);
                }
                for inner in module[inst].regions.clone() {
                    changed |= self.sweep(module, inner, context);
                }
            } else if is_loop {
                context.remark(module[inst].location.span, || {
                    "removed this loop: nothing uses its work".into()
                });
            }
            changed |= !stays;
            stays
        });
        module[region].insts = insts;
        changed
    }
}
