import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { askDirectly } from '../compiler/service';
import { asSources, newProject } from './edit';
import { readIncluded } from './included';
import { readProjects, unpacked } from './opening';

const toy = (...paths) => `${including(...paths)}void mainImage(out vec4 c, vec2 p) { c = vec4(TINT); }`;
const including = (...paths) => paths.map((path) => `#include "${path}"\n`).join('');
const TINT = '#pragma once\n#define TINT 0.375\n';
const VERTEX = 'attribute vec4 at; void main() { gl_Position = at; }';
const FRAGMENT = 'void main() { gl_FragColor = vec4(TINT); }';

const filesOf = (contents) => Object.entries(contents).map(([name, content]) => new File([content], name));
const opened = async (contents) =>
  (await readProjects(askDirectly, await unpacked(filesOf(contents)))).map(({ project }) => project);
const outline = ({ title, passes, files = [] }) => [
  title,
  ...[...passes.slice(1), ...files].map(({ name }) => name),
];
const zipOf = (contents) =>
  zipSync(Object.fromEntries(Object.entries(contents).map(([name, text]) => [name, Buffer.from(text)])));

async function wgslOf({ passes, files, language: lang }) {
  const request = { sources: asSources(passes.slice(0, 1)), files: asSources(files), options: { lang } };
  const { wgsl, diagnostics } = await askDirectly('summary', request);
  expect(diagnostics).toEqual([]);
  return wgsl;
}

test('a folder’s shader takes what it includes, from wherever in the folder, and nothing else', async () => {
  const folder = {
    'sky/README.md': 'Call main() first.',
    'sky/package.json': '{ "name": "sky" }',
    'sky/shaders/main.frag': toy('../lib/a.glsl', 'b.glsl'),
    'sky/lib/a.glsl': `/* void main() {} */\n${including('deep/tint.h')}`,
    'sky/lib/deep/tint.h': Buffer.from(`\ufeff${TINT.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'sky/lib/unused.glsl': 'float unused;',
    'sky/include/B.glsl': including('lib/deep/tint.h'),
  };
  const names = ['shaders/main.frag', '../include/B.glsl', '../lib/a.glsl', '../lib/deep/tint.h'];
  for (const given of [folder, { 'any.zip': zipOf({ ...folder, '__MACOSX/sky/._main.frag': '\0' }) }]) {
    const projects = await opened(given);
    expect(projects.map(outline)).toEqual([names]);
    expect(projects[0].files[2].code).toBe(TINT);
    expect(await wgslOf(projects[0])).toContain('0.375');
  }
});

test('each shader of a folder is a project, and pairs stay together', async () => {
  const projects = await opened({
    'set/tint.glsl': TINT,
    'set/mesh.vert': including('other.glsl') + VERTEX,
    'set/mesh.frag': including('tint.glsl') + FRAGMENT,
    'set/mesh.frag.spv': 'built',
    'set/other.glsl': '',
    'set/base.glsl': toy(),
    'set/variant.glsl': including('tint.glsl', 'base.glsl'),
    'set/more/toy.glsl': toy('../tint.glsl'),
  });
  expect(projects.map(outline)).toEqual([
    ['mesh.frag', 'Vertex', 'other.glsl', 'tint.glsl'],
    ['variant.glsl', 'base.glsl', 'tint.glsl'],
    ['more/toy.glsl', '../tint.glsl'],
  ]);
  expect(await wgslOf(projects[1])).toContain('0.375');
});

test('loose files take the paths by which they are included, in any order', async () => {
  const projects = await opened({
    'spare.glsl': 'float spare;',
    'tint.glsl': TINT,
    'a.glsl': including('../colours/tint.glsl'),
    'main.glsl': toy('lib/a.glsl'),
  });
  expect(projects.map(outline)).toEqual([['main.glsl', 'colours/tint.glsl', 'lib/a.glsl', 'spare.glsl']]);
  expect(await wgslOf(projects[0])).toContain('0.375');
});

test('a loose file is not taken for a library’s file of the same name', async () => {
  const wrapper = await opened({ 'noise.glsl': toy('kit/noise.glsl') });
  expect(wrapper.map(outline)).toEqual([['noise.glsl']]);
  const both = await opened({ 'main.glsl': toy('kit/tint.glsl', 'tint.glsl'), 'tint.glsl': TINT });
  expect(both.map(outline)).toEqual([['main.glsl', 'tint.glsl']]);
});

test('an HLSL pair with a shared header is one project', async () => {
  const projects = await opened({
    'a.hlsl': `${including('Shared.hlsli')}Out VSMain(float4 at : POSITION) { Out o; o.at = at; return o; }`,
    'b.hlsl': `${including('shared.hlsli')}float4 PSMain(Out o) : SV_Target { return o.at; }`,
    'Shared.hlsli': 'struct Out { float4 at : SV_Position; };',
  });
  expect(projects.map(outline)).toEqual([['b.hlsl', 'Vertex', 'Shared.hlsli']]);
});

test('in a folder, HLSL is known by its semantics, whatever its entry point is called', async () => {
  const struct = 'struct Out { float4 at : SV_Position; };';
  const projects = await opened({
    'a/sky.vsh': `${struct} Out place() { return (Out)0; }`,
    'a/b.hlsli': struct,
    'a/more/c.glsl': toy(),
  });
  expect(projects.map(({ title }) => title)).toEqual(['sky.vsh', 'more/c.glsl']);
});

test('files that only include each other still open', async () => {
  const projects = await opened({ 'a.glsl': including('b.glsl'), 'b.glsl': including('a.glsl') });
  expect(projects.map(({ title }) => title)).toEqual(['a.glsl', 'b.glsl']);
});

test('a library’s folder supplies an open project with only what it lacks', async () => {
  const offered = filesOf({
    'kit/a/one.glsl': including('../two.glsl'),
    'kit/two.glsl': '',
    'kit/three.glsl': '',
  });
  const { files } = await readIncluded(newProject(toy('kit/a/one.glsl')), offered);
  expect(files.map(({ name }) => name)).toEqual(['kit/a/one.glsl', 'kit/two.glsl']);
});

test('a zip that is damaged or too large is refused in words, and one without a folder opens', async () => {
  const zip = zipOf({ 'main.glsl': toy('lib/tint.glsl'), 'lib\\tint.glsl': TINT });
  expect((await opened({ 'a.zip': zip })).map(outline)).toEqual([['main.glsl', 'lib/tint.glsl']]);
  await expect(opened({ 'a.zip': zip.subarray(0, 60) })).rejects.toThrow('a.zip: This zip is damaged');
  await expect(opened({ 'a.zip': zipOf({ 'a.glsl': ' '.repeat(33 << 20) }) })).rejects.toThrow('32 MiB');
  expect(await opened({ 'a.zip': zipOf({ 'notes.txt': 'Nothing here.' }) })).toEqual([]);
});
