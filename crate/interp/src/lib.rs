//! Shaderscope's IR interpreter. Internal: use the shaderscope crate.
