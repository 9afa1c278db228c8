//! Gives each entry point the form that the target wants.
//!
//! | Form | Its inputs and outputs are | In |
//! |---|---|---|
//! | Globals | globals | GLSL |
//! | Parameters | its parameters and its result | WGSL, HLSL, MSL |
//! | Function | the pixel's position, and its colour | SkSL, and a plain function in any language |
//!
//! One that has to change goes through the first form, in which coordinates are converted too.

mod to_function;
mod to_globals;
mod to_parameters;

use super::{coordinates, zeros};
use crate::language::stage_values;
use crate::program::{
    Expression, Item, Kind, Program, Role, Statement, StatementKind, can_complete, convert,
    each_list,
};
use crate::{Language, Options};
use shaderscope_ir::spirv::{BuiltIn, ExecutionModel};
use shaderscope_ir::{Diagnostic, Scalar};
use shaderscope_tree::{FunctionId, Storage, VariableId};

pub fn run(program: &mut Program, options: &Options) {
    let entries = program.entry_ids();
    for &entry in &entries {
        let needs = coordinates::Needs::of(program, entry);
        let is_function = options.function.is_some() || program.to == Language::Sksl;
        if is_function || program.to == Language::Glsl || !to_parameters::can_keep(program, entry) {
            to_globals::run(program, entry);
        }
        zeros::zero_shared_memory(program, entry);
        if is_function {
            to_function::run(program, entry, needs, options);
            continue;
        }
        coordinates::convert_position(program, entry, needs);
        coordinates::convert_depth(program, entry);
        match program.to {
            Language::Glsl => use_glsl_names(program),
            _ => to_parameters::run(program, entry),
        }
    }
    if let [entry] = entries[..] {
        name_only_entry(program, entry, options);
    }
}

fn name_only_entry(program: &mut Program, entry: FunctionId, options: &Options) {
    for id in program.function_ids() {
        if program.functions[id].name == "main" {
            program.functions[id].name = "shade".into();
        }
    }
    // Metal lets nothing be called `main`.
    let name = match (&options.function, program.to, model(program, entry)) {
        (Some(function), ..) => &function.name,
        (_, Language::Msl, ExecutionModel::Vertex) => "vertexMain",
        (_, Language::Msl, ExecutionModel::Fragment) => "fragmentMain",
        (_, Language::Msl, _) => "computeMain",
        _ => "main",
    };
    program.functions[entry].name = name.into();
}

pub fn model(program: &Program, entry: FunctionId) -> ExecutionModel {
    program.functions[entry]
        .entry
        .map_or(ExecutionModel::Fragment, |entry| entry.model)
}

pub fn globals_of(program: &Program, storage: Storage) -> Vec<VariableId> {
    let mut ids = program.global_ids();
    ids.retain(|&id| program.variables[id].storage == storage);
    ids
}

pub fn global_for(program: &Program, built_in: BuiltIn) -> Option<VariableId> {
    let mut ids = program.global_ids().into_iter();
    ids.find(|&id| program.variables[id].built_in() == Some(built_in))
}

/// Adds statements after those that take in the stage's inputs.
pub fn extend_prologue(program: &mut Program, entry: FunctionId, statements: Vec<Statement>) {
    let function = &mut program.functions[entry];
    if let Some(entry) = &mut function.entry {
        let end = entry.prologue;
        entry.prologue += statements.len();
        function.body.statements.splice(end..end, statements);
    }
}

/// Adds a statement before all others.
pub fn prepend(program: &mut Program, entry: FunctionId, statement: Statement) {
    let function = &mut program.functions[entry];
    function.body.statements.insert(0, statement);
    if let Some(entry) = &mut function.entry {
        entry.prologue += 1;
    }
}

/// Puts statements in the place of each `return`, and of the one that the end of the body implies.
pub fn replace_returns(
    program: &mut Program,
    entry: FunctionId,
    mut replace: impl FnMut(&mut Program, Option<Expression>) -> Vec<StatementKind>,
) {
    program.with_body(entry, |program, body| {
        if can_complete(body) {
            body.push(StatementKind::Return(None).made());
        }
        each_list(body, &mut |statements| {
            for statement in std::mem::take(statements) {
                match statement.kind {
                    StatementKind::Return(value) => {
                        statements.extend(
                            replace(program, value)
                                .into_iter()
                                .map(|kind| kind.at(statement.span)),
                        );
                    }
                    _ => statements.push(statement),
                }
            }
        });
        body.pop_if(|last| matches!(last.kind, StatementKind::Return(None)));
    });
}

/// Puts an expression in the place of each use of a variable.
pub fn substitute(program: &mut Program, variable: VariableId, value: &Expression) {
    program.rewrite(|_, part| {
        if part.variable() == Some(variable) {
            *part = value.clone().at(part.span);
        }
    });
}

/// Whether anything but the entry point's own body names a global.
pub fn is_named_elsewhere(program: &Program, entry: FunctionId, global: VariableId) -> bool {
    let names_it = |part: &Expression| part.variable() == Some(global);
    program.items.iter().any(|&item| match item {
        Item::Function(id) if id != entry => program
            .effects_of_statements(&program.functions[id].body.statements)
            .reads
            .contains(&global),
        Item::Variable(id) => program.variables[id]
            .initializer
            .as_ref()
            .is_some_and(|value| value.any(&names_it)),
        _ => false,
    })
}

/// Makes an input or an output an ordinary variable: a local, if only the entry point names it.
pub fn make_private(program: &mut Program, entry: FunctionId, global: VariableId) {
    let is_local = !is_named_elsewhere(program, entry, global);
    let variable = &mut program.variables[global];
    variable.port = None;
    variable.storage = if is_local {
        Storage::Local
    } else {
        Storage::Private
    };
    if !is_local {
        return;
    }
    program.remove(Item::Variable(global));
    let mut body = std::mem::take(&mut program.functions[entry].body.statements);
    let names_it = |each: &Statement| {
        program
            .effects_of_statements(std::slice::from_ref(each))
            .reads
            .contains(&global)
    };
    let first = body.iter().position(names_it);
    let mut is_declared = first.is_none();
    if let Some(first) = first
        && let StatementKind::Expression(assignment) = &mut body[first].kind
        && matches!(assignment.kind, Kind::Assign(None, _))
        && assignment.operands[0].variable() == Some(global)
        && !program
            .effects(&assignment.operands[1])
            .reads
            .contains(&global)
    {
        let value = assignment.operands[1].take();
        if let [
            _,
            Statement {
                kind: StatementKind::Return(Some(result)),
                ..
            },
        ] = &body[first..]
            && (result.variable() == Some(global) || value.variable().is_some())
        {
            let mut result = result.clone();
            result.rewrite(&mut |part| {
                if part.variable() == Some(global) {
                    *part = value.clone();
                }
            });
            body.pop();
            body[first].kind = StatementKind::Return(Some(result));
        } else {
            body[first].kind = StatementKind::Declare(global, Some(value));
        }
        is_declared = true;
    }
    program.functions[entry].body.statements = body;
    if !is_declared {
        prepend(program, entry, StatementKind::Declare(global, None).made());
    }
}

/// Whether the target has a built-in input or output. A point's size is dropped where it does not.
pub fn check_built_in(
    program: &mut Program,
    built_in: Option<BuiltIn>,
    variable: VariableId,
) -> bool {
    let Some(value) = built_in.and_then(stage_values::find) else {
        return true;
    };
    if value.spelling(program.to).is_some() {
        return true;
    }
    let mut span = program.variables[variable].span;
    program.each_expression(&mut |part| {
        if part.variable() == Some(variable) && span.file.is_none() {
            span = part.span;
        }
    });
    if built_in == Some(BuiltIn::PointSize) {
        let message = format!("in {} a point is always one pixel wide", program.to.name());
        program.report(Diagnostic::warning(span, message).help("draw a quad for each point"));
    } else {
        program.refuse(
            span,
            "this built-in value",
            "pass it in a uniform or a varying of your own",
        );
    }
    false
}

fn use_glsl_names(program: &mut Program) {
    for id in program.global_ids() {
        let Some(port) = program.variables[id].port.clone() else {
            continue;
        };
        let is_known = check_built_in(program, port.built_in, id);
        let variable = &mut program.variables[id];
        if let Some(value) = port
            .built_in
            .and_then(stage_values::find)
            .filter(|_| is_known)
        {
            let scalar = variable
                .ty
                .shape()
                .map_or(Scalar::Float, |shape| shape.scalar);
            variable.name = value.spelling(Language::Glsl).unwrap_or_default().into();
            variable.is_given = true;
            variable.ty = value.ty(Language::Glsl);
            substitute(program, id, &convert(program.name(id), scalar));
        } else if let Some(link) = port.link.filter(|_| port.role == Role::Varying) {
            let link = if program.from == Language::Hlsl {
                link.to_lowercase()
            } else {
                link
            };
            variable.name = format!("v_{link}");
        }
    }
}
