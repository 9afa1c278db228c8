#define PI 3.141592653589793
#define PI2 6.283185307179586
#define PI_HALF 1.5707963267948966
#define RECIPROCAL_PI 0.3183098861837907
#define RECIPROCAL_PI2 0.15915494309189535
#define EPSILON 1e-6
#ifndef saturate
#define saturate(value) clamp(value, 0.0, 1.0)
#endif
#define whiteComplement(value) (1.0 - saturate(value))

struct IncidentLight { vec3 color; vec3 direction; bool visible; };
struct ReflectedLight { vec3 directDiffuse; vec3 directSpecular; vec3 indirectDiffuse; vec3 indirectSpecular; };

float pow2(float base) { return base * base; }
vec3 pow2(vec3 base) { return base * base; }
float pow3(float base) { return pow2(base) * base; }
float pow4(float base) { return pow2(pow2(base)); }
// The largest component.
float max3(vec3 values) { return max(values.x, max(values.y, values.z)); }
// The mean of the components.
float average(vec3 values) { return (values.x + values.y + values.z) / 3.0; }
float precisionSafeLength(vec3 vector) { return length(vector); }

highp float rand(vec2 place) {
    highp float angle = mod(dot(place, vec2(12.9898, 78.233)), PI);
    return fract(43758.5453 * sin(angle));
}

// Turns a direction by a matrix, and gives it a length of 1.
vec3 transformDirection(vec3 direction, mat4 matrix) { return normalize(vec3(matrix * vec4(direction, 0.0))); }
// Undoes the turn of a matrix that does not scale.
vec3 inverseTransformDirection(vec3 direction, mat4 matrix) { return normalize(vec3(vec4(direction, 0.0) * matrix)); }
#define transformDirectionByInverseViewMatrix inverseTransformDirection
#define transformNormalByInverseViewMatrix inverseTransformDirection

bool isPerspectiveMatrix(mat4 matrix) { return matrix[2].w == -1.0; }

// Where a direction of length 1 is on a panorama.
vec2 equirectUv(vec3 direction) {
    float longitude = atan(direction.z, direction.x);
    float latitude = asin(clamp(direction.y, -1.0, 1.0));
    return 0.5 + vec2(longitude * RECIPROCAL_PI2, latitude * RECIPROCAL_PI);
}

// The share of light that a matt surface sends in any one direction.
vec3 BRDF_Lambert(vec3 albedo) { return albedo * RECIPROCAL_PI; }

// The share that is reflected, between those head on and at a graze. The power of 2 is close to Schlick's fifth power.
float F_Schlick(float headOn, float grazing, float cosine) {
    return mix(headOn, grazing, exp2(-cosine * (5.55473 * cosine + 6.98316)));
}
vec3 F_Schlick(vec3 headOn, float grazing, float cosine) {
    return mix(headOn, vec3(grazing), F_Schlick(0.0, 1.0, cosine));
}
