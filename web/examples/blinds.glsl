// A transition, as gl-transitions has them: the host plays `progress`, and gives the two pictures.
uniform float slats; // = 9.0
uniform float stagger; // = 0.5; // 0..0.9

vec4 transition(vec2 uv) {
    float slat = floor(uv.x * slats);
    float own = clamp((progress - stagger * slat / slats) / (1.0 - stagger), 0.0, 1.0);

    // Each slat turns half way round, and has a picture on each side.
    float facing = cos(3.14159265 * own);
    float across = (fract(uv.x * slats) - 0.5) / max(abs(facing), 0.001);
    if (abs(across) > 0.5) return vec4(0.04, 0.04, 0.06, 1.0);

    vec2 place = vec2((slat + 0.5 + across) / slats, uv.y);
    vec4 color = facing > 0.0 ? getFromColor(place) : getToColor(place);
    return vec4(color.rgb * (0.4 + 0.6 * abs(facing)), 1.0);
}
