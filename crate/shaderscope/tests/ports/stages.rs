//! A vertex and fragment pair, and a compute kernel, each written in three languages and ported
//! from each to each. The expected numbers are worked out by hand.

use crate::{compile, path, port, read};
use shaderscope::Stage;
use shaderscope::internal::PortLanguage::{Glsl, Hlsl, Wgsl};
use shaderscope::internal::interp::{self, Machine, Memory, Program, Settings, Slot};
use shaderscope::internal::ir::spirv::{BuiltIn, StorageClass};
use shaderscope::internal::{Goal, Source};

/// Column by column: it doubles `x`, and moves by (1, 2, 0).
const TRANSFORM: [f64; 16] = [
    2., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 1., 2., 0., 1.,
];

fn file(name: &str) -> Source {
    read(&path(&format!("tests/ports/stages/{name}")))
}

/// The source itself, and its three ports.
fn versions(name: &str, stage: Stage) -> Vec<Source> {
    let ports = [Glsl, Wgsl, Hlsl].map(|to| port(&file(name), Some(stage), to));
    [file(name)].into_iter().chain(ports).collect()
}

/// How the next stage knows an output: WGSL by its location, and the others by its name.
fn link(source: &Source, slot: &Slot) -> String {
    match slot.built_in {
        Some(built_in) => format!("{built_in:?}"),
        None if source.name.ends_with("wgsl") => format!("{:?}", slot.location),
        None => slot.name.clone(),
    }
}

/// Runs one invocation, and gives its outputs.
fn invoke(
    source: &Source,
    stage: Stage,
    input: impl Fn(&Slot) -> Vec<f64>,
) -> Vec<(String, Vec<f64>)> {
    let compilation = compile(source, Some(stage), Goal::Optimized);
    let module = compilation
        .module()
        .unwrap_or_else(|| panic!("{:?}", compilation.diagnostics()));
    let entry = if stage == Stage::Vertex {
        module.entry_points.first()
    } else {
        module.entry_points.last()
    };
    let program = Program::new(module, entry.unwrap(), Settings::default()).unwrap();
    let mut memory = Memory::new(&program);
    for slot in program
        .slots
        .iter()
        .filter(|slot| slot.name.ends_with("transform"))
    {
        // The interpreter takes HLSL's matrices row by row, however the buffer has them.
        let is_turned = source.name.ends_with("hlsl") && !source.text.contains("row_major");
        memory.set(
            slot,
            (0..16).map(|at| TRANSFORM[if is_turned { at % 4 * 4 + at / 4 } else { at }]),
        );
    }
    let mut machine = Machine::new(&program, 4);
    machine.start(&memory, 1);
    for slot in program
        .slots
        .iter()
        .filter(|slot| slot.class == StorageClass::Input)
    {
        let numbers = input(slot).into_iter().zip(&slot.scalars);
        machine.set_input(
            slot,
            0,
            numbers.map(|(number, scalar)| scalar.encode(number)),
        );
    }
    machine.run(&mut memory, &mut ()).unwrap();
    let outputs = program
        .slots
        .iter()
        .filter(|slot| slot.class == StorageClass::Output);
    let numbers = |slot: &Slot| {
        machine
            .output(slot, 0)
            .zip(&slot.scalars)
            .map(|(bits, scalar)| scalar.decode(bits))
            .collect()
    };
    outputs
        .map(|slot| (link(source, slot), numbers(slot)))
        .collect()
}

#[test]
fn a_pair_draws_the_same_from_each_language_to_each() {
    for (vertex, fragment) in [
        ("pair.vert", "pair.frag"),
        ("pair.wgsl", "pair.wgsl"),
        ("pair.hlsl", "pair.hlsl"),
    ] {
        for (vertex, fragment) in versions(vertex, Stage::Vertex)
            .iter()
            .zip(&versions(fragment, Stage::Fragment))
        {
            let shown = format!("{}\n{}", vertex.text, fragment.text);
            let varyings = invoke(vertex, Stage::Vertex, |slot| {
                match (slot.built_in, slot.location) {
                    (Some(BuiltIn::VertexIndex), _) => vec![3.0],
                    (_, Some(0)) => vec![0.5, 0.25, 0.75],
                    (_, Some(1)) => vec![0.25, 0.5],
                    _ => vec![0.0],
                }
            });
            let passed = |name: &str| {
                varyings
                    .iter()
                    .find(|(link, _)| link == name)
                    .map(|(_, numbers)| numbers.clone())
            };
            // A depth of 0.75 from 0 to 1 is 0.5 from -1 to 1.
            let depth = if vertex.text.contains("gl_Position") {
                0.5
            } else {
                0.75
            };
            assert_eq!(
                passed("Position"),
                Some(vec![2.0, 2.25, depth, 1.0]),
                "{shown}"
            );
            let colors = invoke(fragment, Stage::Fragment, |slot| match slot.built_in {
                Some(_) => vec![1.0; 4],
                None => passed(&link(fragment, slot))
                    .unwrap_or_else(|| panic!("nothing feeds {}: {shown}", slot.name)),
            });
            // A module of WGSL has the vertex stage's outputs too.
            let color = colors
                .iter()
                .rfind(|(link, numbers)| link != "Position" && numbers.len() == 4);
            assert_eq!(color.unwrap().1, [0.75, 0.5, 1.5, 1.0], "{shown}");
        }
    }
}

#[test]
fn a_kernel_gives_the_same_values_from_each_language_to_each() {
    for name in ["kernel.comp", "kernel.wgsl", "kernel.hlsl"] {
        for kernel in versions(name, Stage::Compute) {
            let compilation = compile(&kernel, Some(Stage::Compute), Goal::Optimized);
            let module = compilation.module().unwrap();
            let settings = Settings {
                undefined: 77.0,
                ..Settings::default()
            };
            let program = Program::new(module, &module.entry_points[0], settings).unwrap();
            let mut memory = Memory::new(&program);
            let slot = |name: &str| {
                program
                    .slots
                    .iter()
                    .find(|slot| slot.name.contains(name))
                    .unwrap()
            };
            memory.write(slot("given"), &[1, 2, 3, 4, 5, 6, 7, 8]);
            memory.write(slot("results"), &[0; 8]);
            interp::dispatch(&program, &mut memory, [2, 1, 1], &mut ()).unwrap();
            // Its mirror image in the group, 100 times the group's sum, and 10,000 times the length.
            let expected = [81004, 81003, 81002, 81001, 82608, 82607, 82606, 82605];
            assert_eq!(memory.read(slot("results")), expected, "{}", kernel.text);
        }
    }
}
