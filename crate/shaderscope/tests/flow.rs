//! The warnings that come from data flow.

use shaderscope::{OptLevel, Options, compile};

/// The warnings that hold `words`, as line and message, for a `mainImage` whose body starts on line 2.
fn warnings(words: &str, before: &str, body: &str) -> Vec<(u32, String)> {
    let source = format!("{before} void mainImage(out vec4 color, vec2 p) {{\n{body}\n}}");
    let [first, second] = [OptLevel::O0, OptLevel::O2].map(|level| {
        let mut options = Options::default();
        options.opt = level;
        let output = compile(&source, &options);
        assert!(output.wgsl.is_some(), "{:?}", output.diagnostics);
        output.diagnostics
    });
    assert_eq!(first, second);
    let found = first
        .into_iter()
        .filter(|warning| warning.message.contains(words));
    found
        .map(|warning| (warning.location.unwrap().start.line, warning.message))
        .collect()
}

fn unassigned(body: &str) -> Vec<(u32, String)> {
    warnings(
        "before it is assigned",
        "void fill(out float x) { x = 1.0; }",
        body,
    )
}

fn undefined_lines(before: &str, body: &str) -> Vec<u32> {
    warnings("neighbouring pixels", before, body)
        .into_iter()
        .map(|(line, _)| line)
        .collect()
}

#[test]
fn a_read_before_any_assignment_is_reported_once() {
    let body = "float total;\nfor (int i = 0; i < 4; i++) total += p.x;\ncolor = vec4(total);";
    assert_eq!(
        unassigned(body),
        [(3, "`total` is read before it is assigned".into())]
    );
}

#[test]
fn an_assignment_on_one_path_is_not_enough() {
    let body = "float x; if (p.x > 1.0) x = 1.0;\ncolor = vec4(x);";
    assert_eq!(
        unassigned(body),
        [(3, "`x` may be read before it is assigned".into())]
    );
}

#[test]
fn ordinary_ways_to_assign_are_not_reported() {
    for body in [
        "float x; if (p.x > 1.0) x = 1.0; else if (p.y > 1.0) x = 2.0; else return; color = vec4(x);",
        "float x; fill(x); color = vec4(x);",
        "vec4 v; v.xy = p; v.z = 0.0; v.w = 1.0; color = v;",
        "float x; for (int i = 0; i < 4; i++) { x = p.x; if (x > 1.0) break; } color = vec4(x);",
        "float x; switch (iFrame) { case 0: x = 1.0; break; default: x = 2.0; } color = vec4(x);",
    ] {
        assert_eq!(unassigned(body), [], "{body}");
    }
}

#[test]
fn a_derivative_that_only_some_pixels_reach_is_reported() {
    assert_eq!(
        undefined_lines("", "if (p.x > 4.0)\ncolor = vec4(dFdx(p.y));"),
        [3]
    );
    assert_eq!(
        undefined_lines("", "if (p.x > 4.0) return;\ncolor = texture(iChannel0, p);"),
        [3]
    );
    assert_eq!(
        undefined_lines(
            "",
            "for (int i = 0; i < 9; i++) {\ncolor.x = fwidth(p.x);\nif (color.x > 1.0) break; }"
        ),
        [3]
    );
    assert_eq!(
        undefined_lines(
            "float edge(float x) { return fwidth(x); }",
            "if (p.x > 4.0) color.x = edge(p.y);"
        ),
        [1]
    );
}

#[test]
fn a_derivative_that_all_pixels_reach_is_not() {
    for body in [
        "if (iTime > 4.0) color = vec4(dFdx(p.y));",
        "if (p.x > 4.0) color.x = 1.0; color.y = dFdx(p.y);",
        "for (int i = 0; i < 9; i++) { if (p.x > float(i)) break; } color.y = dFdx(p.y);",
        "color.x = square(p.x); if (square(iTime) > 4.0) color.y = dFdx(p.y);",
        "if (p.x > 4.0) color = textureLod(iChannel0, p, 0.0);",
    ] {
        assert_eq!(
            undefined_lines("float square(float x) { return x * x; }", body),
            [0; 0],
            "{body}"
        );
    }
}
