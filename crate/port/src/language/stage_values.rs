//! The values that the pipeline gives to a stage, or takes from it.

use super::Language;
use shaderscope_ir::Scalar;
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_tree::types::Type;

pub struct StageValue {
    built_in: BuiltIn,
    /// What a port calls it, where the source's name is one of GLSL's.
    pub name: &'static str,
    ty: Type,
    /// In WGSL, HLSL, GLSL and MSL. It is empty where the language lacks it.
    spellings: [&'static str; 4],
}

const VEC2: Type = Type::vector(Scalar::Float, 2);
const VEC4: Type = Type::vector(Scalar::Float, 4);
const GRID: Type = Type::vector(Scalar::Uint, 3);

const fn row(
    built_in: BuiltIn,
    name: &'static str,
    ty: Type,
    spellings: [&'static str; 4],
) -> StageValue {
    StageValue {
        built_in,
        name,
        ty,
        spellings,
    }
}

#[rustfmt::skip]
static STAGE_VALUES: &[StageValue] = &[
    row(BuiltIn::Position, "position", VEC4, ["position", "SV_Position", "gl_Position", "position"]),
    row(BuiltIn::PointSize, "pointSize", Type::FLOAT, ["", "", "gl_PointSize", "point_size"]),
    row(BuiltIn::VertexIndex, "vertexIndex", Type::UINT, ["vertex_index", "SV_VertexID", "gl_VertexID", "vertex_id"]),
    row(BuiltIn::InstanceIndex, "instanceIndex", Type::UINT, ["instance_index", "SV_InstanceID", "gl_InstanceID", "instance_id"]),
    row(BuiltIn::FragCoord, "position", VEC4, ["position", "SV_Position", "gl_FragCoord", "position"]),
    row(BuiltIn::FrontFacing, "isFrontFacing", Type::BOOL, ["front_facing", "SV_IsFrontFace", "gl_FrontFacing", "front_facing"]),
    row(BuiltIn::PointCoord, "pointCoord", VEC2, ["", "", "gl_PointCoord", "point_coord"]),
    row(BuiltIn::SampleId, "sampleIndex", Type::UINT, ["sample_index", "SV_SampleIndex", "", "sample_id"]),
    row(BuiltIn::FragDepth, "depth", Type::FLOAT, ["frag_depth", "SV_Depth", "gl_FragDepth", "depth(any)"]),
    row(BuiltIn::GlobalInvocationId, "globalId", GRID, ["global_invocation_id", "SV_DispatchThreadID", "gl_GlobalInvocationID", "thread_position_in_grid"]),
    row(BuiltIn::LocalInvocationId, "localId", GRID, ["local_invocation_id", "SV_GroupThreadID", "gl_LocalInvocationID", "thread_position_in_threadgroup"]),
    row(BuiltIn::LocalInvocationIndex, "localIndex", Type::UINT, ["local_invocation_index", "SV_GroupIndex", "gl_LocalInvocationIndex", "thread_index_in_threadgroup"]),
    row(BuiltIn::WorkgroupId, "groupId", GRID, ["workgroup_id", "SV_GroupID", "gl_WorkGroupID", "threadgroup_position_in_grid"]),
    row(BuiltIn::NumWorkgroups, "groupCount", GRID, ["num_workgroups", "", "gl_NumWorkGroups", "threadgroups_per_grid"]),
];

pub fn find(built_in: BuiltIn) -> Option<&'static StageValue> {
    STAGE_VALUES.iter().find(|row| row.built_in == built_in)
}

impl StageValue {
    pub fn spelling(&self, language: Language) -> Option<&'static str> {
        let spelling = *self.spellings.get(language as usize)?;
        Some(spelling).filter(|spelling| !spelling.is_empty())
    }

    /// GLSL counts vertices and instances with a sign.
    pub fn ty(&self, language: Language) -> Type {
        let is_signed = matches!(self.built_in, BuiltIn::VertexIndex | BuiltIn::InstanceIndex);
        if is_signed && language == Language::Glsl {
            Type::INT
        } else {
            self.ty
        }
    }
}
