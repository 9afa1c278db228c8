// A `continue` runs the loop's test. Where that fails, it must leave the loop, and not just the switch.
void mainImage(out vec4 color, vec2 pixel) {
  int turn = int(pixel.x < 0.0);
  int after = 0;
  do {
    switch (turn) {
      case 1: continue;
      default: break;
    }
    after++;
  } while (++turn < 2);
  color = after == 1 && turn == 2 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
