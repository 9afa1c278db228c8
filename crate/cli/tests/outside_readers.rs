//! Our GLSL and HLSL, compiled by glslang and by Slang, and then run. The self-checking shaders must still draw green.

use std::path::{Path, PathBuf};
use std::process::Command;

const SHADERSCOPE: &str = env!("CARGO_BIN_EXE_shaderscope");

/// Direct3D's layouts, and a range of bindings for each kind of register.
const SLANG_FLAGS: &str = "-lang hlsl text -entry main -target spirv -O0 -fvk-use-dx-layout -o again.spv \
    -fvk-t-shift 32 all -fvk-s-shift 64 all -fvk-u-shift 96 all";

#[track_caller]
fn succeed(program: &str, folder: &Path, arguments: &[&str], what: &str) {
    let output = Command::new(program)
        .current_dir(folder)
        .args(arguments)
        .output();
    let output = output.unwrap_or_else(|_| panic!("these tests need `{program}` on PATH"));
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{what}: {program} {arguments:?}: {said}"
    );
}

fn slang(folder: &Path, stage: &str, what: &str) {
    let mut flags: Vec<&str> = SLANG_FLAGS.split_whitespace().collect();
    flags.extend(["-stage", stage]);
    succeed("slangc", folder, &flags, what);
}

fn files_in(folders: &[&str]) -> Vec<PathBuf> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let files = folders
        .iter()
        .flat_map(|folder| std::fs::read_dir(tests.join(folder)).unwrap());
    files.map(|file| file.unwrap().path()).collect()
}

fn assert_draws_green(folder: &Path, what: &str) {
    let render = [
        "render",
        "again.spv",
        "-O0",
        "--size",
        "8x8",
        "--time",
        "2.5",
        "-o",
        "picture.png",
    ];
    succeed(SHADERSCOPE, folder, &render, what);

    let png = std::io::Cursor::new(std::fs::read(folder.join("picture.png")).unwrap());
    let mut pixels = vec![0; 8 * 8 * 3];
    png::Decoder::new(png)
        .read_info()
        .unwrap()
        .next_frame(&mut pixels)
        .unwrap();
    assert_eq!(pixels, [0, 255, 0].repeat(8 * 8), "{what}");
}

/// `read` turns the file `text` into `again.spv`.
fn assert_green_through(language: &str, read: impl Fn(&Path, &str)) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for file in files_in(&["shaders/es", "shaders/desktop", "shaders/outputs"]) {
        for level in ["-O0", "-O2"] {
            let what = format!("{} at {level}", file.display());
            succeed(
                SHADERSCOPE,
                folder,
                &[
                    "compile",
                    file.to_str().unwrap(),
                    level,
                    "--emit",
                    language,
                    "-o",
                    "text",
                ],
                &what,
            );
            read(folder, &what);
            assert_draws_green(folder, &what);
        }
    }
}

#[test]
fn the_glsl_is_valid_in_its_version_and_draws_green() {
    assert_green_through("glsl", |folder, what| {
        succeed("glslang", folder, &["-S", "frag", "text"], what);
        // glslang makes SPIR-V only from ES 3.10 on.
        let text = std::fs::read_to_string(folder.join("text")).unwrap();
        std::fs::write(
            folder.join("text"),
            text.replace("#version 300 es", "#version 310 es"),
        )
        .unwrap();
        succeed(
            "glslang",
            folder,
            &[
                "-V",
                "--amb",
                "--aml",
                "-S",
                "frag",
                "text",
                "-o",
                "again.spv",
            ],
            what,
        );
    });
}

#[test]
fn the_hlsl_draws_green() {
    assert_green_through("hlsl", |folder, what| {
        slang(folder, "fragment", what);
    });
}

#[test]
fn the_compute_shaders_are_valid_in_both_languages() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for file in files_in(&["compute"]) {
        let file = file.to_str().unwrap();
        succeed(
            SHADERSCOPE,
            folder,
            &["compile", file, "--emit", "glsl", "-o", "text"],
            file,
        );
        succeed("glslang", folder, &["-S", "comp", "text"], file);
        succeed(
            SHADERSCOPE,
            folder,
            &["compile", file, "--emit", "hlsl", "-o", "text"],
            file,
        );
        slang(folder, "compute", file);
    }
}

#[test]
fn hlsl_that_only_vulkan_can_run_is_valid_there() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for file in files_in(&["vulkan", "../crate/shaderscope/tests/kernels"]) {
        let file = file.to_str().unwrap();
        for level in ["-O0", "-O2"] {
            let compile = ["compile", file, level, "--native-16bit", "-o", "out.spv"];
            succeed(SHADERSCOPE, folder, &compile, file);
            let validate = [
                "--target-env",
                "vulkan1.3",
                "--scalar-block-layout",
                "out.spv",
            ];
            succeed("spirv-val", folder, &validate, file);
        }
    }
}

#[test]
fn ports_to_glsl_and_hlsl_draw_green() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for file in files_in(&["shaders/es", "shaders/ports"]) {
        let file = file.to_str().unwrap();
        succeed(
            SHADERSCOPE,
            folder,
            &["port", file, "--to", "hlsl", "-o", "text"],
            file,
        );
        slang(folder, "fragment", file);
        assert_draws_green(folder, file);

        succeed(
            SHADERSCOPE,
            folder,
            &["port", file, "--to", "glsl", "-o", "text"],
            file,
        );
        succeed("glslang", folder, &["-S", "frag", "text"], file);
        // That one counts on WebGL's `%` of negative numbers, which glslang gives the other sign.
        if !file.ends_with("as-webgl-has-it.glsl") {
            let text = std::fs::read_to_string(folder.join("text")).unwrap();
            std::fs::write(folder.join("text"), text.replace("300 es", "310 es")).unwrap();
            let flags = "-V -R --amb --aml -S frag text -o again.spv";
            succeed(
                "glslang",
                folder,
                &flags.split(' ').collect::<Vec<_>>(),
                file,
            );
            assert_draws_green(folder, file);
        }
    }
}
