//! What lowering decides for the host: offsets, bindings, channels and the origin.

use crate::{compile, dialect, shadertoy};
use shaderscope_glsl::{ChannelType, Dialect, Options, ProgramKind, Section, analyze};
use shaderscope_ir::spirv::{Decoration, Dim};
use shaderscope_ir::{Decorations, Module, Op, Origin, Sources, Type, Value};

fn global(module: &Module, name: &str) -> Option<Value> {
    module
        .global_variables()
        .find(|&variable| module.name(variable) == Some(name))
}

fn pointee(module: &Module, name: &str) -> Type {
    module
        .types
        .pointee(module.ty(global(module, name).unwrap()))
        .unwrap()
}

fn offsets(module: &Module, name: &str) -> Vec<u32> {
    module
        .types
        .as_struct(pointee(module, name))
        .unwrap()
        .members
        .iter()
        .map(|member| member.offset.unwrap())
        .collect()
}

fn glsl(text: &str) -> Module {
    compile(text, &dialect(Dialect::Glsl)).module().clone()
}

/// By the rules in section 7.6.2.2 of the OpenGL 4.6 specification, and in
/// `GL_EXT_scalar_block_layout`.
#[test]
fn members_are_placed_by_their_layout() {
    for (layout, expected) in [
        ("std140", [0, 16, 28, 32, 64, 96, 112]),
        ("std430", [0, 16, 28, 32, 40, 56, 64]),
        ("scalar", [0, 4, 16, 20, 28, 44, 52]),
    ] {
        let module = glsl(&format!(
            "#version 450\n#extension GL_EXT_scalar_block_layout : enable\nstruct S {{ vec2 v; }};
             layout({layout}) buffer B {{ float a; vec3 b; bool c; float d[2]; mat2 e; S f; float g; }} block;
             void main() {{}}"
        ));
        assert_eq!(offsets(&module, "block"), expected, "{layout}");
    }
}

#[test]
fn loose_uniforms_share_a_block_and_colliding_bindings_move() {
    let module = glsl(
        "#version 420
         struct Lamp { sampler2D mask; vec3 color; };
         uniform float time; uniform Lamp lamp;
         layout(binding = 0) uniform Camera { mat4 view; } camera;
         layout(binding = 0) uniform sampler2D sky;
         void main() {}",
    );
    let binding = |name| {
        module
            .decorations(global(&module, name).unwrap())
            .number(Decoration::Binding)
            .unwrap()
    };
    assert_eq!(
        ["camera", "inputs", "lamp.mask", "sky"].map(binding),
        [0, 1, 2, 3]
    );
    assert_eq!(offsets(&module, "inputs"), [0, 16]);
}

#[test]
fn a_channel_takes_its_type_from_the_options_or_else_from_its_use() {
    let text = "void mainImage(out vec4 c, vec2 p) {
        c = texture(iChannel0, p) + texture(iChannel1, p.xyx) + texelFetch(iChannel2, ivec3(0), 0);
    }";
    let dimensions = |module: &Module| {
        ["iChannel0", "iChannel1", "iChannel2"].map(|name| {
            module
                .types
                .as_image(pointee(module, name))
                .unwrap()
                .dimension
        })
    };
    let inferred = shadertoy(text);
    assert_eq!(
        dimensions(inferred.module()),
        [Dim::Dim2D, Dim::DimCube, Dim::Dim3D]
    );
    assert_eq!(global(inferred.module(), "iChannel3"), None);
    let options = Options {
        channels: [None, Some(ChannelType::Volume), None, None],
        ..dialect(Dialect::Shadertoy)
    };
    assert_eq!(
        dimensions(compile(text, &options).module()),
        [Dim::Dim2D, Dim::Dim3D, Dim::Dim3D]
    );
}

#[test]
fn each_kind_of_shadertoy_pass_has_its_entry_function() {
    for (kind, text) in [
        (
            ProgramKind::Cubemap,
            "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = d.xyzz; }",
        ),
        (
            ProgramKind::Sound,
            "vec2 mainSound(int s, float t) { return vec2(t); }",
        ),
        (
            ProgramKind::Sound,
            "vec2 mainSound(float t) { return vec2(t); }",
        ),
        (
            ProgramKind::Fragment,
            "#define mainImage(c, p) mainImage(out vec4 c, vec2 p)\nvoid mainImage(c, p) { c = iDate; }",
        ),
        (
            ProgramKind::Fragment,
            "#define mainImage(c, p) c = vec4(p / iResolution.xy, 0, 1)",
        ),
    ] {
        let compiled = compile(
            text,
            &Options {
                kind: Some(kind),
                ..dialect(Dialect::Shadertoy)
            },
        );
        assert!(global(compiled.module(), "inputs").is_some(), "{text}");
    }
}

#[test]
fn only_opengl_counts_from_the_lower_left() {
    for (declaration, origin) in [
        ("uniform float time;", Origin::LowerLeft),
        (
            "layout(origin_upper_left) in vec4 gl_FragCoord;",
            Origin::UpperLeft,
        ),
        (
            "layout(push_constant) uniform P { float time; };",
            Origin::UpperLeft,
        ),
        (
            "layout(binding = 0) uniform sampler2D picture;",
            Origin::UpperLeft,
        ),
    ] {
        assert_eq!(
            glsl(&format!("#version 450\n{declaration}\nvoid main() {{}}")).origin,
            origin,
            "{declaration}"
        );
    }
}

#[test]
fn precise_reaches_back_through_other_variables() {
    let is_kept = |qualifier: &str| {
        let module = glsl(&format!(
            "#version 450\nin float a; out float o; void main() {{ float t = a * a; {qualifier} float r = t; o = r; }}"
        ));
        let product = module
            .insts
            .iter()
            .find(|(_, inst)| inst.op == Op::Mul)
            .unwrap()
            .1
            .results[0];
        module.decorations(product).has(Decoration::NoContraction)
    };
    assert_eq!([is_kept("precise"), is_kept("")], [true, false]);
}

fn analyze_sksl(text: &str, defines: &[(&str, &str)]) -> shaderscope_glsl::Analysis {
    let mut sources = Sources::default();
    let file = sources.add("test", text);
    let defines = defines
        .iter()
        .map(|&(name, value)| (name.into(), value.into()))
        .collect();
    analyze(
        &mut sources,
        &[file],
        &Options {
            defines,
            ..dialect(Dialect::Sksl)
        },
    )
}

#[test]
fn the_kind_of_an_sksl_program_follows_from_its_main() {
    for (kind, text) in [
        (
            ProgramKind::Shader,
            "half4 main(float2 p) { return p.xy01; }",
        ),
        (ProgramKind::ColorFilter, "vec4 main(vec4 c) { return c; }"),
        (
            ProgramKind::Blender,
            "half4 main(half4 a, half4 b) { return a * b; }",
        ),
        (
            ProgramKind::PipelineStage,
            "void main(int x, int y, inout half4 c) { c.r = 1; }",
        ),
        (
            ProgramKind::Fragment,
            "void main() { sk_FragColor = half4(1); }",
        ),
        (
            ProgramKind::Vertex,
            "void main() { sk_Position = float4(1); }",
        ),
    ] {
        let analysis = analyze_sksl(text, &[]);
        assert_eq!(
            (analysis.kind(), analysis.lower().err()),
            (kind, None),
            "{text}"
        );
    }
}

#[test]
fn settings_are_constants_that_the_options_change() {
    let text =
        "float sizes[sk_Caps.fbFetchSupport ? sk_Args.count : 1]; void main() { sizes[2] = 1; }";
    assert!(analyze_sksl(text, &[("sk_Args.count", "3")]).has_errors());
    assert!(
        !analyze_sksl(
            text,
            &[("sk_Args.count", "3"), ("sk_Caps.fbFetchSupport", "true")]
        )
        .has_errors()
    );
}

#[test]
fn a_processors_cpp_is_listed() {
    let text = "layout(when = size() > 1) uniform half a; @setData(data) { if (x) { y(); } } void main() { sk_OutColor = half4(a); }";
    let section = |name: &str, argument: &str, code: &str| Section {
        name: name.into(),
        argument: Some(argument.into()),
        code: code.into(),
    };
    assert_eq!(
        analyze_sksl(text, &[]).sections,
        [
            section("when", "a", "size() > 1"),
            section("setData", "data", "if (x) { y(); }")
        ]
    );
}
