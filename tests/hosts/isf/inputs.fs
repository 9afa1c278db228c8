/*{
  "ISFVSN": "2",
  "INPUTS": [
    { "NAME": "inputImage", "TYPE": "image" },
    { "NAME": "time", "TYPE": "float", "DEFAULT": 0.25, "MIN": 0, "MAX": 1 },
    { "NAME": "filter", "TYPE": "long", "VALUES": [2, 5], "LABELS": ["Two", "Five"], "DEFAULT": 5 },
    { "NAME": "wash", "TYPE": "color", "DEFAULT": [0.1, 0.5, 0.9, 0.6] },
    { "NAME": "shift", "TYPE": "point2D", "DEFAULT": [12, -7] },
    { "NAME": "isOn", "TYPE": "bool", "DEFAULT": true }
  ]
}*/
void main() {
    vec4 moved = IMG_PIXEL(inputImage, gl_FragCoord.xy + shift);
    vec2 size = IMG_SIZE(inputImage) / RENDERSIZE;
    vec4 color = isf_FragNormCoord.y < 0.2 * size.x ? wash : moved;
    if (isOn && filter == 5) color.r = mix(color.r, fract(TIME), time);
    gl_FragColor = color;
}
