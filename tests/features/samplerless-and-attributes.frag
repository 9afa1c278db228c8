// wgsl: textureLoad(
#version 450
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) uniform texture2D picture;
layout(location = 0) out vec4 color;
void main() {
    color = vec4(0);
    [[unroll]] for (int i = 0; i < 4; i++) color += texelFetch(picture, textureSize(picture, 0) - i, 0);
    [[dont_unroll, dependency_length(2)]] while (color.x > 1.0) color /= 2.0;
    [[flatten]] if (color.y > 1.0) color.y = 0.0;
}
