//! How to bind and call a compiled shader.

mod annotations;
mod members;
mod read;
mod usage;
mod wgsl;

pub(crate) use annotations::Annotations;
pub(crate) use read::{add_slots, reflect, resources};
pub use usage::EntryHint;
pub(crate) use usage::entry_hints;
pub(crate) use wgsl::add_interface;

use serde::{Deserialize, Serialize};
use shaderscope_translate::Slots;

/// How to bind and call a compiled shader.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Reflection {
    /// The functions that a pipeline can start in.
    pub entry_points: Vec<EntryPoint>,
    /// The resources, in order of group and binding.
    pub bindings: Vec<Binding>,
    /// The C++ in an SkSL fragment processor, which is listed and never run.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub sections: Option<Vec<Section>>,
    /// The constants of a WGSL module that the host can set as it makes a pipeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub overrides: Option<Vec<Override>>,
}

/// An `override` of WGSL.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Override {
    /// Its name in the source.
    pub name: String,
    /// The number to set it by, in place of its name. For Vulkan each has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    /// GLSL's name for its type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its value where no override is set. The host must set one that has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<f64>,
}

/// An `@` section of a fragment processor, or the value of a layout such as `when`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Section {
    /// Its name, without the `@`.
    pub name: String,
    /// The variable that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    /// The C++ as it was written.
    pub code: String,
}

/// A function that a pipeline can start in.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the output.
    pub name: String,
    /// A stage as `--stage` names it. For SPIR-V, the stages of meshes and rays keep SPIR-V's names.
    pub stage: String,
    /// What it reads from the stage before. Built-in variables are not listed.
    pub inputs: Vec<Varying>,
    /// What it writes for the stage after. Built-in variables are not listed.
    pub outputs: Vec<Varying>,
    /// The resources that its code uses, as indices into [`Reflection::bindings`].
    pub bindings: Vec<u32>,
    /// The size of a compute shader's workgroup.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workgroup_size: Option<[u32; 3]>,
}

/// An input or an output of a stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Varying {
    /// Its name in the source.
    pub name: String,
    /// GLSL's name for its type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its first location.
    pub location: u32,
}

/// A resource that the shader needs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Binding {
    /// The bind group, which Vulkan calls the descriptor set.
    pub group: u32,
    /// Its number in the group.
    pub binding: u32,
    /// What to bind.
    pub kind: BindingKind,
    /// Its name in the source. The texture and the sampler made from one `sampler2D` share a name.
    pub name: String,
    /// The length of an array of resources, or 0 where the host chooses it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// A buffer's size in bytes, without the elements of an array that the host sizes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
    /// Where the array that the host sizes starts, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array_offset: Option<u32>,
    /// The bytes from one element of that array to the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array_stride: Option<u32>,
    /// What a buffer holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub members: Option<Vec<Member>>,
    /// A texture's view dimension, in WebGPU's words: `1d`, `2d`, `2d-array`, `3d`, `cube` or `cube-array`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dimension: Option<String>,
    /// What a texture's texels read as: `float`, `sint`, `uint` or `depth`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample_type: Option<String>,
    /// A storage texture's format, in GLSL's words: `rgba8`, `r32f` and so on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// What the shader may do with a storage buffer or a storage texture: `read-only`, `write-only` or `read-write`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<String>,
    /// For WebGPU: where the GLSL, HLSL and MSL that are translated from it have this resource.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slots: Option<Slots>,
    /// For HLSL: Direct3D's register, such as `t0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub register: Option<String>,
    /// For HLSL: the space of that register.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub space: Option<u32>,
    /// What the shader's host puts here, such as `channel 0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feed: Option<String>,
}

/// What a [`Binding`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum BindingKind {
    /// A small buffer that the shader only reads.
    UniformBuffer,
    /// A buffer that the shader may write.
    StorageBuffer,
    /// A texture to sample or fetch from.
    Texture,
    /// A texture that the shader may write.
    StorageTexture,
    /// A sampler.
    Sampler,
    /// A sampler that compares depths.
    ComparisonSampler,
    /// Vulkan only: a texture with its sampler.
    CombinedSampler,
    /// Vulkan only: push constants, for which the group and the binding mean nothing.
    PushConstants,
    /// Vulkan only: any other resource, such as an acceleration structure.
    Other,
    /// WebGPU only: a frame of video.
    ExternalTexture,
}

/// A scalar, a vector or a matrix in a buffer, or an array of one of those.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Member {
    /// Its name in the source, after those of the structs that hold it: `light.color`, `lights[2].color`.
    pub name: String,
    /// GLSL's name for its type, or for its elements' type. A `bool` takes 32 bits.
    #[serde(rename = "type")]
    pub type_name: String,
    /// In bytes, from the start of the buffer.
    pub offset: u32,
    /// An array's length, or 0 where the buffer's size decides it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// The bytes from one element of an array to the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stride: Option<u32>,
    /// The bytes from one column of a matrix to the next, or from one row to the next where `row_major` is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix_stride: Option<u32>,
    /// Set for a matrix that is stored row by row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_major: Option<bool>,
    /// Set for a uniform that SkSL's `layout(color)` marks as a colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<bool>,
    /// What the shader's host puts here, such as `time`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feed: Option<String>,
}
