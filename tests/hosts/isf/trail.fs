/*{
  "ISFVSN": "2",
  "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }],
  "PASSES": [{ "TARGET": "trail", "PERSISTENT": true, "FLOAT": true }]
}*/
void main() {
    // The package cannot take a comma inside the place of `IMG_NORM_PIXEL`.
    vec2 lower = isf_FragNormCoord - vec2(0.0, 2.0 / RENDERSIZE.y);
    vec3 below = IMG_NORM_PIXEL(trail, lower).rgb;
    gl_FragColor = vec4(0.9 * below + 0.1 * IMG_THIS_PIXEL(inputImage).rgb, 1.0);
}
