// Lights the ink of Buffer A as if it stood out from the page.
// Drag on the picture to add your own.

vec3 inkAt(vec2 fragCoord) {
    return texture(iChannel0, fragCoord / iResolution.xy).rgb;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 ink = inkAt(fragCoord);
    float slope = length(inkAt(fragCoord + vec2(1.5, -1.5))) - length(ink);
    fragColor = vec4(vec3(0.03, 0.03, 0.08) + ink * (1.0 + 1.5 * slope), 1.0);
}
