// Press the speaker under the picture to hear the Sound tab.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
    vec3 color = vec3(0.004, 0.004, 0.02);
    float now = floor(iTime / BEAT);
    for (float beat = now - 7.0; beat <= now; beat++) {
        float place = float(chimeOn(beat)) / float(CHIMES - 1);
        float age = iTime - beat * BEAT;
        float away = distance(p, vec2(1.3 * place - 0.65, 0.18 * sin(7.0 * place)));
        float ripple = 0.004 / (abs(away - 0.25 * sqrt(age)) + 0.004);
        float core = 0.0012 / (away * away + 0.0004) * exp(-2.0 * age);
        vec3 tint = 0.55 + 0.45 * cos(4.0 * place + vec3(3.6, 2.0, 0.6));
        color += tint * tint * (ripple + core) * (1.0 - smoothstep(0.0, 8.0 * BEAT, age));
    }
    fragColor = vec4(sqrt(color), 1.0);
}
