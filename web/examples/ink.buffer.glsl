// Each frame carries the frame before along the current, and adds a little ink.

float drop(vec2 p, vec2 centre) {
    return 1.0 - smoothstep(0.02, 0.035, distance(p, centre));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec2 upstream = fragCoord - 0.004 * iResolution.y * current(p, iTime);
    vec3 ink = 0.997 * texture(iChannel0, upstream / iResolution.xy).rgb;

    for (float k = 0.0; k < 6.0; k++) {
        vec2 centre = vec2(0.65 * sin(0.5 * iTime + 1.05 * k), 0.35 * cos(0.7 * iTime + 2.3 * k));
        ink = mix(ink, hue(k / 6.0), drop(p, centre));
    }
    if (iMouse.z > 0.0) {
        ink = mix(ink, vec3(1.0), drop(p, (iMouse.xy - 0.5 * iResolution.xy) / iResolution.y));
    }
    fragColor = vec4(ink, 1.0);
}
