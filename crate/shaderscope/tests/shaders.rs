//! Runs the self-checking shaders in `tests/shaders` through the interpreter. Each draws green when it is right.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderscope::internal::{Compilation, Goal, Host, Request, Scene, Source};
use shaderscope::{OptLevel, Options, Target};
use std::path::{Path, PathBuf};

const LEVELS: [OptLevel; 3] = [OptLevel::O0, OptLevel::O1, OptLevel::O2];

fn shaders(folders: &[&str]) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/shaders");
    let files = folders
        .iter()
        .flat_map(|folder| std::fs::read_dir(root.join(folder)).unwrap());
    files.map(|entry| entry.unwrap().path()).collect()
}

fn read(path: &Path) -> Source {
    Source {
        name: path.display().to_string(),
        text: std::fs::read_to_string(path).unwrap(),
    }
}

fn compile(source: Source, level: OptLevel, target: Target, goal: Goal) -> Compilation {
    let mut options = Options::default();
    (options.opt, options.target) = (level, target);
    let (name, sources) = (source.name.clone(), vec![source]);
    let compilation = Compilation::new(
        Request {
            sources,
            options,
            ..Request::default()
        },
        goal,
        Host::default(),
    );
    assert!(
        !compilation.failed(),
        "{name} at {level:?}: {:?}",
        compilation.diagnostics()
    );
    compilation
}

fn assert_green(paths: Vec<PathBuf>, compiled: impl Fn(Source, OptLevel) -> Compilation) {
    assert!(!paths.is_empty());
    for (path, level) in paths
        .iter()
        .flat_map(|path| LEVELS.map(|level| (path, level)))
    {
        let scene = Scene {
            size: [8, 8],
            time: 2.5,
            ..Scene::default()
        };
        let picture = compiled(read(path), level)
            .render(&scene, 1, |_| {})
            .unwrap();
        let wrong = picture
            .pixels
            .iter()
            .find(|pixel| pixel[..3] != [0, 255, 0]);
        assert_eq!(wrong, None, "{} at {level:?}", path.display());
    }
}

#[test]
fn each_is_green_when_optimized() {
    assert_green(
        shaders(&[
            "es", "language", "sksl", "desktop", "outputs", "wide", "wgsl", "hlsl",
        ]),
        |source, level| compile(source, level, Target::Vulkan, Goal::Optimized),
    );
}

#[test]
fn each_is_green_when_made_legal_for_vulkan() {
    assert_green(
        shaders(&[
            "es", "language", "sksl", "desktop", "outputs", "wide", "wgsl", "hlsl",
        ]),
        |source, level| compile(source, level, Target::Vulkan, Goal::Spirv),
    );
}

#[test]
fn each_is_green_when_made_legal_for_webgpu() {
    assert_green(
        shaders(&[
            "es", "language", "sksl", "desktop", "outputs", "wgsl", "hlsl",
        ]),
        |source, level| compile(source, level, Target::WebGpu, Goal::Wgsl),
    );
}

/// naga's writer comes after the IR, so only the text itself shows what a browser is given. naga's
/// reader gives a second opinion on that text.
#[test]
fn each_is_green_when_read_back_from_wgsl() {
    assert_green(
        shaders(&[
            "es", "language", "sksl", "desktop", "outputs", "wgsl", "hlsl",
        ]),
        |source, level| {
            let name = format!("{}.wgsl", source.name);
            let text: String = compile(source, level, Target::WebGpu, Goal::Wgsl)
                .wgsl()
                .unwrap()
                .into();
            let module = naga::front::wgsl::parse_str(&text)
                .unwrap_or_else(|error| panic!("{name}: {error}"));
            let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
            validator
                .validate(&module)
                .unwrap_or_else(|error| panic!("{name}: {error}"));
            compile(
                Source { name, text },
                OptLevel::O0,
                Target::Vulkan,
                Goal::Optimized,
            )
        },
    );
}

#[test]
fn each_is_green_when_spelled_out_for_webgl() {
    assert_green(
        shaders(&["language", "desktop", "outputs"]),
        |source, level| {
            let mut options = Options::default();
            options.opt = level;
            let request = Request {
                sources: vec![source],
                options,
                webgl: true,
                ..Request::default()
            };
            Compilation::new(request, Goal::Wgsl, Host::default())
        },
    );
}
