#version 300 es
// Pushes each vertex of the mesh out along its normal.
in vec3 position;
in vec3 normal;
in vec2 uv;

uniform mat4 modelViewProjection;
uniform float time;
uniform float ridges; // 0..0.2 = 0.06

out vec3 worldPosition;
out vec3 worldNormal;
out float crest;

void main() {
    crest = sin(6.2832 * (8.0 * uv.x + 2.0 * uv.y) - 2.0 * time);
    worldNormal = normal;
    worldPosition = position + ridges * crest * normal;
    gl_Position = modelViewProjection * vec4(worldPosition, 1.0);
}
