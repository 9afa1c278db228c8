// The code that a new tab starts with.
import type { Language } from '../compiler/types';
import type { PassName } from './model';

const BUFFER = `void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(fragCoord / iResolution.xy, 0.0, 1.0);
}
`;

const KERNEL = `#version 450
layout(local_size_x = 64) in;

// Tabs share a buffer by its name.
layout(binding = 0) buffer Numbers { float numbers[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < numbers.length()) numbers[i] = sin(0.1 * float(i));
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
  'Compute A': KERNEL,
  'Compute B': KERNEL,
  'Compute C': KERNEL,
  'Compute D': KERNEL,
};

const WGSL_BUFFER = `@group(0) @binding(0) var<uniform> resolution: vec2f;

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4f(position.xy / resolution, 0.0, 1.0);
}
`;

const WGSL_KERNEL = `// Tabs share a buffer by its name.
@group(0) @binding(0) var<storage, read_write> numbers: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&numbers) {
        numbers[id.x] = sin(0.1 * f32(id.x));
    }
}
`;

/** The code of a new tab, where a project in that language can have the tab. */
export function templateFor(name: PassName, language: Language | undefined): string | undefined {
  const isKernel = name.startsWith('Compute');
  switch (language) {
    case 'shadertoy':
      return isKernel || name === 'Vertex' ? undefined : TEMPLATES[name];
    case 'glsl':
      return isKernel || name === 'Vertex' ? TEMPLATES[name] : undefined;
    case 'wgsl':
      if (name === 'Common') return TEMPLATES.Common;
      if (name.startsWith('Buffer')) return WGSL_BUFFER;
      return isKernel ? WGSL_KERNEL : undefined;
    default:
      return undefined;
  }
}
