// wgsl: var<storage> corners
#version 450
layout(binding = 0) buffer Corners { vec4 at[]; } corners;
void main() { gl_Position = corners.at[gl_VertexIndex]; }
