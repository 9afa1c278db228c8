/*{
  "ISFVSN": "2",
  "INPUTS": [{ "NAME": "divisor", "TYPE": "float", "DEFAULT": 16, "MIN": 1, "MAX": 32 }],
  "PASSES": [{ "TARGET": "small", "WIDTH": "floor($WIDTH / $divisor)", "HEIGHT": "max($HEIGHT / 16, 2)" }, {}]
}*/
varying vec2 slanted;

void main() {
    if (PASSINDEX == 0) gl_FragColor = vec4(mod(floor(gl_FragCoord.xy), 2.0), isf_FragNormCoord.y, 1.0);
    else gl_FragColor = IMG_NORM_PIXEL(small, slanted);
}
