/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A swarm of lights, and the echo that they leave",
  "INPUTS": [
    { "NAME": "memory", "LABEL": "Memory", "TYPE": "float", "DEFAULT": 0.97, "MIN": 0.8, "MAX": 1 },
    { "NAME": "flow", "LABEL": "Flow", "TYPE": "long", "VALUES": [0, 1, 2], "LABELS": ["Outward", "Around", "Upward"] },
    { "NAME": "tint", "LABEL": "Tint", "TYPE": "color", "DEFAULT": [1.0, 0.93, 0.98, 1.0] },
    { "NAME": "wipe", "LABEL": "Wipe the echo", "TYPE": "event" }
  ],
  "PASSES": [{ "TARGET": "echo", "PERSISTENT": true, "FLOAT": true }, {}]
}*/

// The header above makes the controls, and asks for two passes. The first keeps its picture for the next frame.

vec3 lights(vec2 place) {
    vec3 sum = vec3(0.0);
    for (float i = 0.0; i < 5.0; i++) {
        vec2 center = vec2(0.5 * sin(TIME * (0.9 + 0.2 * i) + i), 0.3 * cos(TIME * (1.7 - 0.15 * i) + 2.0 * i));
        vec3 hue = 0.6 + 0.4 * cos(1.3 * i + vec3(0.0, 2.0, 4.0));
        sum += hue * (1.0 - smoothstep(0.0, 0.03, distance(place, center)));
    }
    return sum;
}

void main() {
    vec2 place = (gl_FragCoord.xy - 0.5 * RENDERSIZE) / RENDERSIZE.y;
    if (PASSINDEX == 0) {
        vec2 drift = flow == 0 ? place : flow == 1 ? vec2(-place.y, place.x) : vec2(0.0, 0.3);
        vec3 before = IMG_PIXEL(echo, gl_FragCoord.xy - 0.01 * drift * RENDERSIZE.y).rgb;
        gl_FragColor = vec4(wipe ? vec3(0.0) : lights(place) + memory * tint.rgb * before, 1.0);
    } else {
        vec3 light = IMG_THIS_PIXEL(echo).rgb;
        gl_FragColor = vec4(sqrt(1.0 - exp(-light)) + vec3(0.02, 0.02, 0.1 - 0.08 * isf_FragNormCoord.y), 1.0);
    }
}
