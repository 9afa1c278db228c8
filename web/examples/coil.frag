#version 300 es
// Colours the mesh of the Vertex tab. Drag to turn it, and scroll to come closer.
precision highp float;

in float crest;
in vec3 worldNormal;
in vec3 worldPosition;

uniform vec3 cameraPosition;

out vec4 color;

void main() {
    vec3 normal = normalize(worldNormal);
    vec3 toEye = normalize(cameraPosition - worldPosition);
    vec3 toLight = normalize(vec3(0.3, 1.0, 0.6));

    vec3 paint = mix(vec3(0.12, 0.05, 0.5), vec3(1.0, 0.3, 0.35), 0.5 + 0.5 * crest);
    float diffuse = 0.55 + 0.45 * dot(normal, toLight);
    float gleam = pow(max(dot(normal, normalize(toLight + toEye)), 0.0), 60.0);
    float rim = pow(1.0 - abs(dot(normal, toEye)), 3.0);
    color = vec4(sqrt(paint * diffuse * diffuse + 0.4 * gleam + rim * vec3(0.1, 0.4, 0.6)), 1.0);
}
