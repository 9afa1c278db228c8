//! `shaderscope compile`: compiles one shader, and writes the form of it that was asked for.

use crate::arguments::{Compile, Emit};
use crate::input::{self, Tabs};
use crate::{Failure, output, report};
use shaderscope::internal::Goal;
use shaderscope::{Options, ShadingLanguage, Target};
use std::io::IsTerminal;

pub fn compile(arguments: &Compile) -> Result<(), Failure> {
    let emit = arguments.emit();
    let options = arguments.options();
    let goal = match emit {
        Emit::Ir | Emit::Reflection => Goal::Legalized,
        Emit::Stats => Goal::Optimized,
        Emit::Wgsl => Goal::Wgsl,
        _ => Goal::Spirv,
    };
    check_usage(arguments, emit, &options)?;
    let request =
        input::requests(&arguments.file, &arguments.input, options, Tabs::Image)?.remove(0);
    let stage = request.options.stage;
    let mut compilation = input::compile(request, goal, &arguments.input);
    let translation = match emit {
        Emit::Glsl => compilation.translate(ShadingLanguage::Glsl, stage),
        Emit::Msl => compilation.translate(ShadingLanguage::Msl, stage),
        Emit::Hlsl => compilation.translate(ShadingLanguage::Hlsl, stage),
        _ => None,
    };
    report(&compilation)?;
    output::refuse_to_overwrite(arguments.output.as_deref(), &arguments.file, &compilation)?;

    let words = compilation.spirv().unwrap_or_default();
    let bytes = match emit {
        Emit::Spirv => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
        Emit::Ir => compilation.final_ir().into_bytes(),
        Emit::Spvasm => compilation.disassembly()?.text.into_bytes(),
        Emit::Wgsl => compilation.wgsl().unwrap_or_default().into(),
        Emit::Glsl | Emit::Msl | Emit::Hlsl => translation.unwrap_or_default().into_bytes(),
        Emit::Stats => output::json(&compilation.stats())?,
        Emit::Reflection => output::json(&compilation.reflection())?,
    };
    // The process is about to end, so freeing the compiler's tables would only take time.
    std::mem::forget(compilation);
    Ok(output::write(arguments.output.as_deref(), &bytes)?)
}

/// Refuses flags that do not go together, and binary output to a terminal.
fn check_usage(arguments: &Compile, emit: Emit, options: &Options) -> Result<(), Failure> {
    let needs_webgpu = matches!(emit, Emit::Wgsl | Emit::Glsl | Emit::Msl | Emit::Hlsl);
    if options.target == Target::Vulkan && needs_webgpu {
        return Err(Failure::Usage(
            "WGSL, GLSL, MSL and HLSL are made for `--target webgpu` only".into(),
        ));
    }
    if options.plain_function && emit != Emit::Wgsl {
        return Err(Failure::Usage(
            "`--plain-function` goes with `--emit wgsl`".into(),
        ));
    }
    if emit == Emit::Spirv && arguments.output.is_none() && std::io::stdout().is_terminal() {
        return Err(Failure::Usage(
            "SPIR-V is binary: give `-o FILE`, or `--emit spvasm` to read it".into(),
        ));
    }
    Ok(())
}
