uniform float bulge;
varying vec3 facing;
varying vec2 place;

void main() {
    #include <begin_vertex>
    transformed += 0.3 * bulge * normal * position.y;
    #include <project_vertex>
    facing = normalMatrix * normal;
    place = uv * dot(normalize(cameraPosition), (modelMatrix * vec4(normal, 0.0)).xyz);
}
