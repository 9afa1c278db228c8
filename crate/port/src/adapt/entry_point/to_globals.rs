//! Turns an entry point's parameters and result into globals.
//!
//! ```text
//! fn main(@location(0) uv: vec2f) -> @location(0) vec4f {       in vec2 uv;
//!     return shade(uv);                                    =>   out vec4 fragColor;
//! }                                                             void main() { fragColor = shade(uv); }
//! ```

use super::{extend_prologue, replace_returns};
use crate::language::stage_values;
use crate::program::{Expression, Item, Port, Program, Role, StatementKind, Variable};
use shaderscope_tree::types::Type;
use shaderscope_tree::{FunctionId, Storage};

pub fn run(program: &mut Program, entry: FunctionId) {
    let effects = program.effects_of_statements(&program.functions[entry].body.statements);
    let mut prologue = Vec::new();
    for id in std::mem::take(&mut program.functions[entry].parameters) {
        let parameter = program.variables[id].clone();
        let is_used = effects.reads.contains(&id);
        if parameter.built_in().is_some() && !is_used {
            continue;
        }
        if parameter
            .port
            .as_ref()
            .is_some_and(|port| port.built_in.is_none())
            && !effects.writes.contains(&id)
        {
            program.variables[id].storage = Storage::Input;
            program.items.push(Item::Variable(id));
            continue;
        }
        let mut inputs = globals(
            program,
            &parameter.name,
            parameter.ty,
            parameter.port,
            Storage::Input,
        );
        let value = match parameter.ty {
            Type::Struct(_) => Expression::construct(parameter.ty, inputs),
            _ => inputs.remove(0),
        };
        program.variables[id].storage = Storage::Local;
        program.variables[id].port = None;
        if is_used {
            prologue.push(StatementKind::Declare(id, Some(value)).made());
        }
    }
    extend_prologue(program, entry, prologue);

    let function = &mut program.functions[entry];
    let (result, port) = (
        std::mem::replace(&mut function.result, Type::Void),
        function.result_port.take(),
    );
    if result == Type::Void {
        return;
    }
    let name = if port.as_ref().is_some_and(|port| port.role == Role::Color) {
        "fragColor"
    } else {
        "result"
    };
    let outputs = globals(program, name, result, port, Storage::Output);
    replace_returns(program, entry, |program, value| {
        let mut steps = Vec::new();
        match value {
            Some(value) if matches!(result, Type::Struct(_)) => {
                let value = program.share("result", value, &mut steps);
                for (position, output) in outputs.iter().enumerate() {
                    steps.push(
                        output
                            .clone()
                            .assign(program.member(value.clone(), position)),
                    );
                }
            }
            Some(value) => steps.push(outputs[0].clone().assign(value)),
            None => {}
        }
        steps
            .into_iter()
            .map(StatementKind::Expression)
            .chain([StatementKind::Return(None)])
            .collect()
    });
}

/// A global for a parameter or a result, or for each of its members.
fn globals(
    program: &mut Program,
    name: &str,
    ty: Type,
    port: Option<Port>,
    storage: Storage,
) -> Vec<Expression> {
    let mut parts = vec![(name.to_string(), ty, port)];
    if let Type::Struct(_) = ty {
        let fields = program.fields(ty).iter();
        parts = fields
            .map(|field| (field.name.clone(), field.ty, field.port.clone()))
            .collect();
    }
    let mut globals = Vec::new();
    for (name, ty, port) in parts {
        let value = port
            .as_ref()
            .and_then(|port| stage_values::find(port.built_in?));
        let name = value.map_or(&*name, |value| value.name);
        let id = program.add_global(Variable {
            port,
            ..Variable::new(name, ty, storage)
        });
        globals.push(program.name(id));
    }
    globals
}
