// Shadertoy code as the whole shader that each peer takes.

const INPUTS = [
  'vec3 iResolution',
  'float iTime',
  'float iTimeDelta',
  'float iFrameRate',
  'float iSampleRate',
  'int iFrame',
  'vec4 iMouse',
  'vec4 iDate',
  'vec4 iChannelTime',
  'vec3 iChannelResolution[4]',
];
const CHANNELS = ['iChannel0', 'iChannel1', 'iChannel2', 'iChannel3'];

/**
 * @param {string[]} head
 * @param {string} source
 */
const whole = (head, source) => `${head.join('\n')}
#define HW_PERFORMANCE 1
layout(location = 0) out vec4 benchPixel;
${source}
void main() { vec4 benchColor = vec4(0); mainImage(benchColor, gl_FragCoord.xy); benchPixel = benchColor; }
`;

/**
 * With separate textures and samplers, which are all that naga and Tint read.
 * @param {string} source
 */
export function forVulkan(source) {
  const channels = CHANNELS.flatMap((name, index) => [
    `layout(binding = ${2 + index}) uniform texture2D ${name}Image;`,
    `#define ${name} sampler2D(${name}Image, benchSampler)`,
  ]);
  const inputs = `layout(binding = 0) uniform BenchInputs { ${INPUTS.join('; ')}; };`;
  return whole(
    ['#version 450', inputs, 'layout(binding = 1) uniform sampler benchSampler;', ...channels],
    source,
  );
}

/** @param {string} source */
export function forWebGl(source) {
  const uniforms = [...INPUTS, ...CHANNELS.map((name) => `sampler2D ${name}`)].map(
    (each) => `uniform ${each};`,
  );
  return whole(['#version 300 es', 'precision highp float;', 'precision highp int;', ...uniforms], source);
}
