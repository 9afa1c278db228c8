// A glass ball under the sky of iChannel0, which is a cube map. Drag to look around.

vec3 sky(vec3 direction) {
    return textureLod(iChannel0, direction, 0.0).rgb;
}

// Where a ray that has entered the unit ball at `p` goes after leaving it.
vec3 through(vec3 p, vec3 direction, float index) {
    vec3 inside = refract(direction, p, 1.0 / index);
    vec3 exit = p - 2.0 * dot(p, inside) * inside;
    return refract(inside, -exit, index);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    float angle = 3.4 + 0.15 * iTime - 6.0 * iMouse.x / iResolution.x;
    vec3 forward = normalize(vec3(-sin(angle), 0.25, -cos(angle)));
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec3 direction = normalize(uv.x * right + uv.y * cross(right, forward) + 1.1 * forward);
    vec3 eye = -3.1 * forward;

    vec3 color = sky(direction);
    float middle = -dot(eye, direction);
    float halfChordSquared = 1.0 - dot(eye, eye) + middle * middle;
    if (halfChordSquared > 0.0) {
        vec3 p = eye + (middle - sqrt(halfChordSquared)) * direction;
        // Blue bends more than red.
        vec3 bent = vec3(sky(through(p, direction, 1.48)).r,
                         sky(through(p, direction, 1.5)).g,
                         sky(through(p, direction, 1.52)).b);
        float fresnel = 0.06 + 0.94 * pow(1.0 + dot(direction, p), 3.0);
        vec3 glass = mix(bent, sky(reflect(direction, p)), fresnel);
        color = mix(color, glass, smoothstep(0.0, 0.02, halfChordSquared));
    }
    fragColor = vec4(color, 1.0);
}
