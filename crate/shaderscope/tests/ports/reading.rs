//! How ports read. `samples` has a source and its ports, which were read and found right.
//! `BLESS=1` writes them afresh.

use crate::{compile, path, port, read, source, try_port, whole};
use shaderscope::internal::PortLanguage::{self, Glsl, Hlsl, Wgsl};
use shaderscope::internal::{
    Compilation, Goal, Host, PlainFunction, PortOptions, Request, ResourceKind, Scene, Source,
};

fn sample() -> Source {
    read(&path("tests/ports/samples/rings.glsl"))
}

#[test]
fn the_sample_reads_as_it_did() {
    for to in PortLanguage::ALL {
        let file = path(&format!("tests/ports/samples/rings.port.{}", to.word()));
        let text = port(&sample(), None, to).text;
        if std::env::var("BLESS").is_ok() {
            std::fs::write(&file, &text).unwrap();
        }
        assert_eq!(text, read(&file).text.replace("\r\n", "\n"), "{to:?}");
    }
}

fn picture(source: &Source) -> Vec<[u8; 4]> {
    let scene = Scene {
        size: [12, 8],
        time: 2.5,
        ..Scene::default()
    };
    compile(source, None, Goal::Optimized)
        .render(&scene, 1, |_| {})
        .unwrap()
        .pixels
}

#[test]
fn the_sample_draws_upright_in_each_language() {
    let expected = picture(&sample());
    assert!(!expected.chunks(12).eq(expected.chunks(12).rev()));
    for to in [Wgsl, Hlsl, Glsl, PortLanguage::Sksl] {
        assert_eq!(picture(&port(&sample(), None, to)), expected, "{to:?}");
    }
}

#[test]
fn a_file_saved_on_windows_gives_the_same_port() {
    let saved = source(
        "rings.glsl",
        &format!(
            "\u{feff}{}",
            sample().text.replace("\r\n", "\n").replace('\n', "\r\n")
        ),
    );
    assert_eq!(
        port(&saved, None, Wgsl).text,
        port(&sample(), None, Wgsl).text
    );
}

#[test]
fn each_line_knows_its_source() {
    let source = sample();
    let ported = try_port(&source, None, &whole(Wgsl)).0.unwrap();
    assert_eq!(ported.lines.len(), ported.text.lines().count());
    for (in_port, in_source) in [
        ("const TAU", "#define TAU"),
        ("fn ring(", "float ring("),
        ("glow +=", "glow +="),
        ("// Each ring", "// Each ring"),
    ] {
        let line = ported
            .text
            .lines()
            .position(|line| line.contains(in_port))
            .unwrap();
        let line_at = |offset: usize| source.text[..offset].matches('\n').count();
        assert_eq!(
            line_at(ported.lines[line].start as usize),
            line_at(source.text.find(in_source).unwrap()),
            "{in_port}"
        );
    }
}

#[test]
fn comments_end_where_they_ended() {
    let glsl = "/* a /* b */\nvoid mainImage(out vec4 c, vec2 p) { // one \\\n two\n c = vec4(1); /* three */ }";
    let wgsl = port(&source("a.glsl", glsl), None, Wgsl).text;
    assert!(
        wgsl.contains("/* a / * b */") && wgsl.contains("// two") && wgsl.contains("/* three */"),
        "{wgsl}"
    );
    let wgsl = "/* a /* b */ c */\n@fragment fn main() -> @location(0) vec4f {\n// path\\\nreturn vec4f(1); }";
    assert_eq!(
        picture(&port(&source("a.wgsl", wgsl), None, Glsl))[0],
        [255; 4]
    );
}

#[test]
fn comments_in_branches_that_were_left_out_go_with_them() {
    let glsl = "void mainImage(out vec4 c, vec2 p) {\n#if 0\n// red\nc = vec4(1, 0, 0, 1);\n#else\n// white\nc = vec4(1);\n#endif\n}";
    let wgsl = port(&source("a.glsl", glsl), None, Wgsl).text;
    assert!(
        wgsl.contains("// white") && !wgsl.contains("// red"),
        "{wgsl}"
    );
}

#[test]
fn an_included_file_stands_where_it_was_included() {
    let main = "// Licence\n\nconst float a = 1.0;\n#include \"half.glsl\"\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(halve(a)); }";
    let include = |_: &str, _: &str| {
        Ok(source(
            "half.glsl",
            "// Halves it.\nfloat halve(float x) { return x * 0.5; }",
        ))
    };
    let request = Request {
        sources: vec![source("main.glsl", main)],
        ..Request::default()
    };
    let host = Host {
        include: Some(&include),
        ..Host::default()
    };
    let text = Compilation::new(request, Goal::Checked, host)
        .port(&whole(Wgsl))
        .unwrap()
        .text;
    let places = [
        "// Licence",
        "const a",
        "// Halves it.",
        "fn halve",
        "fn mainImage",
    ]
    .map(|part| text.find(part).unwrap());
    assert!(places.is_sorted(), "{text}");
}

#[test]
fn a_plain_function_uses_the_callers_spellings() {
    let glsl = "float shade(float globals) { return globals + iTime; }
        void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy) * shade(0.5); }";
    let function = PlainFunction {
        name: "shade".into(),
        spellings: [("iTime".into(), "globals.time * 2.0".into())].into(),
        reserved: vec!["mainImage".into()],
    };
    let options = PortOptions {
        function: Some(function),
        ..whole(Wgsl)
    };
    let ported = try_port(&source("a.glsl", glsl), None, &options).0.unwrap();
    let text = &ported.text;
    assert!(
        text.contains("fn shade(pixel: vec2f) -> vec4f")
            && text.contains("globals2 + (globals.time * 2.0)"),
        "{text}"
    );
    assert!(
        !text.contains('@') && !text.contains("fn mainImage("),
        "{text}"
    );
    let mut resources: Vec<_> = ported
        .resources
        .iter()
        .map(|each| (&*each.source_name, &*each.ty, each.kind))
        .collect();
    resources.sort_by_key(|each| each.0);
    let expected = [
        ("iChannel0", "texture_2d<f32>", ResourceKind::Texture),
        ("iChannel0_sampler", "sampler", ResourceKind::Sampler),
        ("iResolution", "vec3f", ResourceKind::Uniform),
        ("iTime", "f32", ResourceKind::Uniform),
    ];
    assert_eq!(resources, expected);
}

#[test]
fn a_plain_function_counts_pixels_from_the_lower_left() {
    let wgsl = source(
        "a.wgsl",
        "@fragment fn top(@builtin(position) p: vec4f) -> @location(0) vec4f { return vec4f(p.xy / 12.0, 0, 1); }",
    );
    let options = PortOptions {
        function: Some(PlainFunction {
            name: "shade".into(),
            spellings: [("targetResolution".into(), "iResolution.xy".into())].into(),
            reserved: Vec::new(),
        }),
        ..whole(Glsl)
    };
    let function = try_port(&wgsl, None, &options).0.unwrap().text;
    let wrapped = source(
        "a.glsl",
        &format!("{function}\nvoid mainImage(out vec4 c, vec2 p) {{ c = shade(p); }}"),
    );
    assert_eq!(picture(&wrapped), picture(&wgsl));
}

#[test]
fn skia_is_given_the_magnitude_of_a_base_that_may_be_negative() {
    let glsl = "void mainImage(out vec4 c, vec2 p) { c = vec4(pow(p.x - 1.0, 2.0), pow(length(p), 2.0), 0, 1); }";
    let sksl = port(&source("a.glsl", glsl), None, PortLanguage::Sksl).text;
    assert!(
        sksl.contains("pow(abs(p.x - 1.0), 2.0), pow(length(p), 2.0)"),
        "{sksl}"
    );
}
