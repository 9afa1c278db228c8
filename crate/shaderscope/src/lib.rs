//! A shader compiler: Shadertoy and GLSL to optimized SPIR-V and WGSL.
