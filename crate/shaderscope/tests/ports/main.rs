//! Ports: what they compute, how they read, and what they refuse.

mod layouts;
mod meaning;
mod metal;
mod pixels;
mod reading;
mod refusals;
mod skia;
mod stages;

use shaderscope::internal::{
    Compilation, Goal, Host, Port, PortLanguage, PortOptions, Request, Source,
};
use shaderscope::{Diagnostic, OptLevel, Options, Stage, Target};
use std::path::{Path, PathBuf};

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn read(path: &Path) -> Source {
    source(
        &path.file_name().unwrap().to_string_lossy(),
        &std::fs::read_to_string(path).unwrap(),
    )
}

fn source(name: &str, text: &str) -> Source {
    Source {
        name: name.into(),
        text: text.into(),
    }
}

fn files_in(folder: &str) -> Vec<Source> {
    let mut paths: Vec<_> = std::fs::read_dir(path(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths.iter().map(|path| read(path)).collect()
}

/// The shaders that draw green when they are right.
fn self_checking() -> Vec<Source> {
    let folders = [
        "es", "language", "sksl", "desktop", "outputs", "wgsl", "hlsl", "ports",
    ];
    folders
        .iter()
        .flat_map(|folder| files_in(&format!("../../tests/shaders/{folder}")))
        .collect()
}

fn compile(source: &Source, stage: Option<Stage>, goal: Goal) -> Compilation {
    let mut options = Options::default();
    (options.opt, options.target, options.stage) = (OptLevel::O0, Target::Vulkan, stage);
    let request = Request {
        sources: vec![source.clone()],
        options,
        ..Request::default()
    };
    Compilation::new(request, goal, Host::default())
}

fn whole(to: PortLanguage) -> PortOptions {
    PortOptions::new(to, &Request::default())
}

fn try_port(
    source: &Source,
    stage: Option<Stage>,
    options: &PortOptions,
) -> (Option<Port>, Vec<Diagnostic>) {
    let mut compilation = compile(source, stage, Goal::Checked);
    (compilation.port(options), compilation.diagnostics())
}

/// The port as a file of its language.
#[track_caller]
fn port(given: &Source, stage: Option<Stage>, to: PortLanguage) -> Source {
    let (ported, diagnostics) = try_port(given, stage, &whole(to));
    let ported = ported.unwrap_or_else(|| panic!("{} to {to:?}: {diagnostics:#?}", given.name));
    source(&format!("port.{}", to.word()), &ported.text)
}
