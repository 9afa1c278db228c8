//! A number that is fed from uniforms must draw what a fresh compile draws, at another value too.

use shaderscope::internal::{
    Compilation, Goal, Host, LiveFeed, LiveNumber, Request, Scene, Source,
};
use shaderscope::{Language, OptLevel, Options, Severity};

/// How a change of the number reaches the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    /// The page writes the number itself.
    Written,
    /// The page writes what another compile gives, and the WGSL stays.
    Folded,
    /// The number must be constant.
    Compiled,
}
use Way::{Compiled, Folded, Written};

/// `$` marks the number in `globals` or in `body`, which computes `c` from the pixel's place `p`.
struct Case(Way, [&'static str; 2], &'static str, &'static str);

const FLOATS: [&str; 2] = ["0.25", "0.7"];
const INTEGERS: [&str; 2] = ["2", "3"];

#[rustfmt::skip]
const GLSL: &[Case] = &[
    Case(Written, FLOATS, "", "c = p.x * $;"),
    Case(Written, FLOATS, "", "c = p.x * -($) + 1.0 / 3.0 + 0.25;"),
    Case(Written, ["2u", "3u"], "", "c = float(uint(p.x * 8.0) % $) * 0.3;"),
    Case(Written, FLOATS, "#define TINT vec3(0.25, $, 0.25)\n", "c = dot(TINT, p.xyx) - TINT.y * 0.1;"),
    Case(Written, FLOATS, "#define MIX(a) (a * 0.25 + a * p.y)\n", "c = MIX($);"),
    Case(Written, FLOATS, "const float A = $; const vec2 B = vec2(A * A, A); float g = A;", "const float C = B.x * 0.5; c = C + p.y * g;"),
    Case(Written, FLOATS, "const float W[2] = float[](0.1, $);", "c = W[int(p.x * 2.0)] + W[1] / float(W.length());"),
    Case(Written, FLOATS, "struct S { float a; }; const S s = S($); float f() { return s.a; }", "c = f();"),
    Case(Written, INTEGERS, "#define STEPS $\n", "for (int i = 0; i < STEPS; i++) c += p.x / float(STEPS + 1);"),
    Case(Written, INTEGERS, "const int MODE = $;", "if (MODE == 2) c = p.x; else c = p.y;"),
    Case(Written, INTEGERS, "", "switch ($) { case 2: c = 0.2; break; default: c = 0.6; }"),
    Case(Folded, FLOATS, "const float A = $;", "c = p.x * cos(A) + A * 0.1;"),
    Case(Folded, FLOATS, "", "c = dot(normalize(vec3(1.0, $, 0.5)), p.xyx) * 0.5;"),
    Case(Folded, FLOATS, "", "c = (transpose(mat2(0.1, $, 0.2, 0.3)) * p).x;"),
    Case(Folded, FLOATS, "", "c = 0.1 + sqrt($ - 0.5);"),
    Case(Compiled, INTEGERS, "const int N = $;", "float a[N]; a[0] = float(N); c = a[0] * 0.1;"),
    Case(Compiled, FLOATS, "const float N = $;", "float a[int(N * 10.0)]; c = N + float(a.length());"),
    Case(Compiled, INTEGERS, "#define N $\n#if N > 2\n#endif\n", "c = float(N);"),
    Case(Compiled, INTEGERS, "", "switch (int(p.x)) { case $: c = 1.0; }"),
    Case(Compiled, INTEGERS, "", "c = textureOffset(iChannel0, p, ivec2($, 0)).r;"),
];

#[rustfmt::skip]
const SKSL: &[Case] = &[
    Case(Written, FLOATS, "const float A = $;", "c = p.x * A;"),
    Case(Written, INTEGERS, "", "c = p.x / $;"),
    Case(Folded, INTEGERS, "const int N = $;", "for (int i = 0; i < N; i++) c += 0.2;"),
];

#[rustfmt::skip]
const HLSL: &[Case] = &[
    Case(Written, FLOATS, "", "c = p.x * $;"),
    Case(Written, ["0.25f", "0.7f"], "", "c = p.x * ($ + 0.1f);"),
    Case(Written, FLOATS, "#define A (-$)\n", "c = 1 + p.x * A - dot(float2(A, 0.25), p) * 0.1;"),
    Case(Written, FLOATS, "static const float A = $; static const float2 B = A * 0.5;", "const float C = B.y; c = C + p.x * A;"),
    Case(Written, INTEGERS, "#define N $\n", "for (int i = 0; i < N; i++) c += p.x * N / 9;"),
    Case(Folded, FLOATS, "", "c = p.x * ($ / 0.9);"),
    Case(Compiled, INTEGERS, "static const int N = $;", "float a[N]; a[0] = N; c = a[0];"),
    Case(Compiled, INTEGERS, "#define F(n) n * f##n\nfloat f2, f3;", "c = F($);"),
    Case(Compiled, INTEGERS, "enum E { A = $ };", "c = (int)A;"),
];

#[rustfmt::skip]
const WGSL: &[Case] = &[
    Case(Written, FLOATS, "", "c = p.x * ($);"),
    Case(Written, FLOATS, "@group(0) @binding(0) var<uniform> inputs: f32;", "c = inputs + p.x * $;"),
    Case(Written, FLOATS, "const A = -$;", "c = 1 + p.x * A;"),
    Case(Written, FLOATS, "const B = vec2f(A, 0.1); const A: f32 = $; var<private> g = B.x;", "const C = B.x * 0.5; c = C + p.x * g;"),
    Case(Written, INTEGERS, "const N = $;", "for (var i = 0; i < N; i++) { c += p.x * N / 9; }"),
    Case(Folded, INTEGERS, "const MODE = $;", "if (MODE == 2) { c = p.x; } else { c = p.y; }"),
    Case(Folded, FLOATS, "const A = $;", "c = dot(p, vec2(A / 3, A));"),
    Case(Compiled, INTEGERS, "const N = $;", "var a: array<f32, N>; c = a[0] + N;"),
    Case(Compiled, FLOATS, "override A = $;", "c = A;"),
];

fn compile(text: String, live: Option<LiveNumber>, options: &Options, goal: Goal) -> Compilation {
    let name = "Image".into();
    let request = Request {
        sources: vec![Source { name, text }],
        options: options.clone(),
        live,
        ..Request::default()
    };
    Compilation::new(request, goal, Host::default())
}

fn compile_live(template: &str, number: &str, options: &Options, goal: Goal) -> Compilation {
    let start = template.find('$').unwrap();
    let live = LiveNumber {
        file: "Image".into(),
        start,
        end: start + number.len(),
        prefix: "live".into(),
    };
    compile(template.replace('$', number), Some(live), options, goal)
}

fn draw(compilation: &Compilation, values: Vec<Vec<f64>>) -> Vec<[u8; 4]> {
    assert!(!compilation.failed(), "{:?}", compilation.diagnostics());
    let names = (0..).map(|position| format!("live{position}"));
    let scene = Scene {
        size: [8, 8],
        uniforms: names.zip(values).collect(),
        ..Scene::default()
    };
    compilation.render(&scene, 1, |_| {}).unwrap().pixels
}

fn way_of(feed: Option<&LiveFeed>) -> Way {
    match feed {
        None => Compiled,
        Some(feed) if feed.needs_compiler => Folded,
        Some(_) => Written,
    }
}

fn check(template: &str, [first, second]: [&str; 2], way: Way, options: &Options) {
    let fresh = |number| {
        let text = template.replace('$', number);
        draw(&compile(text, None, options, Goal::Optimized), Vec::new())
    };
    let [before, after] =
        [first, second].map(|number| compile_live(template, number, options, Goal::Wgsl).summary());
    assert!(
        !before
            .diagnostics
            .iter()
            .any(|each| each.severity == Severity::Error),
        "{template}: {:?}",
        before.diagnostics
    );
    assert_eq!(way_of(before.live.as_ref()), way, "{template}");
    assert_eq!(before.wgsl, after.wgsl, "{template}");
    assert_eq!(before.wgsl.is_none(), way == Compiled, "{template}");
    let (Some(before), Some(after)) = (before.live, after.live) else {
        return;
    };

    let number: f64 = second.trim_end_matches(['f', 'u']).parse().unwrap();
    let mut values = Vec::new();
    for (old, new) in before.uniforms.iter().zip(after.uniforms) {
        values.push(match way {
            Written => vec![f64::from(old.sign) * number],
            _ => new.values,
        });
    }
    let live = compile_live(template, first, options, Goal::Optimized);
    assert!(fresh(first) != fresh(second), "{template}");
    assert!(draw(&live, values) == fresh(second), "{template}");
}

fn check_all(lang: Language, main: &str, cases: &[Case]) {
    for Case(way, numbers, globals, body) in cases {
        for level in [OptLevel::O0, OptLevel::O2] {
            let mut options = Options::default();
            (options.lang, options.opt) = (Some(lang), level);
            let template = format!("{globals}\n{}", main.replace("BODY", body));
            check(&template, *numbers, *way, &options);
        }
    }
}

#[test]
fn glsl() {
    let main =
        "void mainImage(out vec4 o, vec2 at) { vec2 p = at / 8.0; float c; BODY o = vec4(c); }";
    check_all(Language::Shadertoy, main, GLSL);
}

#[test]
fn sksl() {
    let main = "half4 main(float2 at) { float2 p = at / 8; float c = 0; BODY return half4(c); }";
    check_all(Language::Sksl, main, SKSL);
}

#[test]
fn hlsl() {
    let main = "float4 main(float4 at : SV_Position) : SV_Target { float2 p = at.xy / 8; float c = 0; BODY return c; }";
    check_all(Language::Hlsl, main, HLSL);
}

#[test]
fn wgsl() {
    let main = "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { let p = at.xy / 8; var c = 0.0; BODY return vec4f(c); }";
    check_all(Language::Wgsl, main, WGSL);
}
