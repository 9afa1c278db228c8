//! Gives each loop one of the two shapes that all of naga's languages get right.
//!
//! naga's GLSL and HLSL put a loop's continue block *above* its body, where the body's values are
//! out of reach. So a loop's step is copied to each `continue`, and leaves that block empty:
//!
//! ```text
//! loop {                               loop {
//!   %t = block {                         if %skip {
//!     if %skip { exit 1.0 }                %1 = mul 1.0, %k
//!     exit 2.0                   =>        repeat %1
//!   }                                    }
//!   %next = mul %t, %k                   %2 = mul 2.0, %k
//!   repeat %next                         repeat %2
//! }                                    }
//! ```
//!
//! A loop that [counts](counted) then gets a step again, which needs only its counter. And since
//! WGSL refuses a loop with no way out, an endless one gets `if false { exit }`.

mod counted;

pub use counted::{counted_step, counted_test};

use crate::analysis::Jumps;
use crate::copy::Copier;
use crate::rewrite::{bodies, take_insts};
use crate::{Context, Pass};
use shaderscope_ir::{Builder, Inst, Module, Op, Region, SideTable, Value, Values};

pub const PASS: Pass = Pass {
    name: "shape-loops",
    help: "Shapes loops so that WGSL, GLSL, HLSL and MSL can all say them",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    let loops: Vec<Inst> = module
        .walk_functions()
        .filter(|&inst| module[inst].op == Op::Loop)
        .collect();
    if loops.is_empty() {
        return false;
    }
    let mut changed = false;
    let mut copier = Copier::default();
    for &the_loop in &loops {
        changed |= copy_step_to_continues(module, the_loop, &mut copier);
    }
    let jumps = Jumps::of(module);
    let mut old_steps_and_tests = SideTable::<Value, bool>::default();
    for &the_loop in &loops {
        if jumps.exits(the_loop).next().is_none() {
            changed |= add_way_out(module, the_loop);
        } else if let Some(counted) = counted::recognize(module, &jumps, the_loop) {
            for value in counted.reshape(module) {
                old_steps_and_tests[value] = true;
            }
            changed = true;
        }
    }
    drop_if_unused(module, old_steps_and_tests);
    changed
}

/// The only `block` that `legal-exits` leaves is a loop's body, and what follows it is the step.
fn copy_step_to_continues(module: &mut Module, the_loop: Inst, copier: &mut Copier) -> bool {
    let body = module[the_loop].regions[0];
    let Some(position) = module[body]
        .insts
        .iter()
        .position(|&inst| module[inst].op == Op::Block)
    else {
        return false;
    };
    let step = module[body].insts.split_off(position + 1);
    let block = module[body].insts.remove(position);
    let inside = take_insts(module, module[block].regions[0]);
    module[body].insts.extend(inside);

    for region in regions_within(module, body) {
        let Some(exit) = module.terminator(region) else {
            continue;
        };
        if module[exit].target() == Some(block) {
            module[region].insts.pop();
            for (&result, &operand) in module[block].results.iter().zip(&module[exit].operands) {
                copier.substitute(result, operand);
            }
            copier.copy(module, &step, region, &mut |_, location| location);
        }
    }
    true
}

/// A region, and all the regions inside it.
pub fn regions_within(module: &Module, region: Region) -> Vec<Region> {
    let mut regions = vec![region];
    for inst in module.walk(region) {
        regions.extend(&module[inst].regions);
    }
    regions
}

/// Starts a loop that has no `exit` with `if false { exit }`, unless a `return` leaves it.
fn add_way_out(module: &mut Module, the_loop: Inst) -> bool {
    let body = module[the_loop].regions[0];
    if module.walk(body).any(|inst| module[inst].op == Op::Return) {
        return false;
    }
    let rest = take_insts(module, body);
    let never = module.bool(false);
    let mut results = Values::new();
    for result in module[the_loop].results.clone() {
        results.push(module.undefined(module.ty(result)));
    }
    let location = module[the_loop].location;
    let mut builder = Builder::at(module, body, location);
    let (guard, then, otherwise) = builder.begin_if(never);
    builder.within(then, |builder| builder.exit(the_loop, &results));
    builder.within(otherwise, |builder| builder.exit(guard, &[]));
    module[body].insts.extend(rest);
    true
}

/// Removes the instructions that make the marked values, unless something still uses them.
fn drop_if_unused(module: &mut Module, mut is_unused: SideTable<Value, bool>) {
    // Backwards, so that a use by an instruction that goes does not count.
    for inst in module
        .walk_functions()
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
    {
        if module[inst]
            .result()
            .is_none_or(|result| !is_unused[result])
        {
            for &operand in &module[inst].operands {
                if is_unused[operand] {
                    is_unused[operand] = false;
                }
            }
        }
    }
    for body in bodies(module) {
        for region in regions_within(module, body) {
            let mut insts = std::mem::take(&mut module[region].insts);
            insts.retain(|&inst| {
                module[inst]
                    .result()
                    .is_none_or(|result| !is_unused[result])
            });
            module[region].insts = insts;
        }
    }
}
