//! Gives a function a copy for each global that it is called with, where the target cannot pass one:
//! a buffer, shared memory, a storage image, or in SkSL a texture.
//!
//! ```text
//! fn first(p: ptr<storage, array<f32>>) -> f32 { return p[0]; }     float first() { return data[0]; }
//! first(&data)                                                  =>  first()
//! ```

use crate::program::{Expression, Function, Item, Kind, Program, Variable, rewrite_roots};
use crate::{Language, Options};
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{FunctionId, Storage};

/// No more copies than this are made, as calls within calls can multiply them.
const MOST_COPIES: usize = 1000;

/// A function, the global that each of its parameters has become, and the copy.
type Copy = (FunctionId, Vec<Option<Expression>>, FunctionId);

fn cannot_pass(program: &Program, parameter: &Variable) -> bool {
    match parameter.ty {
        Type::Opaque(Opaque::Formatted(..)) => true,
        Type::Opaque(_) => program.to == Language::Sksl,
        _ => matches!(
            parameter.points_into,
            Some(Storage::Buffer | Storage::Shared)
        ),
    }
}

pub fn run(program: &mut Program, _: &Options) {
    let is_generic = |program: &Program, id: FunctionId| {
        let mut parameters = program.functions[id].parameters.iter();
        parameters.any(|&parameter| cannot_pass(program, &program.variables[parameter]))
    };
    let mut generic = program.function_ids();
    generic.retain(|&id| is_generic(program, id));
    for &id in &generic {
        program.remove(Item::Function(id));
    }
    let mut copies: Vec<Copy> = Vec::new();
    let mut next = 0;
    while let Some(&item) = program.items.get(next) {
        program.rewrite_item(item, &mut |program, root, _| {
            root.rewrite(&mut |part| match part.kind {
                Kind::Call(callee) if generic.contains(&callee) => {
                    redirect(program, part, callee, &mut copies)
                }
                _ => {}
            })
        });
        next += 1;
    }
}

fn redirect(
    program: &mut Program,
    call: &mut Expression,
    callee: FunctionId,
    copies: &mut Vec<Copy>,
) {
    let mut globals = Vec::new();
    let parameters = program.functions[callee].parameters.clone();
    for (&parameter, argument) in parameters.iter().zip(std::mem::take(&mut call.operands)) {
        let is_global = argument
            .root()
            .is_some_and(|root| program.variables[root].is_global());
        let is_needed = cannot_pass(program, &program.variables[parameter]);
        if is_needed && is_global && argument.is_fixed_place() && copies.len() < MOST_COPIES {
            globals.push(Some(argument));
            continue;
        }
        // An element can be copied in and out, as any other argument is.
        if is_needed && (argument.shape().is_none() || copies.len() == MOST_COPIES) {
            program.refuse(
                argument.span,
                "this as an argument",
                "pass an index, and name the global in the function",
            );
        }
        globals.push(None);
        call.operands.push(argument);
    }
    let known = copies
        .iter()
        .find(|copy| copy.0 == callee && copy.1 == globals);
    let copy = match known {
        Some(copy) => copy.2,
        None if program.has_failed() => return,
        None => {
            let copy = program.add_function(copy_of(program.functions[callee].clone(), &globals));
            copies.push((callee, globals, copy));
            copy
        }
    };
    call.kind = Kind::Call(copy);
}

fn copy_of(mut function: Function, globals: &[Option<Expression>]) -> Function {
    for (parameter, global) in std::mem::take(&mut function.parameters)
        .into_iter()
        .zip(globals)
    {
        let Some(global) = global else {
            function.parameters.push(parameter);
            continue;
        };
        rewrite_roots(&mut function.body.statements, &mut |root, _| {
            root.rewrite(&mut |part| {
                if part.variable() == Some(parameter) {
                    let span = part.span;
                    *part = global.clone();
                    part.move_to(span);
                }
            })
        });
    }
    function
}
