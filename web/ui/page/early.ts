// Starts the compiler while the rest of the page is still loading. A browser translates each function of a wasm
// module when it is first called, and that is most of a first compile. So a typical shader goes through ahead.
import { ask } from '../../compiler/shared';

const text = `#define STEPS 40
const mat2 spin = mat2(0.8, 0.6, -0.6, 0.8);
float field(vec3 p) {
  p.xz *= spin;
  for (int i = 0; i < 3; i++) p = abs(p) - 0.1;
  return min(length(p) - 1.0, p.y > 0.0 ? sin(iTime) : sqrt(2.0));
}
void mainImage(out vec4 color, vec2 at) {
  vec3 ray = normalize(vec3(at / iResolution.xy - 0.5, 1));
  float far = 0.0;
  for (int i = 0; i < STEPS; i++) {
    far += field(ray * far);
    if (far > 9.0 || far < 0.0) break;
  }
  color = mix(texture(iChannel0, ray.xy), vec4(pow(far, 0.4)), 0.5);
}`;

// The first true compile reports any failure.
ask('costs', { sources: [{ name: 'Image', text }] }).catch(() => {});
