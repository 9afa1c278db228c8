//! Joins a vertex shader's outputs to the inputs of the fragment shader that it feeds.
//!
//! GL joins them by name. Where no name matches, the locations that the sources give must, as in Vulkan.

use crate::{Reflection, Varying};
use shaderscope_ir::spirv::{Decoration as Kind, StorageClass};
use shaderscope_ir::{Decoration, Decorations, Diagnostic, Module, Span, Value};

pub fn feed(
    module: &mut Module,
    reflection: &mut Reflection,
    inputs: &[Varying],
) -> Vec<Diagnostic> {
    let Some(outputs) = reflection
        .entry_points
        .first_mut()
        .map(|entry| &mut entry.outputs)
    else {
        return Vec::new();
    };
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
        let Some(index) = (if by_name { named(input) } else { placed(input) }) else {
            let span = module
                .entry_points
                .first()
                .map_or(Span::NOWHERE, |entry| module[entry.function].location.span);
            let message = format!(
                "the fragment shader reads `{}`, which this shader does not write",
                input.name
            );
            errors.push(Diagnostic::error(span, message));
            continue;
        };
        locations[index] = Some(input.location);
        let Varying {
            name, type_name, ..
        } = &outputs[index];
        if *type_name != input.type_name {
            let declaration = variables[index].and_then(|variable| module.producer(variable));
            let message = format!(
                "`{name}` is `{type_name}` here, but `{}` in the fragment shader",
                input.type_name
            );
            errors.push(Diagnostic::error(
                declaration.map_or(Span::NOWHERE, |inst| module[inst].location.span),
                message,
            ));
        }
    }

    let mut unread =
        (0..).filter(|&location| inputs.iter().all(|input| input.location != location));
    for ((output, variable), location) in outputs.iter_mut().zip(variables).zip(locations) {
        output.location = location
            .or_else(|| unread.next())
            .unwrap_or(output.location);
        if let Some(variable) = variable {
            let others = module
                .decorations(variable)
                .iter()
                .filter(|decoration| decoration.kind != Kind::Location);
            module.set_decorations(
                variable,
                others
                    .cloned()
                    .chain([Decoration::number(Kind::Location, output.location)])
                    .collect(),
            );
        }
    }
    errors
}

fn output_at(module: &Module, location: u32) -> Option<Value> {
    module.global_variables().find(|&global| {
        module.storage_class(global) == Some(StorageClass::Output)
            && module.decorations(global).number(Kind::Location) == Some(location)
    })
}
