//! Store-to-load forwarding: gives a load the value that the last store or load at the same address
//! had, where nothing can have changed it.
//!
//! ```text
//! store %p, %x                        store %p, %x
//! %y: float = load %p           =>
//! return %y                           return %x
//! ```
//!
//! This is for what cannot be promoted: arrays with computed indices, globals, and pointer
//! parameters.
//!
//! The walk notes a *sighting* at each load and store, and a clock ticks at each write. Sightings
//! are never erased. One is still good if no write that could reach its address is newer, and the
//! walk is still inside its region.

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

#[derive(Default)]
struct Forwarder {
    /// The last sighting through each pointer.
    sightings: SideTable<Value, Option<Sighting>>,
    /// The regions that the walk is inside.
    is_open: SideTable<Region, bool>,
    clock: u32,
    /// When each variable was last stored to.
    last_write_to: SideTable<Value, u32>,
    /// The last write of any kind. It spoils what was seen through a pointer parameter, which may
    /// point anywhere.
    last_write_to_any: u32,
    /// The last write that may have reached any variable, such as a call or a store through a
    /// pointer parameter.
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
                // A write late in one turn spoils the loads early in the next.
                for inner in module.walk(module[inst].regions[0]) {
                    self.note_write(module, inner);
                }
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
        if module[inst].op == Op::Store {
            let root = module.root_of(module[inst].operands[0]);
            if module.made_by(root, Op::Var).is_some() {
                self.last_write_to[root] = self.clock;
                return;
            }
        }
        self.last_write_to_unknown = self.clock;
    }

    /// Replaces a load whose value is known, and gives true. Otherwise notes the load or store as a
    /// sighting.
    fn access(&mut self, module: &mut Module, region: Region, inst: Inst) -> bool {
        let pointer = module[inst].operands[0];
        if let Some(result) = module[inst].result()
            && let Some(value) = self.contents(module, pointer)
        {
            self.replacements.replace(module, result, value);
            return true;
        }
        let value = match module[inst].result() {
            Some(loaded) => loaded,
            None => module[inst].operands[1],
        };
        self.sightings[pointer] = Some(Sighting {
            value,
            region,
            time: self.clock,
        });
        false
    }

    /// What the pointer holds now, if its last sighting is still good.
    fn contents(&self, module: &Module, pointer: Value) -> Option<Value> {
        let sighting = self.sightings[pointer]?;
        let root = module.root_of(pointer);
        let last_write = match module.made_by(root, Op::Var) {
            Some(_) => self.last_write_to[root].max(self.last_write_to_unknown),
            None => self.last_write_to_any,
        };
        if self.is_open[sighting.region] && sighting.time >= last_write {
            Some(sighting.value)
        } else {
            None
        }
    }
}
