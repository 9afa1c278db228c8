//! Each file in `cases/` must give exactly the diagnostics that it lists: `//~ error: words` or
//! `//~ warning: words` at the end of the line that the diagnostic points to. Its extension is its
//! dialect and stage.

use crate::compile;
use shaderscope_glsl::{Dialect, Options, ProgramKind};
use std::fs;

pub fn all() -> Vec<(String, String, Options<'static>)> {
    let mut cases = Vec::new();
    for entry in fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/front_end/cases"
    ))
    .unwrap()
    {
        let path = entry.unwrap().path();
        let (dialect, kind) = match path.extension().unwrap().to_str().unwrap() {
            "glsl" => (Dialect::Shadertoy, None),
            "sksl" => (Dialect::Sksl, None),
            "fp" => (Dialect::Sksl, Some(ProgramKind::FragmentProcessor)),
            "vert" => (Dialect::Glsl, Some(ProgramKind::Vertex)),
            "tesc" => (Dialect::Glsl, Some(ProgramKind::TessControl)),
            "tese" => (Dialect::Glsl, Some(ProgramKind::TessEval)),
            "geom" => (Dialect::Glsl, Some(ProgramKind::Geometry)),
            "comp" => (Dialect::Glsl, Some(ProgramKind::Compute)),
            "mesh" => (Dialect::Glsl, Some(ProgramKind::Mesh)),
            "rchit" => (Dialect::Glsl, Some(ProgramKind::ClosestHit)),
            _ => (Dialect::Glsl, None),
        };
        let name = path.file_name().unwrap().to_str().unwrap().to_string();
        cases.push((
            name,
            fs::read_to_string(&path).unwrap(),
            Options {
                dialect,
                kind,
                ..Options::default()
            },
        ));
    }
    cases.sort_by(|a, b| a.0.cmp(&b.0));
    cases
}

#[test]
fn each_case_gives_the_diagnostics_that_it_lists() {
    let mut faults = Vec::new();
    for (name, text, options) in all() {
        let compiled = compile(&text, &options);
        let listed = (1..)
            .zip(text.lines())
            .filter_map(|(line, text)| Some((line, text.split_once("//~ ")?.1)));
        let mut expected: Vec<(u32, &str)> = listed.collect();
        if expected.is_empty() && compiled.module.is_none() {
            faults.push(format!("{name}: nothing was lowered"));
        }
        for diagnostic in &compiled.diagnostics {
            let line = compiled.sources.line(diagnostic.span).unwrap_or(0);
            let severity = if diagnostic.is_error() {
                "error: "
            } else {
                "warning: "
            };
            let matches = |words: &str| {
                words
                    .strip_prefix(severity)
                    .is_some_and(|words| diagnostic.message.contains(words))
            };
            match expected
                .iter()
                .position(|&(at, words)| at == line && matches(words))
            {
                Some(position) => _ = expected.remove(position),
                None => faults.push(format!(
                    "{name}:{line}: unexpected {severity}{}",
                    diagnostic.message
                )),
            }
        }
        faults.extend(
            expected
                .iter()
                .map(|(line, words)| format!("{name}:{line}: missing {words}")),
        );
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
