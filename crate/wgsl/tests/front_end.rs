//! The front end's verdicts, its advice, and its answers to the editor.

#[path = "../../../tests/support/cases.rs"]
mod cases;

use shaderscope_ir::{Diagnostic, FileId, Sources};
use shaderscope_wgsl::{Analysis, Consumer, analyze};

fn analyzed(text: &str) -> (Analysis, Sources, FileId) {
    let mut sources = Sources::default();
    let file = sources.add("case.wgsl", text);
    (analyze(&sources, &[file], Consumer::WebGpu), sources, file)
}

fn diagnostics(text: &str) -> Vec<Diagnostic> {
    analyzed(text).0.diagnostics
}

#[test]
fn each_case_gets_the_messages_that_it_names() {
    cases::check_cases(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"),
        |text| {
            let (analysis, sources, _) = analyzed(text);
            (analysis.diagnostics, sources)
        },
    );
}

#[test]
fn a_fix_mends_its_error() {
    for text in [
        "fn f(x: f32, i: i32) -> f32 { return x * i; }",
        "fn f(x: vec3f, i: i32) -> vec3f { return i * x; }",
        "fn f(x: vec3f) -> vec3f { return max(x, 0.0); }",
        "fn f(x: vec3f) -> vec3<bool> { return x < 1; }",
        "fn f(i: i32) -> f32 { return sin(i); }",
        "fn f(i: i32) -> i32 { return i << i; }",
        "fn f(x: f32, a: array<f32, 2>) -> f32 { return a[x]; }",
        "fn f(x: float) {}",
        "fn f(x: vec3) {}",
        "fn f(x: f32) { _ = smothstep(0, 1, x); }",
        "fn f() { float x = 1; }",
        "fn f() { let x = 1\n let y = x; }",
        "fn f(p: ptr<function, f32>) -> f32 { return p; }",
        "fn f(p: ptr<function, f32>) {} fn g() { var x = 1.0; f(x); }",
        "fn f() { sin(1.0); }",
        "const h = 1h;",
        "struct S { a: f32; }",
        "struct S { colour: f32 } fn f(s: S) -> f32 { return s.color; }",
        "@fragmnet fn f() -> @location(0) f32 { return 1; }",
        "@comptue @workgroup_size(1) fn f(@builtin(local_invocation_index) i: u32) {}",
        "fn f() { let a = 1; a = 2; }",
        "@fragment fn f(@location(0) i: u32) {}",
    ] {
        let found = diagnostics(text);
        assert_eq!(found.len(), 1, "{text}: {found:?}");
        let fix = found[0]
            .fix
            .as_ref()
            .unwrap_or_else(|| panic!("{text}: {found:?}"));
        let mut mended = String::from(text);
        mended.replace_range(fix.span.bytes(), &fix.replacement);
        assert_eq!(diagnostics(&mended), [], "{mended}");
    }
}

#[test]
fn a_violation_of_uniformity_is_traced_to_its_source() {
    let text = "fn slope(x: f32) -> f32 { return dpdx(x); }
        @fragment fn main(@location(0) uv: vec2f) { let near = uv.x < 0.5; if near { _ = slope(1); } }";
    let found = diagnostics(text);
    let labels: Vec<_> = found[0]
        .labels
        .iter()
        .map(|label| (&text[label.span.bytes()], &*label.text))
        .collect();
    let expected = [
        ("dpdx(x)", "it reaches this call of `dpdx`"),
        ("near", "invocations may go different ways here"),
        ("near", "`near` gets its value here"),
        ("uv", "`uv` is an input that differs between invocations"),
    ];
    assert_eq!(labels, expected);
}

#[test]
fn angle_brackets_are_told_from_comparisons() {
    let text = "const a = 1; const b = array<vec2<i32>, (4 >> 1)>(); const c: vec2<bool>= vec2(a < 2, 3 > (a));";
    assert_eq!(
        diagnostics(text).len(),
        1,
        "`a < 2, 3 >` is a template list"
    );
    assert_eq!(diagnostics(&text.replace("a < 2", "(a < 2)")), []);
}

/// What the names mean at the `|`.
fn meanings(text: &str, only: Option<&str>) -> Vec<shaderscope_tree::assist::Meaning> {
    let offset = text.find('|').unwrap() as u32;
    let (mut analysis, sources, file) = analyzed(&text.replace('|', ""));
    analysis.meanings(shaderscope_tree::assist::Question {
        sources: &sources,
        file,
        offset,
        only,
    })
}

fn names(text: &str) -> Vec<String> {
    meanings(text, None)
        .into_iter()
        .map(|meaning| meaning.name)
        .collect()
}

#[test]
fn the_editor_is_offered_what_is_in_scope_while_the_code_is_unfinished() {
    let found = names(
        "fn f(size: f32) { { let gone = 1; } let near = 2; let x = | \n let late = 3; } const after = 1;",
    );
    for name in ["size", "near", "after", "f", "smoothstep", "vec3f", "loop"] {
        assert!(found.contains(&name.into()), "{name}");
    }
    assert!(!found.contains(&"gone".into()) && !found.contains(&"late".into()));
    assert!(names("fn f(size: f32) { let x = |").contains(&"size".into()));
    let light = "struct Light { power: f32, tint: vec3f }";
    assert_eq!(
        names(&format!("{light} fn f(p: ptr<function, Light>) {{ p.| }}")),
        ["power", "tint"]
    );
    assert!(names(&format!("{light} fn f(l: Light) {{ _ = l.tint.|; }}")).contains(&"xyz".into()));
    assert!(names("@|").contains(&"workgroup_size".into()));
    for unfinished in [
        "(*p).|",
        "let a = normalize(*p).|",
        "_ = sin(vec3<f32>(1).|);",
    ] {
        let text = format!("fn f(p: ptr<function, vec3f>) {{ {unfinished} }}");
        assert!(names(&text).contains(&"xyz".into()), "{text}");
    }
    assert!(names("fn f(@builtin(|").contains(&"position".into()));
}

#[test]
fn a_name_is_explained_in_wgsls_own_words() {
    let text = "// The particles.\n@group(0) @binding(0) var<storage> all: array<vec4f>;\nfn f(a: u32) -> f32 { | }";
    assert_eq!(
        meanings(text, Some("vec2u"))[0].signatures,
        ["vec2u(x: u32, y: u32)"]
    );
    let meaning = &meanings(text, Some("all"))[0];
    assert_eq!(meaning.signatures, ["var<storage, read> all: array<vec4f>"]);
    assert_eq!(meaning.help.as_deref(), Some("The particles."));
    assert_eq!(&text[meaning.definition.bytes()], "all");
    assert_eq!(
        meanings(text, Some("f"))[0].signatures,
        ["fn f(a: u32) -> f32"]
    );
    assert_eq!(
        meanings(text, Some("textureSample"))[0].signatures[0],
        "textureSample(t: texture_2d<f32>, s: sampler, coords: vec2f, offset?: vec2i) -> vec4f"
    );
}
