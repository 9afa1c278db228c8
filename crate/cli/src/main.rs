//! The `shaderscope` command. It exits with 0 when done, 1 where the input is at fault, and 2 on wrong usage.

mod arguments;
mod input;
mod output;
mod render;
mod report;

use arguments::{Check, Command, Compile, Emit, Format};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use input::Tabs;
use shaderscope::internal::{Compilation, Goal, passes};
use shaderscope::{Diagnostic, ShadingLanguage, Target};
use std::io::IsTerminal;
use std::process::ExitCode;

enum Failure {
    /// Diagnostics have told the user already.
    Reported,
    Input(String),
    Usage(String),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Input(message)
    }
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Compile(arguments) => compile(&arguments),
        Command::Check(arguments) => check(&arguments),
        Command::Render(arguments) => render::render(&arguments),
        Command::Passes(_) => list_passes(),
        Command::Completions { shell } => completions(shell),
    };
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => {}
        Err(Failure::Input(message)) => report::error(&message),
        Err(Failure::Usage(message)) => Command::command()
            .error(ErrorKind::ArgumentConflict, message)
            .exit(),
    }
    ExitCode::FAILURE
}

/// Shows what the compiler had to say, and fails where that includes an error.
fn report(compilation: &Compilation) -> Result<(), Failure> {
    report::diagnostics(compilation.problems(), compilation.sources());
    if compilation.failed() {
        Err(Failure::Reported)
    } else {
        Ok(())
    }
}

fn compile(arguments: &Compile) -> Result<(), Failure> {
    let (emit, options) = (arguments.emit(), arguments.options());
    let goal = match emit {
        Emit::Ir | Emit::Reflection => Goal::Legalized,
        Emit::Wgsl => Goal::Wgsl,
        _ => Goal::Spirv,
    };
    if options.target == Target::Vulkan
        && matches!(emit, Emit::Wgsl | Emit::Glsl | Emit::Msl | Emit::Hlsl)
    {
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
        Emit::Spvasm => compilation.disassembly().text.into_bytes(),
        Emit::Wgsl => compilation.wgsl().unwrap_or_default().into(),
        Emit::Glsl | Emit::Msl | Emit::Hlsl => translation.unwrap_or_default().into_bytes(),
        Emit::Reflection => json(&compilation.reflection())?,
    };
    // The process is about to end, so freeing the compiler's tables would only take time.
    std::mem::forget(compilation);
    Ok(output::write(arguments.output.as_deref(), &bytes)?)
}

fn check(arguments: &Check) -> Result<(), Failure> {
    let mut failed = false;
    let mut listed = Vec::new();
    for file in &arguments.files {
        let requests =
            input::requests(file, &arguments.input, arguments.input.options(), Tabs::All);
        let requests = requests.unwrap_or_else(|message| {
            failed = true;
            match arguments.format {
                Format::Text => report::error(&message),
                Format::Json => listed.push(Diagnostic::unlocated(message)),
            }
            Vec::new()
        });
        // Every pass of a project reads Common, but what is wrong there is said once.
        let mut earlier_passes: Vec<Diagnostic> = Vec::new();
        for request in requests {
            let compilation = input::compile(request, Goal::Checked, &arguments.input);
            failed |= compilation.failed();
            let found = compilation
                .problems()
                .iter()
                .cloned()
                .zip(compilation.diagnostics());
            let (problems, new): (Vec<_>, Vec<_>) = found
                .filter(|(_, found)| !earlier_passes.contains(found))
                .unzip();
            if arguments.format == Format::Text {
                report::diagnostics(&problems, compilation.sources());
            }
            earlier_passes.extend(new);
        }
        listed.append(&mut earlier_passes);
    }
    if arguments.format == Format::Json {
        output::print(&json(&listed)?)?;
    }
    if failed {
        Err(Failure::Reported)
    } else {
        Ok(())
    }
}

fn list_passes() -> Result<(), Failure> {
    let passes = passes();
    let width = passes.iter().map(|pass| pass.name.len()).max().unwrap_or(0);
    let lines: String = passes
        .iter()
        .map(|pass| format!("{:width$}  {}\n", pass.name, pass.help))
        .collect();
    Ok(output::print(lines.as_bytes())?)
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "shaderscope", &mut script);
    Ok(output::print(&script)?)
}

fn json(value: &impl serde::Serialize) -> Result<Vec<u8>, String> {
    let mut bytes = serde_json::to_vec_pretty(value).map_err(|error| error.to_string())?;
    bytes.push(b'\n');
    Ok(bytes)
}
