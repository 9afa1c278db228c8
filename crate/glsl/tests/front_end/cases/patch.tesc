#version 400
layout(vertices = 3) out;
in vec2 uv[];
out vec2 passed[];
patch out float level;
void main() {
    passed[gl_InvocationID] = uv[gl_InvocationID];
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    barrier();
    gl_TessLevelOuter[0] = level = float(gl_PatchVerticesIn);
}
