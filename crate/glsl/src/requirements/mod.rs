//! What a lowered module must declare for Vulkan's later extensions, where SPIR-V leaves a choice
//! that only the source can settle.

mod memory_model;

use crate::ProgramKind;
use crate::profile::{Extension, Profile, only_with, vulkan};
use shaderscope_ir::spirv::{self, Capability, Decoration};
use shaderscope_ir::{Decorations, Module, TypeKind};

pub fn declare(module: &mut Module, profile: &Profile) {
    let traces = profile.kind.traces_rays();
    let has_scene = has_type(module, spirv::Op::TypeAccelerationStructureKHR);
    let is_per_primitive = |global| module.decorations(global).has(Decoration::PerPrimitiveEXT);
    let has_primitives = profile.has(vulkan::MESHES)
        && (module.global_variables().any(is_per_primitive) || has_primitive_member(module));
    // NVIDIA's older extensions have the same instructions under other capabilities.
    let needs = [
        (traces, Capability::RayTracingKHR),
        (has_scene && !traces, Capability::RayQueryKHR),
        (
            has_scene && profile.has(only_with(&[Extension::RayPrimitiveCulling])),
            Capability::RayTraversalPrimitiveCullingKHR,
        ),
        (
            has_scene && profile.has(only_with(&[Extension::OpacityMicromap])),
            Capability::RayTracingOpacityMicromapEXT,
        ),
        (
            has_primitives || matches!(profile.kind, ProgramKind::Task | ProgramKind::Mesh),
            Capability::MeshShadingEXT,
        ),
    ];
    for (is_needed, capability) in needs {
        if is_needed {
            module.header.capabilities.push(capability);
        }
    }
    // A tessellation control shader's barrier orders its outputs only in the older model.
    let is_asked = profile.wants_memory_model && profile.kind != ProgramKind::TessControl;
    let is_needed = profile.has(vulkan::MEMORY_SCOPES) && memory_model::is_needed(module);
    if is_asked || is_needed {
        memory_model::upgrade(module);
    }
}

fn has_type(module: &Module, opcode: spirv::Op) -> bool {
    module.types.iter().any(|(_, kind)| matches!(kind, TypeKind::Opaque(id) if module.types[id].instruction.opcode == opcode))
}

fn has_primitive_member(module: &Module) -> bool {
    let structs = module
        .types
        .iter()
        .filter_map(|(ty, _)| module.types.as_struct(ty));
    structs
        .flat_map(|block| &block.members)
        .any(|member| member.decorations.has(Decoration::PerPrimitiveEXT))
}
