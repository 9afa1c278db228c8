//! Each shader in `tests/features` uses something that a target makes hard, and must be valid at every level.
//! One whose first line starts with `// wgsl: ` must also give WGSL with the rest of that line in it.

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
            printed_by(compile.arg("-o").arg(&spirv));
            printed_by(
                Command::new("spirv-val")
                    .args(["--target-env", "vulkan1.3"])
                    .arg(&spirv),
            );
        }
    }
}
