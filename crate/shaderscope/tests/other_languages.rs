//! What the GLSL, HLSL and MSL look like, and that reflection tells the truth about them.

use shaderscope::internal::{Compilation, Goal, Host, Request, Source};
use shaderscope::{Diagnostic, OptLevel, Options, ShadingLanguage, compile, translate};

const LANGUAGES: [ShadingLanguage; 3] = [
    ShadingLanguage::Glsl,
    ShadingLanguage::Hlsl,
    ShadingLanguage::Msl,
];

fn written(
    source: &str,
    level: OptLevel,
    language: ShadingLanguage,
) -> Result<String, Box<Diagnostic>> {
    let mut options = Options::default();
    options.opt = level;
    let sources = vec![Source {
        name: "source".into(),
        text: source.into(),
    }];
    let mut compilation = Compilation::new(
        Request {
            sources,
            options,
            ..Request::default()
        },
        Goal::Spirv,
        Host::default(),
    );
    compilation
        .translate(language, None)
        .ok_or_else(|| compilation.diagnostics().remove(0).into())
}

fn fragment(declarations: &str, color: &str) -> String {
    format!(
        "#version 450\n{declarations}\nlayout(location = 0) out vec4 color;\nvoid main() {{ color = vec4({color}); }}"
    )
}

#[test]
fn each_resource_is_where_reflection_says() {
    let source = fragment(
        "layout(set = 1, binding = 5) uniform Scene { vec2 uv; } scene;
         layout(set = 0, binding = 3) uniform sampler2D wall;
         layout(set = 1, binding = 0) uniform sampler2D lawn;
         layout(set = 0, binding = 7) readonly buffer Weights { float all[]; } weights;
         layout(set = 0, binding = 9, rgba8) uniform image2D copy;
         vec4 kept(vec4 texel) { imageStore(copy, ivec2(0), texel); return texel; }",
        "kept(texture(wall, scene.uv) + texture(lawn, scene.uv) * weights.all[2])",
    );
    let output = compile(&source, &Options::default());
    let slots: Vec<_> = (output.reflection.unwrap().bindings.into_iter())
        .map(|binding| (binding.name, binding.slots.unwrap()))
        .map(|(name, slots)| format!("{name} {:?} {} {}", slots.glsl, slots.hlsl, slots.msl))
        .collect();
    let expected = [
        "wall Some(0) t3 0",
        "wall None s4 0",
        "weights Some(1) t7 0",
        "copy Some(2) u9 1",
        "lawn Some(3) t0 2",
        "lawn None s1 1",
        "scene Some(4) b5 1",
    ];
    assert_eq!(slots, expected);

    let declarations: [&[&str]; 3] = [
        &[
            "layout(binding = 0) uniform sampler2D _group_0_binding_3_fs;",
            "layout(std430, binding = 1) readonly buffer",
            "layout(binding = 2,rgba8) writeonly uniform image2D _group_0_binding_9_fs;",
            "layout(binding = 3) uniform sampler2D _group_1_binding_0_fs;",
            "layout(std140, binding = 4) uniform",
        ],
        &[
            "wall : register(t3);",
            "SamplerState wall_1 : register(s4);",
            "weights : register(t7);",
            "copy : register(u9);",
            "lawn : register(t0, space1);",
            "SamplerState lawn_1 : register(s1, space1);",
            "scene : register(b5, space1)",
        ],
        &[
            "wall [[texture(0)]]",
            "wall_1 [[sampler(0)]]",
            "weights [[buffer(0)]]",
            "copy [[texture(1)]]",
            "lawn [[texture(2)]]",
            "lawn_1 [[sampler(1)]]",
            "scene [[buffer(1)]]",
            "_buffer_sizes [[buffer(2)]]",
        ],
    ];
    for (language, declarations) in LANGUAGES.into_iter().zip(declarations) {
        let text = translate(output.spirv.as_ref().unwrap(), language).unwrap();
        assert!(!text.contains("Heap"), "{text}");
        for declaration in declarations {
            assert!(text.contains(declaration), "no `{declaration}` in {text}");
        }
    }
}

#[test]
fn glsl_names_a_version_that_has_what_it_uses() {
    for (declarations, color, version) in [
        ("", "inverse(mat2(gl_FragCoord))", "300 es"),
        ("", "dFdx(gl_FragCoord.x)", "300 es"),
        ("", "bitCount(int(gl_FragCoord.x))", "450 core"),
        ("", "dFdxFine(gl_FragCoord.x)", "450 core"),
        ("", "gl_SampleMaskIn[0]", "450 core"),
        (
            "layout(binding = 0) uniform sampler2D wall;",
            "textureGather(wall, gl_FragCoord.xy)",
            "450 core",
        ),
        (
            "layout(binding = 0) uniform sampler2DMS wall;",
            "texelFetch(wall, ivec2(0), 1)",
            "450 core",
        ),
    ] {
        let text = written(
            &fragment(declarations, color),
            OptLevel::O2,
            ShadingLanguage::Glsl,
        )
        .unwrap();
        assert_eq!(
            text.lines().next().unwrap(),
            format!("#version {version}"),
            "{color}"
        );
    }
}

#[test]
fn what_glsl_cannot_say_is_refused_at_its_resource() {
    let two_samplers = fragment(
        "layout(binding = 0) uniform texture2D wall;\nlayout(binding = 1) uniform sampler a; layout(binding = 2) uniform sampler b;",
        "texture(sampler2D(wall, a), vec2(0)) + texture(sampler2D(wall, b), vec2(0))",
    );
    let tight = fragment(
        "layout(push_constant) uniform Push { mat2 spin; } push;",
        "push.spin",
    );
    for (source, start) in [
        (two_samplers, "`wall` is read with two samplers"),
        (tight, "`push` is packed more tightly"),
    ] {
        let refusal = written(&source, OptLevel::O2, ShadingLanguage::Glsl).unwrap_err();
        assert!(refusal.message.starts_with(start), "{refusal}");
        assert_eq!(refusal.location.unwrap().start.line, 2);
        assert!(written(&source, OptLevel::O2, ShadingLanguage::Hlsl).is_ok());
    }
}

#[test]
fn no_text_grows_faster_than_its_source() {
    let numbers: Vec<String> = (0..500).map(|number| format!("{number}.5")).collect();
    let table = format!("const float TABLE[500] = float[]({});", numbers.join(","));
    let by_value = format!("{table} float at(float all[500], int i) {{ return all[i]; }}");
    let sources = [
        (&*by_value, "x += at(TABLE, int(x));".repeat(200)),
        (
            "",
            "{ float zeros[500]; zeros[int(x)] = x; x += zeros[iFrame]; }".repeat(200),
        ),
        (
            "",
            format!(
                "for (int i = 0; i < iFrame; i++) {{ {} }}",
                "x = x * x - pixel.y;".repeat(200)
            ),
        ),
        (
            "",
            format!(
                "x = {}x{};",
                "cube(vec2(".repeat(12),
                ", 1.0).x)".repeat(12)
            ),
        ),
    ];
    for (declarations, body) in sources {
        let source = format!(
            "{declarations} float cube(float a) {{ return a * a * a * a * a * a * a * a; }}
             void mainImage(out vec4 color, vec2 pixel) {{ float x = pixel.x; {body} color = vec4(x); }}"
        );
        let most = 3_000 + 20 * source.len();
        for level in [OptLevel::O0, OptLevel::O2] {
            for language in LANGUAGES {
                let length = written(&source, level, language).unwrap().len();
                assert!(
                    length < most,
                    "{length} bytes of {language:?} at {level:?} for {}",
                    &body[..40]
                );
            }
        }
        assert!(compile(&source, &Options::default()).wgsl.unwrap().len() < most);
    }
}

#[test]
fn the_layers_of_a_storage_image_are_counted_without_a_level() {
    let source = fragment(
        "layout(binding = 0, rgba8) uniform readonly image2DArray layers;",
        "imageSize(layers), 1",
    );
    for level in [OptLevel::O0, OptLevel::O2] {
        let glsl = written(&source, level, ShadingLanguage::Glsl).unwrap();
        assert!(
            glsl.contains("imageSize(_group_0_binding_0_fs).z"),
            "{glsl}"
        );
    }
}

#[test]
fn for_webgl_an_array_of_arrays_in_a_block_becomes_one_of_structs() {
    let block = "layout(binding = 0) uniform Block { int row; vec4 grid[2][3]; };";
    let request = Request {
        sources: vec![Source {
            name: "source".into(),
            text: fragment(block, "grid[row][1]"),
        }],
        webgl: true,
        ..Request::default()
    };
    let mut compilation = Compilation::new(request, Goal::Spirv, Host::default());
    let glsl = compilation.translate(ShadingLanguage::Glsl, None).unwrap();
    assert!(glsl.contains("Row grid[2];"), "{glsl}");
    assert!(glsl.contains("].cells[1]"), "{glsl}");
}

#[test]
fn glsl_guards_a_division_that_wgsl_defines() {
    let source =
        "@fragment fn main(@location(0) @interpolate(flat) divisor: u32) -> @location(0) u32 {
        return 7 / divisor;
    }";
    let glsl = written(source, OptLevel::O2, ShadingLanguage::Glsl).unwrap();
    assert!(glsl.contains("== 0u) ? 1u : "), "{glsl}");
}
