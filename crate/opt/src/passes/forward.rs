//! Gives a load the value that the last store or load at the same address had, where nothing can have changed it.
//!
//! ```text
//! store %p, %x                        store %p, %x
//! %y: float = load %p           =>
//! return %y                           return %x
//! ```
//!
//! This is for what cannot be promoted: arrays with computed indices, globals, and pointer parameters.

use crate::rewrite::{Replacements, bodies, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Detail, Effect, Inst, Module, Op, Region, SideTable, Value};

pub const PASS: Pass = Pass {
    name: "forward",
    help: "Reuses a stored or loaded value instead of loading it again",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut forwarder = Forwarder::default();
    for body in bodies(module) {
        forwarder.region(module, body);
    }
    forwarder.changed
}

/// What a pointer was seen to hold, where and when.
#[derive(Clone, Copy)]
struct Sighting {
    value: Value,
    region: Region,
    time: u32,
}

/// Nothing is ever struck out: a sighting is good if it is newer than every write that could have spoiled it.
#[derive(Default)]
struct Forwarder {
    sightings: SideTable<Value, Option<Sighting>>,
    is_open: SideTable<Region, bool>,
    clock: u32,
    last_write_to: SideTable<Value, u32>,
    /// A pointer parameter may point into any variable, and a call may write to any.
    last_write_to_any: u32,
    last_write_to_unknown: u32,
    replacements: Replacements,
    changed: bool,
}

/// Whether this is a plain load or store of memory that no other invocation can touch.
pub(super) fn is_private_access(module: &Module, inst: Inst) -> bool {
    let data = &module[inst];
    matches!(data.op, Op::Load | Op::Store)
        && data.detail == Detail::None
        && matches!(
            module.storage_class(data.operands[0]),
            Some(StorageClass::Function | StorageClass::Private)
        )
}

impl Forwarder {
    fn region(&mut self, module: &mut Module, region: Region) {
        self.is_open[region] = true;
        for inst in take_insts(module, region) {
            self.replacements.update_operands(module, inst);
            self.note_write(module, inst);
            if is_private_access(module, inst) && self.access(module, region, inst) {
                self.changed = true;
                continue;
            }
            module[region].insts.push(inst);
            if module[inst].op == Op::Loop {
                // The end of one turn comes before the start of the next.
                module
                    .walk(module[inst].regions[0])
                    .for_each(|inner| self.note_write(module, inner));
            }
            for inner in module[inst].regions.clone() {
                self.region(module, inner);
            }
        }
        self.is_open[region] = false;
    }

    fn note_write(&mut self, module: &Module, inst: Inst) {
        if module[inst].op.effect() != Effect::Write {
            return;
        }
        self.clock += 1;
        self.last_write_to_any = self.clock;
        let root = (module[inst].op == Op::Store).then(|| module.root_of(module[inst].operands[0]));
        match root.filter(|&root| module.made_by(root, Op::Var).is_some()) {
            Some(variable) => self.last_write_to[variable] = self.clock,
            None => self.last_write_to_unknown = self.clock,
        }
    }

    /// Gives whether the instruction can go.
    fn access(&mut self, module: &mut Module, region: Region, inst: Inst) -> bool {
        let pointer = module[inst].operands[0];
        if let (Some(result), Some(value)) = (module[inst].result(), self.contents(module, pointer))
        {
            self.replacements.replace(module, result, value);
            return true;
        }
        let value = module[inst]
            .result()
            .unwrap_or_else(|| module[inst].operands[1]);
        self.sightings[pointer] = Some(Sighting {
            value,
            region,
            time: self.clock,
        });
        false
    }

    fn contents(&self, module: &Module, pointer: Value) -> Option<Value> {
        let sighting = self.sightings[pointer]?;
        let root = module.root_of(pointer);
        let last_write = match module.made_by(root, Op::Var) {
            Some(_) => self.last_write_to[root].max(self.last_write_to_unknown),
            None => self.last_write_to_any,
        };
        (self.is_open[sighting.region] && sighting.time >= last_write).then_some(sighting.value)
    }
}
