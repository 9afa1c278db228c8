//! WGSL's parameters cannot be assigned, so one that is becomes a variable.
//!
//! ```text
//! float f(vec2 p) { p *= 2.0; … }    =>    fn f(p_in: vec2f) -> f32 { var p = p_in; p *= 2.0; … }
//! ```

use crate::program::{Program, StatementKind, Variable};
use crate::{Language, Options};
use shaderscope_tree::{Direction, Storage};

pub fn run(program: &mut Program, _: &Options) {
    if program.to != Language::Wgsl {
        return;
    }
    for id in program.function_ids() {
        let written = program
            .effects_of_statements(&program.functions[id].body.statements)
            .writes;
        for position in (0..program.functions[id].parameters.len()).rev() {
            let local = program.functions[id].parameters[position];
            let variable = program.variables[local].clone();
            if variable.direction() != Direction::In || !written.contains(&local) {
                continue;
            }
            let parameter = program.variables.push(Variable {
                name: format!("{}_in", variable.name),
                storage: Storage::Parameter(Direction::In),
                ..variable
            });
            program.variables[local].storage = Storage::Local;
            let declaration = StatementKind::Declare(local, Some(program.name(parameter))).made();
            program.functions[id].parameters[position] = parameter;
            program.functions[id].body.statements.insert(0, declaration);
        }
    }
}
