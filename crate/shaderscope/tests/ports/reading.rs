//! How ports read. `samples` has a source and its ports, which were read and found right.
//! `BLESS=1` writes them afresh.

use crate::{compile, path, port, read, source, try_port, whole};
use shaderscope::Stage;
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
fn a_plain_function_keeps_the_comments_of_uniforms_in_their_place() {
    let glsl = "// How bright.\nuniform float gain;\n\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(gain); }";
    let function = PlainFunction {
        name: "shade".into(),
        ..PlainFunction::default()
    };
    let options = PortOptions {
        function: Some(function),
        ..whole(Wgsl)
    };
    let ported = try_port(&source("a.glsl", glsl), None, &options).0.unwrap();
    assert!(
        ported.text.starts_with("// How bright.\n"),
        "{}",
        ported.text
    );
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

#[track_caller]
fn assert_has(name: &str, text: &str, to: PortLanguage, parts: &[&str]) -> String {
    let text = port(&source(name, text), None, to).text;
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
    text
}

#[test]
fn arithmetic_on_the_literals_of_hlsl_keeps_its_form() {
    let hlsl = "#define SEVENTH (1.0/7.0)
        float4 main(float2 uv : TEXCOORD0) : SV_Target { return float4(uv * SEVENTH, 2.0/3.0, -1); }";
    assert_has(
        "a.hlsl",
        hlsl,
        Wgsl,
        &["const SEVENTH = 1.0 / 7.0;", "uv * SEVENTH, 2.0 / 3.0, -1"],
    );
}

#[test]
fn a_shift_of_hlsl_has_its_mask_only_where_that_is_needed() {
    let hlsl = "uint4 main(uint n : N) : SV_Target { return uint4(n << 4, n << 33, n >> n, 0); }";
    assert_has("a.hlsl", hlsl, Wgsl, &["n << 4u, n << (33u & 31u), n >> n"]);
    assert_has("a.hlsl", hlsl, Glsl, &["<< 4u", " & 31u), 0"]);
}

#[test]
fn operands_that_change_places_take_their_comments_along() {
    let wgsl = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
        return vec4f(select(
            0.25, // dark
            0.75, // light
            uv.x > 0.5 // which
        ));
    }";
    assert_has(
        "a.wgsl",
        wgsl,
        Glsl,
        &[
            "> 0.5 // which\n",
            "? 0.75 // light\n",
            ": 0.25); // dark\n",
        ],
    );
    let glsl = "void mainImage(out vec4 c, vec2 p) {
        c.x = p.x > 0.5 // which
            ? 0.75 // light
            : 0.25; // dark
    }";
    assert_has(
        "a.glsl",
        glsl,
        Wgsl,
        &[
            "select(0.25, // dark\n",
            "0.75, // light\n",
            "0.5); // which\n",
        ],
    );
}

#[test]
fn an_entry_point_keeps_its_comment_and_drops_what_it_does_not_use() {
    let wgsl = "struct Out { @builtin(position) at: vec4f, @location(0) uv: vec2f }
        // The corners.
        @vertex fn corner() -> Out { return Out(); /* None yet. */ }
        // The colour.
        @fragment fn color(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
            return uv.xyxy;
        }";
    let text = port(&source("a.wgsl", wgsl), Some(Stage::Fragment), Glsl).text;
    assert!(text.contains("// The colour.\nvoid main() {"), "{text}");
    for unwanted in ["gl_FragCoord", "corners", "None yet"] {
        assert!(!text.contains(unwanted), "{text}");
    }
}

#[test]
fn a_frame_of_video_is_a_plain_texture_outside_wgsl() {
    let wgsl = "@group(0) @binding(0) var video: texture_external;
        @group(0) @binding(1) var linear: sampler;
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
            return textureSampleBaseClampToEdge(video, linear, uv) + textureLoad(video, vec2(1, 2));
        }";
    let parts = [
        "return clamp(uv, 0.5 / size, 1.0 - 0.5 / size);",
        "textureLod(video, clampToEdge(v_uv, vec2(textureSize(video, 0))), 0.0)",
        "texelFetch(video, ivec2(1, 2), 0)",
    ];
    assert_has("a.wgsl", wgsl, Glsl, &parts);
    assert_has(
        "a.wgsl",
        wgsl,
        Hlsl,
        &["Texture2D video", "video.SampleLevel("],
    );
    assert_has(
        "a.wgsl",
        wgsl,
        Wgsl,
        &["texture_external", "textureSampleBaseClampToEdge("],
    );
}

#[test]
fn no_float_of_hlsl_looks_octal() {
    let glsl = "void mainImage(out vec4 c, vec2 p) { c = vec4(010.0, 08.5, 0.50, 0); }";
    assert_has("a.glsl", glsl, Hlsl, &["float4(10.0, 8.5, 0.50, 0)"]);
}
