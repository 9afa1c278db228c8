#version 300 es
uniform mat4 transform;
layout(location = 0) in vec3 corner;
layout(location = 1) in vec2 place;
out vec2 uv;
flat out int number;

void pass() {
    uv = place;
    number = gl_VertexID;
}

void main() {
    pass();
    gl_Position = transform * vec4(corner, 1.0);
    gl_Position.z = 2.0 * gl_Position.z - 1.0;
    if (number == 3) return;
    uv = vec2(0.0);
}
