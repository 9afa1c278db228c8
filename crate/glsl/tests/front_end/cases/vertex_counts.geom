#version 150
in vec3 normal; //~ error: must be an array
in vec2 pair[2]; //~ error: count of vertices
layout(triangles) in;
layout(lines) in; //~ error: disagrees
void main() {
    gl_Position = gl_in[3].gl_Position; //~ error: past the end
}
