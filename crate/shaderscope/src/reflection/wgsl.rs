//! What WGSL says about its interface that the IR has no way to.

use super::{BindingKind, Override, Reflection};
use crate::Target;
use shaderscope_ir::{Shape, sort_by_ranks};
use shaderscope_wgsl::{Interface, ResourceForm};

pub fn add_interface(reflection: &mut Reflection, interface: &Interface, target: Target) {
    for binding in &mut reflection.bindings {
        let resource = interface
            .resources
            .iter()
            .find(|each| each.name == binding.name);
        match resource.map(|resource| resource.form) {
            Some(ResourceForm::ComparisonSampler) => binding.kind = BindingKind::ComparisonSampler,
            Some(ResourceForm::ExternalTexture) if target == Target::WebGpu => {
                binding.kind = BindingKind::ExternalTexture;
            }
            Some(ResourceForm::BgraTexture) if target == Target::WebGpu => {
                binding.format = Some("bgra8".into())
            }
            _ => {}
        }
    }
    // The WGSL that we write still names each resource that the source's entry point did.
    for entry in &mut reflection.entry_points {
        let mut sources = interface.entry_points.iter();
        let Some(source) = sources.find(|source| source.name == entry.name) else {
            continue;
        };
        for (index, binding) in (0..).zip(&reflection.bindings) {
            if source.resources.contains(&binding.name) && !entry.bindings.contains(&index) {
                entry.bindings.push(index);
            }
        }
        sort_by_ranks(&mut entry.bindings, |&index| [index]);
    }
    let mut overrides = Vec::new();
    for each in &interface.overrides {
        let is_set_by_id = each.has_written_id || target == Target::Vulkan;
        let shape = Shape {
            scalar: each.scalar,
            rows: 1,
            columns: 1,
        };
        overrides.push(Override {
            name: each.name.clone(),
            id: if is_set_by_id { Some(each.id) } else { None },
            type_name: shape.to_string(),
            default: each.value,
        });
    }
    if !overrides.is_empty() {
        reflection.overrides = Some(overrides);
    }
}
