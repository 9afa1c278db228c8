// A module that exports a ShaderMaterial for three.js.
import { parseType } from '../../render/core/layout';
import { inTemplate, lines, type Needs, type Preset, refuseLaterGlsl, SHADE, type Uniform } from '../preset';
import { declarator, shortest } from '../values';

/** What three.js declares ahead of each fragment shader. */
const DECLARED = `viewMatrix cameraPosition isOrthographic pc_fragColor saturate luminance toneMapping toneMappingExposure
  linearToOutputTexel LinearTransferOETF sRGBTransferEOTF sRGBTransferOETF LinearToneMapping ReinhardToneMapping
  CineonToneMapping ACESFilmicToneMapping AgXToneMapping NeutralToneMapping CustomToneMapping RRTAndODTFit`;

function entryOf(uniform: Uniform): string {
  const { name, glslType, count, values } = uniform;
  const { rows, columns } = parseType(glslType);
  const list = Array.from({ length: rows * columns * (count ?? 1) }, (_, at) => shortest(values[at] ?? 0));
  return `  ${name}: { value: ${list.length === 1 && count === undefined ? list[0] : `[${list.join(', ')}]`} },`;
}

function updateOf({ name, role, glslType }: Uniform): string[] {
  const size = glslType === 'vec3' ? '[width, height, 1]' : '[width, height]';
  const values = { time: 'seconds', frame: 'frame', size };
  return role ? [`  uniforms.${name}.value = ${values[role]};`] : [];
}

function before({ uniforms, textures, isLowerLeft }: Needs): string {
  return lines(
    '// Put `material` on a mesh with texture coordinates, such as `new Mesh(new PlaneGeometry(2, 2), material)`.',
    '// Before each frame, call `update(seconds, width, height)` with the size in pixels that the mesh stands for.',
    textures.length > 0
      ? `// Give each texture a \`Texture\`${isLowerLeft ? '' : ' whose `flipY` is false'}.`
      : [],
    "import { ShaderMaterial } from 'three';",
    '',
    'export const uniforms = {',
    '  meshSize: { value: [1, 1] },',
    uniforms.map(entryOf),
    textures.map(({ name }) => `  ${name}: { value: null },`),
    '};',
    '',
    'const fragmentShader = /* glsl */ `',
    'in vec2 meshUv;',
    'uniform vec2 meshSize;',
    uniforms.map((uniform) => `uniform ${declarator(uniform)};`),
    textures.map(({ type, name }) => `uniform ${type} ${name};`),
    '',
  );
}

function after({ uniforms }: Needs): string {
  const countsFrames = uniforms.some(({ role }) => role === 'frame');
  return lines(
    '',
    'void main() {',
    `    gl_FragColor = vec4(${SHADE}(meshUv * meshSize).rgb, 1.0);`,
    '}',
    '`;',
    '',
    'const vertexShader = /* glsl */ `',
    'out vec2 meshUv;',
    '',
    'void main() {',
    '    meshUv = uv;',
    '    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);',
    '}',
    '`;',
    '',
    'export const material = new ShaderMaterial({ uniforms, vertexShader, fragmentShader });',
    '',
    countsFrames ? 'let frame = 0;' : [],
    'export function update(seconds, width, height) {',
    '  uniforms.meshSize.value = [width, height];',
    uniforms.flatMap(updateOf),
    countsFrames ? '  frame++;' : [],
    '}',
  );
}

export const three: Preset = {
  label: 'three.js',
  to: 'glsl',
  extension: 'js',
  reserved: ['main', 'meshUv', 'meshSize', ...DECLARED.split(/\s+/)],
  refuse: refuseLaterGlsl,
  wrap: (needs) => ({ before: before(needs), after: after(needs) }),
  escape: inTemplate,
};
