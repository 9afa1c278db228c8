//! The words that WGSL gives a meaning, or keeps for itself.

use crate::builtins;
use crate::types::{self, FORMATS};
use shaderscope_ir::Scalar;
use shaderscope_ir::spirv::{BuiltIn, ExecutionModel};
use shaderscope_tree::Storage;
use shaderscope_tree::types::Type;

pub const KEYWORDS: &str = "alias break case const const_assert continue continuing default \
    diagnostic discard else enable false fn for if let loop override requires return struct switch \
    true var while";

const RESERVED: &str = "NULL Self abstract active alignas alignof as asm asm_fragment async \
    attribute auto await become cast catch class co_await co_return co_yield coherent column_major \
    common compile compile_fragment concept const_cast consteval constexpr constinit crate debugger \
    decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends extern \
    external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl \
    implements import inline instanceof interface layout lowp macro macro_rules match mediump meta \
    mod module move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent \
    noncoherent noperspective null nullptr of operator package packoffset partition pass patch \
    pixelfragment precise precision premerge priv protected pub public readonly ref regardless \
    register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static \
    static_assert static_cast std subroutine super target template this thread_local throw trait \
    try type typedef typeid typename typeof union unless unorm unsafe unsized use using varying \
    virtual volatile wgsl where with writeonly yield";

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

pub fn is_reserved(word: &str) -> bool {
    RESERVED.split(' ').any(|reserved| reserved == word)
}

/// Whether the name means something in a module that does not declare it.
pub fn is_predeclared(name: &str) -> bool {
    types::predeclared(name).is_some() || builtins::exists(name) || is_enumerant(name)
}

/// Whether the name is one that only a template list can hold.
pub fn is_enumerant(name: &str) -> bool {
    ADDRESS_SPACES.iter().any(|&(space, _)| space == name)
        || ACCESS_MODES.iter().any(|&(mode, _)| mode == name)
        || FORMATS.iter().any(|&(format, _)| format == name)
}

pub const ADDRESS_SPACES: [(&str, Storage); 5] = [
    ("function", Storage::Local),
    ("private", Storage::Private),
    ("workgroup", Storage::Shared),
    ("uniform", Storage::Uniform),
    ("storage", Storage::Buffer),
];

pub fn address_space_name(storage: Storage) -> &'static str {
    let found = ADDRESS_SPACES.iter().find(|&&(_, each)| each == storage);
    found.map_or("function", |&(name, _)| name)
}

/// Whether each mode can read, and whether it can write.
pub const ACCESS_MODES: [(&str, (bool, bool)); 3] = [
    ("read", (true, false)),
    ("write", (false, true)),
    ("read_write", (true, true)),
];

/// What `enable` can switch on.
pub const EXTENSIONS: [&str; 5] = [
    "f16",
    "clip_distances",
    "dual_source_blending",
    "subgroups",
    "primitive_index",
];

/// What `requires` can ask for. Each is always on.
pub const LANGUAGE_FEATURES: [&str; 10] = [
    "readonly_and_readwrite_storage_textures",
    "packed_4x8_integer_dot_product",
    "unrestricted_pointer_parameters",
    "pointer_composite_access",
    "uniform_buffer_standard_layout",
    "subgroup_id",
    "subgroup_uniformity",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "linear_indexing",
];

/// Each attribute's name, the fewest and the most arguments that it takes, and its help.
pub const ATTRIBUTES: [(&str, usize, usize, &str); 16] = [
    (
        "align",
        1,
        1,
        "Starts a member at a multiple of this many bytes.",
    ),
    (
        "binding",
        1,
        1,
        "The number of a resource in its bind group.",
    ),
    (
        "blend_src",
        1,
        1,
        "Which of the two colours of dual-source blending this is.",
    ),
    (
        "builtin",
        1,
        1,
        "A value that the pipeline itself gives or takes, such as `position`.",
    ),
    ("compute", 0, 0, "Makes the function a compute shader."),
    (
        "diagnostic",
        2,
        2,
        "Sets how severe a rule is in this function or statement.",
    ),
    ("fragment", 0, 0, "Makes the function a fragment shader."),
    ("group", 1, 1, "The bind group of a resource."),
    ("id", 1, 1, "The number by which the host sets an override."),
    (
        "interpolate",
        1,
        2,
        "How a fragment's input is made from the vertices of its triangle.",
    ),
    (
        "invariant",
        0,
        0,
        "Makes two shaders that compute a position alike get the same bits.",
    ),
    ("location", 1, 1, "The number of an input or an output."),
    (
        "must_use",
        0,
        0,
        "Makes it an error to ignore the function's result.",
    ),
    ("size", 1, 1, "Gives a member this many bytes."),
    ("vertex", 0, 0, "Makes the function a vertex shader."),
    (
        "workgroup_size",
        1,
        3,
        "How many invocations a workgroup has along x, y and z.",
    ),
];

pub const STAGES: [(&str, ExecutionModel); 3] = [
    ("vertex", ExecutionModel::Vertex),
    ("fragment", ExecutionModel::Fragment),
    ("compute", ExecutionModel::GLCompute),
];

/// What `@builtin` can name.
pub struct BuiltInValue {
    pub name: &'static str,
    /// For `clip_distances`, the type of an element.
    pub ty: Type,
    /// The stages that can take it, and those that can give it.
    pub inputs: &'static [&'static str],
    pub outputs: &'static [&'static str],
    pub built_in: BuiltIn,
    pub extension: Option<&'static str>,
    pub help: &'static str,
}

const GRID: Type = Type::vector(Scalar::Uint, 3);
const VERTEX: &[&str] = &["vertex"];
const FRAGMENT: &[&str] = &["fragment"];
const COMPUTE: &[&str] = &["compute"];
const WITH_SUBGROUPS: &[&str] = &["fragment", "compute"];

const fn input(
    name: &'static str,
    ty: Type,
    inputs: &'static [&'static str],
    built_in: BuiltIn,
    help: &'static str,
) -> BuiltInValue {
    BuiltInValue {
        name,
        ty,
        inputs,
        outputs: &[],
        built_in,
        extension: None,
        help,
    }
}

impl BuiltInValue {
    const fn output_of(self, outputs: &'static [&'static str]) -> Self {
        Self { outputs, ..self }
    }

    const fn needs(self, extension: &'static str) -> Self {
        Self {
            extension: Some(extension),
            ..self
        }
    }

    /// Whether it is one number, that counts the positions of a grid row by row.
    pub fn is_rank(&self) -> bool {
        let is_position = matches!(
            self.built_in,
            BuiltIn::GlobalInvocationId | BuiltIn::WorkgroupId
        );
        is_position && self.ty == Type::UINT
    }
}

#[rustfmt::skip]
pub static BUILT_IN_VALUES: [BuiltInValue; 20] = [
    input("vertex_index", Type::UINT, VERTEX, BuiltIn::VertexIndex,
        "The number of the vertex in the draw."),
    input("instance_index", Type::UINT, VERTEX, BuiltIn::InstanceIndex,
        "The number of the instance in the draw."),
    input("clip_distances", Type::FLOAT, &[], BuiltIn::ClipDistance,
        "The vertex's distance from up to eight planes. What is negative is cut away.")
        .output_of(VERTEX).needs("clip_distances"),
    input("position", Type::vector(Scalar::Float, 4), FRAGMENT, BuiltIn::Position,
        "A vertex's place in clip space, or a fragment's in pixels from the top left.")
        .output_of(VERTEX),
    input("front_facing", Type::BOOL, FRAGMENT, BuiltIn::FrontFacing,
        "Whether the triangle faces the viewer."),
    input("frag_depth", Type::FLOAT, &[], BuiltIn::FragDepth,
        "The depth to test and store, in place of the triangle's.").output_of(FRAGMENT),
    input("primitive_index", Type::UINT, FRAGMENT, BuiltIn::PrimitiveId,
        "The number of the triangle in the draw.").needs("primitive_index"),
    input("sample_index", Type::UINT, FRAGMENT, BuiltIn::SampleId,
        "The number of the sample in the pixel."),
    input("sample_mask", Type::UINT, FRAGMENT, BuiltIn::SampleMask,
        "A bit for each sample of the pixel that is covered.").output_of(FRAGMENT),
    input("local_invocation_id", GRID, COMPUTE, BuiltIn::LocalInvocationId,
        "The invocation's position in its workgroup."),
    input("local_invocation_index", Type::UINT, COMPUTE, BuiltIn::LocalInvocationIndex,
        "The invocation's number in its workgroup."),
    input("global_invocation_id", GRID, COMPUTE, BuiltIn::GlobalInvocationId,
        "The invocation's position in the whole dispatch."),
    input("global_invocation_index", Type::UINT, COMPUTE, BuiltIn::GlobalInvocationId,
        "The invocation's number in the whole dispatch."),
    input("workgroup_id", GRID, COMPUTE, BuiltIn::WorkgroupId,
        "The workgroup's position in the dispatch."),
    input("workgroup_index", Type::UINT, COMPUTE, BuiltIn::WorkgroupId,
        "The workgroup's number in the dispatch."),
    input("num_workgroups", GRID, COMPUTE, BuiltIn::NumWorkgroups,
        "How many workgroups the dispatch has along x, y and z."),
    input("subgroup_invocation_id", Type::UINT, WITH_SUBGROUPS, BuiltIn::SubgroupLocalInvocationId,
        "The invocation's number in its subgroup.").needs("subgroups"),
    input("subgroup_size", Type::UINT, WITH_SUBGROUPS, BuiltIn::SubgroupSize,
        "How many invocations a subgroup has.").needs("subgroups"),
    input("subgroup_id", Type::UINT, COMPUTE, BuiltIn::SubgroupId,
        "The subgroup's number in its workgroup.").needs("subgroups"),
    input("num_subgroups", Type::UINT, COMPUTE, BuiltIn::NumSubgroups,
        "How many subgroups the workgroup has.").needs("subgroups"),
];

/// What WGSL calls the thing that GLSL or HLSL knows by this name.
pub fn instead_of(foreign: &str) -> Option<&'static str> {
    Some(match foreign {
        "float" => "f32",
        "half" => "f16",
        "int" => "i32",
        "uint" => "u32",
        "float2" => "vec2f",
        "float3" => "vec3f",
        "float4" => "vec4f",
        "ivec2" | "int2" => "vec2i",
        "ivec3" | "int3" => "vec3i",
        "ivec4" | "int4" => "vec4i",
        "uvec2" | "uint2" => "vec2u",
        "uvec3" | "uint3" => "vec3u",
        "uvec4" | "uint4" => "vec4u",
        "mat2" | "float2x2" => "mat2x2f",
        "mat3" | "float3x3" => "mat3x3f",
        "mat4" | "float4x4" => "mat4x4f",
        "lerp" => "mix",
        "frac" => "fract",
        "inversesqrt" | "rsqrt" => "inverseSqrt",
        "dFdx" | "ddx" => "dpdx",
        "dFdy" | "ddy" => "dpdy",
        "texture" | "texture2D" => "textureSample",
        "textureLod" => "textureSampleLevel",
        "texelFetch" => "textureLoad",
        "textureSize" => "textureDimensions",
        _ => return None,
    })
}
