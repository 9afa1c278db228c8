// Bevy's preprocessor must leave comments alone: #import "a::b", #{C}, and the line below.
/*
#ifdef NOTHING
*/

uniform vec3 tint;

void mainImage(out vec4 color, vec2 pixel) {
  vec2 uv = pixel / iResolution.xy;
  color = vec4(uv.y < 0.5 ? tint : vec3(0.1 * iTime, 0.1 * float(iFrame), 0), 1);
  if (uv.x < 0.5) color = texture(iChannel0, uv);
}
