//! Removes what has no bearing on anything that the shader does.
//!
//! ```text
//! %unused: float = sin %x                =>
//! %y: float = cos %x                           %y: float = cos %x
//! return %y                                    return %y
//! ```
//!
//! Everything is taken as dead until shown to be needed, starting from stores, returns and the like. So a value that
//! only feeds its own next turn of a loop goes, and so does a whole loop whose results nobody reads.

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
    let mut sweep = |body| liveness.sweep(module, body, context);
    let mut changed = false;
    for body in liveness.bodies.iter().copied() {
        changed |= sweep(body);
    }
    changed
}

#[derive(Default)]
struct Liveness {
    bodies: Vec<Region>,
    jumps: Jumps,
    /// The construct that holds each instruction, and the loop that each body belongs to.
    parent: SideTable<Inst, Option<Inst>>,
    loop_of: SideTable<Region, Option<Inst>>,
    /// Each result's and each loop parameter's place among its fellows.
    position: SideTable<Value, u32>,
    /// Functions that do nothing but give a result.
    is_pure: SideTable<Function, bool>,
    live_insts: SideTable<Inst, bool>,
    live_values: SideTable<Value, bool>,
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
            module
                .terminator(body)
                .into_iter()
                .for_each(|inst| liveness.need_inst(inst));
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

    fn survey(&mut self, module: &Module, region: Region, parent: Option<Inst>) {
        for &inst in &module[region].insts {
            let data = &module[inst];
            self.parent[inst] = parent;
            self.jumps.record(module, inst);
            for &inner in &data.regions {
                self.survey(module, inner, Some(inst));
                self.loop_of[inner] = Some(inst);
                self.number(&module[inner].parameters);
            }
            if data.op.is_construct() {
                self.number(&data.results);
            }
            // Nothing follows a loop without an exit, so there would be nothing to run in its place.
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
        if !std::mem::replace(&mut self.live_insts[inst], true) {
            self.pending.push(Need::Inst(inst));
        }
    }

    fn need_value(&mut self, value: Value) {
        if !std::mem::replace(&mut self.live_values[value], true) {
            self.pending.push(Need::Value(value));
        }
    }

    fn follow_inst(&mut self, module: &Module, inst: Inst) {
        let data = &module[inst];
        if let Some(parent) = self.parent[inst] {
            self.need_inst(parent);
        }
        // These pass their operands on, so each is needed only if its receiver is.
        if !matches!(data.op, Op::Exit | Op::Repeat | Op::Loop) {
            data.operands
                .iter()
                .for_each(|&operand| self.need_value(operand));
        }
        if data.op.is_construct() {
            let jumps = std::mem::take(&mut self.jumps);
            let endings = data
                .regions
                .iter()
                .filter_map(|&region| module.terminator(region));
            jumps
                .exits(inst)
                .chain(jumps.repeats(inst))
                .chain(endings)
                .for_each(|jump| self.need_inst(jump));
            self.jumps = jumps;
        }
        if let Some(target) = data.target() {
            self.need_inst(target);
        }
    }

    fn follow_value(&mut self, module: &Module, value: Value) {
        let (producer, is_result) = match module[value].definition {
            Definition::Result(inst) => (inst, true),
            Definition::Parameter(body) => match self.loop_of[body] {
                Some(inst) => (inst, false),
                None => return,
            },
            Definition::Constant(_) | Definition::Undefined => return,
        };
        self.need_inst(producer);
        if module[producer].op.is_construct() {
            let jumps = std::mem::take(&mut self.jumps);
            let position = self.position[value] as usize;
            let mut need_operand =
                |sender: Inst| self.need_value(module[sender].operands[position]);
            match is_result {
                true => jumps.exits(producer).for_each(&mut need_operand),
                false => jumps
                    .repeats(producer)
                    .chain([producer])
                    .for_each(&mut need_operand),
            }
            self.jumps = jumps;
        }
    }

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
                changed |= self
                    .jumps
                    .retain_results(module, inst, |result| self.live_values[result]);
                changed |= is_loop
                    && self
                        .jumps
                        .retain_parameters(module, inst, |parameter| self.live_values[parameter]);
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
