//! Drives `shaderscope lsp` from Neovim, which is set up with the lines that the manual gives. The
//! checks are in `language_server.lua`.

use std::path::Path;
use std::process::Command;

#[test]
fn neovim_gets_the_editors_answers() {
    let manual = include_str!("../../../docs/editors.md");
    let (_, rest) = manual.split_once("```lua").unwrap();
    let (set_up, _) = rest.split_once("```").unwrap();
    let folder = tempfile::tempdir().unwrap();
    // A space and an accent have to be escaped in a URI.
    let project = folder.path().join("my café");
    std::fs::create_dir_all(project.join(".git")).unwrap();
    let script = folder.path().join("test.lua");
    std::fs::write(
        &script,
        [set_up, include_str!("language_server.lua")].concat(),
    )
    .unwrap();

    let server = Path::new(env!("CARGO_BIN_EXE_shaderscope"));
    let mut path = vec![server.parent().unwrap().to_path_buf()];
    path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    let output = Command::new("nvim")
        .args(["--clean", "--headless", "-n", "-l"])
        .arg(script)
        .current_dir(project)
        .env("PATH", std::env::join_paths(path).unwrap())
        .env("XDG_STATE_HOME", folder.path())
        .output()
        .expect("this test needs Neovim on PATH, which `npm test` sees to");
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && said.contains("all is well"),
        "{said}"
    );
}
