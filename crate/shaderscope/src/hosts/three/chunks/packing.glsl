vec3 packNormalToRGB(vec3 direction) { return 0.5 + 0.5 * normalize(direction); }
vec3 unpackRGBToNormal(vec3 color) { return 2.0 * color - 1.0; }

// Spreads a depth from 0 to 1 over four bytes, the most significant first.
vec4 packDepthToRGBA(float depth) {
    if (depth <= 0.0 || depth >= 1.0) return vec4(step(1.0, depth));
    vec4 rests = fract(depth * vec4(1.0, 256.0, 65536.0, 16777216.0));
    return vec4(floor(256.0 * rests.xyz) / 255.0, rests.w);
}
float unpackRGBAToDepth(vec4 bytes) {
    return dot(bytes, vec4(255.0 / 256.0, 255.0 / 65536.0, 255.0 / 16777216.0, 1.0 / 16777216.0));
}
vec2 packDepthToRG(float depth) {
    if (depth <= 0.0 || depth >= 1.0) return vec2(step(1.0, depth));
    return vec2(floor(256.0 * depth) / 255.0, fract(256.0 * depth));
}
float unpackRGToDepth(vec2 bytes) { return dot(bytes, vec2(255.0, 1.0) / 256.0); }

// Between the z of the camera's space, which is negative in front of it, and a depth from 0 to 1.
float viewZToOrthographicDepth(float z, float near, float far) { return (-z - near) / (far - near); }
float orthographicDepthToViewZ(float depth, float near, float far) { return -mix(near, far, depth); }
float viewZToPerspectiveDepth(float z, float near, float far) { return far * (1.0 + near / z) / (far - near); }
float perspectiveDepthToViewZ(float depth, float near, float far) { return -near * far / mix(far, near, depth); }
