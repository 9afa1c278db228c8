//! The `shaderscope` command.

fn main() {}
