//! Debug info through the inliner, read back from the emitted listing with no help from the
//! importer.

use crate::support::{Shader, VULKAN, assert_valid, lines, listing};
use shaderscope_ir::DebugFormat;
use std::collections::HashMap;

pub const CHAIN: &str = include_str!("cases/debug_info.spvasm");

/// The words of each instruction that has a result, after its `=`.
struct Definitions(HashMap<String, Vec<String>>);

impl Definitions {
    fn number(&self, operand: &str) -> String {
        self.0
            .get(operand)
            .map_or(operand, |constant| &constant[2])
            .into()
    }

    fn text(&self, id: &str) -> String {
        self.0[id][1].trim_matches('"').into()
    }

    /// A function's name, with `{}` for each lexical block inside it.
    fn scope(&self, id: &str) -> String {
        match &self.0[id][3..] {
            [what, name, ..] if what == "DebugFunction" => self.text(name),
            [_, _, _, _, parent] => format!("{}{{}}", self.scope(parent)),
            other => panic!("{other:?} is no scope"),
        }
    }

    fn chain(&self, call: Option<&String>) -> String {
        call.map_or(String::new(), |call| {
            let operands = &self.0[call][4..];
            format!(
                " < {}:{}{}",
                self.scope(&operands[1]),
                self.number(&operands[0]),
                self.chain(operands.get(2))
            )
        })
    }
}

/// Each arithmetic instruction and each variable's marker, as `what scope:line < caller:line < …`.
fn trace(words: &[u32]) -> Vec<String> {
    let lines: Vec<Vec<String>> = lines(words)
        .iter()
        .map(|line| line.split(' ').map(String::from).collect())
        .collect();
    let assignments = lines
        .iter()
        .filter(|line| line.get(1).is_some_and(|word| word == "="));
    let definitions = Definitions(
        assignments
            .map(|line| (line[0].clone(), line[2..].to_vec()))
            .collect(),
    );
    let mut scope = String::new();
    let mut chain = String::new();
    let mut line_number = String::new();
    let mut trace = Vec::new();
    for line in &lines {
        match &line.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["OpLine", _, number, _] | [_, _, _, _, _, "DebugLine", _, number, ..] => {
                line_number = definitions.number(number)
            }
            [_, _, _, _, _, "DebugScope", id, ..] => {
                scope = definitions.scope(id);
                chain = definitions.chain(line.get(7));
            }
            [
                _,
                _,
                _,
                _,
                _,
                what @ ("DebugDeclare" | "DebugValue"),
                variable,
                ..,
            ] => {
                trace.push(format!(
                    "{what} {} in {scope}{chain}",
                    definitions.text(&definitions.0[*variable][4])
                ));
            }
            [_, _, what @ ("OpFMul" | "OpFAdd" | "OpFNegate"), ..] => {
                trace.push(format!("{what} {scope}:{line_number}{chain}"))
            }
            _ => {}
        }
    }
    trace
}

fn in_each_format() -> [Shader; 3] {
    let opencl = Shader::from_assembly(CHAIN);
    let mut converted = opencl.clone();
    converted.module.header.debug_info = Some(DebugFormat::Shader);
    let words = converted.words();
    let later_version = listing(&words).replace("Shader.DebugInfo.100", "Shader.DebugInfo.102");
    assert_ne!(later_version, listing(&words));
    [
        opencl,
        Shader::from_words(&words),
        Shader::from_assembly(&later_version),
    ]
}

#[test]
fn inlining_makes_each_chain_longer_by_its_call() {
    for shader in in_each_format() {
        let words = shader.inlined().words();
        assert_valid(&words, &[]);
        assert_eq!(
            trace(&words),
            [
                "DebugDeclare kept in main",
                "DebugDeclare x in inner < outer:6 < main:12",
                "OpFMul inner{}:2 < outer:6 < main:12",
                "DebugValue square in inner{} < outer:6 < main:12",
                "DebugDeclare x in inner < helper:20 < outer:7 < main:12",
                "OpFMul inner{}:2 < helper:20 < outer:7 < main:12",
                "DebugValue square in inner{} < helper:20 < outer:7 < main:12",
                "OpFAdd outer:8 < main:12",
                "OpFNegate main:12",
            ]
        );
    }
}

#[test]
fn markers_keep_no_variable_in_memory_and_go_on_as_values() {
    for shader in in_each_format() {
        let words = shader.optimized().words();
        assert_valid(&words, &[]);
        assert!(
            !listing(&words).contains("Function\n"),
            "{}",
            listing(&words)
        );
        let trace = trace(&words);
        for expected in [
            "DebugValue kept in main",
            "DebugValue x in inner < outer:6 < main:12",
            "OpFMul inner{}:2 < helper:20 < outer:7 < main:12",
        ] {
            assert!(
                trace.iter().any(|line| line == expected),
                "no `{expected}` in {trace:#?}"
            );
        }
    }
}

#[test]
fn lines_alone_stay_lines_alone() {
    let without_sets: Vec<&str> = CHAIN
        .lines()
        .filter(|line| !line.contains("%debug"))
        .collect();
    let words = Shader::from_assembly(&without_sets.join("\n"))
        .inlined()
        .words();
    assert_valid(&words, &[]);
    assert_eq!(
        trace(&words),
        ["OpFMul :2", "OpFMul :2", "OpFAdd :8", "OpFNegate :12"]
    );
    assert!(!listing(&words).contains("OpExtInst"));
}

#[test]
fn variables_of_every_type_are_described() {
    let ir = "entry GLCompute main [LocalSize(1, 1, 1)]
        scope 0 main at(file 0 bytes 0 9)
        struct Light { color: vec3, weights: array<double, 2>, turn: mat2x3, on: bool }
        variable light: Light at(file 0 bytes 1 2, scope 0)
        variable picture: sampled_image<2D, float> at(file 0 bytes 2 3)
        %picture: ptr<UniformConstant, sampled_image<2D, float>> [DescriptorSet(0), Binding(0)] = var for picture
        fn main() at(file 0 bytes 0 9, scope 0) {
          %light: ptr<Light> = var zeroed for light at(scope 0)
          return
        }";
    for format in [DebugFormat::Shader, DebugFormat::OpenCl] {
        let mut shader = Shader::from_ir(ir);
        shader.module.header.debug_info = Some(format);
        let words = shader.words();
        assert_valid(&words, &[]);
        assert_eq!(trace(&words), ["DebugDeclare light in main"]);
        assert_eq!(listing(&words).matches("DebugTypeMember").count(), 4);
        assert!(listing(&Shader::from_words(&words).words()).contains("DebugGlobalVariable"));
    }
}

#[test]
fn our_own_front_end_gives_chains_too() {
    let source = "#version 450
        layout(location = 0) in float x;
        layout(location = 0) out float color;
        float square(float v) {
            return v * v;
        }
        float outer(float v) { return -square(v); }
        void main() {
            color = outer(x);
        }";
    let mut options = shaderscope::Options::default();
    options.debug_info = true;
    options.target = shaderscope::Target::Vulkan;
    let words = shaderscope::compile(source, &options).spirv.unwrap();
    assert_valid(&words, VULKAN);
    let mut arithmetic = trace(&words);
    arithmetic.retain(|line| line.starts_with("Op"));
    assert_eq!(
        arithmetic,
        [
            "OpFMul square:5 < outer:7 < main:9",
            "OpFNegate outer:7 < main:9"
        ]
    );
    assert!(
        trace(&words).contains(&"DebugValue v in square < outer:7 < main:9".into()),
        "{:?}",
        trace(&words)
    );
}
