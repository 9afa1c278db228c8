//! Runs the self-checking shaders in `tests/shaders` through the interpreter. Each draws green when it is right.

use shaderscope::internal::{Compilation, Goal, Host, Request, Scene, Source};
use shaderscope::{OptLevel, Options, Target};
use std::path::{Path, PathBuf};

const LEVELS: [OptLevel; 3] = [OptLevel::O0, OptLevel::O1, OptLevel::O2];

fn shaders(folders: &[&str]) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/shaders");
    let files = folders.iter().flat_map(|folder| std::fs::read_dir(root.join(folder)).unwrap());
    files.map(|entry| entry.unwrap().path()).collect()
}

fn compile(path: &Path, level: OptLevel, target: Target, goal: Goal) -> Compilation {
    let mut options = Options::default();
    (options.opt, options.target) = (level, target);
    let sources = vec![Source { name: path.display().to_string(), text: std::fs::read_to_string(path).unwrap() }];
    let compilation = Compilation::new(Request { sources, options, ..Request::default() }, goal, Host::default());
    assert!(!compilation.failed(), "{} at {level:?}: {:?}", path.display(), compilation.diagnostics());
    compilation
}

fn assert_green(paths: Vec<PathBuf>, target: Target, goal: Goal) {
    assert!(!paths.is_empty());
    for (path, level) in paths.iter().flat_map(|path| LEVELS.map(|level| (path, level))) {
        let scene = Scene { size: [8, 8], time: 2.5, ..Scene::default() };
        let picture = compile(path, level, target, goal).render(&scene, 1, |_| {}).unwrap();
        let wrong = picture.pixels.iter().find(|pixel| pixel[..3] != [0, 255, 0]);
        assert_eq!(wrong, None, "{} at {level:?}", path.display());
    }
}

#[test]
fn each_is_green_when_optimized() {
    assert_green(shaders(&["es", "language", "sksl", "desktop", "wide"]), Target::Vulkan, Goal::Optimized);
}

#[test]
fn each_is_green_when_made_legal_for_vulkan() {
    assert_green(shaders(&["es", "language", "sksl", "desktop", "wide"]), Target::Vulkan, Goal::Spirv);
}

#[test]
fn each_is_green_when_made_legal_for_webgpu() {
    assert_green(shaders(&["es", "language", "sksl", "desktop"]), Target::WebGpu, Goal::Wgsl);
}
