//! GLSL, MSL and HLSL, from the SPIR-V that is made for WebGPU.

use super::{causes, functions_mut, read, temporaries, validate};
use crate::Diagnostic;
use naga::back::{glsl, hlsl, msl, pipeline_constants};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, Module, ResourceBinding, ShaderStage, StorageAccess, TypeInner};
use serde::Deserialize;
use std::error::Error;

const WEBGL2: glsl::Version = glsl::Version::Embedded { version: 300, is_webgl: true };

type Written = Result<String, Box<dyn Error>>;

/// A language that [`translate`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ShadingLanguage {
    /// GLSL ES 3.00, which WebGL2 takes; GLSL 4.50 for a shader that needs more.
    Glsl,
    /// The Metal Shading Language, version 2.1.
    Msl,
    /// HLSL, for shader model 5.1.
    Hlsl,
}

/// Translates the SPIR-V that [`compile`](crate::compile) gave for [`Target::WebGpu`](crate::Target::WebGpu).
///
/// The result has WebGPU's conventions, such as its top-left origin, and specialization constants at their defaults.
pub fn translate(spirv: &[u32], language: ShadingLanguage) -> Result<String, Box<Diagnostic>> {
    let write = |module: &Module, info: &ModuleInfo| match language {
        ShadingLanguage::Glsl => write_glsl(module, info, WEBGL2, glsl::WriterFlags::empty())
            .or_else(|_| write_glsl(module, info, glsl::Version::Desktop(450), glsl::WriterFlags::empty())),
        ShadingLanguage::Msl => write_msl(module, info),
        ShadingLanguage::Hlsl => write_hlsl(module, info),
    };
    write_with(spirv, &format!("{language:?}").to_uppercase(), write)
}

/// GLSL ES 3.00 that stands in for WebGPU: a vertex shader turns the picture over, so that rows count from the top.
pub fn to_webgl(spirv: &[u32]) -> Result<String, Box<Diagnostic>> {
    write_with(spirv, "WebGL2's GLSL", |module, info| {
        write_glsl(module, info, WEBGL2, glsl::WriterFlags::ADJUST_COORDINATE_SPACE)
    })
}

fn write_with(
    spirv: &[u32],
    language: &str,
    write: impl Fn(&Module, &ModuleInfo) -> Written,
) -> Result<String, Box<Diagnostic>> {
    let (mut module, _) = read(spirv).map_err(|refusal| Diagnostic::unlocated(refusal.message))?;
    functions_mut(&mut module).for_each(temporaries::name_deep_terms);
    let info = validate(&module).map_err(|refusal| Diagnostic::unlocated(refusal.message))?;
    let specialized = pipeline_constants::process_overrides(&module, &info, None, &Default::default());
    specialized.map_err(Box::from).and_then(|(module, info)| write(&module, &info)).map_err(|error| {
        Diagnostic::unlocated(format!("this shader cannot be written in {language}: {}", causes(&*error))).into()
    })
}

fn bindings(module: &Module) -> impl Iterator<Item = (ResourceBinding, &naga::GlobalVariable)> {
    module.global_variables.iter().filter_map(|(_, global)| Some((global.binding?, global)))
}

fn write_glsl(module: &Module, info: &ModuleInfo, version: glsl::Version, writer_flags: glsl::WriterFlags) -> Written {
    let [entry_point] = &module.entry_points[..] else {
        return Err("GLSL has room for exactly one entry point".into());
    };
    if entry_point.stage == ShaderStage::Compute && matches!(version, glsl::Version::Embedded { .. }) {
        return Err("GLSL ES 3.00 has no compute shaders".into());
    }
    let binding_map = bindings(module).zip(0..=u8::MAX).map(|((binding, _), slot)| (binding, slot)).collect();
    let options = glsl::Options { version, binding_map, writer_flags, ..Default::default() };
    let pipeline = glsl::PipelineOptions {
        shader_stage: entry_point.stage,
        entry_point: entry_point.name.clone(),
        multiview: None,
    };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?.write()?;
    Ok(text)
}

/// Metal numbers buffers, textures and samplers apart. Each kind gets its slots in the order of the bindings.
fn write_msl(module: &Module, info: &ModuleInfo) -> Written {
    let (mut buffers, mut textures, mut samplers) = (0..=u8::MAX, 0..=u8::MAX, 0..=u8::MAX);
    let mut resources = msl::EntryPointResources::default();
    let mut sorted: Vec<_> = bindings(module).collect();
    sorted.sort_by_key(|&(binding, _)| binding);
    for (binding, global) in sorted {
        let mut target = msl::BindTarget::default();
        match module.types[global.ty].inner {
            TypeInner::Image { .. } => target.texture = textures.next(),
            TypeInner::Sampler { .. } => target.sampler = samplers.next().map(msl::BindSamplerTarget::Resource),
            _ => target.buffer = buffers.next(),
        }
        target.mutable =
            matches!(global.space, AddressSpace::Storage { access } if access.contains(StorageAccess::STORE));
        resources.resources.insert(binding, target);
    }
    resources.sizes_buffer = buffers.next();
    let per_entry_point_map = module.entry_points.iter().map(|entry| (entry.name.clone(), resources.clone())).collect();
    let options =
        msl::Options { lang_version: (2, 1), per_entry_point_map, force_loop_bounding: false, ..Default::default() };
    Ok(msl::write_string(module, info, &options, &Default::default())?.0)
}

fn write_hlsl(module: &Module, info: &ModuleInfo) -> Written {
    let options = hlsl::Options { force_loop_bounding: false, ..Default::default() };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    Ok(text)
}
