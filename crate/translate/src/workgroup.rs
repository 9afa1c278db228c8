//! Tells WGSL's uniformity analysis which values are the same for a whole workgroup, in ways that SPIR-V has no need
//! of. A barrier may then stand under a branch on them.

use super::inner_blocks;
use naga::{
    AddressSpace, Binding, Block, BuiltIn, EntryPoint, Expression, Function, FunctionArgument,
    GlobalVariable, Handle, LocalVariable, Module, Span, Statement,
};
use shaderscope_ir::leave_to_full_module;

/// naga copies each built-in into a private variable, and WGSL never counts what is read from one as uniform. So the
/// workgroup's id and the sizes that hold for all of it also reach the entry point's function as arguments.
pub fn pass_uniform_built_ins(module: &mut Module) {
    let callees: Vec<_> = module.entry_points.iter().flat_map(callee).collect();
    for entry in &mut module.entry_points {
        let is_its_own = |called: &Handle<Function>| {
            callees.iter().filter(|&other| other == called).count() == 1
        };
        let Some(called) = callee(entry).filter(is_its_own) else {
            continue;
        };
        let copies: Vec<_> = entry
            .function
            .body
            .iter()
            .filter_map(|each| uniform_copy(&entry.function, each))
            .collect();
        for (global, value) in copies {
            take_as_argument(
                &mut module.functions[called],
                global,
                &module.global_variables[global],
            );
            for statement in entry.function.body.iter_mut() {
                if let Statement::Call { arguments, .. } = statement {
                    arguments.push(value);
                }
            }
        }
    }
}

fn callee(entry: &EntryPoint) -> Option<Handle<Function>> {
    entry
        .function
        .body
        .iter()
        .find_map(|statement| match *statement {
            Statement::Call { function, .. } => Some(function),
            _ => None,
        })
}

/// The variable and the value, where the statement copies such a built-in.
fn uniform_copy(
    wrapper: &Function,
    statement: &Statement,
) -> Option<(Handle<GlobalVariable>, Handle<Expression>)> {
    let &Statement::Store { pointer, value } = statement else {
        return None;
    };
    let (&Expression::GlobalVariable(global), &Expression::FunctionArgument(position)) =
        (&wrapper.expressions[pointer], &wrapper.expressions[value])
    else {
        return None;
    };
    let binding = &wrapper.arguments[position as usize].binding;
    matches!(
        binding,
        Some(Binding::BuiltIn(
            BuiltIn::WorkGroupId
                | BuiltIn::NumWorkGroups
                | BuiltIn::SubgroupSize
                | BuiltIn::NumSubgroups
        ))
    )
    .then_some((global, value))
}

fn take_as_argument(
    function: &mut Function,
    global: Handle<GlobalVariable>,
    variable: &GlobalVariable,
) {
    let name = variable.name.clone();
    let ty = variable.ty;
    let local = function.local_variables.append(
        LocalVariable {
            name: name.clone(),
            ty,
            init: None,
        },
        Span::UNDEFINED,
    );
    for (_, expression) in function.expressions.iter_mut() {
        if *expression == Expression::GlobalVariable(global) {
            *expression = Expression::LocalVariable(local);
        }
    }
    let [pointer, value] = [
        Expression::LocalVariable(local),
        Expression::FunctionArgument(function.arguments.len() as u32),
    ]
    .map(|expression| function.expressions.append(expression, Span::UNDEFINED));
    function.arguments.push(FunctionArgument {
        name,
        ty,
        binding: None,
    });
    function.body.splice(
        0..0,
        Block::from_vec(vec![Statement::Store { pointer, value }]),
    );
}

/// A load of a shared scalar, with a barrier before and after it, becomes the `workgroupUniformLoad` that means just
/// that. The pass `uniform-barriers` writes such loads.
pub fn use_uniform_loads(module: &mut Module) {
    let Module {
        functions,
        global_variables,
        types,
        ..
    } = module;
    if global_variables
        .iter()
        .all(|(_, global)| global.space != AddressSpace::WorkGroup)
    {
        return;
    }
    leave_to_full_module();
    for (
        _,
        Function {
            body, expressions, ..
        },
    ) in functions.iter_mut()
    {
        let mut pending = vec![body];
        while let Some(block) = pending.pop() {
            let mut at = 0;
            while let Some(statements) = block.get(at..at + 3) {
                if let Some(result) = load_between_barriers(statements)
                    && let Expression::Load { pointer } = expressions[result]
                    && let Expression::GlobalVariable(global) = expressions[pointer]
                    && let GlobalVariable {
                        space: AddressSpace::WorkGroup,
                        ty,
                        ..
                    } = global_variables[global]
                    && matches!(types[ty].inner, naga::TypeInner::Scalar(_))
                {
                    expressions[result] = Expression::WorkGroupUniformLoadResult { ty };
                    block.splice(
                        at..at + 3,
                        Block::from_vec(vec![Statement::WorkGroupUniformLoad { pointer, result }]),
                    );
                }
                at += 1;
            }
            pending.extend(block.iter_mut().flat_map(inner_blocks));
        }
    }
}

fn load_between_barriers(statements: &[Statement]) -> Option<Handle<Expression>> {
    let [
        Statement::ControlBarrier(before),
        Statement::Emit(range),
        Statement::ControlBarrier(after),
    ] = statements
    else {
        return None;
    };
    let (first, last) = range.first_and_last()?;
    let is_plain = *before == naga::Barrier::WORK_GROUP && *after == naga::Barrier::WORK_GROUP;
    if is_plain && first == last {
        Some(first)
    } else {
        None
    }
}
