//! The `shaderscope` command. It exits with 0 when done, 1 where the input is at fault, and 2 on
//! wrong usage.

mod arguments;
mod check;
mod compile;
mod input;
mod lsp;
mod output;
mod port;
mod reduce;
mod render;
mod report;

use arguments::Command;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use shaderscope::internal::{Compilation, passes};
use std::process::ExitCode;

/// Why a command did not finish.
enum Failure {
    /// Diagnostics have told the user already.
    Reported,
    /// A file cannot be read, written or used. The message has yet to be shown.
    Input(String),
    /// The flags do not go together.
    Usage(String),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Input(message)
    }
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Compile(arguments) => compile::compile(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Port(arguments) => port::port(&arguments),
        Command::Render(arguments) => render::render(&arguments),
        Command::Reduce(arguments) => reduce::reduce(&arguments),
        Command::Lsp(arguments) => lsp::serve(&arguments.input).map_err(Failure::Input),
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
        return Err(Failure::Reported);
    }
    Ok(())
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
