//! Moves what is computed from specialization constants into the functions, since naga reads no `OpSpecConstantOp`.
//!
//! The constants themselves become WGSL's `override`s. Those that size an array or a workgroup are fixed
//! at their defaults instead, which is what naga makes of a specialization constant without an id.

use super::globals;
use crate::rewrite::{Replacements, take_insts};
use crate::{Context, Pass};
use rustc_hash::FxHashSet;
use shaderscope_ir::spirv::ExecutionMode as Mode;
use shaderscope_ir::*;

pub const PASS: Pass = Pass {
    name: "sink-specializations",
    help: "Computes in each function what follows from specialization constants",
    run,
};

fn run(module: &mut Module, _: &mut Context) -> bool {
    let has_work = |&inst: &Inst| module[inst].op != Op::Var;
    let sizes_by_id = module
        .entry_points
        .iter()
        .flat_map(|entry| &entry.modes)
        .any(|mode| mode.mode == Mode::LocalSizeId);
    if !sizes_by_id && !module[module.globals].insts.iter().any(has_work) {
        return false;
    }
    let fixed_sizes = fix_sizing_constants(module) | fix_workgroup_sizes(module);
    // What has no default that we can compute stays, for the translation to refuse.
    let pinned = needed_outside_functions(module);
    let is_computed = |module: &Module, inst: Inst| {
        module[inst].op.effect() == Effect::Pure && !pinned.contains(&module[inst].results[0])
    };
    let region = module.globals;
    if !module.walk(region).any(|inst| is_computed(module, inst)) {
        return fixed_sizes;
    }
    let (computed, rest): (Vec<_>, _) = take_insts(module, region)
        .into_iter()
        .partition(|&inst| is_computed(module, inst));
    module[region].insts = rest;

    let initialized = |&inst: &Inst| {
        let initializer = *module[inst].operands.first()?;
        computed
            .contains(&module.producer(initializer)?)
            .then_some((inst, initializer))
    };
    for (variable, initializer) in module[region]
        .insts
        .iter()
        .filter_map(initialized)
        .collect::<Vec<_>>()
    {
        module[variable].operands.clear();
        let pointer = module[variable].results[0];
        for entry in module.entry_points.clone() {
            globals::at_start(module, entry.function, |builder| {
                builder.store(pointer, initializer)
            });
        }
    }
    module
        .function_order
        .clone()
        .into_iter()
        .for_each(|function| compute_in(module, function, &computed));
    true
}

fn compute_in(module: &mut Module, function: Function, computed: &[Inst]) {
    let insts: Vec<Inst> = module.walk(module[function].body).collect();
    let mut needed: FxHashSet<Value> = insts
        .iter()
        .flat_map(|&inst| module[inst].operands.clone())
        .collect();
    for inst in computed.iter().rev().map(|&inst| &module[inst]) {
        if needed.contains(&inst.results[0]) {
            needed.extend(&inst.operands);
        }
    }
    let mut copies = Replacements::default();
    globals::at_start(module, function, |builder| {
        for &inst in computed {
            let InstData {
                op,
                operands,
                results,
                detail,
                ..
            } = builder.module[inst].clone();
            if needed.contains(&results[0]) {
                let operands: Values = operands
                    .iter()
                    .map(|&operand| copies.resolve(operand))
                    .collect();
                let copy = builder.typed(op, builder.ty(results[0]), &operands, detail);
                copies.replace(builder.module, results[0], copy);
            }
        }
    });
    insts
        .into_iter()
        .for_each(|inst| copies.update_operands(module, inst));
}

/// The globals that sizes and opaque globals are computed from.
fn needed_outside_functions(module: &Module) -> FxHashSet<Value> {
    let lengths = module.types.iter().filter_map(|(_, kind)| match kind {
        TypeKind::Array {
            length: ArrayLength::Specialized(length),
            ..
        } => Some(length),
        _ => None,
    });
    let modes = module
        .entry_points
        .iter()
        .flat_map(|entry| &entry.modes)
        .flat_map(|mode| &mode.operands);
    let sides = modes.filter_map(|operand| {
        if let Operand::Global(side) = *operand {
            Some(side)
        } else {
            None
        }
    });
    let mut needed: FxHashSet<Value> = lengths.chain(sides).collect();
    for inst in module[module.globals]
        .insts
        .iter()
        .rev()
        .map(|&inst| &module[inst])
    {
        if inst.op == Op::Opaque || inst.result().is_some_and(|result| needed.contains(&result)) {
            needed.extend(&inst.operands);
        }
    }
    needed
}

fn fix_sizing_constants(module: &mut Module) -> bool {
    let (sizing, mut insts) = (
        needed_outside_functions(module),
        module[module.globals].insts.clone(),
    );
    insts.retain(|&inst| {
        module[inst]
            .result()
            .is_some_and(|result| sizing.contains(&result))
    });
    let mut defaults = Replacements::default();
    for &inst in &insts {
        let result = module[inst].results[0];
        defaults.update_operands(module, inst);
        let computed = module
            .evaluate(inst)
            .map(|components| module.constant(module.ty(result), &components));
        let default = computed.unwrap_or_else(|| module.default_of(result));
        if module.is_constant(default) {
            defaults.replace(module, result, default);
        }
        // Only a scalar can be a specialization constant. A vector is now made of plain constants.
        if computed.is_some() && module.ty(result).lanes() == Some(1) {
            let data = &mut module[inst];
            (data.op, data.operands, data.detail) =
                (Op::Specialization, [default].into(), Detail::None);
        }
        module.set_decorations(result, Vec::new());
    }
    !insts.is_empty()
}

fn fix_workgroup_sizes(module: &mut Module) -> bool {
    let mut entry_points = std::mem::take(&mut module.entry_points);
    let mut changed = false;
    for mode in entry_points
        .iter_mut()
        .flat_map(|entry| &mut entry.modes)
        .filter(|mode| mode.mode == Mode::LocalSizeId)
    {
        let default = |side: &Operand| {
            let &Operand::Global(side) = side else {
                return None;
            };
            module
                .as_index(module.default_of(side))
                .map(Operand::Literal)
        };
        if let Some(operands) = mode.operands.iter().map(default).collect() {
            *mode = ExecutionMode {
                mode: Mode::LocalSize,
                operands,
            };
            changed = true;
        }
    }
    module.entry_points = entry_points;
    changed
}
