// The Image tab of a shader on Shadertoy, which declares its inputs itself.
import { CHANNEL_COUNT } from '../../project/model';
import { lines, type Needs, type Preset, refuseLaterGlsl, SHADE, type Uniform } from '../preset';
import { constantOf, declarator, suppliedTo } from '../values';

const SUPPLIES = { time: 'iTime', frame: 'float(iFrame)', size: 'iResolution.xy' };
const CHANNELS = Array.from({ length: CHANNEL_COUNT }, (_, index) => `iChannel${index}`);

/** The site's uniforms, each with its type. */
const INPUTS = new Map([
  ['iResolution', 'vec3'],
  ['iTime', 'float'],
  ['iTimeDelta', 'float'],
  ['iFrameRate', 'float'],
  ['iFrame', 'int'],
  ['iChannelTime', 'float'],
  ['iChannelResolution', 'vec3'],
  ['iMouse', 'vec4'],
  ['iDate', 'vec4'],
  ['iSampleRate', 'float'],
]);

function spellingOf(uniform: Uniform): string | undefined {
  const { sourceName, glslType, role } = uniform;
  if (INPUTS.get(sourceName) === glslType) return sourceName;
  if (role === 'size' && glslType === 'vec3') return 'iResolution';
  if (role === 'frame' && glslType === 'int') return 'iFrame';
  return suppliedTo(uniform, SUPPLIES);
}

/** A texture that has the name of a channel keeps it, and the others take those that are left. */
function spell({ uniforms, textures }: Needs): Record<string, string> {
  const spellings: Record<string, string> = {};
  for (const uniform of uniforms) {
    const spelling = spellingOf(uniform);
    if (spelling) spellings[uniform.sourceName] = spelling;
  }
  const free = CHANNELS.filter((channel) => !textures.some(({ sourceName }) => sourceName === channel));
  for (const { sourceName } of textures) {
    spellings[sourceName] = CHANNELS.includes(sourceName) ? sourceName : (free.shift() ?? sourceName);
  }
  return spellings;
}

function refuse(needs: Needs): string | undefined {
  if (needs.textures.length > CHANNEL_COUNT) return 'Shadertoy has only four channels.';
  return refuseLaterGlsl(needs);
}

function before({ uniforms, textures, isLowerLeft }: Needs): string {
  const renamed = textures.filter(({ name, sourceName }) => name !== sourceName);
  const own = uniforms.filter((uniform) => !spellingOf(uniform));
  return lines(
    '// Paste this into the Image tab of a new shader on Shadertoy.',
    renamed.map(
      ({ name, sourceName }) =>
        `// ${name} stands for ${sourceName}.${isLowerLeft ? '' : ' Untick its VFlip.'}`,
    ),
    own.map((uniform) => `${declarator(uniform)} = ${constantOf(uniform, 'glsl')};`),
    '',
  );
}

const AFTER = lines(
  '',
  'void mainImage(out vec4 fragColor, in vec2 fragCoord) {',
  `    fragColor = ${SHADE}(fragCoord);`,
  '}',
);

export const shadertoy: Preset = {
  label: 'Shadertoy',
  to: 'glsl',
  extension: 'glsl',
  reserved: ['main', 'mainImage', ...CHANNELS, ...INPUTS.keys()],
  spell,
  refuse,
  wrap: (needs) => ({ before: before(needs), after: AFTER }),
};
