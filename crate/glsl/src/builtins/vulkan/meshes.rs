//! Task and mesh shaders. They also have all that a compute shader has.

use crate::builtins::Family::One;
use crate::builtins::Source::{Input, Output, OutputPrimitives, OutputVertices};
use crate::builtins::{Layer, VariableRow, function as f, variable as v};
use crate::profile::vulkan::MESHES;
use crate::profile::{Extension, only_with};
use shaderscope_ir::spirv::{BuiltIn, Op};
use shaderscope_tree::intrinsic::Intrinsic::{Exit, Instruction};

/// The checker adds the payload to the arguments, if there is one.
#[rustfmt::skip]
pub static TASK: Layer = Layer { variables: &[
    v("gl_DrawID", "int", Input(BuiltIn::DrawIndex), MESHES),
], functions: &[
    f("EmitMeshTasksEXT", "void(uint, uint, uint)", One, Exit(Op::EmitMeshTasksEXT), MESHES),
]};

#[rustfmt::skip]
pub static MESH: Layer = Layer { variables: &[
    v("gl_DrawID", "int", Input(BuiltIn::DrawIndex), MESHES),
    v("gl_MeshVerticesEXT", "", OutputVertices, MESHES),
    v("gl_MeshPrimitivesEXT", "", OutputPrimitives, MESHES),
    v("gl_PrimitivePointIndicesEXT", "uint[]", Output(BuiltIn::PrimitivePointIndicesEXT), MESHES),
    v("gl_PrimitiveLineIndicesEXT", "uvec2[]", Output(BuiltIn::PrimitiveLineIndicesEXT), MESHES),
    v("gl_PrimitiveTriangleIndicesEXT", "uvec3[]", Output(BuiltIn::PrimitiveTriangleIndicesEXT), MESHES),
], functions: &[
    f("SetMeshOutputsEXT", "void(uint, uint)", One, Instruction(Op::SetMeshOutputsEXT), MESHES),
]};

/// The members of `gl_MeshPerPrimitiveEXT`.
#[rustfmt::skip]
pub const PRIMITIVE_MEMBERS: &[VariableRow] = &[
    v("gl_PrimitiveID", "int", Output(BuiltIn::PrimitiveId), MESHES),
    v("gl_Layer", "int", Output(BuiltIn::Layer), MESHES),
    v("gl_ViewportIndex", "int", Output(BuiltIn::ViewportIndex), MESHES),
    v("gl_CullPrimitiveEXT", "bool", Output(BuiltIn::CullPrimitiveEXT), MESHES),
    v("gl_PrimitiveShadingRateEXT", "int", Output(BuiltIn::PrimitiveShadingRateKHR), only_with(&[Extension::ShadingRate])),
];
