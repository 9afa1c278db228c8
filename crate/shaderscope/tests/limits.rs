//! What is too large or too loose for a target is refused in our own words, at its line.

use shaderscope::{OptLevel, Options, Target, compile};

fn refusal(source: &str, target: Target) -> Option<(String, u32)> {
    let mut options = Options::default();
    (options.opt, options.target) = (OptLevel::O0, target);
    let output = compile(source, &options);
    output.spirv.is_none().then(|| {
        let error = &output.diagnostics[0];
        (
            error.message.clone(),
            error.location.as_ref().unwrap().start.line,
        )
    })
}

fn image(declarations: &str, body: &str) -> String {
    format!("{declarations}\nvoid mainImage(out vec4 color, vec2 pixel) {{\n{body}\n}}")
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn a_switch_may_have_only_so_many_cases() {
    let source = |count| {
        image(
            "",
            &format!(
                "switch (iFrame) {{ {} color.x = 1.0; }}",
                list(count, |n| format!("case {n}:"))
            ),
        )
    };
    assert_eq!(refusal(&source(16_383), Target::Vulkan), None);
    let message = "SPIR-V allows at most 16383 cases in a `switch`, and this has 20000";
    assert_eq!(
        refusal(&source(20_000), Target::Vulkan),
        Some((message.into(), 3))
    );
    let message = "WGSL allows at most 16382 cases in a `switch`, and this has 20000";
    assert_eq!(
        refusal(&source(20_000), Target::WebGpu),
        Some((message.into(), 3))
    );
}

#[test]
fn a_function_may_have_only_so_many_parameters() {
    let function = format!(
        "float sum({}float last) {{ return last; }}",
        list(255, |n| format!("float p{n}, "))
    );
    let source = image(
        &function,
        &format!("color.x = sum({}1.0);", "0.0, ".repeat(255)),
    );
    for target in [Target::Vulkan, Target::WebGpu] {
        let message = "SPIR-V allows at most 255 parameters of a function, and this has 256";
        assert_eq!(refusal(&source, target), Some((message.into(), 1)));
    }
}

#[test]
fn wgsl_has_no_huge_array_outside_a_buffer() {
    let source = image(
        "",
        "float many[70000]; many[iFrame] = 1.0; color.x = many[int(pixel.x)];",
    );
    let message =
        "WGSL allows at most 65535 elements in an array outside a buffer, and this has 70000";
    assert_eq!(refusal(&source, Target::WebGpu), Some((message.into(), 3)));
    assert_eq!(refusal(&source, Target::Vulkan), None);
}

#[test]
fn a_barrier_that_only_some_invocations_reach_is_refused() {
    let message =
        "this condition can differ within a workgroup, and it decides whether a barrier is reached";
    for body in [
        "if (gl_LocalInvocationIndex > 1u) return;\nbarrier();",
        "if (atomicAdd(count, 1) > 1) wait();",
        "mine = int(gl_GlobalInvocationID.x); for (int i = 0; i < get(); i++)\nbarrier();",
    ] {
        let source = format!(
            "#version 450\nlayout(local_size_x = 4) in; shared int count; int mine;
             void wait() {{ barrier(); }} int get() {{ return mine; }}\nvoid main() {{ {body} }}"
        );
        assert_eq!(
            refusal(&source, Target::WebGpu),
            Some((message.into(), 4)),
            "{body}"
        );
        assert_eq!(refusal(&source, Target::Vulkan), None);
    }
}

#[test]
fn an_instruction_that_we_cannot_translate_is_named() {
    let source = "#version 450\n#extension GL_ARB_sparse_texture2 : require
        layout(binding = 0) uniform sampler2D wall; layout(location = 0) out vec4 color;
        void main() { sparseTextureARB(wall, gl_FragCoord.xy, color); }";
    let message = "Shaderscope cannot translate `OpImageSparseSampleImplicitLod` for WebGPU";
    assert_eq!(refusal(source, Target::WebGpu), Some((message.into(), 4)));
}

#[test]
fn inlining_never_nests_past_what_wgsl_takes() {
    for guarded in [
        "if (x > N.0) return x; return fM(x * 1.5) + 1.0;",
        "for (int i = 0; i < iFrame; i++) { if (x > N.0) return x; if (x < 0.0) continue; x += fM(x); } return -x;",
        "if (x > 1.0) { if (x > N.0) return x; x = sin(x); } switch (iFrame) { case 1: return fM(x); } return -x;",
    ] {
        let function = |n: usize| {
            let body = guarded
                .replace('N', &(n + 1).to_string())
                .replace('M', &n.to_string());
            format!("float f{}(float x) {{ {body} }}\n", n + 1)
        };
        let chain = format!(
            "float f0(float x) {{ return sin(x); }}\n{}",
            list(70, function)
        );
        let output = compile(
            &image(&chain, "color.x = f70(pixel.x);"),
            &Options::default(),
        );
        assert!(output.wgsl.is_some(), "{guarded}: {:?}", output.diagnostics);
    }
}
