//! The front end's verdicts, its advice, and its answers to the editor.

#[path = "../../../tests/support/cases.rs"]
mod cases;

use shaderscope_hlsl::{Analysis, Included, Options, analyze};
use shaderscope_ir::{FileId, Sources};

fn analyzed(text: &str, options: &Options) -> (Analysis, Sources, FileId) {
    let mut sources = Sources::default();
    let file = sources.add("case.hlsl", text);
    (analyze(&mut sources, &[file], options), sources, file)
}

#[test]
fn each_case_gets_the_messages_that_it_names() {
    cases::check_cases(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"),
        |text| {
            let (analysis, sources, _) = analyzed(text, &Options::default());
            (analysis.diagnostics, sources)
        },
    );
}

#[test]
fn a_fix_mends_its_error() {
    for text in [
        "void f() { vec3 x; }",
        "float f(float x) { return mix(0, 1, x); }",
        "float f(float x) { return atan(x, 1); }",
        "float f(float x) { return smothstep(0, 1, x); }",
    ] {
        let found = analyzed(text, &Options::default()).0.diagnostics;
        let fix = found[0].fix.as_ref().unwrap();
        let mut mended = String::from(text);
        mended.replace_range(fix.span.bytes(), &fix.replacement);
        assert_eq!(analyzed(&mended, &Options::default()).0.diagnostics, []);
    }
}

#[test]
fn a_file_that_says_once_is_read_once() {
    let include = |path: &str, _: &str| {
        Ok(Included {
            name: path.into(),
            text: "#pragma once\nstruct Light { float power; };".into(),
        })
    };
    let options = Options {
        include: Some(&include),
        ..Options::default()
    };
    let text = "#include \"light.h\"\n#include \"./light.h\"\nLight sun;";
    assert_eq!(analyzed(text, &options).0.diagnostics, []);
}

#[test]
fn hlsl_2018_takes_vectors_in_conditions_and_repeats_a_loops_variable() {
    let text = "float2 f(float2 v) { for (int i = 0; i < 2; i++) {} for (int i = 0; i < 3; i++) {} return v > 0 && v < i ? v : 0; }";
    let options = Options {
        is_2018: true,
        ..Options::default()
    };
    assert_eq!(analyzed(text, &options).0.diagnostics, []);
    assert_ne!(analyzed(text, &Options::default()).0.diagnostics, []);
}

#[test]
fn the_editor_is_told_of_names_in_hlsls_words() {
    let text =
        "struct Light { half power; float3 tint; };\nhalf shade(Light light, out float2x3 m) { |";
    let meanings = |text: &str, only| {
        let (mut analysis, sources, file) = analyzed(&text.replace('|', ""), &Options::default());
        analysis.meanings(shaderscope_tree::assist::Question {
            sources: &sources,
            file,
            offset: text.find('|').unwrap() as u32,
            only,
        })
    };
    assert_eq!(
        meanings(text, Some("shade"))[0].signatures,
        ["half shade(Light light, out float2x3 m)"]
    );
    assert_eq!(
        meanings(text, Some("lerp"))[0].signatures,
        ["lerp(a, b, t)"]
    );
    let methods = meanings("Texture2D map; void f() { map.|", Some("SampleLevel"));
    assert_eq!(
        methods[0].signatures,
        ["SampleLevel(sampler, uv, level, [offset])"]
    );
    let members = meanings(&text.replace('|', "light.|"), None);
    assert_eq!(members[1].signatures, ["float3 tint"]);
}

#[test]
fn the_outlines_show_tokens_after_macros_and_the_nesting_of_operators() {
    let lines = |as_tree| {
        let mut sources = Sources::default();
        let file = sources.add("case.hlsl", "#define TWO 2\nstatic int x = 1 + TWO * y;");
        let outline =
            shaderscope_hlsl::outline(&mut sources, &[file], &Options::default(), as_tree);
        outline
            .into_iter()
            .map(|(text, _)| text)
            .collect::<Vec<_>>()
    };
    assert_eq!(lines(false), ["static int x = 1 + 2 * y ;"]);
    assert_eq!(
        lines(true),
        [
            "declaration",
            "  modifier static",
            "  type int",
            "  declarator x",
            "    +",
            "      literal 1",
            "      *",
            "        literal 2",
            "        name y"
        ]
    );
}
