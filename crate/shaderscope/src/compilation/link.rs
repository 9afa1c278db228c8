//! Joins a vertex shader's outputs to the inputs of the fragment shader that it feeds.
//!
//! GL joins them by name. Where no name matches, the locations that the sources give must, as in Vulkan.

use crate::{Reflection, Varying};
use shaderscope_ir::spirv::{Decoration as Kind, StorageClass};
use shaderscope_ir::{Decoration, Decorations, Diagnostic, Module, Span, Value};

/// Moves each output to the location at which one of `inputs` reads it, and gives the mismatches as errors.
pub fn feed(
    module: &mut Module,
    reflection: &mut Reflection,
    inputs: &[Varying],
) -> Vec<Diagnostic> {
    let Some(entry) = reflection.entry_points.first_mut() else {
        return Vec::new();
    };
    let outputs = &mut entry.outputs;
    let variables: Vec<_> = outputs
        .iter()
        .map(|output| output_at(module, output.location))
        .collect();
    let named = |input: &Varying| outputs.iter().position(|output| output.name == input.name);
    let placed = |input: &Varying| {
        outputs
            .iter()
            .position(|output| output.location == input.location)
    };
    let by_name = inputs.iter().any(|input| named(input).is_some());

    let mut errors = Vec::new();
    let mut locations = vec![None; outputs.len()];
    for input in inputs {
        let found = if by_name { named(input) } else { placed(input) };
        let Some(index) = found else {
            errors.push(not_written(module, input));
            continue;
        };
        locations[index] = Some(input.location);
        if outputs[index].type_name != input.type_name {
            errors.push(other_type(module, variables[index], &outputs[index], input));
        }
    }

    // An output that nothing reads must still keep out of the way of those that have moved.
    let mut unread =
        (0..).filter(|&location| inputs.iter().all(|input| input.location != location));
    for (index, output) in outputs.iter_mut().enumerate() {
        output.location = locations[index]
            .or_else(|| unread.next())
            .unwrap_or(output.location);
        if let Some(variable) = variables[index] {
            set_location(module, variable, output.location);
        }
    }
    errors
}

fn not_written(module: &Module, input: &Varying) -> Diagnostic {
    let span = match module.entry_points.first() {
        Some(entry) => module[entry.function].location.span,
        None => Span::NOWHERE,
    };
    let message = format!(
        "the fragment shader reads `{}`, which this shader does not write",
        input.name
    );
    Diagnostic::error(span, message)
}

fn other_type(
    module: &Module,
    variable: Option<Value>,
    output: &Varying,
    input: &Varying,
) -> Diagnostic {
    let declaration = variable.and_then(|variable| module.producer(variable));
    let span = declaration.map_or(Span::NOWHERE, |inst| module[inst].location.span);
    let message = format!(
        "`{}` is `{}` here, but `{}` in the fragment shader",
        output.name, output.type_name, input.type_name
    );
    Diagnostic::error(span, message)
}

fn set_location(module: &mut Module, variable: Value, location: u32) {
    let others = module
        .decorations(variable)
        .iter()
        .filter(|decoration| decoration.kind != Kind::Location);
    let moved = Decoration::number(Kind::Location, location);
    module.set_decorations(variable, others.cloned().chain([moved]).collect());
}

fn output_at(module: &Module, location: u32) -> Option<Value> {
    module.global_variables().find(|&global| {
        module.storage_class(global) == Some(StorageClass::Output)
            && module.decorations(global).number(Kind::Location) == Some(location)
    })
}
