//! The bridge to naga, which turns our SPIR-V into WGSL and the other shading languages.
//!
//! The legalizing passes have done all that SPIR-V can express. What is left here is what it cannot: a `return` after
//! `discard`, a `for`, `workgroupUniformLoad`, the names of constants, which expressions get a line of their own, and
//! the interface of a WGSL source.
//!
//! Nothing here reads the IR: it all works on SPIR-V words.

mod constants;
mod control_flow;
mod for_statements;
mod images;
mod instructions;
mod interface;
mod line_origins;
#[cfg(feature = "all-languages")]
mod other_languages;
mod readable;
mod refusal;
mod slots;
mod temporaries;
mod wgsl;
mod workgroup;

pub use line_origins::{WgslFunction, WgslOrigins, wgsl_origins};
pub use naga::ShaderStage;
#[cfg(feature = "all-languages")]
pub use other_languages::{ShadingLanguage, to_language, to_webgl};
pub use refusal::{Place, Refusal};
pub use slots::{Slots, Usage, assign_slots};
pub use wgsl::{Wgsl, to_wgsl};

use instructions::Instructions;
use naga::valid::{
    Capabilities, EntryPointError, ModuleInfo, ValidationError, ValidationFlags, Validator,
};

/// Reads SPIR-V that has been made legal for WebGPU, and adds what every language needs.
fn read(words: &[u32]) -> Result<(naga::Module, Instructions<'_>), Refusal> {
    let options = naga::front::spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: false,
        block_ctx_dump_prefix: None,
    };
    let module = naga::front::spv::Frontend::new(words.iter().copied(), &options).parse();
    let mut module = module.map_err(|error| Refusal::unreadable(&error, words))?;
    let instructions = Instructions::new(words, &module);
    images::count_layers(&mut module);
    images::mend_depth_gathers(&mut module);
    readable::improve(&mut module, &instructions);
    constants::name_large(&mut module);
    for function in functions_mut(&mut module) {
        control_flow::complete(function);
    }
    // Where an early depth test would show, `check-features` has refused it.
    for entry_point in &mut module.entry_points {
        entry_point.early_depth_test = None;
    }
    for (_, global) in module.global_variables.iter_mut() {
        // WGSL has no `coherent` and no `volatile`, and no buffer that can only be written.
        global.memory_decorations = naga::MemoryDecorations::empty();
        if let naga::AddressSpace::Storage { access } = &mut global.space {
            *access |= naga::StorageAccess::LOAD;
        }
    }
    Ok((module, instructions))
}

/// Whether the module declares one of the capabilities of subgroups.
fn uses_subgroups(words: &[u32]) -> bool {
    use spirv::Capability::{GroupNonUniform, GroupNonUniformQuad};
    let of_subgroups = GroupNonUniform as u32..=GroupNonUniformQuad as u32;
    instructions::all_with_opcode(words, spirv::Op::Capability)
        .any(|at| of_subgroups.contains(&words[at + 1]))
}

fn validator(skipped: ValidationFlags) -> Validator {
    let in_browsers = Capabilities::default()
        | Capabilities::SHADER_FLOAT16
        | Capabilities::LINEAR_INTERPOLATION
        | Capabilities::CLIP_DISTANCES
        | Capabilities::DUAL_SOURCE_BLENDING
        | Capabilities::PRIMITIVE_INDEX
        | Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS
        | Capabilities::SUBGROUP
        | Capabilities::TEXTURE_EXTERNAL;
    // naga's uniformity analysis is not WGSL's. The pass `uniform-barriers` has run that.
    Validator::new(
        ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY - skipped,
        in_browsers,
    )
}

fn validate(
    module: &naga::Module,
    instructions: &Instructions,
    skipped: ValidationFlags,
) -> Result<ModuleInfo, Refusal> {
    validator(skipped).validate(module).map_err(|error| {
        let innermost = error
            .spans()
            .last()
            .map(|&(span, _)| span)
            .unwrap_or_default();
        let place = instructions.place(innermost);
        match error.as_inner() {
            // WebGPU asks more of these than GLSL and SPIR-V do.
            ValidationError::EntryPoint {
                source:
                    fault @ (EntryPointError::Argument(..)
                    | EntryPointError::Result(_)
                    | EntryPointError::MissingVertexOutputPosition),
                ..
            } => Refusal::explained(
                place,
                "WebGPU does not allow these inputs and outputs",
                fault,
            ),
            fault => Refusal::our_fault(place, fault),
        }
    })
}

fn functions_mut(module: &mut naga::Module) -> impl Iterator<Item = &mut naga::Function> {
    let entry_points = module
        .entry_points
        .iter_mut()
        .map(|entry_point| &mut entry_point.function);
    module
        .functions
        .iter_mut()
        .map(|(_, function)| function)
        .chain(entry_points)
}

/// The blocks directly inside a statement.
fn inner_blocks(statement: &mut naga::Statement) -> Vec<&mut naga::Block> {
    match statement {
        naga::Statement::Block(block) => vec![block],
        naga::Statement::If { accept, reject, .. } => vec![accept, reject],
        naga::Statement::Loop {
            body, continuing, ..
        } => vec![body, continuing],
        naga::Statement::Switch { cases, .. } => {
            cases.iter_mut().map(|case| &mut case.body).collect()
        }
        _ => Vec::new(),
    }
}
