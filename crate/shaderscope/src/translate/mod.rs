//! The bridge to naga, which turns our SPIR-V into WGSL and the other shading languages, and WGSL into SPIR-V.
//!
//! Nothing here knows the IR: it all works on SPIR-V words, so that it can ship without the compiler.

mod control_flow;
mod counted_loops;
mod for_statements;
mod instructions;
mod layers;
#[cfg(feature = "translate")]
mod other_languages;
mod readable;
mod temporaries;
#[cfg(feature = "translate")]
mod wgsl_input;
#[cfg(feature = "translate")]
mod wgsl_limits;
#[cfg(feature = "translate")]
mod wgsl_tokens;
mod workgroup;

#[cfg(feature = "translate")]
pub use other_languages::{ShadingLanguage, to_webgl, translate};
#[cfg(feature = "translate")]
pub use wgsl_input::wgsl_to_spirv;

use instructions::Instructions;
use naga::Span;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use std::error::Error;

/// WebGL lets a shader sample or take a derivative under any branch, and so must we.
const ALLOW_DERIVATIVES: &str = "diagnostic(off, derivative_uniformity);\n\n";

/// Why a module cannot be translated, and where.
struct Refusal {
    span: Span,
    message: String,
}

impl Refusal {
    fn from_naga(span: Span, error: &(impl Error + ?Sized)) -> Self {
        let reason = if cfg!(feature = "complete") { format!(": {}", causes(error)) } else { String::new() };
        Self { span, message: format!("this shader cannot be translated for WebGPU{reason}") }
    }
}

/// An error's message and those of its causes, on one line.
fn causes(error: &(impl Error + ?Sized)) -> String {
    let chain = std::iter::successors(error.source(), |&error| error.source());
    chain.fold(error.to_string(), |text, cause| format!("{text}: {cause}"))
}

fn read(words: &[u32]) -> Result<(naga::Module, Instructions<'_>), Refusal> {
    let options = naga::front::spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: false,
        block_ctx_dump_prefix: None,
    };
    let module = naga::front::spv::Frontend::new(words.iter().copied(), &options).parse();
    let mut module = module.map_err(|error| Refusal::from_naga(Span::UNDEFINED, &error))?;
    let instructions = Instructions::new(words, &module);
    layers::count_layers(&mut module);
    readable::improve(&mut module, &instructions);
    workgroup::pass_uniform_built_ins(&mut module);
    // Where an early depth test would show, `check-features` has refused it.
    module.entry_points.iter_mut().for_each(|entry_point| entry_point.early_depth_test = None);
    for (_, global) in module.global_variables.iter_mut() {
        // WGSL has no `coherent` and no `volatile`, and no buffer that can only be written.
        global.memory_decorations = naga::MemoryDecorations::empty();
        if let naga::AddressSpace::Storage { access } = &mut global.space {
            *access |= naga::StorageAccess::LOAD;
        }
    }
    Ok((module, instructions))
}

fn validate(module: &naga::Module) -> Result<ModuleInfo, Refusal> {
    let in_browsers = Capabilities::default()
        | Capabilities::SHADER_FLOAT16
        | Capabilities::LINEAR_INTERPOLATION
        | Capabilities::CLIP_DISTANCES
        | Capabilities::DUAL_SOURCE_BLENDING
        | Capabilities::PRIMITIVE_INDEX;
    let checks = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
    Validator::new(checks, in_browsers).validate(module).map_err(|error| {
        let innermost = error.spans().last().map(|&(span, _)| span).unwrap_or_default();
        Refusal::from_naga(innermost, error.as_inner())
    })
}

fn functions_mut(module: &mut naga::Module) -> impl Iterator<Item = &mut naga::Function> {
    let entry_points = module.entry_points.iter_mut().map(|entry_point| &mut entry_point.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entry_points)
}

/// The blocks directly inside a statement.
fn inner_blocks(statement: &mut naga::Statement) -> Vec<&mut naga::Block> {
    match statement {
        naga::Statement::Block(block) => vec![block],
        naga::Statement::If { accept, reject, .. } => vec![accept, reject],
        naga::Statement::Loop { body, continuing, .. } => vec![body, continuing],
        naga::Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        _ => Vec::new(),
    }
}

fn takes_derivative(expression: &naga::Expression) -> bool {
    use naga::Expression::{Derivative, ImageSample};
    use naga::SampleLevel::{Auto, Bias};
    matches!(expression, Derivative { .. } | ImageSample { level: Auto | Bias(_), .. })
}

/// Translates SPIR-V that has been made legal for WebGPU. An error comes with the first word of its instruction.
pub fn to_wgsl(words: &[u32]) -> Result<String, (String, Option<usize>)> {
    let (module, instructions) = read(words).map_err(|refusal| (refusal.message, None))?;
    write_wgsl(module, &instructions).map_err(|refusal| (refusal.message, instructions.word(refusal.span)))
}

fn write_wgsl(mut module: naga::Module, instructions: &Instructions) -> Result<String, Refusal> {
    functions_mut(&mut module).try_for_each(control_flow::complete)?;
    functions_mut(&mut module).for_each(control_flow::avoid_short_circuits);
    let counters: Vec<_> =
        functions_mut(&mut module).map(|function| counted_loops::shape(function, instructions)).collect();
    let info = validate(&module)?;
    readable::use_plain_lanes(&mut module);
    let takes_derivatives = functions_mut(&mut module)
        .any(|function| function.expressions.iter().any(|(_, expression)| takes_derivative(expression)));
    temporaries::choose(&mut module, &info, &counters);

    let is_shader = !module.entry_points.is_empty();
    let opening = if takes_derivatives && is_shader { ALLOW_DERIVATIVES } else { "" };
    let mut writer = naga::back::wgsl::Writer::new(String::from(opening), naga::back::wgsl::WriterFlags::empty());
    writer.write(&module, &info).map_err(|error| Refusal::from_naga(Span::UNDEFINED, &error))?;
    Ok(for_statements::write(&writer.finish(), counters.iter().flatten().map(Option::is_some)))
}
