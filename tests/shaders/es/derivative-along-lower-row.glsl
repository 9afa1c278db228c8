// A GPU may take a derivative in x along one row of each 2×2 pixels. In WebGL2 that is the lower row, never the upper.
void mainImage(out vec4 color, vec2 pixel) {
  float row = dFdx(pixel.x * pixel.y);
  bool isRight = row == pixel.y || row == pixel.y - 1.0;
  color = isRight ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
