#version 450
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsNV) in;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) buffer Data { vec4 color; };

void main() { color = fwidth(texture(picture, vec2(gl_LocalInvocationID))); }
