uniform vec2 center; // = vec2(0.3, 0.7)
uniform ivec2 size; // = ivec2(3)
uniform float softness;// = 0.1; // of the edge
uniform bool isInverted; // = false

vec4 transition(vec2 uv) {
    float away = length((uv - center) * vec2(ratio, 1.0)) * float(size.y) / 4.0;
    float inside = smoothstep(-softness, softness, progress - away);
    return mix(getFromColor(uv), getToColor(uv), isInverted ? 1.0 - inside : inside);
}
