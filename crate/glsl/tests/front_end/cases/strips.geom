#version 450
layout(lines, invocations = 2) in;
layout(points, max_vertices = 2) out;
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[]; } gl_in[];
in Vertex { vec3 normal; } vertices[];
layout(stream = 1, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 12) out vec3 normal;
void main() {
    for (int i = 0; i < gl_in.length(); i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_ClipDistance[1] = gl_in[i].gl_ClipDistance[1];
        normal = vertices[i].normal;
        EmitStreamVertex(1);
    }
}
