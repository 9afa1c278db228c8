//! Works out a source's language and stage: from its file's extension, and then from its text.

use crate::{Language, Stage};
use shaderscope_tree::report::is_misspelling;

/// Whether a file holds a SPIR-V binary, or claims to.
pub fn is_spirv_binary(name: &str, bytes: &[u8]) -> bool {
    shaderscope_spirv::is_binary(bytes)
        || extensions(name)
            .next()
            .is_some_and(|extension| extension == "spv")
}

/// From the last to the first, in lower case, so that `sky.vert.glsl` gives `glsl` and then `vert`.
fn extensions(name: &str) -> impl Iterator<Item = String> {
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let after_stem = file.split_once('.').map(|(_, rest)| rest);
    after_stem
        .into_iter()
        .flat_map(|rest| rest.rsplit('.'))
        .map(str::to_ascii_lowercase)
}

pub fn stage_from_name(name: &str) -> Option<Stage> {
    extensions(name)
        .take(2)
        .find_map(|extension| match &*extension {
            "vert" => Some(Stage::Vertex),
            "frag" => Some(Stage::Fragment),
            "comp" => Some(Stage::Compute),
            "geom" => Some(Stage::Geometry),
            "tesc" => Some(Stage::TessControl),
            "tese" => Some(Stage::TessEval),
            "task" => Some(Stage::Task),
            "mesh" => Some(Stage::Mesh),
            "rgen" => Some(Stage::RayGeneration),
            "rchit" => Some(Stage::ClosestHit),
            "rahit" => Some(Stage::AnyHit),
            "rmiss" => Some(Stage::Miss),
            "rint" => Some(Stage::Intersection),
            "rcall" => Some(Stage::Callable),
            "fp" => Some(Stage::FragmentProcessor),
            _ => None,
        })
}

/// `texts` are the sources in order; `name` is that of the last.
pub fn language(name: &str, stage: Option<Stage>, texts: &[&str]) -> Language {
    use Stage::{Blender, ColorFilter, FragmentProcessor, PipelineStage, Shader};
    let is_glsl = match extensions(name).next().as_deref() {
        Some("sksl" | "agsl" | "fp") => return Language::Sksl,
        Some("spv" | "spvasm") => return Language::Spirv,
        Some("wgsl") => return Language::Wgsl,
        Some("hlsl" | "hlsli" | "fx") => return Language::Hlsl,
        Some("ir") => return Language::Ir,
        Some("glsl") => true,
        _ => stage_from_name(name).is_some(),
    };
    if matches!(
        stage,
        Some(Shader | ColorFilter | Blender | FragmentProcessor | PipelineStage)
    ) {
        return Language::Sksl;
    }
    let clues = Clues::of(texts);
    let is_fragment = stage
        .or(stage_from_name(name))
        .is_none_or(|stage| stage == Stage::Fragment);
    // A port from Shadertoy keeps its `mainImage`, and calls that from an entry point.
    let has_entry =
        clues.void_main || clues.colour_main || (clues.function_keyword && clues.wgsl_word);
    let is_shadertoy = clues.shadertoy_entry && !has_entry;
    if is_shadertoy || (is_fragment && clues.is_unfinished_shadertoy()) {
        Language::Shadertoy
    } else if is_glsl {
        Language::Glsl
    } else if clues.spirv {
        Language::Spirv
    } else if clues.function_keyword && clues.value_sigil {
        Language::Ir
    } else if clues.function_keyword || (clues.wgsl_word && !clues.void_main && !clues.colour_main)
    {
        Language::Wgsl
    } else if clues.direct3d_name {
        Language::Hlsl
    } else if clues.colour_main || clues.skia_name {
        Language::Sksl
    } else {
        Language::Glsl
    }
}

/// The stage of GLSL whose file name does not tell. Fragment is the guess when nothing else shows.
pub fn glsl_stage(texts: &[&str]) -> Stage {
    // Each clue comes with how doubtful it is: several stages write `gl_Position`, for instance.
    let found = texts
        .iter()
        .flat_map(|text| tokens(text))
        .filter_map(|token| match token {
            "EmitMeshTasksEXT" => Some((0, Stage::Task)),
            "SetMeshOutputsEXT" => Some((0, Stage::Mesh)),
            "reportIntersectionEXT" => Some((0, Stage::Intersection)),
            "ignoreIntersectionEXT" | "terminateRayEXT" => Some((0, Stage::AnyHit)),
            "callableDataInEXT" => Some((0, Stage::Callable)),
            "hitAttributeEXT" | "gl_HitTEXT" | "gl_InstanceCustomIndexEXT" => {
                Some((1, Stage::ClosestHit))
            }
            "rayPayloadInEXT" => Some((2, Stage::Miss)),
            "rayPayloadEXT" | "gl_LaunchIDEXT" => Some((3, Stage::RayGeneration)),
            "local_size_x" | "local_size_x_id" | "gl_GlobalInvocationID" => {
                Some((1, Stage::Compute))
            }
            "EmitVertex" | "EmitStreamVertex" | "max_vertices" => Some((1, Stage::Geometry)),
            "gl_TessCoord" => Some((1, Stage::TessEval)),
            "gl_TessLevelOuter" | "gl_out" => Some((2, Stage::TessControl)),
            "gl_FragCoord" | "gl_FragColor" => Some((3, Stage::Fragment)),
            "gl_Position" => Some((4, Stage::Vertex)),
            _ => None,
        });
    found
        .min_by_key(|&(doubt, _)| doubt)
        .map_or(Stage::Fragment, |(_, stage)| stage)
}

#[derive(Default)]
struct Clues {
    shadertoy_entry: bool,
    void_main: bool,
    /// SkSL's `main` returns a colour.
    colour_main: bool,
    skia_name: bool,
    /// A semantic, a register or an attribute of HLSL.
    direct3d_name: bool,
    spirv: bool,
    /// `fn name(`, as in WGSL and the IR.
    function_keyword: bool,
    /// An attribute or a keyword that only WGSL has.
    wgsl_word: bool,
    /// A `%name` at the start of a line or of a bracket, as in the IR.
    value_sigil: bool,
    /// A type that is made of floats, as GLSL spells it.
    float_type: bool,
    /// Anything that a plain GLSL shader, or a part of one, has and Shadertoy's code does without.
    plain_glsl: bool,
    /// The name `main`, or an `#include` that could bring it.
    may_have_main: bool,
    /// A function whose name is nearly `mainImage`.
    misspelt_entry: bool,
}

impl Clues {
    /// Whether it is code for Shadertoy whose `mainImage` is misspelt or still to come. Read as GLSL it would be refused
    /// too, but for a reason that misleads, such as that its floats have no precision.
    fn is_unfinished_shadertoy(&self) -> bool {
        let is_other = self.plain_glsl
            || self.skia_name
            || self.direct3d_name
            || self.spirv
            || self.function_keyword;
        let has_floats = self.float_type && !self.wgsl_word;
        !self.may_have_main && (self.misspelt_entry || (has_floats && !is_other))
    }

    fn of(texts: &[&str]) -> Self {
        let mut clues = Self::default();
        // In WGSL a `%` is a remainder, so it neither opens a bracket nor, with no space after it, a line.
        let names_value = |line: &str| {
            let starts = line.trim_start().strip_prefix('%');
            starts.is_some_and(|rest| rest.starts_with(is_word)) || line.contains("(%")
        };
        clues.value_sigil = texts.iter().any(|text| text.lines().any(names_value));
        let mut before = ["", ""];
        let mut conditionals = 0;
        let mut has_version = false;
        for token in texts.iter().flat_map(|text| tokens(text)) {
            match (before, token) {
                (_, "mainImage" | "mainSound" | "mainCubemap") => clues.shadertoy_entry = true,
                ([_, "#"], "if" | "ifdef" | "ifndef") => conditionals += 1,
                ([_, "#"], "endif") => conditionals -= 1,
                ([_, "#"], "version") => has_version = true,
                // Shadertoy code often carries a `main` for other sites, behind an `#ifdef`.
                (["void", "main"], "(") => clues.void_main |= conditionals == 0 || has_version,
                (["half4" | "float4" | "vec4", "main"], "(") => {
                    clues.colour_main |= conditionals == 0
                }
                (_, "sk_FragColor" | "sk_FragCoord" | "sk_Position" | "sk_OutColor") => {
                    clues.skia_name = true
                }
                // Each has enough marks round it not to be an index or a side of `?:`.
                (["[", "numthreads"] | [":", "register"], "(")
                | ([":", "COLOR" | "COLOR0"], "{") => clues.direct3d_name = true,
                ([_, ":"], _) if is_system_value(token) => clues.direct3d_name = true,
                (_, "OpMemoryModel" | "OpCapability") => clues.spirv = true,
                (["fn", name], "(") if name.starts_with(is_word) => clues.function_keyword = true,
                ([_, "@"], "vertex" | "fragment" | "compute" | "group" | "binding" | "id")
                | (["", ""], "@")
                | ([_, "var"], "<")
                | ([":", "vec2" | "vec3" | "vec4" | "array"], "<")
                | ([_, ":"], "f32" | "i32" | "u32" | "vec2f" | "vec3f" | "vec4f" | "mat4x4f") => {
                    clues.wgsl_word = true
                }
                (["const" | "alias" | "override", name], "=") if name.starts_with(is_word) => {
                    clues.wgsl_word = true
                }
                _ => {}
            }
            match token {
                "float" | "vec2" | "vec3" | "vec4" | "mat2" | "mat3" | "mat4" => {
                    clues.float_type = true
                }
                "main" => clues.may_have_main = true,
                "include" => clues.may_have_main |= before[1] == "#",
                _ if before[1] == "void" && is_misspelling(token, "mainImage") => {
                    clues.misspelt_entry = true
                }
                "precision" | "highp" | "mediump" | "lowp" | "attribute" | "varying" => {
                    clues.plain_glsl = true
                }
                "version" => clues.plain_glsl |= before[1] == "#",
                _ => clues.plain_glsl |= token.starts_with("gl_") && token != "gl_FragCoord",
            }
            before = [before[1], token];
        }
        clues
    }
}

/// Whether it is one of the semantics that nearly every shader of HLSL has.
fn is_system_value(word: &str) -> bool {
    let name = word.trim_end_matches(|last: char| last.is_ascii_digit());
    ["SV_Position", "SV_Target", "SV_Depth"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Words and single marks of punctuation, without comments.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at;
            let rest = &bytes[at..];
            let until = |stop: fn(u8) -> bool| {
                rest.iter()
                    .position(|&byte| stop(byte))
                    .unwrap_or(rest.len())
            };
            match rest {
                [] => return None,
                [b'/', b'/', ..] => at += until(|byte| byte == b'\n' || byte == b'\r'),
                [b'/', b'*', ..] => {
                    at += text[at + 2..].find("*/").map_or(rest.len(), |end| end + 4)
                }
                [byte, ..] if byte.is_ascii_graphic() => {
                    at += until(|byte| !is_word(byte.into())).max(1);
                    return Some(&text[start..at]);
                }
                _ => at += 1,
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wgsl_may_have_a_main_image() {
        let text = "fn mainImage() {} @fragment fn main() { mainImage(); }";
        assert_eq!(language("source", None, &[text]), Language::Wgsl);
    }

    #[test]
    fn the_extension_decides_before_the_text() {
        assert_eq!(
            language("a/B.WGSL", None, &["void main() {}"]),
            Language::Wgsl
        );
        assert_eq!(
            language("a.frag", None, &["vec4 main(vec2 p) {}"]),
            Language::Glsl
        );
        assert_eq!(stage_from_name("v1.2/sky.Vert.glsl"), Some(Stage::Vertex));
        assert_eq!(stage_from_name("frag"), None);
    }

    #[test]
    fn the_text_decides_without_an_extension() {
        for (text, expected) in [
            ("float4 main() : SV_TARGET0 { return 1; }", Language::Hlsl),
            ("float4 main() : COLOR { return 1; }", Language::Hlsl),
            ("[numthreads(1, 1, 1)] void main() {}", Language::Hlsl),
            (
                "void main() { c = a[numthreads] ? f() : COLOR; }",
                Language::Glsl,
            ),
            (
                "void mainImage(out vec4 c, vec2 p) {} // void main()",
                Language::Shadertoy,
            ),
            (
                "void mainImage(out vec4 c, vec2 p) {} void main() {}",
                Language::Glsl,
            ),
            (
                "void mainImage(out vec4 c, vec2 p) {}\n#ifdef SANDBOX\nvoid main() {}\n#endif",
                Language::Shadertoy,
            ),
            (
                "/* mainImage é */ float fn; void main() { fn = (1.); }",
                Language::Glsl,
            ),
            ("half4 main(float2 p) { return half4(1); }", Language::Sksl),
            ("OpCapability Shader\n%1 = OpTypeVoid", Language::Spirv),
            ("@fragment fn main() { let a = 1 % 2; }", Language::Wgsl),
            (
                "fn odd(i: i32) -> bool { return i %2 == 1; }",
                Language::Wgsl,
            ),
            (
                "@group(0) @binding(0) var<uniform> time: f32;",
                Language::Wgsl,
            ),
            ("struct U { a: vec2<f32> }", Language::Wgsl),
            ("struct U { a: vec2f }", Language::Wgsl),
            ("const PI = 3.14;", Language::Wgsl),
            ("@ver", Language::Wgsl),
            ("const float PI = 3.14;", Language::Shadertoy),
            ("fn f(%p: vec3) -> vec3 { return %p }", Language::Ir),
        ] {
            assert_eq!(language("<stdin>", None, &[text]), expected, "{text}");
        }
    }

    #[test]
    fn a_stage_shows_in_its_built_ins() {
        assert_eq!(
            glsl_stage(&["gl_Position = p; EmitVertex();"]),
            Stage::Geometry
        );
        assert_eq!(
            glsl_stage(&["gl_Position = p; // gl_FragColor"]),
            Stage::Vertex
        );
        assert_eq!(
            glsl_stage(&["max_vertices = 3; SetMeshOutputsEXT(3, 1);"]),
            Stage::Mesh
        );
        assert_eq!(
            glsl_stage(&["rayPayloadInEXT vec3 c; hitAttributeEXT vec2 h;"]),
            Stage::ClosestHit
        );
        assert_eq!(glsl_stage(&["colour = p;"]), Stage::Fragment);
    }
}
