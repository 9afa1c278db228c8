//! What a target cannot say is an error at its place in the source, with advice.

use crate::{source, try_port, whole};
use shaderscope::Severity;
use shaderscope::internal::PortLanguage::{self, Glsl, Hlsl, Sksl, Wgsl};

/// The first diagnostic that has `words` is on the second line.
#[track_caller]
fn assert_says(name: &str, text: &str, to: PortLanguage, severity: Severity, words: &str) {
    let (ported, diagnostics) = try_port(&source(name, text), None, &whole(to));
    let found = diagnostics.iter().find(|each| each.message.contains(words));
    let found = found.unwrap_or_else(|| panic!("{diagnostics:#?}"));
    assert_eq!(
        (found.severity, ported.is_some()),
        (severity, severity == Severity::Warning)
    );
    assert_eq!(found.location.as_ref().unwrap().start.line, 2, "{found:?}");
    assert!(found.help.is_some() || !found.notes.is_empty());
}

fn in_main(line: &str) -> String {
    format!("void mainImage(out vec4 c, vec2 p) {{ c = vec4(0);\n{line}\n}}")
}

#[test]
fn skia_has_no_derivatives_and_no_open_loops() {
    assert_says(
        "a.glsl",
        &in_main("c.x = fwidth(p.x);"),
        Sksl,
        Severity::Error,
        "`fwidth`",
    );
    assert_says(
        "a.glsl",
        &in_main("while (c.x < p.x) c.x++;"),
        Sksl,
        Severity::Error,
        "`while`",
    );
}

#[test]
fn doubles_are_not_narrowed() {
    let glsl = "#version 450\nuniform double scale;\nout vec4 c; void main() { c = vec4(scale); }";
    assert_says("a.frag", glsl, Wgsl, Severity::Error, "64-bit floats");
}

#[test]
fn hlsl_has_no_buffer_with_a_head_and_an_array() {
    let wgsl = "struct List { count: u32, items: array<u32> }\n@group(0) @binding(0) var<storage, read_write> list: List;
        @compute @workgroup_size(1) fn main() { list.items[0] = list.count; }";
    assert_says("a.wgsl", wgsl, Hlsl, Severity::Error, "before its array");
}

#[test]
fn a_storage_buffer_that_cannot_keep_its_layout_is_refused() {
    let wgsl = "\n@group(0) @binding(0) var<storage, read_write> turns: array<mat3x3f>;
        @compute @workgroup_size(1) fn main() { turns[1] = turns[0]; }";
    let words = "the stride of `turns` is 36 bytes in HLSL, and 48";
    assert_says("a.wgsl", wgsl, Hlsl, Severity::Error, words);
}

#[test]
fn code_that_never_runs_is_left_out_rather_than_refused() {
    let glsl = format!(
        "\nuint unused(uint x) {{ return x >> 1; }}\n{}",
        in_main("")
    );
    assert_says("a.glsl", &glsl, Sksl, Severity::Warning, "leaves out");
}

#[test]
fn a_geometry_shader_beside_the_entry_point_is_left_out() {
    let hlsl = "struct Corner { float4 at : SV_Position; };
        void copy(point Corner given[1], inout PointStream<Corner> to) { to.Append(given[0]); }
        float4 main() : SV_Target { return 1; }";
    assert_says("a.hlsl", hlsl, Wgsl, Severity::Warning, "leaves out");
}

#[test]
fn glsl_takes_one_entry_point() {
    let wgsl = "@compute @workgroup_size(1) fn a() {}\n@compute @workgroup_size(1) fn b() {}";
    assert_says("a.wgsl", wgsl, Glsl, Severity::Error, "`a`, `b`");
}

#[test]
fn an_endless_sum_is_refused_and_not_a_crash() {
    let sum = format!("c.x = p.x{};", " + p.y".repeat(20_000));
    assert_says(
        "a.glsl",
        &in_main(&sum),
        Wgsl,
        Severity::Error,
        "too large to port",
    );
    let longest = format!("c.x = p.x{};", " + p.y".repeat(250));
    assert!(
        try_port(&source("a.glsl", &in_main(&longest)), None, &whole(Wgsl))
            .0
            .is_some()
    );
}
