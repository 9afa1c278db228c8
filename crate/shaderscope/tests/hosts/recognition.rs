//! Which text is taken for which host's, and what the user is told where it is none's.

use crate::{compiled, feeds, first_error, request, summary};
use shaderscope::internal::{Compilation, Goal, Host, Request, Source};
use shaderscope::{HostName, Stage};

const BONZOMATIC: &str = "#version 410 core
uniform float fGlobalTime;
uniform sampler1D texFFTSmoothed;
uniform sampler2D texChecker;
uniform sampler2D texNoise;
uniform sampler2D texPreviousFrame;
layout(r32ui) uniform coherent uimage2D[3] computeTex;
out vec4 color;
void main() {
    float long = texture(texFFTSmoothed, fGlobalTime).r / textureSize(texFFTSmoothed, 0);
    color = texture(texNoise, long / textureSize(texNoise, 0)) + texture(texPreviousFrame, vec2(0));
}";
const P5_VERTEX: &str = "attribute vec3 aPosition;
void main() { gl_Position = vec4(aPosition * 2.0 - 1.0, 1.0); }";
const RED: &str = "precision highp float; void main() { gl_FragColor = vec4(1, 0, 0, 1); }";
const TERMINAL: &str = "Texture2D shaderTexture; SamplerState samplerState;
cbuffer PixelShaderSettings { float Time; float size; float2 Resolution; float3 behind; };
float4 main(float4 at : SV_Position, float2 uv : TEXCOORD) : SV_Target {
    return shaderTexture.Sample(samplerState, uv / Resolution * size) + Time + behind.x;
}";
const MPC: &str =
    "cbuffer PS_CONSTANTS : register(b0) { float2 pixel; float wide; float high; uint n; };
float4 main() : SV_Target { return float4(pixel, wide + high, n); }";
const OLD_MPC: &str = "sampler s0 : register(s0); float4 p1 : register(c1);
float4 main(float2 uv : TEXCOORD0) : COLOR { return tex2D(s0, uv + p1.xy); }";
const THREE: &str = "varying vec2 vUv;\nvoid main() { gl_FragColor = vec4(vUv, 0, 1); }";

/// The name of the host, once the source has compiled without a word.
fn host_of(request: Request) -> String {
    let summary = summary(request);
    assert_eq!(summary["diagnostics"], serde_json::json!([]));
    summary["hosting"]["name"].as_str().unwrap_or("none").into()
}

fn paired(text: &str, partner: &str) -> Request {
    Request {
        partner: partner.into(),
        ..request(text)
    }
}

#[test]
fn each_host_is_known_by_its_text_however_that_was_saved() {
    for (host, text) in [
        (
            "isf",
            "/*{\n\"INPUTS\": []\n}*/\n#version 120\nvoid main() { gl_FragColor = vec4(TIME); }",
        ),
        (
            "gl-transitions",
            "vec4 transition(vec2 p) { return getToColor(p) * progress; }",
        ),
        (
            "flutter",
            "#version 320 es\n#include <flutter/runtime_effect.glsl>\nout vec4 c;\nvoid main() { c = FlutterFragCoord().xyxy * 2; }",
        ),
        (
            "ghostty",
            "void mainImage(out vec4 c, vec2 p) { c = iCurrentCursor * 2 + iPalette[iFocus].x; }",
        ),
        ("bonzomatic", BONZOMATIC),
        ("p5", P5_VERTEX),
        ("three", THREE),
        (
            "three",
            "void main() { gl_Position = modelViewMatrix * vec4(position, 1); }",
        ),
        (
            "three",
            "#include <common>\nout vec4 own;\nvoid main() { own = vec4(rand(vec2(PI))); }",
        ),
        (
            "twigl",
            "precision highp float;\nuniform vec2 r;\nout vec4 o;\nvoid main() { o = r.xyxy; }",
        ),
        (
            "twigl",
            "void main() { gl_FragColor = gl_FragCoord / r.x + texture2D(b, m); }",
        ),
        ("twigl", "float s = t;\no.rgb += hsv(FC.x / r.x, s, 1.);"),
        ("windows-terminal", TERMINAL),
        ("mpc-hc", MPC),
        ("mpc-hc", OLD_MPC),
        (
            "isf",
            "/*{ \"CATEGORIES\": [] }*/\nvoid mainImage(out vec4 c) { c = vec4(TIME); }\nvoid main () { mainImage(gl_FragColor); }",
        ),
        (
            "isf",
            "/*{ \"INPUTS\": [{ \"NAME\": \"photo\", \"TYPE\": \"image\" }] }*/\n#define alias photo\nvec4 at(sampler2D image) { return IMG_PIXEL(image, vec2(1)); }\nvoid main() { gl_FragColor = at(photo) + IMG_PIXEL(alias, vec2(2)); }",
        ),
        (
            "gl-transitions",
            "// It was a mainImage.\nvec4 transition(vec2 p) { return getToColor(p); }",
        ),
        ("twigl", "if (FC.x < 2.) return;\no += 1.;"),
        (
            "three",
            "precision highp float;\nvoid main() { gl_Position = vec4(position, 1); }",
        ),
        (
            "three",
            "attribute vec3 aPositionTarget;\nvoid main() { gl_Position = projectionMatrix * vec4(position + aPositionTarget, 1); }",
        ),
        (
            "p5",
            "attribute vec3 aPosition;\nvoid main() { gl_Position = vec4(2. * aPosition.xy - vec2(1), 0, 1); }",
        ),
        (
            "none",
            "attribute vec3 aPosition; attribute vec2 aTexCoord; varying vec2 p;\nvoid main() { p = aTexCoord * 2.0 - 1.0; gl_Position = vec4(aPosition, 1.0); }",
        ),
        ("none", RED),
        (
            "none",
            "attribute vec3 aPosition; void main() { gl_Position = vec4(aPosition, 1); }",
        ),
        (
            "none",
            "attribute vec3 position; uniform mat4 modelViewMatrix; void main() { gl_Position = modelViewMatrix * position.xyzz; }",
        ),
        (
            "none",
            "void mainImage(out vec4 c, vec2 p) { vec3 iFocus = vec3(p, 1); c = iFocus.xyzz; }",
        ),
        (
            "none",
            "vec4 transition(vec2 p) { return p.xyxy; }\nvoid mainImage(out vec4 c, vec2 p) { c = transition(p); }",
        ),
    ] {
        assert_eq!(host_of(request(text)), host, "{text}");
        let saved = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        assert_eq!(host_of(request(&saved)), host, "{text}");
    }
}

#[test]
fn two_stages_have_one_host() {
    assert_eq!(host_of(paired(RED, P5_VERTEX)), "p5");
    let vertex = "varying vec2 vUv; void main() { gl_Position = vec4(position, 1); vUv = uv; }";
    assert_eq!(host_of(paired(RED, vertex)), "three");
    let header = r#"/*{ "INPUTS": [{ "NAME": "lift", "TYPE": "float" }] }*/ void main() {}"#;
    let vertex = "void main() { isf_vertShaderInit(); isf_FragNormCoord.y += lift; }";
    assert_eq!(summary(paired(vertex, header))["stage"], "vertex");
    assert!(feeds(paired(vertex, header)).contains(&"lift: control".into()));
}

#[test]
fn a_script_gets_a_host_only_for_text_that_would_be_refused() {
    let scripted = |text| Request {
        prefers_host: false,
        ..request(text)
    };
    for text in [P5_VERTEX, TERMINAL] {
        assert_eq!(host_of(scripted(text)), "none");
    }
    assert_eq!(host_of(scripted(THREE)), "three");

    let mut chosen = scripted(P5_VERTEX);
    chosen.options.host = Some(HostName::P5);
    assert_eq!(host_of(chosen), "p5");
    let mut old = request(P5_VERTEX);
    old.options.host = Some(HostName::Plain);
    assert_eq!(summary(old.clone())["resemblesHost"], true);
    assert_eq!(host_of(old), "none");
}

#[test]
fn constants_go_by_their_places_and_textures_by_their_names() {
    let terminal = [
        "shaderTexture: channel 0",
        "Time: time",
        "size: one",
        "Resolution: width, height",
        "behind: zero, zero, zero",
    ];
    let mpc = [
        "pixel: texel-width, texel-height",
        "wide: width",
        "high: height",
        "n: frame",
    ];
    let bonzomatic = [
        "fGlobalTime: time",
        "texFFTSmoothed: channel 0 as smoothed",
        "texNoise: channel 1",
        "texPreviousFrame: target",
    ];
    for (text, expected) in [
        (TERMINAL, &terminal[..]),
        (MPC, &mpc),
        (OLD_MPC, &["p1: texel-width, texel-height"]),
        (BONZOMATIC, &bonzomatic),
    ] {
        let found = feeds(request(text));
        for &feed in expected {
            assert!(found.contains(&feed.into()), "{feed} is not in {found:?}");
        }
    }
}

#[test]
fn an_error_names_the_likely_cause() {
    let plain = |text| {
        let mut plain = request(text);
        plain.options.host = Some(HostName::Plain);
        plain
    };
    let mut not_a_transition = request("float half_of(float x) { return x / 2.0; }");
    not_a_transition.options.host = Some(HostName::GlTransitions);
    for (request, start, words) in [
        (
            plain("void main() {\n  float x = RENDERSIZE.x;\n  gl_FragColor = vec4(x);\n}"),
            "2:13:",
            "ISF declares `RENDERSIZE`",
        ),
        (
            plain("void mainImage(out vec4 c, vec2 p) { c = iCurrentCursor; }"),
            "1:42:",
            "Ghostty declares",
        ),
        (
            request("void main() {\n  float x = u_time;\n  gl_FragColor = vec4(x);\n}"),
            "2:13:",
            "may lean on what a host declares",
        ),
        (
            request("precision highp float;\nvoid main() { gl_FragColor = vec4(iTime); }"),
            "2:35:",
            "write `uniform float iTime;`",
        ),
        (
            request("vec3 sky(vec2 p) { return p.xyx; }"),
            "1:",
            "there is no `mainImage`",
        ),
        (
            request("varying vec2 vUv;\nvoid main() { gl_FragColor = vec4(rand(vUv)); }"),
            "2:35:",
            "needs `#include <common>`",
        ),
        (
            request("vec4 transition(float p) {\n  return getToColor(vec2(p));\n}"),
            "3:2:",
            "the code that gl-transitions adds",
        ),
        (request("o = FC / r.x"), "1:", "expected `;`"),
        (not_a_transition, "1:1:", "there is no `transition`"),
    ] {
        let error = first_error(request);
        assert!(error.starts_with(start) && error.contains(words), "{error}");
    }
}

#[test]
fn hover_explains_a_hosts_names_and_not_the_users() {
    let help = |text: &str, name: &str| {
        let offset = text.rfind(name).unwrap();
        let meaning = compiled(request(text))
            .meanings("Image", offset, Some(name))
            .remove(0);
        (
            meaning.help.unwrap_or_default(),
            meaning.definition.is_some(),
        )
    };
    let own = |help: &str| (help.to_string(), true);
    let hosts = |help: &str| (help.to_string(), false);
    let body = "float s = t;\no += s;";
    let geekest = &format!("{body} o += FC;");
    assert_eq!(
        help(geekest, "t"),
        hosts("twigl: the seconds since the start.")
    );
    assert_eq!(
        help(geekest, "FC"),
        hosts("twigl: short for `gl_FragCoord`.")
    );
    assert_eq!(help(geekest, "s"), own(""));
    assert_eq!(
        help(BONZOMATIC, "fGlobalTime"),
        own("Bonzomatic: the seconds since the start.")
    );
    assert_eq!(
        help(TERMINAL, "Resolution"),
        own("Windows Terminal: the terminal's size in pixels.")
    );
}

#[test]
fn the_users_own_chunk_wins() {
    let mut request = request("#include <common>\nvoid main() { gl_FragColor = vec4(MINE); }");
    request.options.stage = Some(Stage::Fragment);
    assert!(compiled(request.clone()).failed());
    for (name, is_taken) in [
        ("common", true),
        ("ShaderChunk/common.glsl", true),
        ("../other/common.glsl", false),
    ] {
        let include = |_: &str, _: &str| {
            Ok(Source {
                name: name.into(),
                text: "#define MINE 1.0".into(),
            })
        };
        let host = Host {
            include: Some(&include),
            ..Host::default()
        };
        let compilation = Compilation::new(request.clone(), Goal::Wgsl, host);
        assert_eq!(compilation.failed(), !is_taken, "{name}");
    }
}

#[test]
fn three_draws_a_sphere_only_for_a_vertex_shader_that_shapes_it() {
    let camera = "gl_Position = projectionMatrix * modelViewMatrix";
    for (body, is_sphere) in [
        (format!("{camera} * vec4(position, 1.0);"), false),
        (
            format!("vec3 p = position; p.z += 0.2; {camera} * vec4(p, 1.0);"),
            true,
        ),
        (
            "gl_Position = vec4(position.x, position.y, 0, 1);".into(),
            false,
        ),
    ] {
        let hosting = &summary(request(&format!("void main() {{ {body} }}")))["hosting"];
        assert_eq!(hosting["name"], "three", "{body}");
        assert_eq!(hosting["mesh"] == "sphere", is_sphere, "{body}");
    }
}
