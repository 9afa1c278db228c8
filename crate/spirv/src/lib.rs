//! Shaderscope's SPIR-V reader and writer. Internal: use the shaderscope crate.
