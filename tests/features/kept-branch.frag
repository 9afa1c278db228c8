// has: DontFlatten
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_cpp_style_line_directive : require
#line 1 "sky.frag"
layout(location = 0) out vec4 color;

void main() {
    float level = gl_FragCoord.x;
    [[branch]] if (level > 8.0) level *= 0.5;
    color = vec4(level);
}
