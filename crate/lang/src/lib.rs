//! Shaderscope's GLSL and SkSL front end. Internal: use the shaderscope crate.
