//! Where GLSL, HLSL and MSL have each resource. Reflection and the translation both take it from here.

use serde::Serialize;

/// Where a resource is in the languages that are translated from the SPIR-V for WebGPU.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Slots {
    /// Its `layout(binding = …)` in GLSL 4.50. A sampler has none, since it is part of its texture there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glsl: Option<u32>,
    /// Its register in HLSL, such as `t1`. The space is the binding's group.
    pub hlsl: String,
    /// Its index in MSL, among the buffers, the textures or the samplers.
    pub msl: u32,
}

/// What those languages tell apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    UniformBuffer,
    ReadOnlyBuffer,
    WritableBuffer,
    Texture,
    StorageTexture,
    Sampler,
}

impl Usage {
    pub fn is_buffer(self) -> bool {
        matches!(
            self,
            Self::UniformBuffer | Self::ReadOnlyBuffer | Self::WritableBuffer
        )
    }
}

/// Takes the number and the usage of each resource, in order of group and number.
pub fn assign_slots(resources: impl Iterator<Item = (u32, Usage)>) -> Vec<Slots> {
    let mut buffers = 0;
    let mut textures = 0;
    let mut samplers = 0;
    let mut slots = Vec::new();
    for (number, usage) in resources {
        let glsl = if usage == Usage::Sampler {
            None
        } else {
            Some(buffers + textures)
        };
        let (register, count) = match usage {
            Usage::UniformBuffer => ('b', &mut buffers),
            Usage::ReadOnlyBuffer => ('t', &mut buffers),
            Usage::WritableBuffer => ('u', &mut buffers),
            Usage::Texture => ('t', &mut textures),
            Usage::StorageTexture => ('u', &mut textures),
            Usage::Sampler => ('s', &mut samplers),
        };
        slots.push(Slots {
            glsl,
            hlsl: format!("{register}{number}"),
            msl: *count,
        });
        *count += 1;
    }
    slots
}
