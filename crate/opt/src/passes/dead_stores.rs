//! Dead store elimination: removes stores that nothing can read.
//!
//! ```text
//! store %p, 1.0                 =>
//! store %p, 2.0                       store %p, 2.0
//! ```
//!
//! That is any store to a variable that is never loaded, and one that the same region overwrites
//! before anything could read it. Memory that other invocations see is left alone.

use super::forward::is_private_access;
use crate::analysis::Usages;
use crate::rewrite::bodies;
use crate::{Context, Pass};
use rustc_hash::FxHashSet;
use shaderscope_ir::{Effect, Inst, Module, Op, Region, Value};

pub const PASS: Pass = Pass {
    name: "dead-stores",
    help: "Removes stores that are overwritten or never read",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    if !module
        .walk_functions()
        .any(|inst| is_private_store(module, inst))
    {
        return false;
    }
    let usages = Usages::of(module);
    let mut changed = false;
    for body in bodies(module) {
        changed |= sweep(module, body, &usages);
    }
    changed
}

fn is_private_store(module: &Module, inst: Inst) -> bool {
    module[inst].op == Op::Store && is_private_access(module, inst)
}

fn is_never_read(module: &Module, pointer: Value, usages: &Usages) -> bool {
    let root = module.root_of(pointer);
    module.made_by(root, Op::Var).is_some()
        && !(usages[root].is_read || usages[root].escapes || module.is_linked(root))
}

/// Goes through the region backward, remembering the addresses that are about to be overwritten.
/// Gives whether it removed a store.
fn sweep(module: &mut Module, region: Region, usages: &Usages) -> bool {
    let mut insts = std::mem::take(&mut module[region].insts);
    let mut overwritten = FxHashSet::<Value>::default();
    let mut changed = false;
    insts.reverse();
    insts.retain(|&inst| {
        if is_private_store(module, inst) {
            let pointer = module[inst].operands[0];
            let is_dead = is_never_read(module, pointer, usages) || !overwritten.insert(pointer);
            changed |= is_dead;
            return !is_dead;
        }
        let may_read = matches!(
            module[inst].op.effect(),
            Effect::Read | Effect::Write | Effect::Construct
        );
        if may_read && !overwritten.is_empty() {
            overwritten = FxHashSet::default();
        }
        for inner in module[inst].regions.clone() {
            changed |= sweep(module, inner, usages);
        }
        true
    });
    insts.reverse();
    module[region].insts = insts;
    changed
}
