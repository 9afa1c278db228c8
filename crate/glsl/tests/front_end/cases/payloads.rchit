#version 460
#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadEXT vec3 color;
layout(location = 0) rayPayloadEXT vec3 shade; //~ error: only one `rayPayloadEXT` at each location
layout(location = 1) callableDataInEXT uint seed; //~ error: closest-hit shader cannot have
layout(location = 2) rayPayloadInEXT float depth = 1.0; //~ error: cannot have an initializer
layout(location = 0) out vec4 result; //~ error: has no inputs or outputs
hitAttributeEXT vec2 place;

void main() {
    place = vec2(0); //~ error: it is `readonly`
    traceRayEXT(scene, 0, 0xff, 0, 0, 0, vec3(0), 0.0, vec3(1), 9.0, 7); //~ error: no `rayPayloadEXT` has the location 7
    ignoreIntersectionEXT; //~ error: not available in a ray closest-hit shader
}
