//! What a host program knows of a WGSL module, and SPIR-V has no way to say. The WGSL that we write
//! gets it back, so that it can take the place of the source.

use crate::types::scalar_name;
use shaderscope_ir::Scalar;

#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub entry_points: Vec<EntryPoint>,
    pub resources: Vec<Resource>,
    pub overrides: Vec<Override>,
    pub sized_arrays: Vec<SizedArray>,
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    /// The resources that it names. A pipeline's automatic layout has just these, whether or not
    /// they have any effect.
    pub resources: Vec<String>,
    /// The WGSL of each side, if any depends on an override.
    pub workgroup_size: Option<[String; 3]>,
    /// The locations that are `@interpolate(flat, either)`.
    pub from_either_vertex: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    pub form: ResourceForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceForm {
    Buffer,
    /// SPIR-V tells this from another sampler only by how it is used.
    ComparisonSampler,
    /// In SPIR-V, a 2D texture.
    ExternalTexture,
    /// In SPIR-V, a storage texture of the format `rgba8`.
    BgraTexture,
    /// A texture or a sampler that SPIR-V describes in full.
    Other,
}

#[derive(Clone, Debug)]
pub struct Override {
    pub name: String,
    /// Its number as a specialization constant.
    pub id: u32,
    /// If so, the host sets it by that number, and else by its name.
    pub has_written_id: bool,
    pub scalar: Scalar,
    /// The WGSL of its default, which may name other overrides.
    pub default: Option<String>,
    /// Its default, where the other overrides have theirs.
    pub value: Option<f64>,
}

impl Override {
    pub fn declaration(&self) -> String {
        let mut text = String::new();
        if self.has_written_id {
            text += &format!("@id({}) ", self.id);
        }
        text += &format!("override {}: {}", self.name, scalar_name(self.scalar));
        if let Some(default) = &self.default {
            text += &format!(" = {default}");
        }
        text + ";"
    }
}

/// A variable of workgroup memory whose length depends on an override.
#[derive(Clone, Debug)]
pub struct SizedArray {
    pub name: String,
    /// As WGSL.
    pub length: String,
}
