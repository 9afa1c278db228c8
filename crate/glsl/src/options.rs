//! What a caller says about a program besides its text.

use shaderscope_preprocess::IncludeCallback;

/// The family of languages that a source belongs to. A GLSL source names its own version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Glsl,
    /// GLSL ES 3.00, with Shadertoy's inputs and entry functions.
    Shadertoy,
    Sksl,
}

/// What a program is for, which decides its built-ins and how it is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramKind {
    Vertex,
    TessControl,
    TessEval,
    Geometry,
    /// For Shadertoy: the Image pass or a buffer.
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    /// Shadertoy's `mainCubemap`.
    Cubemap,
    /// Shadertoy's `mainSound`.
    Sound,
    Shader,
    ColorFilter,
    Blender,
    FragmentProcessor,
    PipelineStage,
}

impl ProgramKind {
    /// How a message calls a program of this kind.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Vertex => "vertex shader",
            Self::TessControl => "tessellation control shader",
            Self::TessEval => "tessellation evaluation shader",
            Self::Geometry => "geometry shader",
            Self::Fragment => "fragment shader",
            Self::Compute => "compute shader",
            Self::Task => "task shader",
            Self::Mesh => "mesh shader",
            Self::RayGeneration => "ray generation shader",
            Self::Intersection => "ray intersection shader",
            Self::AnyHit => "ray any-hit shader",
            Self::ClosestHit => "ray closest-hit shader",
            Self::Miss => "ray miss shader",
            Self::Callable => "callable shader",
            Self::Cubemap => "Cube pass",
            Self::Sound => "Sound pass",
            Self::Shader => "runtime shader",
            Self::ColorFilter => "colour filter",
            Self::Blender => "blender",
            Self::FragmentProcessor => "fragment processor",
            Self::PipelineStage => "pipeline stage",
        }
    }

    /// Whether it runs in the GPU's fragment stage.
    pub fn is_fragment(self) -> bool {
        let is_for_vertices = matches!(
            self,
            Self::Vertex | Self::TessControl | Self::TessEval | Self::Geometry
        );
        !is_for_vertices && !self.has_workgroups() && !self.traces_rays()
    }

    pub(crate) fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh)
    }

    /// Whether it is a stage of a ray tracing pipeline.
    pub(crate) fn traces_rays(self) -> bool {
        matches!(
            self,
            Self::RayGeneration
                | Self::Intersection
                | Self::AnyHit
                | Self::ClosestHit
                | Self::Miss
                | Self::Callable
        )
    }

    pub(crate) fn is_runtime_effect(self) -> bool {
        matches!(self, Self::Shader | Self::ColorFilter | Self::Blender)
    }
}

/// The texture on one of Shadertoy's channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelType {
    Flat,
    Cube,
    Volume,
}

#[derive(Clone, Default)]
pub struct Options<'a> {
    pub dialect: Dialect,
    /// Left out, it is a fragment shader; in SkSL, what the signature of `main` says.
    pub kind: Option<ProgramKind>,
    /// Macros as name and replacement; in SkSL, settings such as `sk_Caps.name`.
    pub defines: Vec<(String, String)>,
    /// A channel that is left out takes its type from how the shader samples it.
    pub channels: [Option<ChannelType>; 4],
    /// As in WebGL, whatever the version: variables start at zero, indexes are clamped, and a type may
    /// have an array's size.
    pub is_forgiving: bool,
    pub include: Option<IncludeCallback<'a>>,
}
