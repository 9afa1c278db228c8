// A swirling current in which nothing piles up: the curl of a few waves.
vec2 current(vec2 p, float t) {
    vec2 flow = vec2(0.0);
    for (float k = 1.0; k < 5.0; k++) {
        vec2 across = vec2(cos(2.4 * k), sin(2.4 * k));
        flow += vec2(-across.y, across.x) * cos(4.0 * k * dot(p, across) + 0.4 * t + k) / k;
    }
    return flow;
}

vec3 hue(float turn) {
    return 0.55 + 0.45 * cos(6.2832 * turn + vec3(0.0, 2.0, 4.0));
}
