//! Shaderscope's optimizing and legalizing passes. Internal: use the shaderscope crate.
