// A second `gl` or `webgl` must not be told from the first as `gl_1` or `webgl_1`, which GLSL and WebGL reserve.
void shine(float webgl, out float gl) {
  gl = 2.0 * webgl;
}

void mainImage(out vec4 color, vec2 pixel) {
  float webgl = sign(pixel.x);
  float gl;
  shine(webgl, gl);
  color = gl == 2.0 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
