//! What a caller can ask of a compile.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How to compile. The default detects the language and the stage, optimizes fully, and targets WebGPU.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Options {
    /// The source's language. `None` takes it from the file's extension, and then from the text.
    pub lang: Option<Language>,
    /// The kind of program. `None` takes it from the file's extension, and then from the text.
    pub stage: Option<Stage>,
    /// The site or the program that the source was written for. `None` recognises one only in text that would
    /// otherwise be refused.
    pub host: Option<HostName>,
    /// HLSL: the entry point. `None` takes `main`, or else the only one that the source has.
    pub entry: Option<String>,
    /// HLSL: the version of the language.
    #[cfg_attr(test, ts(optional, type = "2018 | 2021"))]
    pub hlsl_version: HlslVersion,
    /// HLSL: `half` has 16 bits, and not 32.
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub native_16bit: bool,
    /// Macros, defined ahead of the first line.
    #[cfg_attr(test, ts(as = "Option<BTreeMap<String, String>>"))]
    pub defines: BTreeMap<String, String>,
    /// How hard to optimize.
    #[cfg_attr(test, ts(optional, type = "0 | 1 | 2"))]
    pub opt: OptLevel,
    /// The optimizing passes to run, by name, in place of those that `opt` selects.
    pub passes: Option<Vec<String>>,
    /// Allows rewrites that change how floating-point results round.
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub fast_math: bool,
    /// Puts source lines, scopes and variables in the SPIR-V. Only for [`Target::Vulkan`].
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub debug_info: bool,
    /// What will run the result.
    #[cfg_attr(test, ts(as = "Option<Target>"))]
    pub target: Target,
    /// Moves every binding up by this many bind groups, for an engine that owns the first ones.
    #[cfg_attr(test, ts(as = "Option<u32>"))]
    pub bind_group: u32,
    /// Decodes the colour from sRGB, so that a target which encodes it again shows the author's picture.
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub srgb: bool,
    /// Gives a fragment shader's WGSL as a plain function, with its inputs as parameters and no bindings.
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub plain_function: bool,
}

/// A source language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Language {
    /// GLSL ES 3.00 with Shadertoy's inputs, and `mainImage` for an entry point.
    Shadertoy,
    /// GLSL of any version. Without a `#version` line it is ES 1.00.
    Glsl,
    /// Skia's SkSL, and Android's AGSL.
    Sksl,
    /// SPIR-V.
    Spirv,
    /// WebGPU's WGSL.
    Wgsl,
    /// Shaderscope's own IR, as text.
    Ir,
    /// Direct3D's HLSL.
    Hlsl,
}

/// A version of HLSL. It reads from the numbers 2018 and 2021.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "u32")]
#[non_exhaustive]
pub enum HlslVersion {
    /// `&&`, `||` and `?:` take vectors, and compute both sides.
    V2018,
    /// It has templates, operator overloads and bit fields.
    #[default]
    V2021,
}

impl TryFrom<u32> for HlslVersion {
    type Error = &'static str;

    fn try_from(year: u32) -> Result<Self, Self::Error> {
        match year {
            2018 => Ok(Self::V2018),
            2021 => Ok(Self::V2021),
            _ => Err("the version is 2018 or 2021"),
        }
    }
}

/// A site or a program with conventions of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum HostName {
    /// No host: the source is read as its language alone has it.
    #[serde(rename = "none")]
    Plain,
    /// compute.toys, whose language is WGSL.
    ComputeToys,
    /// ISF, the Interactive Shader Format of VJ and projection tools.
    Isf,
    /// three.js's `ShaderMaterial` and `RawShaderMaterial`.
    Three,
    /// p5.js.
    P5,
    /// gl-transitions.
    GlTransitions,
    /// The terminal Ghostty, whose shaders are like Shadertoy's.
    Ghostty,
    /// Flutter's fragment shaders.
    Flutter,
    /// Bonzomatic, for live coding.
    Bonzomatic,
    /// twigl's short forms.
    Twigl,
    /// Windows Terminal, whose language is HLSL.
    WindowsTerminal,
    /// The video player MPC-HC, whose language is HLSL.
    MpcHc,
}

/// A pipeline stage, or one of SkSL's kinds of program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Stage {
    /// Runs for each vertex.
    Vertex,
    /// Runs for each pixel.
    Fragment,
    /// Runs in workgroups, outside the drawing pipeline.
    Compute,
    /// Runs for each primitive.
    Geometry,
    /// Decides how finely to divide a patch.
    TessControl,
    /// Places the vertices of a divided patch.
    TessEval,
    /// SkSL: from a position to a colour.
    Shader,
    /// SkSL: from a colour to a colour.
    ColorFilter,
    /// SkSL: from two colours to one.
    Blender,
    /// SkSL: a `.fp` file.
    FragmentProcessor,
    /// SkSL: a stage that changes a colour in place.
    PipelineStage,
    /// Decides how many mesh workgroups to launch.
    Task,
    /// Makes vertices and primitives, in workgroups.
    Mesh,
    /// Starts the rays of a ray tracing pipeline.
    RayGeneration,
    /// Runs for a ray's nearest hit.
    ClosestHit,
    /// Accepts or rejects each hit of a ray.
    AnyHit,
    /// Runs for a ray that hits nothing.
    Miss,
    /// Tests a ray against a shape that is not a triangle.
    Intersection,
    /// Runs when another ray tracing shader calls it.
    Callable,
}

/// How hard to optimize. It reads from the numbers 0, 1 and 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "u8")]
#[non_exhaustive]
pub enum OptLevel {
    /// Only what the target needs.
    O0,
    /// Optimizes, and keeps the functions.
    O1,
    /// Optimizes and inlines.
    #[default]
    O2,
}

impl TryFrom<u8> for OptLevel {
    type Error = &'static str;

    fn try_from(level: u8) -> Result<Self, Self::Error> {
        [Self::O0, Self::O1, Self::O2]
            .get(usize::from(level))
            .copied()
            .ok_or("the level is 0, 1 or 2")
    }
}

/// What will run the compiled shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Target {
    /// SPIR-V for Vulkan 1.3.
    Vulkan,
    /// WGSL, and the SPIR-V that it is translated from.
    #[default]
    WebGpu,
}

impl Target {
    /// The same target, as the passes name it.
    pub(crate) fn for_passes(self) -> shaderscope_opt::Target {
        match self {
            Self::WebGpu => shaderscope_opt::Target::WebGpu,
            Self::Vulkan => shaderscope_opt::Target::Vulkan,
        }
    }
}
