// wgsl: var<storage> push
#version 450
layout(push_constant) uniform Push { float weights[4]; } push;
layout(location = 0) out vec4 color;
void main() { color = vec4(push.weights[1]); }
