//! Moves a private global into the one entry point that uses it, where it can be promoted like any
//! local.
//!
//! ```text
//! %seed: ptr<Private, float> = var          fn main() {
//! fn main() {                         =>      %seed: ptr<float> = var
//!   store %seed, 1.0                          store %seed, 1.0
//! ```
//!
//! That is sound because an entry point that nothing calls runs once for each invocation, so its
//! locals live as long as a private global does. And a load of a global that nothing writes becomes
//! its initial value.

use crate::analysis::{CallGraph, Usages, initial_value};
use crate::rewrite::{Action, retain_globals, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Builder, Function, Indices, Inst, Module, Op, SideTable, Value};

pub const PASS: Pass = Pass {
    name: "localize",
    help: "Makes a private global a local of the entry point that uses it",
    run,
};

/// The functions that use a variable.
#[derive(Clone, Copy, Default, PartialEq)]
enum Users {
    #[default]
    None,
    One(Function),
    Several,
}

fn run(module: &mut Module, _: &mut Context) -> bool {
    let is_private = |&global: &Value| module.storage_class(global) == Some(StorageClass::Private);
    let mut privates: Vec<Value> = module.global_variables().filter(is_private).collect();
    if privates.is_empty() {
        return false;
    }
    let usages = Usages::of(module);
    privates.retain(|&global| !usages[global].escapes && !module.is_linked(global));
    let (written, unwritten): (Vec<_>, Vec<_>) = privates
        .into_iter()
        .partition(|&global| usages[global].is_written);
    let has_read = read_constants(module, &unwritten);
    let has_moved = move_into_entry_points(module, &written);
    has_read || has_moved
}

/// Replaces the loads of these globals, which nothing writes.
fn read_constants(module: &mut Module, globals: &[Value]) -> bool {
    if globals.is_empty() {
        return false;
    }
    let mut is_constant = SideTable::<Value, bool>::default();
    for &global in globals {
        let pointee = module.types.pointee(module.ty(global));
        is_constant[global] = pointee.is_some_and(|ty| module.types.is_data(ty));
    }
    rewrite(module, |builder, inst| {
        let data = &builder.module[inst];
        if data.op == Op::Load && is_constant[builder.module.root_of(data.operands[0])] {
            read_constant(builder, inst).into()
        } else {
            Action::Keep
        }
    })
}

/// The part of the initial value that the load reads, if all its indices are constants in range.
fn read_constant(builder: &mut Builder, load: Inst) -> Option<Value> {
    let module = &mut *builder.module;
    let mut pointer = module[load].operands[0];
    let mut path = Indices::new();
    while let Some(access) = module.made_by(pointer, Op::Access) {
        let indices: Indices = access.operands[1..]
            .iter()
            .map(|&index| module.as_index(index))
            .collect::<Option<_>>()?;
        path.insert_from_slice(0, &indices);
        pointer = access.operands[0];
    }
    let whole = initial_value(module, module.producer(pointer)?);
    module.types.part_at(module.ty(whole), &path)?;
    if path.is_empty() {
        Some(whole)
    } else {
        Some(builder.extract(whole, &path))
    }
}

fn move_into_entry_points(module: &mut Module, globals: &[Value]) -> bool {
    let mut users = SideTable::<Value, Users>::default();
    for &function in &module.function_order {
        for inst in module.walk(module[function].body) {
            // These globals do not escape, so they are only ever a first operand.
            let Some(&operand) = module[inst].operands.first() else {
                continue;
            };
            let is_first = [Users::None, Users::One(function)].contains(&users[operand]);
            users[operand] = if is_first {
                Users::One(function)
            } else {
                Users::Several
            };
        }
    }
    let graph = CallGraph::of(module);
    let mut moved = SideTable::<Value, bool>::default();
    let mut changed = false;
    for index in 0..module.entry_points.len() {
        let function = module.entry_points[index].function;
        let is_its_own =
            |&&global: &&Value| users[global] == Users::One(function) && !moved[global];
        let own: Vec<Value> = globals.iter().filter(is_its_own).copied().collect();
        if own.is_empty() || !graph.calls_of[function].is_empty() {
            continue;
        }
        let body = module[function].body;
        let vars: Vec<Inst> = own
            .iter()
            .filter_map(|&global| module.producer(global))
            .collect();
        module[body].insts.splice(0..0, vars);
        for global in own {
            moved[global] = true;
        }
        change_class(module, function, &moved);
        changed = true;
    }
    retain_globals(module, |_, global| !moved[global]);
    changed
}

/// Gives every pointer into a moved variable the class `Function`, which is part of its type.
fn change_class(module: &mut Module, function: Function, moved: &SideTable<Value, bool>) {
    let results = module
        .walk(module[function].body)
        .filter_map(|inst| module[inst].result());
    let pointers: Vec<Value> = results
        .filter(|&result| moved[module.root_of(result)])
        .collect();
    for pointer in pointers {
        if let Some(pointee) = module.types.pointee(module.ty(pointer)) {
            module[pointer].ty = module.types.pointer(StorageClass::Function, pointee);
        }
    }
}
