use super::Meaning;
use crate::{Dialect, Options, analyze};
use shaderscope_ir::Sources;

const COMMON: &str = "#define TAU 6.28
struct Light { vec3 color; float power; };
// Brightens.
// Twice over.
vec2 boost(vec2 v, out float gain) { gain = 2.0; return v * gain; }
";

/// The meanings at the `|` in the body of `mainImage`.
fn meanings(body: &str, only: Option<&str>) -> Vec<Meaning> {
    let text = format!("void mainImage(out vec4 color, vec2 at) {{\n{body}\n}}\nfloat later;");
    let mut sources = Sources::default();
    let files = [
        sources.add("Common", COMMON),
        sources.add("Image", text.replace('|', "")),
    ];
    let mut analysis = analyze(
        &mut sources,
        &files,
        &Options {
            dialect: Dialect::Shadertoy,
            ..Options::default()
        },
    );
    analysis.meanings(shaderscope_tree::assist::Question {
        sources: &sources,
        file: files[1],
        offset: text.find('|').unwrap() as u32,
        only,
    })
}

fn names(body: &str) -> Vec<String> {
    meanings(body, None)
        .into_iter()
        .map(|meaning| meaning.name)
        .collect()
}

fn one(body: &str, name: &str) -> Meaning {
    meanings(body, Some(name)).remove(0)
}

#[test]
fn names_are_those_in_scope_while_the_statement_is_unfinished() {
    let names = names("float near; { float inner; } color = vec4(|\n; float far;");
    let has = |name: &str| names.iter().any(|found| found == name);
    assert!(
        [
            "near", "at", "boost", "Light", "TAU", "iTime", "mix", "vec3", "return"
        ]
        .into_iter()
        .all(has)
    );
    assert!(
        ![
            "inner",
            "far",
            "later",
            "gain",
            "cubeFace",
            "dvec2",
            "gl_Position"
        ]
        .into_iter()
        .any(has)
    );
}

#[test]
fn the_innermost_declaration_wins() {
    assert_eq!(
        one("int mix; { vec3 mix; |mix; }", "mix").signatures,
        ["vec3 mix"]
    );
}

#[test]
fn a_function_has_its_signature_comment_and_place() {
    let boost = one("|boost", "boost");
    assert_eq!(boost.signatures, ["vec2 boost(vec2 v, out float gain)"]);
    assert_eq!(boost.help.as_deref(), Some("Brightens. Twice over."));
    assert_eq!(
        boost.definition.start as usize,
        COMMON.find("boost").unwrap()
    );
    assert_eq!(one("|TAU", "TAU").signatures, ["#define TAU 6.28"]);
}

#[test]
fn members_follow_a_dot() {
    assert_eq!(
        names("Light lights[2]; lights[int(at[0])].|"),
        ["color", "power"]
    );
    assert_eq!(
        names("Light light; light.color.xy.|"),
        ["g", "r", "rg", "x", "xy", "y"]
    );
    assert_eq!(
        one("float g; boost(at, g).|", "yxy").signatures,
        ["vec3 yxy"]
    );
    assert_eq!(
        one("color = texture(iChannel0, at).|abgr;", "abgr").signatures,
        ["vec4 abgr"]
    );
    assert_eq!(one("iMouse.|", "zw").signatures, ["vec2 zw"]);
    assert_eq!(meanings("at.|", Some("z")), []);
}

#[test]
fn every_built_in_function_of_shadertoy_has_a_line_of_help() {
    let functions = meanings("|", None)
        .into_iter()
        .filter(|meaning| meaning.kind == "function");
    let silent: Vec<_> = functions
        .filter(|meaning| meaning.help.is_none())
        .map(|meaning| meaning.name)
        .collect();
    assert_eq!(silent, ["mainImage"]);
    assert!(
        one("|", "smoothstep")
            .signatures
            .contains(&"vec2 smoothstep(float, float, vec2)".into())
    );
}
