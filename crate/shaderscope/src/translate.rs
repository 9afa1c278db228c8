//! GLSL, MSL and HLSL from SPIR-V that is already compiled.

use crate::{Diagnostic, Stage};
use shaderscope_translate::{Refusal, ShaderStage, ShadingLanguage};

/// Translates the SPIR-V that [`compile`](crate::compile) gave for [`Target::WebGpu`](crate::Target::WebGpu).
///
/// The result has WebGPU's conventions, such as its top-left origin, and specialization constants at their defaults.
/// [`Binding::slots`](crate::Binding::slots) says where each resource is.
pub fn translate(spirv: &[u32], language: ShadingLanguage) -> Result<String, Box<Diagnostic>> {
    to_language(spirv, language, None).map_err(|refusal| {
        let mut diagnostic = Diagnostic::unlocated(refusal.message);
        diagnostic.notes.extend(refusal.note);
        Box::new(diagnostic)
    })
}

/// GLSL has one entry point to a text, so `stage` chooses where the module has several.
pub fn to_language(
    spirv: &[u32],
    language: ShadingLanguage,
    stage: Option<Stage>,
) -> Result<String, Refusal> {
    shaderscope_translate::to_language(spirv, language, webgpu_stage(stage))
}

/// GLSL ES 3.00 that stands in for WebGPU on WebGL2.
pub fn to_webgl(spirv: &[u32], stage: Option<Stage>) -> Result<String, Refusal> {
    shaderscope_translate::to_webgl(spirv, webgpu_stage(stage))
}

fn webgpu_stage(stage: Option<Stage>) -> Option<ShaderStage> {
    match stage? {
        Stage::Vertex => Some(ShaderStage::Vertex),
        Stage::Fragment => Some(ShaderStage::Fragment),
        Stage::Compute => Some(ShaderStage::Compute),
        _ => None,
    }
}
