//! Dead argument elimination: removes the parameters that a function does not use, and a result
//! that no caller uses.
//!
//! ```text
//! fn scale(%p: vec2, %unused: float) -> vec2    =>    fn scale(%p: vec2) -> vec2
//! ```
//!
//! A function that code we cannot see may call, such as an entry point, keeps its signature.

use crate::analysis::{CallGraph, drop_operands};
use crate::{Context, Pass};
use shaderscope_ir::{Function, Inst, Module, Op, SideTable, Type, Value};

pub const PASS: Pass = Pass {
    name: "signatures",
    help: "Removes unused parameters and results of functions",
    run,
};

fn run(module: &mut Module, context: &mut Context) -> bool {
    if module.function_order.len() == 1 {
        return false;
    }
    let mut is_used = SideTable::<Value, bool>::default();
    // The call graph leaves out calls in functions that cannot run, and those must still agree with
    // their callee.
    let mut calls_of = SideTable::<Function, Vec<Inst>>::default();
    for inst in module.walk_functions() {
        for &operand in &module[inst].operands {
            is_used[operand] = true;
        }
        if let Some(callee) = module[inst].callee() {
            calls_of[callee].push(inst);
        }
    }
    let graph = CallGraph::of(module);
    let mut changed = false;
    for &function in &graph.callees_first {
        if graph.is_root[function] {
            continue;
        }
        changed |= drop_parameters(module, function, &calls_of[function], &is_used, context);
        changed |= drop_result(module, function, &calls_of[function], &is_used);
    }
    changed
}

fn drop_parameters(
    module: &mut Module,
    function: Function,
    calls: &[Inst],
    is_used: &SideTable<Value, bool>,
    context: &mut Context,
) -> bool {
    let body = module[function].body;
    let parameters = module[body].parameters.clone();
    for &parameter in &parameters {
        if !is_used[parameter]
            && let Some(name) = module.name(parameter)
        {
            context.remark(module[function].location.span, || {
                format!("removed the unused parameter `{name}`")
            });
        }
    }
    let keep = |parameter: Value| is_used[parameter];
    module[body].parameters.retain(|parameter| keep(*parameter));
    drop_operands(module, calls.iter().copied(), &parameters, keep)
}

fn drop_result(
    module: &mut Module,
    function: Function,
    calls: &[Inst],
    is_used: &SideTable<Value, bool>,
) -> bool {
    let ignores_result =
        |&call: &Inst| module[call].result().is_some_and(|result| !is_used[result]);
    if !calls.iter().all(ignores_result) {
        return false;
    }
    module[function].result = Type::VOID;
    for &call in calls {
        module[call].results.clear();
    }
    let insts = module.walk(module[function].body);
    let returns: Vec<Inst> = insts
        .filter(|&inst| module[inst].op == Op::Return)
        .collect();
    for inst in returns {
        module[inst].operands.clear();
    }
    true
}
