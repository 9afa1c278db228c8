//! The Metal Shading Language.

use super::{Place, Prepared, Refusal, Usage};
use naga::back::msl::{BindSamplerTarget, BindTarget, EntryPointResources, Options, write_string};
use naga::{Binding, BuiltIn};

pub fn write(prepared: &Prepared) -> Result<String, Refusal> {
    let mut arguments = prepared
        .module
        .entry_points
        .iter()
        .flat_map(|entry_point| &entry_point.function.arguments);
    let numbers_primitives = arguments
        .any(|argument| argument.binding == Some(Binding::BuiltIn(BuiltIn::PrimitiveIndex)));
    let lang_version = if numbers_primitives { (2, 3) } else { (2, 1) };
    let mut options = Options {
        lang_version,
        force_loop_bounding: false,
        ..Default::default()
    };
    for (index, entry_point) in prepared.module.entry_points.iter().enumerate() {
        let mut bound = EntryPointResources::default();
        for resource in prepared.resources_of(index) {
            let slot = prepared.as_byte(resource, resource.slots.msl)?;
            let mut target = BindTarget::default();
            match resource.usage {
                Usage::Texture | Usage::StorageTexture => target.texture = Some(slot),
                Usage::Sampler => target.sampler = Some(BindSamplerTarget::Resource(slot)),
                _ => target.buffer = Some(slot),
            }
            target.mutable = resource.usage == Usage::WritableBuffer;
            bound.resources.insert(resource.binding, target);
        }
        // Metal does not know how long a buffer is, so the host passes the sizes in one more.
        if let Some(last) = prepared
            .resources
            .iter()
            .rfind(|resource| resource.usage.is_buffer())
        {
            bound.sizes_buffer = Some(prepared.as_byte(last, last.slots.msl + 1)?);
        }
        options
            .per_entry_point_map
            .insert(entry_point.name.clone(), bound);
    }
    let our_fault = |error: &dyn std::error::Error| Refusal::our_fault(Place::Unknown, error);
    let written = write_string(
        &prepared.module,
        &prepared.info,
        &options,
        &Default::default(),
    );
    let (text, translation) = written.map_err(|error| our_fault(&error))?;
    // naga leaves out an entry point that it cannot write, and says so only here.
    for name in translation.entry_point_names {
        name.map_err(|error| our_fault(&error))?;
    }
    Ok(text)
}
