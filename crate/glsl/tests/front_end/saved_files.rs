//! Text as people really save and paste it gives the same IR as clean text.

use crate::{compile, dialect, shadertoy};
use shaderscope_glsl::Dialect;
use shaderscope_ir::{LineColumn, Op};

const CLEAN: &str = "#version 300 es\n#define HALF(x) \\\n  (x * 0.5)\nout highp vec4 color; // one\nvoid main() { color = HALF(gl_FragCoord); }\n";

fn operations(text: &str) -> Vec<Op> {
    compile(text, &dialect(Dialect::Glsl))
        .module()
        .insts
        .iter()
        .map(|(_, inst)| inst.op)
        .collect()
}

#[test]
fn invisible_differences_change_nothing() {
    for text in [
        format!("\u{FEFF}{CLEAN}"),
        format!("/* a licence */\n// and more\n{CLEAN}"),
        format!("```glsl\n{CLEAN}```\n"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().into(),
        CLEAN.replace(' ', "\u{A0}"),
        CLEAN.replace("color", "co\u{200B}lor"),
        CLEAN.replace("one", "\u{FFFD}\u{FFFD}\\"),
        // 可能 in Shift-JIS, whose middle two bytes happen to be UTF-8.
        CLEAN.replace("one", &String::from_utf8_lossy(b"\x89\xc2\x94\x5c")),
    ] {
        assert_eq!(operations(&text), operations(CLEAN), "{text:?}");
    }
}

#[test]
fn a_look_alike_character_is_named_at_its_column() {
    let compiled = shadertoy("/* é */ float x = \u{201C}1.0;");
    let error = compiled.only_error();
    assert_eq!(error.message, "unexpected curly quote `\u{201C}` (U+201C)");
    let file = &compiled.sources[error.span.file.unwrap()];
    assert_eq!(
        file.line_column(error.span.start),
        LineColumn {
            line: 1,
            column: 19
        }
    );
}
