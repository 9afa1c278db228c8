//! What the WGSL looks like, and what is refused for WebGPU.

use shaderscope::internal::{Compilation, Goal, Host, Request, Source};
use shaderscope::{OptLevel, Options, Target, compile};

fn wgsl_with(source: &str, configure: impl Fn(&mut Options)) -> String {
    let mut options = Options::default();
    configure(&mut options);
    let output = compile(source, &options);
    output
        .wgsl
        .unwrap_or_else(|| panic!("{:?}", output.diagnostics))
}

fn image(body: &str) -> String {
    format!("void mainImage(out vec4 color, vec2 pixel) {{\n{body}\n}}")
}

const MARCH: &str = "// Rings, CC0
    float ring(vec2 point) { return abs(length(point) - iTime); }
    void mainImage(out vec4 color, vec2 pixel) {
      float total = 0.0;
      for (int turn = 0; turn < iFrame; turn++) { float glow = 1.0 / ring(pixel * float(turn)); total += glow * glow; }
      color = total * texture(iChannel0, pixel);
    }";

#[test]
fn the_authors_names_and_opening_comment_survive() {
    let wgsl = wgsl_with(MARCH, |options| options.opt = OptLevel::O1);
    assert!(wgsl.starts_with("// Rings, CC0\n"), "{wgsl}");
    for kept in [
        "fn ring(point: vec2<f32>)",
        "for (var turn = 0i; ",
        "var total: f32",
        "let glow = ",
    ] {
        assert!(wgsl.contains(kept), "no `{kept}` in {wgsl}");
    }
}

#[test]
fn a_loop_that_counts_is_a_for() {
    for (header, written) in [
        (
            "int i = 0; i < 90; i++",
            "for (var i = 0i; i < 90i; i = i + 1i) {",
        ),
        (
            "int i = 90; i >= 0; i--",
            "for (var i = 90i; i >= 0i; i = i - 1i) {",
        ),
        (
            "float i = 1.0; i <= 90.5; i++",
            "for (var turn = 1i; turn <= 90i; turn = turn + 1i) {",
        ),
        (
            "int i = 0; color.y < 9.0 && i < 90; i++",
            "for (var i = 0i; i < 90i; i = i + 1i) {",
        ),
        (
            "float i = 1.0; i < 900.0; i *= 1.5",
            "for (var i = 1f; i < 900f; i = i * 1.5f) {",
        ),
    ] {
        let body = format!(
            "for ({header}) {{ color += sin(color + float(i)); if (color.x > pixel.x) break; }}"
        );
        let wgsl = wgsl_with(&image(&body), |options| options.opt = OptLevel::O1);
        assert!(
            wgsl.contains(written) && !wgsl.contains("var i:") && !wgsl.contains("continuing"),
            "{wgsl}"
        );
    }
}

#[test]
fn a_loop_is_a_for_whatever_it_hands_on() {
    for body in [
        // The result is a parameter at the `break`, and a constant at the test.
        "float t = 0.0; for (int i = 0; i < 90; i++) { if (t > pixel.x) return t; t += sin(t) + 2.0; } return -1.0;",
        // The old `a` is needed after the new one is stored.
        "float a = 0.0, b = 1.0; for (int i = 0; i < 90; i++) { float old = a; a = sin(b); if (a > pixel.x) break; b += old; } return a + b;",
    ] {
        let source = format!(
            "float march(vec2 pixel) {{ {body} }}\n{}",
            image("color = vec4(march(pixel));")
        );
        let wgsl = wgsl_with(&source, |_| {});
        assert!(
            wgsl.contains("for (var i = 0i; i < 90i; i = i + 1i) {"),
            "{wgsl}"
        );
    }
}

#[test]
fn a_loop_that_continues_is_a_for_too() {
    let body = "for (int i = 0; i < 90; i++) { if (color.x > pixel.x) continue; color += texture(iChannel0, color.xy); }";
    let wgsl = wgsl_with(&image(body), |_| {});
    assert!(
        wgsl.contains("for (var i = 0i; i < 90i; i = i + 1i) {") && wgsl.contains("continue;"),
        "{wgsl}"
    );
}

#[test]
fn a_large_function_with_an_out_parameter_is_inlined_only_where_a_loop_calls_it() {
    let work = "x = sin(x) + p.y;".repeat(100);
    let wave = format!("void wave(vec2 p, out float x) {{ x = p.x; {work} }}");
    let body = "wave(pixel, color.x); wave(pixel.yx, color.y); wave(pixel.xx, color.z);
        for (int i = 0; i < iFrame; i++) wave(color.xw, color.w);";
    let wgsl = wgsl_with(&format!("{wave}\n{}", image(body)), |_| {});
    assert_eq!(wgsl.matches("  wave(").count(), 3, "{wgsl}");
    assert_eq!(wgsl.matches("sin(").count(), 200, "{wgsl}");
}

#[test]
fn a_uniform_is_read_once_under_its_own_name() {
    let wgsl = wgsl_with(&image("color = vec4(iTime, sin(iTime), 0, 1);"), |_| {});
    assert!(wgsl.contains("let iTime = inputs.iTime;"), "{wgsl}");
    assert_eq!(wgsl.matches("inputs.iTime").count(), 1, "{wgsl}");
}

#[test]
fn a_source_variable_is_one_variable_again() {
    let body = "float t = pixel.y;
        for (int i = 0; i < iFrame; i++) { t += 1.0; t *= t; if (t > 9.0) break; if (t < 2.0) t -= texture(iChannel0, pixel).x; }
        color.x = t;";
    let wgsl = wgsl_with(&image(body), |_| {});
    assert!(
        wgsl.contains("t = (t + 1f);\n        t = (t * t);") && !wgsl.contains("t_1"),
        "{wgsl}"
    );
}

#[test]
fn a_depth_texture_may_be_both_compared_and_sampled() {
    let source = "#version 450
        layout(binding = 0) uniform texture2D map; layout(binding = 1) uniform samplerShadow less;
        layout(binding = 2) uniform sampler near; layout(location = 0) out vec4 color;
        float lit(texture2D depths, samplerShadow by, float at) { return texture(sampler2DShadow(depths, by), vec3(at)); }
        void main() { color = textureGather(sampler2D(map, near), vec2(0)) * lit(map, less, texture(sampler2D(map, near), vec2(0)).x); }";
    let wgsl = wgsl_with(source, |options| options.opt = OptLevel::O0);
    for part in [
        "map: texture_depth_2d",
        "textureSample(map, near",
        "textureGather(map, near",
        "textureSampleCompare(map, less",
    ] {
        assert!(wgsl.contains(part), "no `{part}` in {wgsl}");
    }
}

#[test]
fn a_struct_of_row_major_matrices_can_be_copied() {
    let source = "#version 450
        struct Bone { mat4x3 poses[2]; vec4 tint; };
        layout(std140, row_major, binding = 0) uniform Bones { Bone bone; }; layout(location = 0) out vec4 color;
        vec4 read(Bone copy) { return copy.poses[1][1].y * copy.tint; }
        void main() { color = read(bone); }";
    let wgsl = wgsl_with(source, |options| options.opt = OptLevel::O0);
    assert!(
        wgsl.contains("poses: array<mat3x4<f32>, 2>") && wgsl.contains("transpose("),
        "{wgsl}"
    );
}

#[test]
fn a_derivative_stays_before_the_test_of_its_loop() {
    let body = "float d; for (int i = 0; d = fwidth(color.x), i < int(pixel.x); i++) color += d + pixel.y;";
    let wgsl = wgsl_with(&image(body), |_| {});
    assert!(
        wgsl.find("dpdx").unwrap() < wgsl.find("break").unwrap(),
        "{wgsl}"
    );
}

#[test]
fn an_unused_variable_gives_up_a_shared_location() {
    let wgsl = wgsl_with(
        &format!(
            "layout(location = 0) out vec4 unused;\n{}",
            image("color = vec4(1);")
        ),
        |_| {},
    );
    assert!(!wgsl.contains("unused"), "{wgsl}");
}

#[test]
fn bindings_move_to_the_chosen_group() {
    let wgsl = wgsl_with(MARCH, |options| options.bind_group = 2);
    assert_eq!(
        (
            wgsl.matches("@group(2)").count(),
            wgsl.matches("@group(").count()
        ),
        (4, 4)
    );
}

#[test]
fn a_plain_function_comes_first_and_has_no_globals() {
    for level in [OptLevel::O0, OptLevel::O2] {
        let wgsl = wgsl_with(MARCH, |options| {
            (options.plain_function, options.opt) = (true, level)
        });
        let signature = wgsl.lines().next().unwrap();
        for part in [
            "fn shaderMain(",
            "iTime: f32",
            "iFrame: i32",
            "iChannel0_: texture_2d<f32>",
            ": sampler",
            "-> vec4<f32>",
        ] {
            assert!(signature.contains(part), "no `{part}` in {signature}");
        }
        assert!(
            !wgsl.contains('@') && !wgsl.contains("var<") && wgsl.contains("// Rings, CC0"),
            "{wgsl}"
        );
    }
}

#[test]
fn a_discard_leaves_its_function() {
    let source = format!(
        "float cut(float x) {{ if (x > 1.0) return x; discard; }} {}",
        image("color.x = cut(pixel.x);")
    );
    let wgsl = wgsl_with(&source, |options| options.opt = OptLevel::O0);
    assert!(
        wgsl.split_whitespace()
            .collect::<String>()
            .contains("discard;returnf32();"),
        "{wgsl}"
    );
}

#[test]
fn an_endless_loop_gets_a_way_out() {
    let wgsl = wgsl_with(&image("for (;;) color += 1.0;"), |options| {
        options.opt = OptLevel::O0
    });
    assert!(wgsl.contains("if false {"), "{wgsl}");
}

#[test]
fn a_long_sum_does_not_nest_deeply() {
    let wgsl = wgsl_with(
        &image(&format!("color.x = pixel.y{};", " + pixel.x".repeat(3000))),
        |_| (),
    );
    assert!(!wgsl.contains(&"(".repeat(16)));
}

#[test]
fn nesting_past_chromiums_limit_is_refused_at_its_line() {
    let nested = |depth: usize| {
        let ifs: String = (0..depth)
            .map(|level| format!("if (pixel.x > {level}.0) {{ color.x += 1.0;\n"))
            .collect();
        let mut options = Options::default();
        options.opt = OptLevel::O0;
        compile(&image(&(ifs + &"}".repeat(depth))), &options)
    };
    assert!(nested(62).wgsl.is_some());
    let refusal = nested(70).diagnostics.remove(0);
    assert!(refusal.message.contains("127"), "{refusal}");
    assert_eq!(refusal.location.unwrap().start.line, 64);
}

#[test]
fn what_webgpu_lacks_is_found_in_an_array_inside_a_block() {
    let source = "#version 450
        layout(binding = 0) uniform Block { float first; double rest[2]; };
        layout(location = 0) out vec4 color;
        void main() { color = vec4(first); }";
    let refusal = compile(source, &Options::default()).diagnostics.remove(0);
    assert_eq!(refusal.message, "WebGPU has no `double`");
}

#[test]
fn what_webgpu_lacks_is_refused_at_its_line_and_compiles_for_vulkan() {
    let source = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() {\n  color = vec4(sqrt(double(gl_FragCoord.x)));\n}";
    let refusal = compile(source, &Options::default()).diagnostics.remove(0);
    assert_eq!(
        (&*refusal.message, refusal.location.unwrap().start.line),
        ("WebGPU has no `double`", 4)
    );
    let mut options = Options::default();
    options.target = Target::Vulkan;
    assert!(compile(source, &options).spirv.is_some());
}

fn request(text: &str) -> Request {
    Request {
        sources: vec![Source {
            name: "source".into(),
            text: text.into(),
        }],
        ..Request::default()
    }
}

#[test]
fn a_vertex_shader_feeds_a_fragment_shader_by_name() {
    let fragment =
        "#version 300 es\nprecision highp float; in vec2 uv; in vec3 normal; out vec4 color;
        void main() { color = vec4(normal, uv.x); }";
    let inputs = compile(fragment, &Options::default())
        .reflection
        .unwrap()
        .entry_points
        .remove(0)
        .inputs;
    let link = |outputs: &str| {
        let vertex = request(&format!(
            "#version 300 es\n{outputs}\nvoid main() {{ gl_Position = vec4(1); }}"
        ));
        Compilation::new(
            Request {
                feeds: Some(inputs.clone()),
                ..vertex
            },
            Goal::Wgsl,
            Host::default(),
        )
    };
    let linked = link("out float spare; out vec3 normal; out vec2 uv;");
    let outputs = &linked.reflection().unwrap().entry_points[0].outputs;
    assert_eq!(
        outputs
            .iter()
            .map(|output| (&*output.name, output.location))
            .collect::<Vec<_>>(),
        [("spare", 2), ("normal", 1), ("uv", 0)]
    );
    assert!(
        linked
            .wgsl()
            .unwrap()
            .contains("@location(1) member_1: vec3<f32>"),
        "{}",
        linked.wgsl().unwrap()
    );
    let mismatch = link("out vec3 normal; out vec4 uv;")
        .diagnostics()
        .remove(0);
    assert!(
        mismatch.to_string().starts_with("source:2:")
            && mismatch.message.contains("`uv` is `vec4` here"),
        "{mismatch}"
    );
}

#[test]
fn the_ir_after_any_pass_can_be_asked_for() {
    let compilation = Compilation::new(
        request(MARCH),
        Goal::Wgsl,
        Host {
            clock: Some(|| 0.0),
            ..Host::default()
        },
    );
    let steps = compilation.summary().steps;
    let inline = steps.iter().position(|step| step.name == "inline").unwrap();
    assert!(compilation.ir(inline - 1).text.contains("call ring"));
    let after = compilation.ir(inline);
    let line = after
        .text
        .lines()
        .position(|line| line.contains("= length"))
        .unwrap() as u32
        + 1;
    let origins = &after
        .links
        .iter()
        .find(|link| link.line == line)
        .unwrap()
        .origins;
    assert_eq!(
        origins
            .iter()
            .map(|origin| origin.line)
            .take(2)
            .collect::<Vec<_>>(),
        [2, 5]
    );
    assert_eq!(compilation.ir(steps.len() - 1).text, compilation.final_ir());
    assert_eq!(compilation.ir(steps.len()).text, "");
}

#[test]
fn conditions_are_joined_without_branches() {
    let wgsl = wgsl_with(
        &image("color = vec4(pixel.x > 1.0 && pixel.y > 2.0 || iTime > 3.0);"),
        |_| {},
    );
    assert!(
        wgsl.contains(") & (")
            && wgsl.contains(") | (")
            && !wgsl.contains("&&")
            && !wgsl.contains("||"),
        "{wgsl}"
    );
}

#[test]
fn a_long_chain_of_choices_does_not_nest() {
    let arms: String = (0..200)
        .map(|arm| format!("iFrame == {arm} ? sin(pixel.x + {arm}.5) : "))
        .collect();
    let wgsl = wgsl_with(&image(&format!("color = vec4({arms}0.0);")), |options| {
        options.opt = OptLevel::O0
    });
    assert_eq!(wgsl.matches("sin(").count(), 200);
}

#[test]
fn an_array_may_be_sized_by_a_specialized_workgroup() {
    let source = "#version 450
        layout(local_size_x = 8, local_size_x_id = 0) in;
        shared float sums[gl_WorkGroupSize.x * 2u];
        void main() { sums[gl_LocalInvocationIndex] = float(gl_WorkGroupSize.x); }";
    let wgsl = wgsl_with(source, |options| options.opt = OptLevel::O0);
    assert!(
        wgsl.contains("array<f32, 16>") && wgsl.contains("@workgroup_size(8, 1, 1)"),
        "{wgsl}"
    );
}

#[test]
fn two_inputs_cannot_share_a_location() {
    let source = "#version 450
        layout(location = 1) in vec4 a; layout(location = 1) in vec4 b; layout(location = 0) out vec4 color;
        void main() { color = a + b; }";
    assert_eq!(
        compile(source, &Options::default()).diagnostics[0].message,
        "location 1 is taken by `a`"
    );
}

#[test]
fn writable_buffers_that_share_a_binding_are_refused() {
    let source = "#version 450
        layout(set = 0, binding = 0) buffer A { int a; }; layout(set = 0, binding = 0) buffer B { float b; };
        void main() { b = a; }";
    let refusal = compile(source, &Options::default()).diagnostics.remove(0);
    assert_eq!(
        refusal.message,
        "WebGPU has no writable buffers that share a binding"
    );
}

#[test]
fn an_atomic_on_a_vectors_component_is_refused() {
    let source = "#version 450
        layout(local_size_x = 1) in; layout(binding = 0) buffer Counts { uvec2 counts; };
        void main() { atomicAdd(counts.x, 1); }";
    let refusal = compile(source, &Options::default()).diagnostics.remove(0);
    assert_eq!(
        refusal.message,
        "WebGPU has no atomic operations on the components of a vector"
    );
}
