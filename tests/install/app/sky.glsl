void mainImage(out vec4 color, vec2 at) { color = vec4(0, 1, 0, 1); }
