//! Ray tracing pipelines, in layers that several of their stages share, and ray queries.

use crate::builtins::Family::One;
use crate::builtins::Source::{Constant, Derived, Input};
use crate::builtins::{Layer, function as f, variable as v};
use crate::profile::vulkan::{RAY_QUERIES, RAY_TRACING, RAYS};
use crate::profile::{Extension, Feature, only_with};
use shaderscope_ir::spirv::{BuiltIn, Op};
use shaderscope_ir::{Builder, Operand, Type, Value, Values};
use shaderscope_tree::formula::reinterpret;
use shaderscope_tree::intrinsic::Intrinsic::{Action, Exit, Instruction};

const PRIMITIVE_CULLING: Feature = only_with(&[Extension::RayPrimitiveCulling]);
const POSITION_FETCH: Feature = only_with(&[Extension::RayPositionFetch]);

fn transpose(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    [builder.op(shaderscope_ir::Op::Transpose, arguments)].into()
}

fn vertex_positions(builder: &mut Builder, arguments: &[Value], _: Type) -> Values {
    let opcode = Op::RayQueryGetIntersectionTriangleVertexPositionsKHR;
    let corners = builder.module.types.array(Type::VEC3, 3);
    builder
        .opaque(opcode, corners, arguments, vec![Operand::Next; 2])
        .into_iter()
        .collect()
}

#[rustfmt::skip]
pub static FLAGS: Layer = Layer { variables: &[
    v("gl_RayFlagsNoneEXT", "uint", Constant(&[0]), RAYS),
    v("gl_RayFlagsOpaqueEXT", "uint", Constant(&[1]), RAYS),
    v("gl_RayFlagsNoOpaqueEXT", "uint", Constant(&[2]), RAYS),
    v("gl_RayFlagsTerminateOnFirstHitEXT", "uint", Constant(&[4]), RAYS),
    v("gl_RayFlagsSkipClosestHitShaderEXT", "uint", Constant(&[8]), RAYS),
    v("gl_RayFlagsCullBackFacingTrianglesEXT", "uint", Constant(&[16]), RAYS),
    v("gl_RayFlagsCullFrontFacingTrianglesEXT", "uint", Constant(&[32]), RAYS),
    v("gl_RayFlagsCullOpaqueEXT", "uint", Constant(&[64]), RAYS),
    v("gl_RayFlagsCullNoOpaqueEXT", "uint", Constant(&[128]), RAYS),
    v("gl_RayFlagsSkipTrianglesEXT", "uint", Constant(&[256]), PRIMITIVE_CULLING),
    v("gl_RayFlagsSkipAABBEXT", "uint", Constant(&[512]), PRIMITIVE_CULLING),
    v("gl_RayFlagsForceOpacityMicromap2StateEXT", "uint", Constant(&[1024]), only_with(&[Extension::OpacityMicromap])),
    v("gl_HitKindFrontFacingTriangleEXT", "uint", Constant(&[254]), RAYS),
    v("gl_HitKindBackFacingTriangleEXT", "uint", Constant(&[255]), RAYS),
], functions: &[]};

#[rustfmt::skip]
pub static LAUNCH: Layer = Layer { variables: &[
    v("gl_LaunchIDEXT", "uvec3", Input(BuiltIn::LaunchIdKHR), RAY_TRACING),
    v("gl_LaunchSizeEXT", "uvec3", Input(BuiltIn::LaunchSizeKHR), RAY_TRACING),
], functions: &[]};

/// The last argument is a location, and the checker puts the payload that has it in its place.
#[rustfmt::skip]
pub static TRACING: Layer = Layer { variables: &[], functions: &[
    f("traceRayEXT", "void(accelerationStructureEXT, uint, uint, uint, uint, uint, vec3, float, vec3, float, const int)", One, Instruction(Op::TraceRayKHR), RAY_TRACING),
]};

/// As in [`TRACING`].
#[rustfmt::skip]
pub static CALLING: Layer = Layer { variables: &[], functions: &[
    f("executeCallableEXT", "void(uint, const int)", One, Instruction(Op::ExecuteCallableKHR), RAY_TRACING),
]};

#[rustfmt::skip]
pub static RAY: Layer = Layer { variables: &[
    v("gl_WorldRayOriginEXT", "vec3", Input(BuiltIn::WorldRayOriginKHR), RAY_TRACING),
    v("gl_WorldRayDirectionEXT", "vec3", Input(BuiltIn::WorldRayDirectionKHR), RAY_TRACING),
    v("gl_RayTminEXT", "float", Input(BuiltIn::RayTminKHR), RAY_TRACING),
    v("gl_RayTmaxEXT", "float", Input(BuiltIn::RayTmaxKHR), RAY_TRACING),
    v("gl_IncomingRayFlagsEXT", "uint", Input(BuiltIn::IncomingRayFlagsKHR), RAY_TRACING),
    v("gl_CullMaskEXT", "uint", Input(BuiltIn::CullMaskKHR), only_with(&[Extension::RayCullMask])),
], functions: &[]};

#[rustfmt::skip]
pub static OBJECT: Layer = Layer { variables: &[
    v("gl_PrimitiveID", "int", Input(BuiltIn::PrimitiveId), RAY_TRACING),
    v("gl_InstanceID", "int", Input(BuiltIn::InstanceId), RAY_TRACING),
    v("gl_InstanceCustomIndexEXT", "int", Input(BuiltIn::InstanceCustomIndexKHR), RAY_TRACING),
    v("gl_GeometryIndexEXT", "int", Input(BuiltIn::RayGeometryIndexKHR), RAY_TRACING),
    v("gl_ObjectRayOriginEXT", "vec3", Input(BuiltIn::ObjectRayOriginKHR), RAY_TRACING),
    v("gl_ObjectRayDirectionEXT", "vec3", Input(BuiltIn::ObjectRayDirectionKHR), RAY_TRACING),
    v("gl_ObjectToWorldEXT", "mat4x3", Input(BuiltIn::ObjectToWorldKHR), RAY_TRACING),
    v("gl_WorldToObjectEXT", "mat4x3", Input(BuiltIn::WorldToObjectKHR), RAY_TRACING),
    v("gl_ObjectToWorld3x4EXT", "mat3x4", Derived("gl_ObjectToWorldEXT", transpose), RAY_TRACING),
    v("gl_WorldToObject3x4EXT", "mat3x4", Derived("gl_WorldToObjectEXT", transpose), RAY_TRACING),
], functions: &[]};

#[rustfmt::skip]
pub static HIT: Layer = Layer { variables: &[
    v("gl_HitTEXT", "float", Derived("gl_RayTmaxEXT", reinterpret), RAY_TRACING),
    v("gl_HitKindEXT", "uint", Input(BuiltIn::HitKindKHR), RAY_TRACING),
    v("gl_HitTriangleVertexPositionsEXT", "vec3[3]", Input(BuiltIn::HitTriangleVertexPositionsKHR), POSITION_FETCH),
], functions: &[]};

#[rustfmt::skip]
pub static INTERSECTION: Layer = Layer { variables: &[], functions: &[
    f("reportIntersectionEXT", "bool(float, uint)", One, Instruction(Op::ReportIntersectionKHR), RAY_TRACING),
]};

#[rustfmt::skip]
pub static ANY_HIT: Layer = Layer { variables: &[], functions: &[
    f("ignoreIntersectionEXT", "void()", One, Exit(Op::IgnoreIntersectionKHR), RAY_TRACING),
    f("terminateRayEXT", "void()", One, Exit(Op::TerminateRayKHR), RAY_TRACING),
]};

#[rustfmt::skip]
pub static QUERIES: Layer = Layer { variables: &[
    v("gl_RayQueryCandidateIntersectionEXT", "uint", Constant(&[0]), RAY_QUERIES),
    v("gl_RayQueryCommittedIntersectionEXT", "uint", Constant(&[1]), RAY_QUERIES),
    v("gl_RayQueryCommittedIntersectionNoneEXT", "uint", Constant(&[0]), RAY_QUERIES),
    v("gl_RayQueryCommittedIntersectionTriangleEXT", "uint", Constant(&[1]), RAY_QUERIES),
    v("gl_RayQueryCommittedIntersectionGeneratedEXT", "uint", Constant(&[2]), RAY_QUERIES),
    v("gl_RayQueryCandidateIntersectionTriangleEXT", "uint", Constant(&[0]), RAY_QUERIES),
    v("gl_RayQueryCandidateIntersectionAABBEXT", "uint", Constant(&[1]), RAY_QUERIES),
], functions: &[
    f("rayQueryInitializeEXT", "void(place rayQueryEXT, accelerationStructureEXT, uint, uint, vec3, float, vec3, float)", One, Instruction(Op::RayQueryInitializeKHR), RAY_QUERIES),
    f("rayQueryProceedEXT", "bool(place rayQueryEXT)", One, Instruction(Op::RayQueryProceedKHR), RAY_QUERIES),
    f("rayQueryTerminateEXT", "void(place rayQueryEXT)", One, Instruction(Op::RayQueryTerminateKHR), RAY_QUERIES),
    f("rayQueryGenerateIntersectionEXT", "void(place rayQueryEXT, float)", One, Instruction(Op::RayQueryGenerateIntersectionKHR), RAY_QUERIES),
    f("rayQueryConfirmIntersectionEXT", "void(place rayQueryEXT)", One, Instruction(Op::RayQueryConfirmIntersectionKHR), RAY_QUERIES),
    f("rayQueryGetRayTMinEXT", "float(place rayQueryEXT)", One, Instruction(Op::RayQueryGetRayTMinKHR), RAY_QUERIES),
    f("rayQueryGetRayFlagsEXT", "uint(place rayQueryEXT)", One, Instruction(Op::RayQueryGetRayFlagsKHR), RAY_QUERIES),
    f("rayQueryGetWorldRayOriginEXT", "vec3(place rayQueryEXT)", One, Instruction(Op::RayQueryGetWorldRayOriginKHR), RAY_QUERIES),
    f("rayQueryGetWorldRayDirectionEXT", "vec3(place rayQueryEXT)", One, Instruction(Op::RayQueryGetWorldRayDirectionKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionCandidateAABBOpaqueEXT", "bool(place rayQueryEXT)", One, Instruction(Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR), RAY_QUERIES),
    // The bool chooses the committed intersection, or else the candidate.
    f("rayQueryGetIntersectionTypeEXT", "uint(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionTypeKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionTEXT", "float(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionTKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionInstanceCustomIndexEXT", "int(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionInstanceCustomIndexKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionInstanceIdEXT", "int(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionInstanceIdKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT", "uint(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionGeometryIndexEXT", "int(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionGeometryIndexKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionPrimitiveIndexEXT", "int(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionPrimitiveIndexKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionBarycentricsEXT", "vec2(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionBarycentricsKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionFrontFaceEXT", "bool(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionFrontFaceKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionObjectRayDirectionEXT", "vec3(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionObjectRayDirectionKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionObjectRayOriginEXT", "vec3(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionObjectRayOriginKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionObjectToWorldEXT", "mat4x3(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionObjectToWorldKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionWorldToObjectEXT", "mat4x3(place rayQueryEXT, const bool)", One, Instruction(Op::RayQueryGetIntersectionWorldToObjectKHR), RAY_QUERIES),
    f("rayQueryGetIntersectionTriangleVertexPositionsEXT", "void(place rayQueryEXT, const bool, out vec3[3])", One, Action(vertex_positions), POSITION_FETCH),
]};
