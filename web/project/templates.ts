// The code that a new tab starts with.
import type { PassName } from './model';

const BUFFER = `void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(fragCoord / iResolution.xy, 0.0, 1.0);
}
`;

export const TEMPLATES: Record<PassName, string> = {
  Image: `void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    float wave = 0.5 + 0.5 * sin(8.0 * length(p) - 2.0 * iTime);
    fragColor = vec4(mix(vec3(0.1, 0.1, 0.3), vec3(1.0, 0.6, 0.4), wave), 1.0);
}
`,
  Vertex: `#version 300 es
in vec3 position;
in vec3 normal;
in vec2 uv;
uniform mat4 modelViewProjection;
out vec3 vNormal;
out vec2 vUv;

void main() {
    vNormal = normal;
    vUv = uv;
    gl_Position = modelViewProjection * vec4(position, 1.0);
}
`,
  Common: '// Every other tab starts with what is here.\n',
  'Buffer A': BUFFER,
  'Buffer B': BUFFER,
  'Buffer C': BUFFER,
  'Buffer D': BUFFER,
  'Cube A': `void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 rayOri, in vec3 rayDir) {
    fragColor = vec4(0.5 + 0.5 * rayDir, 1.0);
}
`,
  Sound: `vec2 mainSound(int samp, float time) {
    float pluck = exp(-4.0 * fract(time));
    return vec2(0.3 * pluck * sin(6.283185 * 330.0 * time));
}
`,
};
