varying vec2 position; //~ error: no default precision
varying int count; //~ error: cannot hold an integer
precise lowp vec2 steady; //~ error: `precise` is not available
float uint = 1.0;
float inverse(float x) { return 1.0 / x; }
void main() {
    float a[2], b[2];
    a = b; //~ error: assigning an array is not available in GLSL ES 1.00
    int i = 5 % 2; //~ error: `%` is not available
    float f = 1.0f; //~ error: the suffix `f`
    gl_FragColor = vec4(dFdx(position), 0, 1); //~ error: `dFdx` is not available
    gl_Position = vec4(0); //~ error: not available in a fragment shader
}
