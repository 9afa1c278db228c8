//! Takes the Rust out of the comment that opens the port, so that the check runs those very lines.

use std::{env, fs, path::Path};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=assets/port.wgsl");
    let port = fs::read_to_string("assets/port.wgsl")?;
    let comment = port.lines().map_while(|line| line.strip_prefix("//"));
    let rust: Vec<&str> = comment.skip_while(|line| !line.is_empty()).collect();
    let folder = env::var("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&folder).join("material.rs"), rust.join("\n"))
}
