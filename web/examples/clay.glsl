// A ray marcher.
// Choose `inline` in the IR tab to see `scene` copied into each caller.

float sphere(vec3 p, float radius) {
    return length(p) - radius;
}

float ring(vec3 p, float radius, float thickness) {
    return length(vec2(length(p.xz) - radius, p.y)) - thickness;
}

float melt(float a, float b, float reach) {
    float overlap = max(reach - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * reach);
}

// The distance to the nearest surface.
float scene(vec3 p) {
    float ball = sphere(p - vec3(0.0, 0.95 + 0.35 * sin(1.3 * iTime), 0.0), 0.5);
    float shape = melt(ball, ring(p - vec3(0.0, 0.22, 0.0), 0.8, 0.22), 0.55);
    return min(shape, p.y);
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

float march(vec3 origin, vec3 direction) {
    float travelled = 0.0;
    for (int i = 0; i < 64; i++) {
        float gap = scene(origin + travelled * direction);
        if (gap < 0.001 * travelled || travelled > 14.0) break;
        travelled += gap;
    }
    return travelled;
}

float shadow(vec3 p, vec3 toLight) {
    float light = 1.0;
    for (float t = 0.06; t < 2.5; t *= 1.22) {
        light = min(light, 5.0 * scene(p + t * toLight) / t);
    }
    return smoothstep(0.0, 1.0, light);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    float angle = 0.25 * iTime - 6.0 * iMouse.x / iResolution.x;
    vec3 eye = vec3(4.0 * sin(angle), 2.1, 4.0 * cos(angle));
    vec3 forward = normalize(vec3(0.0, 0.7, 0.0) - eye);
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec3 direction = normalize(uv.x * right + uv.y * cross(right, forward) + 1.6 * forward);

    float travelled = march(eye, direction);
    vec3 p = eye + travelled * direction;
    vec3 normal = normalAt(p);
    vec3 sun = normalize(vec3(-0.6, 0.7, 0.5));

    vec3 clay = mix(vec3(0.85, 0.16, 0.12), vec3(0.95, 0.55, 0.12), smoothstep(0.2, 1.4, p.y));
    vec3 paint = p.y < 0.02 ? vec3(0.5, 0.56, 0.62) : clay;
    float lit = max(dot(normal, sun), 0.0) * shadow(p, sun);
    float open = clamp(0.4 + 4.0 * scene(p + 0.15 * normal), 0.0, 1.0);
    float gleam = pow(max(dot(reflect(direction, normal), sun), 0.0), 40.0);
    vec3 color = paint * (vec3(0.9, 0.8, 0.65) * lit + vec3(0.25, 0.3, 0.45) * open) + 0.5 * gleam * lit;

    color = mix(color, vec3(0.6, 0.66, 0.78), smoothstep(5.0, 13.0, travelled));
    fragColor = vec4(pow(color, vec3(1.0 / 2.2)), 1.0);
}
