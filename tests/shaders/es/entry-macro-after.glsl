// A macro after `mainImage` wraps its call, and Shadertoy's quad lies at a depth of 0.5.
void mainImage(out vec4 color, vec2 pixel) { color = vec4(1, gl_FragCoord.z - .5, 1, 0); }
#define mainImage(color, pixel) mainImage(color, pixel); color = 1. - color
