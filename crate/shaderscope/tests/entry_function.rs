//! What a source is told when its entry function is misspelt, or not there yet.

use shaderscope::{Diagnostic, Options, compile};

fn only_error(source: &str) -> Diagnostic {
    let mut diagnostics = compile(source, &Options::default()).diagnostics;
    assert_eq!(diagnostics.len(), 1, "{diagnostics:?}");
    diagnostics.remove(0)
}

#[test]
fn a_misspelt_main_image_is_pointed_at_and_mended() {
    for precision in ["", "precision highp float;"] {
        for name in ["mainimage", "MainImage", "mainImgae"] {
            let source =
                format!("{precision}\nvoid {name}(out vec4 c, vec2 p) {{ c = vec4(iTime); }}");
            let error = only_error(&source);
            assert_eq!(error.message, "there is no `mainImage` to run");
            let fix = error.fix.unwrap();
            assert_eq!(
                (fix.location.start.column, &*fix.replacement),
                (6, "mainImage")
            );
        }
    }
}

#[test]
fn a_helper_alone_is_told_what_to_define() {
    let error = only_error("float wave(float x) { return sin(x + iTime); }");
    assert_eq!(error.message, "there is no `mainImage` to run");
    assert!(
        error
            .help
            .unwrap()
            .contains("void mainImage(out vec4 fragColor")
    );
}

#[test]
fn plain_glsl_keeps_its_own_rules() {
    let error = only_error("void main() { float x = 1.0; gl_FragColor = vec4(x); }");
    assert_eq!(error.message, "`float` has no default precision here");
    let error = only_error("#version 330\nfloat wave(float x) { return sin(x); }");
    assert_eq!(error.message, "there is no `main` to run");
    let error = only_error("precision highp float;\nvoid mian() { gl_FragColor = vec4(1); }");
    assert_eq!(error.fix.unwrap().replacement, "main");
}
