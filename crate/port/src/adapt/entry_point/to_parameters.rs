//! Turns the globals that are a stage's inputs into parameters, and its outputs into the result. One
//! that other functions name stays a global, which the entry point copies.

use super::{
    check_built_in, globals_of, is_named_elsewhere, make_private, model, prepend, replace_returns,
    substitute,
};
use crate::Language;
use crate::language::stage_values;
use crate::program::{Expression, Field, Item, Program, StatementKind, Variable, convert};
use shaderscope_ir::Scalar;
use shaderscope_ir::spirv::{BuiltIn, ExecutionModel};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Direction, FunctionId, Storage, VariableId};

/// Whether the target takes the parameters as they are. Metal wants all that has a location in one
/// struct, which can hold few built-ins.
pub fn can_keep(program: &Program, entry: FunctionId) -> bool {
    let parameters = program.functions[entry].parameters.iter();
    let others: Vec<_> = parameters
        .map(|&id| &program.variables[id])
        .filter(|each| each.built_in().is_none())
        .collect();
    let suits = |field: &Field| {
        field
            .port
            .as_ref()
            .is_some_and(|port| matches!(port.built_in, None | Some(BuiltIn::FragCoord)))
    };
    match others[..] {
        _ if program.to != Language::Msl => true,
        [] => true,
        [only] => only.port.is_none() && program.fields(only.ty).iter().all(suits),
        _ => false,
    }
}

pub fn run(program: &mut Program, entry: FunctionId) {
    for id in program.functions[entry].parameters.clone() {
        let parameter = &program.variables[id];
        let fields = program.fields(parameter.ty).iter().map(|field| &field.port);
        let built_ins: Vec<_> = fields
            .chain([&parameter.port])
            .flatten()
            .map(|port| port.built_in)
            .collect();
        for built_in in built_ins {
            check_built_in(program, built_in, id);
        }
    }
    let stage = match model(program, entry) {
        ExecutionModel::Vertex => "Vertex",
        _ => "Fragment",
    };
    let mut inputs = ports(program, entry, Storage::Input);
    let (own, built_in) =
        inputs.split_at(inputs.partition_point(|&id| program.variables[id].built_in().is_none()));
    if program.to == Language::Msl && !own.is_empty() {
        let ty = gather(program, &format!("{stage}Input"), own);
        let parameter = program.add_parameter("in", ty, Direction::In);
        program.functions[entry].parameters.push(parameter);
        for (position, &id) in own.iter().enumerate().rev() {
            take_from(
                program,
                entry,
                id,
                program.member(program.name(parameter), position),
            );
        }
        inputs = built_in.to_vec();
    }
    for id in inputs {
        add_parameter(program, entry, id);
    }
    return_outputs(program, entry, &format!("{stage}Output"));
}

/// The inputs or the outputs, by location and then the built-ins, as Direct3D matches them in order.
fn ports(program: &mut Program, entry: FunctionId, storage: Storage) -> Vec<VariableId> {
    let mut ports = Vec::new();
    for id in globals_of(program, storage) {
        let variable = &program.variables[id];
        if variable.ty.shape().is_none_or(|shape| shape.is_matrix()) {
            let advice = "pass each vector of it by itself";
            program.refuse(
                variable.span,
                "a matrix, an array or a struct as an input or an output",
                advice,
            );
        } else if check_built_in(program, variable.built_in(), id) {
            ports.push(id);
        } else {
            make_private(program, entry, id);
        }
    }
    ports.sort_by_key(|&id| {
        program.variables[id]
            .port
            .as_ref()
            .map(|port| (port.built_in.is_some(), port.location))
    });
    ports
}

fn gather(program: &mut Program, name: &str, ports: &[VariableId]) -> Type {
    let field = |&id: &VariableId| {
        let variable = &program.variables[id];
        Field {
            port: variable.port.clone(),
            ..Field::new(&variable.name, variable.ty)
        }
    };
    let fields = ports.iter().map(field).collect();
    Type::Struct(program.add_struct(name, fields))
}

fn take_from(program: &mut Program, entry: FunctionId, input: VariableId, value: Expression) {
    if is_named_elsewhere(program, entry, input) {
        prepend(program, entry, program.name(input).assign(value).run());
        make_private(program, entry, input);
    } else {
        program.remove(Item::Variable(input));
        substitute(program, input, &value);
    }
}

fn add_parameter(program: &mut Program, entry: FunctionId, input: VariableId) {
    let variable = program.variables[input].clone();
    let value = variable.built_in().and_then(stage_values::find);
    let ty = value.map_or(variable.ty, |value| value.ty(program.to));
    let suffix = if is_named_elsewhere(program, entry, input) {
        "_in"
    } else {
        ""
    };
    let parameter = program.add_parameter(&(variable.name + suffix), ty, Direction::In);
    program.variables[parameter].port = variable.port;
    program.functions[entry].parameters.push(parameter);
    let scalar = variable
        .ty
        .shape()
        .map_or(Scalar::Float, |shape| shape.scalar);
    take_from(
        program,
        entry,
        input,
        convert(program.name(parameter), scalar),
    );
}

fn return_outputs(program: &mut Program, entry: FunctionId, struct_name: &str) {
    let outputs = ports(program, entry, Storage::Output);
    let result = match outputs[..] {
        [] => return,
        [only] if program.to != Language::Msl || is_plain_in_msl(&program.variables[only]) => only,
        _ => {
            let ty = gather(program, struct_name, &outputs);
            let name = if program.to == Language::Hlsl {
                "output"
            } else {
                "out"
            };
            let result = program.add_global(Variable::new(name, ty, Storage::Output));
            for (position, &id) in outputs.iter().enumerate() {
                program.remove(Item::Variable(id));
                substitute(program, id, &program.member(program.name(result), position));
            }
            result
        }
    };
    program.functions[entry].result = program.variables[result].ty;
    program.functions[entry].result_port = program.variables[result].port.clone();
    replace_returns(program, entry, |program, _| {
        vec![StatementKind::Return(Some(program.name(result)))]
    });
    make_private(program, entry, result);
}

/// Metal takes a result that is no struct for the position, or for the first colour.
fn is_plain_in_msl(output: &Variable) -> bool {
    output
        .port
        .as_ref()
        .is_some_and(|port| match port.built_in {
            Some(built_in) => built_in == BuiltIn::Position,
            None => port.location == 0,
        })
}
