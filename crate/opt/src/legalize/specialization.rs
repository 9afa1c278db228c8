//! Moves what is computed from specialization constants into the functions, since naga reads no
//! `OpSpecConstantOp`.
//!
//! ```text
//! %n: int [SpecId(0)] = specialization 8          %n: int [SpecId(0)] = specialization 8
//! %twice: int = mul %n, 2                   =>    fn f() -> int {
//! fn f() -> int { return %twice }                   %twice: int = mul %n, 2
//!                                                   return %twice
//!                                                 }
//! ```
//!
//! The constants themselves become WGSL's `override`s. Those that size an array or a workgroup are
//! fixed at their defaults instead, which is what naga makes of a specialization constant without
//! an id.

use super::globals;
use crate::rewrite::{Replacements, take_insts};
use crate::{Context, Pass};
use rustc_hash::FxHashSet;
use shaderscope_ir::spirv::ExecutionMode as Mode;
use shaderscope_ir::{
    ArrayLength, Detail, Effect, ExecutionMode, Function, Inst, InstData, Module, Op, Operand,
    TypeKind, Value, Values, leave_to_full_module,
};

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
    leave_to_full_module();
    let fixed_constants = fix_sizing_constants(module);
    let fixed_workgroups = fix_workgroup_sizes(module);
    // What a size or an opaque global still needs has to stay, for naga to refuse.
    let pinned = needed_outside_functions(module);
    let is_computed = |module: &Module, inst: Inst| {
        module[inst].op.effect() == Effect::Pure && !pinned.contains(&module[inst].results[0])
    };
    let region = module.globals;
    if !module.walk(region).any(|inst| is_computed(module, inst)) {
        return fixed_constants || fixed_workgroups;
    }
    let (computed, rest): (Vec<_>, _) = take_insts(module, region)
        .into_iter()
        .partition(|&inst| is_computed(module, inst));
    module[region].insts = rest;

    // A global that starts at such a value gets it from a store at the start of each entry point.
    for variable in module[region].insts.clone() {
        let Some(&initializer) = module[variable].operands.first() else {
            continue;
        };
        if !module
            .producer(initializer)
            .is_some_and(|inst| computed.contains(&inst))
        {
            continue;
        }
        module[variable].operands.clear();
        let pointer = module[variable].results[0];
        for entry in module.entry_points.clone() {
            globals::at_start(module, entry.function, |builder| {
                builder.store(pointer, initializer)
            });
        }
    }
    for function in module.function_order.clone() {
        compute_in(module, function, &computed);
    }
    true
}

/// Copies to the start of the function those of the `computed` globals that it needs.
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
    for inst in insts {
        copies.update_operands(module, inst);
    }
}

/// The globals that sizes and opaque globals are computed from.
fn needed_outside_functions(module: &Module) -> FxHashSet<Value> {
    let mut needed = FxHashSet::default();
    for (_, kind) in module.types.iter() {
        if let TypeKind::Array { length, .. } = kind
            && let ArrayLength::Specialized(length) = length
        {
            needed.insert(length);
        }
    }
    for mode in module.entry_points.iter().flat_map(|entry| &entry.modes) {
        for operand in &mode.operands {
            if let Operand::Global(value) = *operand {
                needed.insert(value);
            }
        }
    }
    for &inst in module[module.globals].insts.iter().rev() {
        let inst = &module[inst];
        if inst.op == Op::Opaque || inst.result().is_some_and(|result| needed.contains(&result)) {
            needed.extend(&inst.operands);
        }
    }
    needed
}

/// Fixes at their defaults the globals that are needed outside functions, by taking their ids away.
fn fix_sizing_constants(module: &mut Module) -> bool {
    let sizing = needed_outside_functions(module);
    let mut insts = module[module.globals].insts.clone();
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
            data.op = Op::Specialization;
            data.operands = [default].into();
            data.detail = Detail::None;
        }
        module.set_decorations(result, Vec::new());
    }
    !insts.is_empty()
}

/// Writes each workgroup size that is given by ids as plain numbers.
fn fix_workgroup_sizes(module: &mut Module) -> bool {
    let mut entry_points = std::mem::take(&mut module.entry_points);
    let mut changed = false;
    for mode in entry_points.iter_mut().flat_map(|entry| &mut entry.modes) {
        if mode.mode != Mode::LocalSizeId {
            continue;
        }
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
