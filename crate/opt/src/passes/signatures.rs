//! Removes the parameters that a function does not use, and the result that no caller does.
//!
//! ```text
//! fn scale(%p: vec2, %unused: float) -> vec2    =>    fn scale(%p: vec2) -> vec2
//! ```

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
    // The call graph leaves out calls in functions that cannot run, and those must still agree with their callee.
    let mut calls_of = SideTable::<Function, Vec<Inst>>::default();
    for inst in module.walk_functions() {
        module[inst]
            .operands
            .iter()
            .for_each(|&operand| is_used[operand] = true);
        module[inst]
            .callee()
            .into_iter()
            .for_each(|callee| calls_of[callee].push(inst));
    }
    let graph = CallGraph::of(module);
    let mut changed = false;
    for function in graph
        .callees_first
        .iter()
        .copied()
        .filter(|&function| !graph.is_root[function])
    {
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
    for name in parameters
        .iter()
        .filter(|&&parameter| !is_used[parameter])
        .filter_map(|&parameter| module.name(parameter))
    {
        context.remark(module[function].location.span, || {
            format!("removed the unused parameter `{name}`")
        });
    }
    module[body]
        .parameters
        .retain(|parameter| is_used[*parameter]);
    drop_operands(module, calls.iter().copied(), &parameters, |parameter| {
        is_used[parameter]
    })
}

fn drop_result(
    module: &mut Module,
    function: Function,
    calls: &[Inst],
    is_used: &SideTable<Value, bool>,
) -> bool {
    if !calls
        .iter()
        .all(|&call| module[call].result().is_some_and(|result| !is_used[result]))
    {
        return false;
    }
    module[function].result = Type::VOID;
    calls.iter().for_each(|&call| module[call].results.clear());
    for inst in module
        .walk(module[function].body)
        .filter(|&inst| module[inst].op == Op::Return)
        .collect::<Vec<_>>()
    {
        module[inst].operands.clear();
    }
    true
}
