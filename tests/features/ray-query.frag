#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_flags_primitive_culling : require
#extension GL_EXT_ray_tracing_position_fetch : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec3 origin;
layout(location = 0) out vec3 color;
rayQueryEXT spare[2];

bool search(rayQueryEXT query, accelerationStructureEXT within) {
    rayQueryInitializeEXT(query, within, gl_RayFlagsSkipAABBEXT, 0xff, origin, 0.0, vec3(0, 0, 1), 9.0);
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionFrontFaceEXT(query, false)) rayQueryConfirmIntersectionEXT(query);
    }
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

void main() {
    rayQueryEXT query;
    vec3 corners[3];
    if (!search(query, scene) || search(spare[1], scene)) discard;
    rayQueryGetIntersectionTriangleVertexPositionsEXT(query, true, corners);
    color = rayQueryGetIntersectionObjectToWorldEXT(query, true) * vec4(corners[1], 1);
}
