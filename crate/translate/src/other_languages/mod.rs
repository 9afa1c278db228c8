//! GLSL, MSL and HLSL, from the SPIR-V that is made for WebGPU.

mod glsl;
mod glsl_layout;
mod glsl_zeros;
mod hlsl;
mod msl;

use super::{Place, Refusal, control_flow, functions_mut, read, temporaries, validate};
use crate::{ShaderStage, Slots, Usage, assign_slots};
use naga::back::pipeline_constants::process_overrides;
use naga::valid::{ModuleInfo, ValidationFlags};
use naga::{
    AddressSpace, GlobalVariable, Handle, ImageClass, Module, ResourceBinding, StorageAccess,
    TypeInner,
};
use serde::Deserialize;

/// A language that `translate` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ShadingLanguage {
    /// GLSL ES 3.00, which WebGL2 takes; GLSL 4.50 for a shader that needs more.
    Glsl,
    /// The Metal Shading Language, version 2.1; 2.3 for a shader that reads its primitive's index.
    Msl,
    /// HLSL, for shader model 5.1.
    Hlsl,
}

/// GLSL has one entry point to a text, so `stage` chooses where the module has several.
pub fn to_language(
    spirv: &[u32],
    language: ShadingLanguage,
    stage: Option<ShaderStage>,
) -> Result<String, Refusal> {
    let prepared = Prepared::new(spirv, language)?;
    match language {
        ShadingLanguage::Glsl => glsl::write(&prepared, stage),
        ShadingLanguage::Msl => msl::write(&prepared),
        ShadingLanguage::Hlsl => hlsl::write(&prepared),
    }
}

/// GLSL ES 3.00 that stands in for WebGPU: a vertex shader turns the picture over, so that rows count from the top.
pub fn to_webgl(spirv: &[u32], stage: Option<ShaderStage>) -> Result<String, Refusal> {
    glsl::write_for_webgl(&Prepared::new(spirv, ShadingLanguage::Glsl)?, stage)
}

/// A module that is ready for one of naga's writers.
struct Prepared {
    module: Module,
    info: ModuleInfo,
    resources: Vec<Resource>,
}

struct Resource {
    variable: Handle<GlobalVariable>,
    binding: ResourceBinding,
    usage: Usage,
    slots: Slots,
}

impl Prepared {
    fn new(spirv: &[u32], language: ShadingLanguage) -> Result<Self, Refusal> {
        if crate::uses_subgroups(spirv) {
            let message =
                "this shader uses subgroups, which Shaderscope writes only as WGSL and SPIR-V";
            return Err(Refusal::new(Place::Unknown, message));
        }
        let (mut module, instructions) = read(spirv)?;
        if language == ShadingLanguage::Glsl {
            glsl_zeros::name_large(&mut module);
        }
        let mut info = validate(&module, &instructions, ValidationFlags::empty())?;
        if !module.overrides.is_empty() {
            let fixed = process_overrides(&module, &info, None, &Default::default());
            let (fixed, fixed_info) =
                fixed.map_err(|error| Refusal::our_fault(Place::Unknown, &error))?;
            (module, info) = (fixed.into_owned(), fixed_info.into_owned());
        }
        temporaries::choose(&mut module, &info);
        for function in functions_mut(&mut module) {
            control_flow::put_steps_last(&mut function.body);
        }
        Ok(Self {
            resources: resources(&module),
            module,
            info,
        })
    }

    /// The resources that one entry point uses.
    fn resources_of(&self, entry_point: usize) -> impl Iterator<Item = &Resource> {
        let uses = self.info.get_entry_point(entry_point);
        self.resources
            .iter()
            .filter(|resource| !uses[resource.variable].is_empty())
    }

    /// `problem` is the rest of a sentence that starts with the resource's name.
    fn refuse(&self, resource: &Resource, problem: &str) -> Refusal {
        let global = &self.module.global_variables[resource.variable];
        let own_name = global.name.as_deref().filter(|name| !name.is_empty());
        let name = own_name
            .or(self.module.types[global.ty].name.as_deref())
            .unwrap_or("this resource");
        Refusal::new(
            Place::Binding(resource.binding.group, resource.binding.binding),
            format!("`{name}` {problem}"),
        )
    }

    /// naga counts the slots of GLSL and MSL, and the spaces of HLSL, in a byte.
    fn as_byte(&self, resource: &Resource, number: u32) -> Result<u8, Refusal> {
        u8::try_from(number).map_err(|_| {
            self.refuse(
                resource,
                "is past the 256 slots that Shaderscope can number",
            )
        })
    }
}

fn resources(module: &Module) -> Vec<Resource> {
    let mut found = Vec::new();
    for (variable, global) in module.global_variables.iter() {
        let Some(binding) = global.binding else {
            continue;
        };
        let usage = match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => {
                Usage::WritableBuffer
            }
            (AddressSpace::Storage { .. }, _) => Usage::ReadOnlyBuffer,
            (
                _,
                TypeInner::Image {
                    class: ImageClass::Storage { .. },
                    ..
                },
            ) => Usage::StorageTexture,
            (_, TypeInner::Image { .. }) => Usage::Texture,
            (_, TypeInner::Sampler { .. }) => Usage::Sampler,
            _ => Usage::UniformBuffer,
        };
        found.push((variable, binding, usage));
    }
    found.sort_by_key(|&(_, binding, _)| binding);
    let slots = assign_slots(
        found
            .iter()
            .map(|&(_, binding, usage)| (binding.binding, usage)),
    );
    let with_slots = found.into_iter().zip(slots);
    with_slots
        .map(|((variable, binding, usage), slots)| Resource {
            variable,
            binding,
            usage,
            slots,
        })
        .collect()
}
