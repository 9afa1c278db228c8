import { expect, test } from 'vitest';
import { askDirectly } from '../compiler/service';
import { newProject, setChannel, setChannelMedia } from './edit';
import { projectFile, readFiles, readJson } from './files';
import { FIRST_VIEW } from './model';
import { addFragmentShader } from './pairs';
import { isShadertoyAddress, looksLikeJson } from './pasted';

const sampler = { filter: 'mipmap', wrap: 'repeat', vflip: 'false', srgb: 'true' };
const exported = (code, inputs = []) => ({
  info: { name: 'Dusk', username: 'someone' },
  renderpass: [
    { type: 'buffer', code: 'buffer', inputs: [], outputs: [{ id: 'XsXGR8' }] },
    { type: 'image', code, inputs: inputs.map((input, channel) => ({ ...input, channel, sampler })) },
  ],
});
const read = async (value) =>
  (await readJson(askDirectly, JSON.stringify(value))).map(({ project }) => project);

test('Shadertoy’s media get stand-ins, and say so', async () => {
  const inputs = [
    { type: 'buffer', id: 'XsXGR8' },
    { type: 'texture', id: 49 },
    { type: 'musicstream', id: 552 },
  ];
  const [project] = await read(exported('', inputs));
  const settings = { filter: 'mipmap', wrap: 'repeat', flip: false, srgb: true };
  expect(project.passes.map(({ name }) => name)).toEqual(['Image', 'Buffer B']);
  expect(project.passes[0].channels).toMatchObject([
    { input: { kind: 'pass', pass: 'Buffer B' }, ...settings },
    { input: { kind: 'texture', texture: 'font' }, standInFor: 'texture', ...settings },
    { input: { kind: 'beat' }, standInFor: 'music' },
    { input: { kind: 'none' } },
  ]);
});

test('the author’s licence is kept, or else Shadertoy’s default', async () => {
  const [stated, silent] = await read([
    exported('// Dusk\n/* License: MIT */'),
    { Shader: exported('int licence;') },
  ]);
  expect(stated).toMatchObject({ title: 'Dusk', author: 'someone', licence: 'License: MIT' });
  expect(silent.licence).toContain('CC BY-NC-SA 3.0');
});

test('a project file reads back with its media', async () => {
  const media = { id: '1', name: 'a.png', type: 'image/png', base64: 'AAAA' };
  const document = { project: setChannelMedia(newProject('x'), 'Image', 2, media), view: FIRST_VIEW };
  expect(await readJson(askDirectly, projectFile(document))).toEqual([document]);
  expect(setChannel(document.project, 'Image', 2, null).media).toEqual([]);
});

test('other JSON is refused in words', async () => {
  await expect(read({ name: 'a package' })).rejects.toThrow('not a Shadertoy export');
  await expect(readJson(askDirectly, '{"renderpass": [')).rejects.toThrow('cut short');
});

test('pasted text is told from code', () => {
  expect(['{"a": 1}', ' [\n{ "a": 1}]', '{ float x; }', 'void main() {}'].map(looksLikeJson)).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(isShadertoyAddress('https://www.shadertoy.com/view/abc123\n')).toBe(true);
  expect(isShadertoyAddress('// see https://www.shadertoy.com/view/abc123')).toBe(false);
});

const VERTEX =
  '#version 450\nlayout(location = 0) in vec4 position;\nvoid main() { gl_Position = position; }';
const FRAGMENT = '#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }';
const binary = (text) =>
  askDirectly('spirv', { sources: [{ name: 'a', text }], options: { target: 'vulkan' } });

async function projectsIn(files) {
  const given = Object.entries(files).map(([name, content]) => new File([content], name));
  return (await readFiles(askDirectly, given)).map(({ project }) => project);
}

/** The stage that each tab compiles as, the way that the page compiles it. */
async function stagesIn({ passes, language: lang, stage }) {
  const stageOf = async ({ name, code }) => {
    const options = { lang, stage: name === 'Vertex' ? 'vertex' : stage };
    const { reflection } = await askDirectly('summary', { sources: [{ name, text: code }], options });
    return `${name}: ${reflection?.entryPoints[0].stage}`;
  };
  return Promise.all(passes.map(stageOf));
}
const PAIR = ['Image: fragment', 'Vertex: vertex'];

test('a vertex shader and a fragment shader open as a pair, whatever their names and order', async () => {
  for (const files of [
    { 'a.vs': VERTEX, 'a.fs': FRAGMENT },
    { 'a.frag': FRAGMENT, 'a.vert': VERTEX },
    { 'one.glsl': FRAGMENT, 'two.glsl': VERTEX },
    { 'one.spv': await binary(VERTEX), 'two.spv': await binary(FRAGMENT) },
    { 'a.vert': VERTEX, 'a.spv': await binary(FRAGMENT) },
  ]) {
    expect(await Promise.all((await projectsIn(files)).map(stagesIn))).toEqual([PAIR]);
  }
  expect(await projectsIn({ 'a.fs': FRAGMENT, 'b.fs': FRAGMENT })).toHaveLength(2);
  expect(await projectsIn({ 'a.vert': VERTEX, 'b.vs': VERTEX })).toHaveLength(2);
});

test('a lone vertex shader can be given a fragment shader', async () => {
  for (const files of [{ 'a.vert': VERTEX }, { 'a.spv': await binary(VERTEX) }]) {
    const [alone] = await projectsIn(files);
    expect(await stagesIn(addFragmentShader(alone))).toEqual(PAIR);
  }
  const wgsl = newProject('@vertex fn main() -> @builtin(position) vec4f { return vec4f(1); }');
  const text = addFragmentShader(wgsl, 'wgsl').passes[0].code;
  const { reflection } = await askDirectly('summary', { sources: [{ name: 'a', text }] });
  expect(reflection.entryPoints.map(({ stage }) => stage)).toEqual(['vertex', 'fragment']);
});

test('compute.toys’ settings join their shader, and are refused alone or damaged', async () => {
  const settings = {
    uniforms: [{ name: 'Zoom', value: 0.25 }],
    textures: [{ img: '/textures/blank.png' }, { img: '/textures/font0.png' }],
    float32Enabled: true,
  };
  const json = (value) => new File([JSON.stringify(value)], 'toy.wgsl.json');
  const shader = new File(['fn main() {}'], 'toy.wgsl');
  expect(await readFiles(askDirectly, [json(settings), shader])).toMatchObject([
    {
      project: {
        uniforms: { Zoom: [0.25] },
        ranges: { Zoom: [0, 1] },
        defines: { FLOAT32_PASSES: '1' },
        passes: [
          { channels: [{ input: { kind: 'none' } }, { input: { texture: 'font' }, srgb: true }, null, null] },
        ],
      },
    },
  ]);
  await expect(readFiles(askDirectly, [json(settings)])).rejects.toThrow('together with their shader');
  await expect(readFiles(askDirectly, [shader, json({ ...settings, uniforms: [{}] })])).rejects.toThrow(
    'toy.wgsl.json: The settings are damaged at uniforms.0.name',
  );
});
