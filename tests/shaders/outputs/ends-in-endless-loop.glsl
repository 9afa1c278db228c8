// No `return` can be reached after these loops, but Firefox refuses WGSL that has none there.
int firstPowerAbove(int limit) {
  int power = 1;
  while (true) {
    power *= 2;
    if (power > limit) return power;
  }
}

int halvings(int number) {
  if (number < 2) {
    return 0;
  } else {
    for (int count = 1; ; count++) {
      number /= 2;
      if (number < 2) return count;
    }
  }
}

int early(int number) {
  return number + 1;
  number++;
}

void mainImage(out vec4 color, vec2 pixel) {
  int five = pixel.x < 0.0 ? 6 : 5;
  bool isRight = firstPowerAbove(five) == 8 && halvings(five) == 2 && early(five) == 6;
  color = isRight ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
