#version 320 es
layout(quads, fractional_odd_spacing, cw) in;
in vec2 passed[];
void main() { gl_Position = gl_in[0].gl_Position + vec4(passed[1] * gl_TessCoord.xy, 0, gl_TessLevelInner[0]); }
