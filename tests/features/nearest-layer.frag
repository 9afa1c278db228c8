// wgsl: floor(
#version 450
layout(early_fragment_tests) in;
layout(binding = 0) uniform sampler2DArray frames;
layout(location = 0) in vec3 at;
layout(location = 0) out vec4 color;
void main() { color = texture(frames, at); }
