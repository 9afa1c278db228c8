//! Each shader in `tests/features` uses something that a target makes hard, and must be valid at every level.
//! One whose first line starts with `// wgsl: ` must also give WGSL with the rest of that line in it.
//! A line that starts with `// has: ` or `// lacks: ` says the same of its SPIR-V as text.

use std::path::Path;
use std::process::Command;

#[track_caller]
fn printed_by(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout).into()
}

fn check_spirv_text(path: &Path, source: &str, level: &str) {
    let mut text = None;
    for line in source.lines() {
        let (words, is_wanted) = match line.split_once(": ") {
            Some(("// has", words)) => (words, true),
            Some(("// lacks", words)) => (words, false),
            _ => continue,
        };
        let text = text.get_or_insert_with(|| {
            let mut compile = Command::new(env!("CARGO_BIN_EXE_shaderscope"));
            printed_by(
                compile
                    .args(["compile", level, "--emit", "spvasm"])
                    .arg(path),
            )
        });
        assert_eq!(
            text.contains(words),
            is_wanted,
            "{}, {line}: {text}",
            path.display()
        );
    }
}

#[test]
fn each_is_valid_for_vulkan_and_says_what_it_should_in_wgsl() {
    let folder = tempfile::tempdir().unwrap();
    let spirv = folder.path().join("shader.spv");
    for entry in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/features")
        .read_dir()
        .unwrap()
    {
        let path = entry.unwrap().path();
        let source = std::fs::read_to_string(&path).unwrap();
        let is_scalar = source.contains("GL_EXT_scalar_block_layout");
        for level in ["-O0", "-O2"] {
            let mut compile = Command::new(env!("CARGO_BIN_EXE_shaderscope"));
            compile.arg("compile").arg(&path).arg(level);
            if let Some(wanted) = source.lines().next().unwrap().strip_prefix("// wgsl: ") {
                let wgsl = printed_by(&mut compile);
                let code: String = wgsl
                    .lines()
                    .filter(|line| !line.starts_with("//"))
                    .collect();
                assert!(code.contains(wanted), "{}: {wgsl}", path.display());
            }
            check_spirv_text(&path, &source, level);
            printed_by(compile.arg("-o").arg(&spirv));
            printed_by(
                Command::new("spirv-val")
                    .args(["--target-env", "vulkan1.3"])
                    .args(is_scalar.then_some("--scalar-block-layout"))
                    .arg(&spirv),
            );
        }
    }
}
