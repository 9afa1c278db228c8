//! What each stage of GLSL has of its own, and the limits that all of them can read.

use super::Family::{FloatSamplers, Lanes, One, Samplers, SubpassInputs};
use super::Source::{
    Color, Constant, Fixed, Input, InputVertices, Output, OutputVertices, Uniform, WorkgroupSize,
};
use super::common::{ALL_MEMORY, FLOAT};
use super::images::MIPMAPPED;
use super::{EMPTY, Layer, VariableRow, function as f, variable as v};
use crate::ProgramKind;
use crate::profile::Extension::{
    self, CullDistance, DerivativeControl, DrawBuffers, DrawParameters, EsGeometryShader,
    GpuShader5, Multiview, QueryLod, SampleVariables, ShadingRate, ViewportArray,
    ViewportLayerArray,
};
use crate::profile::feature::{
    self, ALWAYS, BARYCENTRICS, DERIVATIVES, DESKTOP, IMAGES, LEGACY, MODERN, SAMPLE_INTERPOLATION,
    SAMPLE_VARIABLES, TESSELLATION, VULKAN,
};
use crate::profile::{Feature, NEVER, only_with, since};
use shaderscope_ir::spirv::{BuiltIn, MemorySemantics as Memory, Scope};
use shaderscope_ir::{Op, leave_to_full_module};
use shaderscope_tree::intrinsic::ImageAccess;
use shaderscope_tree::intrinsic::Intrinsic::{Barrier, Image, Interpolate, Plain};

pub fn layers(kind: ProgramKind) -> [&'static Layer; 3] {
    if matches!(
        kind,
        ProgramKind::TessControl | ProgramKind::TessEval | ProgramKind::Geometry
    ) {
        leave_to_full_module();
    }
    match kind {
        ProgramKind::Vertex => [&VERTEX, &EMPTY, &VERTEX_OUTPUTS],
        ProgramKind::TessControl => [&TESS_CONTROL, &VERTEX_INPUTS, &EMPTY],
        ProgramKind::TessEval => [&TESS_EVAL, &VERTEX_INPUTS, &VERTEX_OUTPUTS],
        ProgramKind::Geometry => [&GEOMETRY, &VERTEX_INPUTS, &VERTEX_OUTPUTS],
        _ if kind.has_workgroups() => [&COMPUTE, &EMPTY, &EMPTY],
        _ if kind.traces_rays() => [&EMPTY; 3],
        _ => [&FRAGMENT, &EMPTY, &EMPTY],
    }
}

const CLIPPING: Feature = since(NEVER, 130);
const CULLING: Feature = since(NEVER, 450).or(&[CullDistance]);
const DRAW_PARAMETERS: Feature = since(NEVER, 460);
const DRAW_PARAMETERS_ARB: Feature = only_with(&[DrawParameters]);
const VIEWPORTS: Feature = since(NEVER, 410).or(&[ViewportArray]);
const EARLY_VIEWPORTS: Feature = only_with(&[ViewportLayerArray]);
const FINE_DERIVATIVES: Feature = since(NEVER, 450).or(&[DerivativeControl]);
const STREAMS: Feature = since(NEVER, 400).or(&[GpuShader5]);
const SHADING_RATE: Feature = only_with(&[ShadingRate]);
const ES_100: Feature = since(100, NEVER).until(300, NEVER);
const ANY_STAGE_LAYERS: Feature =
    since(320, 430).or(&[EsGeometryShader, Extension::FragmentLayers]);

#[rustfmt::skip]
static VERTEX: Layer = Layer { variables: &[
    v("gl_VertexID", "int", Input(BuiltIn::VertexIndex), MODERN),
    v("gl_InstanceID", "int", Input(BuiltIn::InstanceIndex), since(300, 140)),
    v("gl_VertexIndex", "int", Input(BuiltIn::VertexIndex), VULKAN),
    v("gl_InstanceIndex", "int", Input(BuiltIn::InstanceIndex), VULKAN),
    v("gl_BaseVertex", "int", Input(BuiltIn::BaseVertex), DRAW_PARAMETERS),
    v("gl_BaseInstance", "int", Input(BuiltIn::BaseInstance), DRAW_PARAMETERS),
    v("gl_DrawID", "int", Input(BuiltIn::DrawIndex), DRAW_PARAMETERS),
    v("gl_BaseVertexARB", "int", Input(BuiltIn::BaseVertex), DRAW_PARAMETERS_ARB),
    v("gl_BaseInstanceARB", "int", Input(BuiltIn::BaseInstance), DRAW_PARAMETERS_ARB),
    v("gl_DrawIDARB", "int", Input(BuiltIn::DrawIndex), DRAW_PARAMETERS_ARB),
    v("gl_Layer", "int", Output(BuiltIn::Layer), EARLY_VIEWPORTS),
    v("gl_ViewportIndex", "int", Output(BuiltIn::ViewportIndex), EARLY_VIEWPORTS),
    v("gl_PrimitiveShadingRateEXT", "int", Output(BuiltIn::PrimitiveShadingRateKHR), SHADING_RATE),
], functions: &[
    f("texture2DLod", "S4(T, P, lod)", FloatSamplers("2D"), Image(ImageAccess::Sample), ES_100),
    f("texture2DProjLod", "S4(T, projective, lod)", FloatSamplers("2D"), Image(ImageAccess::Sample), ES_100),
    f("texture2DProjLod", "S4(T, projective4, lod)", FloatSamplers("2D"), Image(ImageAccess::Sample), ES_100),
    f("textureCubeLod", "S4(T, P, lod)", FloatSamplers("Cube"), Image(ImageAccess::Sample), ES_100),
]};

/// The members of `gl_PerVertex`.
#[rustfmt::skip]
pub const VERTEX_MEMBERS: &[VariableRow] = &[
    v("gl_Position", "vec4", Output(BuiltIn::Position), ALWAYS),
    v("gl_PointSize", "float", Output(BuiltIn::PointSize), ALWAYS),
    v("gl_ClipDistance", "float[]", Output(BuiltIn::ClipDistance), CLIPPING),
    v("gl_CullDistance", "float[]", Output(BuiltIn::CullDistance), CULLING),
];

static VERTEX_OUTPUTS: Layer = Layer {
    functions: &[],
    variables: VERTEX_MEMBERS,
};
static VERTEX_INPUTS: Layer = Layer {
    functions: &[],
    variables: &[v("gl_in", "", InputVertices, ALWAYS)],
};

#[rustfmt::skip]
static TESS_CONTROL: Layer = Layer { variables: &[
    v("gl_out", "", OutputVertices, ALWAYS),
    v("gl_PatchVerticesIn", "int", Input(BuiltIn::PatchVertices), ALWAYS),
    v("gl_PrimitiveID", "int", Input(BuiltIn::PrimitiveId), ALWAYS),
    v("gl_InvocationID", "int", Input(BuiltIn::InvocationId), ALWAYS),
    v("gl_TessLevelOuter", "float[4]", Output(BuiltIn::TessLevelOuter), ALWAYS),
    v("gl_TessLevelInner", "float[2]", Output(BuiltIn::TessLevelInner), ALWAYS),
], functions: &[
    f("barrier", "void()", One, Barrier(Some(Scope::Workgroup), Scope::Invocation, Memory::empty()), ALWAYS),
]};

#[rustfmt::skip]
static TESS_EVAL: Layer = Layer { functions: &[], variables: &[
    v("gl_PatchVerticesIn", "int", Input(BuiltIn::PatchVertices), ALWAYS),
    v("gl_PrimitiveID", "int", Input(BuiltIn::PrimitiveId), ALWAYS),
    v("gl_Layer", "int", Output(BuiltIn::Layer), EARLY_VIEWPORTS),
    v("gl_ViewportIndex", "int", Output(BuiltIn::ViewportIndex), EARLY_VIEWPORTS),
    v("gl_TessCoord", "vec3", Input(BuiltIn::TessCoord), ALWAYS),
    v("gl_TessLevelOuter", "float[4]", Input(BuiltIn::TessLevelOuter), ALWAYS),
    v("gl_TessLevelInner", "float[2]", Input(BuiltIn::TessLevelInner), ALWAYS),
]};

#[rustfmt::skip]
static GEOMETRY: Layer = Layer { variables: &[
    v("gl_PrimitiveIDIn", "int", Input(BuiltIn::PrimitiveId), ALWAYS),
    v("gl_InvocationID", "int", Input(BuiltIn::InvocationId), since(310, 400).or(&[GpuShader5, ViewportArray])),
    v("gl_PrimitiveID", "int", Output(BuiltIn::PrimitiveId), ALWAYS),
    v("gl_Layer", "int", Output(BuiltIn::Layer), ALWAYS),
    v("gl_ViewportIndex", "int", Output(BuiltIn::ViewportIndex), VIEWPORTS),
], functions: &[
    f("EmitVertex", "void()", One, Plain(Op::EmitVertex), ALWAYS),
    f("EndPrimitive", "void()", One, Plain(Op::EndPrimitive), ALWAYS),
    f("EmitStreamVertex", "void(const int)", One, Plain(Op::EmitStreamVertex), STREAMS),
    f("EndStreamPrimitive", "void(const int)", One, Plain(Op::EndStreamPrimitive), STREAMS),
]};

#[rustfmt::skip]
static FRAGMENT: Layer = Layer { variables: &[
    v("gl_FragCoord", "vec4", Input(BuiltIn::FragCoord), ALWAYS),
    v("gl_FrontFacing", "bool", Input(BuiltIn::FrontFacing), ALWAYS),
    v("gl_PointCoord", "vec2", Input(BuiltIn::PointCoord), ALWAYS),
    v("gl_FragColor", "vec4", Color, LEGACY),
    v("gl_FragData", "vec4[4]", Color, since(NEVER, 110).or(&[DrawBuffers]).until(300, NEVER)),
    v("gl_FragData", "vec4[1]", Color, LEGACY),
    v("gl_FragDepth", "float", Output(BuiltIn::FragDepth), since(300, 110)),
    v("gl_FragDepthEXT", "float", Output(BuiltIn::FragDepth), only_with(&[Extension::FragDepth]).until(300, NEVER)),
    v("gl_ClipDistance", "float[]", Input(BuiltIn::ClipDistance), CLIPPING),
    v("gl_CullDistance", "float[]", Input(BuiltIn::CullDistance), CULLING),
    v("gl_PrimitiveID", "int", Input(BuiltIn::PrimitiveId), feature::GEOMETRY),
    v("gl_Layer", "int", Input(BuiltIn::Layer), ANY_STAGE_LAYERS),
    v("gl_ViewportIndex", "int", Input(BuiltIn::ViewportIndex), since(NEVER, 430).or(&[Extension::FragmentLayers])),
    v("gl_SampleID", "int", Input(BuiltIn::SampleId), SAMPLE_VARIABLES),
    v("gl_SamplePosition", "vec2", Input(BuiltIn::SamplePosition), SAMPLE_VARIABLES),
    v("gl_SampleMaskIn", "int[1]", Input(BuiltIn::SampleMask), since(320, 400).or(&[GpuShader5, SampleVariables])),
    v("gl_SampleMask", "int[1]", Output(BuiltIn::SampleMask), SAMPLE_VARIABLES),
    v("gl_NumSamples", "int", Uniform, SAMPLE_VARIABLES),
    v("gl_HelperInvocation", "bool", Input(BuiltIn::HelperInvocation), since(310, 450)),
    v("gl_BaryCoordEXT", "vec3", Input(BuiltIn::BaryCoordKHR), BARYCENTRICS),
    v("gl_BaryCoordNoPerspEXT", "vec3", Input(BuiltIn::BaryCoordNoPerspKHR), BARYCENTRICS),
    v("gl_ShadingRateEXT", "int", Input(BuiltIn::ShadingRateKHR), SHADING_RATE),
], functions: &[
    f("dFdx", "T(T)", Lanes(FLOAT), Plain(Op::Dx), DERIVATIVES),
    f("dFdy", "T(T)", Lanes(FLOAT), Plain(Op::Dy), DERIVATIVES),
    f("fwidth", "T(T)", Lanes(FLOAT), Plain(Op::Fwidth), DERIVATIVES),
    f("dFdxFine", "T(T)", Lanes(FLOAT), Plain(Op::DxFine), FINE_DERIVATIVES),
    f("dFdyFine", "T(T)", Lanes(FLOAT), Plain(Op::DyFine), FINE_DERIVATIVES),
    f("fwidthFine", "T(T)", Lanes(FLOAT), Plain(Op::FwidthFine), FINE_DERIVATIVES),
    f("dFdxCoarse", "T(T)", Lanes(FLOAT), Plain(Op::DxCoarse), FINE_DERIVATIVES),
    f("dFdyCoarse", "T(T)", Lanes(FLOAT), Plain(Op::DyCoarse), FINE_DERIVATIVES),
    f("fwidthCoarse", "T(T)", Lanes(FLOAT), Plain(Op::FwidthCoarse), FINE_DERIVATIVES),
    f("interpolateAtCentroid", "T(place T)", Lanes(FLOAT), Interpolate(Op::InterpolateAtCentroid), SAMPLE_INTERPOLATION),
    f("interpolateAtSample", "T(place T, int)", Lanes(FLOAT), Interpolate(Op::InterpolateAtSample), SAMPLE_INTERPOLATION),
    f("interpolateAtOffset", "T(place T, vec2)", Lanes(FLOAT), Interpolate(Op::InterpolateAtOffset), SAMPLE_INTERPOLATION),
    f("textureQueryLod", "vec2(T, axes)", Samplers(MIPMAPPED), Image(ImageAccess::Lod), since(NEVER, 400)),
    f("textureQueryLOD", "vec2(T, axes)", Samplers(MIPMAPPED), Image(ImageAccess::Lod), only_with(&[QueryLod])),
    f("subpassLoad", "S4(T)", SubpassInputs { is_multisampled: false }, Image(ImageAccess::Read), VULKAN),
    f("subpassLoad", "S4(T, sample)", SubpassInputs { is_multisampled: true }, Image(ImageAccess::Read), VULKAN),
]};

#[rustfmt::skip]
static COMPUTE: Layer = Layer { variables: &[
    v("gl_NumWorkGroups", "uvec3", Input(BuiltIn::NumWorkgroups), ALWAYS),
    v("gl_WorkGroupSize", "uvec3", WorkgroupSize, ALWAYS),
    v("gl_WorkGroupID", "uvec3", Input(BuiltIn::WorkgroupId), ALWAYS),
    v("gl_LocalInvocationID", "uvec3", Input(BuiltIn::LocalInvocationId), ALWAYS),
    v("gl_GlobalInvocationID", "uvec3", Input(BuiltIn::GlobalInvocationId), ALWAYS),
    v("gl_LocalInvocationIndex", "uint", Input(BuiltIn::LocalInvocationIndex), ALWAYS),
], functions: &[
    f("barrier", "void()", One, Barrier(Some(Scope::Workgroup), Scope::Workgroup, Memory::WORKGROUP_MEMORY), ALWAYS),
    f("memoryBarrierShared", "void()", One, Barrier(None, Scope::Device, Memory::WORKGROUP_MEMORY), ALWAYS),
    f("groupMemoryBarrier", "void()", One, Barrier(None, Scope::Workgroup, ALL_MEMORY), ALWAYS),
]};

/// The limits are at least what the specifications demand of every GPU.
#[rustfmt::skip]
pub static LIMITS: Layer = Layer { functions: &[], variables: &[
    v("gl_ViewIndex", "int", Input(BuiltIn::ViewIndex), only_with(&[Multiview])),
    v("gl_DepthRange", "gl_DepthRangeParameters", Fixed(&[0.0, 1.0, 1.0]), ALWAYS),
    v("gl_ShadingRateFlag2VerticalPixelsEXT", "int", Constant(&[1]), SHADING_RATE),
    v("gl_ShadingRateFlag4VerticalPixelsEXT", "int", Constant(&[2]), SHADING_RATE),
    v("gl_ShadingRateFlag2HorizontalPixelsEXT", "int", Constant(&[4]), SHADING_RATE),
    v("gl_ShadingRateFlag4HorizontalPixelsEXT", "int", Constant(&[8]), SHADING_RATE),
    v("gl_MaxDrawBuffers", "int", Constant(&[4]), since(300, 110).or(&[DrawBuffers])),
    v("gl_MaxDrawBuffers", "int", Constant(&[1]), ALWAYS),
    v("gl_MaxVertexAttribs", "int", Constant(&[16]), ALWAYS),
    v("gl_MaxVertexUniformVectors", "int", Constant(&[256]), since(100, 410)),
    v("gl_MaxFragmentUniformVectors", "int", Constant(&[256]), since(100, 410)),
    v("gl_MaxVaryingVectors", "int", Constant(&[15]), since(100, 410)),
    v("gl_MaxVertexOutputVectors", "int", Constant(&[16]), since(300, NEVER)),
    v("gl_MaxFragmentInputVectors", "int", Constant(&[15]), since(300, NEVER)),
    v("gl_MaxTextureImageUnits", "int", Constant(&[16]), ALWAYS),
    v("gl_MaxVertexTextureImageUnits", "int", Constant(&[16]), ALWAYS),
    v("gl_MaxCombinedTextureImageUnits", "int", Constant(&[96]), ALWAYS),
    v("gl_MinProgramTexelOffset", "int", Constant(&[-8]), MODERN),
    v("gl_MaxProgramTexelOffset", "int", Constant(&[7]), MODERN),
    v("gl_MaxVertexUniformComponents", "int", Constant(&[1024]), DESKTOP),
    v("gl_MaxFragmentUniformComponents", "int", Constant(&[1024]), DESKTOP),
    v("gl_MaxVaryingFloats", "int", Constant(&[64]), DESKTOP),
    v("gl_MaxVaryingComponents", "int", Constant(&[64]), CLIPPING),
    v("gl_MaxClipDistances", "int", Constant(&[8]), CLIPPING),
    v("gl_MaxCullDistances", "int", Constant(&[8]), CULLING),
    v("gl_MaxCombinedClipAndCullDistances", "int", Constant(&[8]), CULLING),
    v("gl_MaxVertexOutputComponents", "int", Constant(&[64]), since(NEVER, 150)),
    v("gl_MaxFragmentInputComponents", "int", Constant(&[128]), since(NEVER, 150)),
    v("gl_MaxGeometryInputComponents", "int", Constant(&[64]), feature::GEOMETRY),
    v("gl_MaxGeometryOutputComponents", "int", Constant(&[128]), feature::GEOMETRY),
    v("gl_MaxGeometryTextureImageUnits", "int", Constant(&[16]), feature::GEOMETRY),
    v("gl_MaxGeometryOutputVertices", "int", Constant(&[256]), feature::GEOMETRY),
    v("gl_MaxGeometryTotalOutputComponents", "int", Constant(&[1024]), feature::GEOMETRY),
    v("gl_MaxGeometryUniformComponents", "int", Constant(&[1024]), feature::GEOMETRY),
    v("gl_MaxGeometryVaryingComponents", "int", Constant(&[64]), since(NEVER, 150)),
    v("gl_MaxPatchVertices", "int", Constant(&[32]), TESSELLATION),
    v("gl_MaxTessGenLevel", "int", Constant(&[64]), TESSELLATION),
    v("gl_MaxTessPatchComponents", "int", Constant(&[120]), TESSELLATION),
    v("gl_MaxViewports", "int", Constant(&[16]), VIEWPORTS),
    v("gl_MaxSamples", "int", Constant(&[4]), since(320, 450)),
    v("gl_MaxImageUnits", "int", Constant(&[8]), IMAGES),
    v("gl_MaxComputeWorkGroupCount", "ivec3", Constant(&[65535, 65535, 65535]), feature::COMPUTE),
    v("gl_MaxComputeWorkGroupSize", "ivec3", Constant(&[1024, 1024, 64]), feature::COMPUTE),
    v("gl_MaxComputeUniformComponents", "int", Constant(&[1024]), feature::COMPUTE),
    v("gl_MaxComputeTextureImageUnits", "int", Constant(&[16]), feature::COMPUTE),
]};

/// Whether `name` belongs to the fixed-function pipeline of OpenGL's compatibility profile.
pub fn is_fixed_function(name: &str) -> bool {
    const STARTS: &str = "Vertex Normal Color SecondaryColor MultiTexCoord Fog TexCoord Front Back ClipVertex ClipPlane \
        ModelView Projection TextureMatrix Light TextureEnv EyePlane ObjectPlane MaxLights MaxTextureCoords \
        MaxTextureUnits MaxClipPlanes";
    let is_one = |rest: &str| STARTS.split(' ').any(|start| rest.starts_with(start));
    name == "ftransform"
        || name.strip_prefix("gl_").is_some_and(|rest| {
            is_one(rest) && !rest.starts_with("VertexI") && rest != "FrontFacing"
        })
}
