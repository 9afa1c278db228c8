//! What a diagnostic says beyond its message: fixes, labels and notes.

use crate::{compile, dialect, shadertoy};
use shaderscope_glsl::Dialect;

#[test]
fn applying_a_fix_gives_a_program_without_errors() {
    for (wrong, right) in [
        (
            "vec2 f(vec2 p) { return p * 2; }",
            "vec2 f(vec2 p) { return p * 2.0; }",
        ),
        (
            "#define RADIUS 1.0\nfloat x = RADUIS;",
            "#define RADIUS 1.0\nfloat x = RADIUS;",
        ),
        (
            "#define twice(x) (2.0 * x)\nfloat x = twise(1.0);",
            "#define twice(x) (2.0 * x)\nfloat x = twice(1.0);",
        ),
        ("float x = -1;", "float x = -1.0;"),
        (
            "float f(float x) { return max(x, 0); }",
            "float f(float x) { return max(x, 0.0); }",
        ),
        (
            "float f(int i) { return 0.5 * i; }",
            "float f(int i) { return 0.5 * float(i); }",
        ),
        (
            "float f(float radius) { return raduis; }",
            "float f(float radius) { return radius; }",
        ),
        (
            "float f() { return iGlobalTime; }",
            "float f() { return iTime; }",
        ),
        (
            "float f(float x) { return lerp(x, x, x); }",
            "float f(float x) { return mix(x, x, x); }",
        ),
        (
            "float a = 1.0\nfloat b = 2.0;",
            "float a = 1.0;\nfloat b = 2.0;",
        ),
        ("float a = \u{2212}1.0;", "float a = -1.0;"),
    ] {
        let compiled = shadertoy(wrong);
        let fix = compiled
            .only_error()
            .fix
            .as_ref()
            .unwrap_or_else(|| panic!("no fix for {wrong}"));
        let mut fixed = wrong.to_string();
        fixed.replace_range(fix.span.bytes(), &fix.replacement);
        assert_eq!(fixed, right);
        assert_eq!(shadertoy(&fixed).diagnostics, []);
    }
}

#[test]
fn an_operator_error_labels_both_operands() {
    let text = "vec2 f(vec2 p) { return p * 2; }";
    let compiled = shadertoy(text);
    let error = compiled.only_error();
    let labels: Vec<_> = error
        .labels
        .iter()
        .map(|label| (&text[label.span.bytes()], label.text.as_str()))
        .collect();
    assert_eq!(error.message, "cannot multiply `vec2` by `int`");
    assert_eq!(
        (&text[error.span.bytes()], labels),
        ("*", vec![("p", "vec2"), ("2", "int")])
    );
}

#[test]
fn a_failed_call_lists_the_nearest_overload_first() {
    let compiled = shadertoy("vec3 f(vec3 a) { return mix(a, a, 1); }");
    assert_eq!(
        compiled.only_error().notes[0],
        "candidate: `vec3 mix(vec3, vec3, float)`"
    );
}

#[test]
fn an_error_from_a_macro_points_to_its_definition_and_offers_no_fix() {
    let text = "#define SPEED 2\nfloat x = SPEED;";
    let compiled = shadertoy(text);
    let error = compiled.only_error();
    assert_eq!(compiled.sources.line(error.span), Some(2));
    assert_eq!(error.labels[0].text, "this comes from the macro `SPEED`");
    assert_eq!(
        (compiled.sources.line(error.labels[0].span), &error.fix),
        (Some(1), &None)
    );
}

#[test]
fn a_missing_feature_names_the_version_or_extension_that_has_it() {
    let compiled = compile("#version 150\ndouble x;", &dialect(Dialect::Glsl));
    let help = "it needs `#version 400` or `#extension GL_ARB_gpu_shader_fp64 : enable`";
    assert_eq!(compiled.only_error().help.as_deref(), Some(help));
}

#[test]
fn sksl_that_still_has_its_quotes_gets_one_hint() {
    for text in [
        "val s = \"\"\"\nhalf4 main(float2 p) { return half4(1); }\n\"\"\"",
        "const s = `half4 main(float2 p) {}`;",
    ] {
        assert!(
            compile(text, &dialect(Dialect::Sksl))
                .only_error()
                .help
                .as_ref()
                .unwrap()
                .contains("Kotlin or JavaScript")
        );
    }
}
