//! The gallery's examples, taken out as SPIR-V, WGSL and GLSL, and brought back in.

use std::path::Path;
use std::process::Command;

/// Those that are a fragment shader by themselves.
const EXAMPLES: [&str; 8] = [
    "aurora.glsl",
    "clay.glsl",
    "orb.glsl",
    "julia.frag",
    "dawn.sksl",
    "ripple.sksl",
    "spinner.sksl",
    "weave.wgsl",
];

#[track_caller]
fn succeed(program: &str, folder: &Path, arguments: &[&str]) {
    let output = Command::new(program)
        .current_dir(folder)
        .args(arguments)
        .output();
    let output = output.unwrap_or_else(|_| panic!("these tests need `{program}` on PATH"));
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program} {arguments:?}: {said}");
}

fn for_each_example(check: impl Fn(&Path, &str)) {
    for name in EXAMPLES {
        let folder = tempfile::tempdir().unwrap();
        let original = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../web/examples")
            .join(name);
        std::fs::copy(original, folder.path().join(name)).unwrap();
        check(folder.path(), name);
    }
}

fn compile(folder: &Path, name: &str, emit: &str, output: &str) {
    let arguments = [
        "compile", name, "--target", "webgpu", "--emit", emit, "-o", output,
    ];
    succeed(env!("CARGO_BIN_EXE_shaderscope"), folder, &arguments);
}

fn picture(folder: &Path, name: &str) -> Vec<u8> {
    let arguments = [
        "render",
        name,
        "--size",
        "16x8",
        "--time",
        "2.5",
        "-o",
        "picture.png",
    ];
    succeed(env!("CARGO_BIN_EXE_shaderscope"), folder, &arguments);
    std::fs::read(folder.join("picture.png")).unwrap()
}

#[test]
fn their_spirv_and_wgsl_draw_the_same_picture() {
    for_each_example(|folder, name| {
        let original = picture(folder, name);
        for (emit, output) in [("spirv", "again.spv"), ("wgsl", "again.wgsl")] {
            compile(folder, name, emit, output);
            assert!(
                picture(folder, output) == original,
                "{name} draws another picture as {emit}"
            );
        }
    });
}

#[test]
fn glslang_accepts_their_glsl() {
    for_each_example(|folder, name| {
        compile(folder, name, "glsl", "again.frag");
        succeed("glslang", folder, &["again.frag"]);
    });
}
