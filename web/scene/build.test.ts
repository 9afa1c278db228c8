import { expect, test, vi } from 'vitest';
import { askDirectly } from '../compiler/service';
import { EXAMPLES } from '../examples/catalog';
import { addPass, channelOf, newProject, setChannel, setCode } from '../project/edit';
import { PASS_NAMES } from '../project/model';
import { TEMPLATES } from '../project/templates';
import { buildProject } from './build';

const withPasses = (...names) =>
  names.reduce(
    (project, name) => addPass(project, { name, code: TEMPLATES[name], channels: [] }),
    newProject(TEMPLATES.Image),
  );

test.each(EXAMPLES)('the example $id compiles without a warning', async ({ project, language }) => {
  const build = await buildProject(askDirectly, project);
  expect(build.diagnostics).toEqual([]);
  expect(build.passes.get('Image').summary.lang).toBe(language);
  expect(build.scene).toBeDefined();
});

test('every new tab compiles, and a frame draws buffers, then the cube, then the image', async () => {
  const build = await buildProject(
    askDirectly,
    withPasses(...PASS_NAMES.filter((name) => !/Vertex|Compute/.test(name)).reverse()),
  );
  expect(build.diagnostics).toEqual([]);
  const order = ['Buffer A', 'Buffer B', 'Buffer C', 'Buffer D', 'Cube A', 'Image', 'Sound'];
  expect(build.scene.passes.map(({ name }) => name)).toEqual(order);
  const passes = await build.scene.passesForWebGl();
  for (const { shader } of passes) expect(shader.webgl.glsl).toMatch(/^#version 300 es/);
});

test('only the pass that changed is compiled again', async () => {
  const project = withPasses('Buffer A', 'Buffer B');
  const first = await buildProject(askDirectly, project);
  const ask = vi.fn(askDirectly);
  await buildProject(ask, setCode(project, 'Buffer B', TEMPLATES.Image), first);
  expect(ask.mock.calls.map(([, { sources }]) => sources[0].name)).toEqual(['Buffer B']);
});

test('only the pass that changed is translated for WebGL2 again', async () => {
  const project = withPasses('Buffer A', 'Buffer B');
  const first = await buildProject(askDirectly, project);
  await first.scene.passesForWebGl();
  const ask = vi.fn(askDirectly);
  const second = await buildProject(ask, setCode(project, 'Buffer B', TEMPLATES.Image), first);
  await second.scene.passesForWebGl();
  const translated = ask.mock.calls.filter(([question]) => question === 'translate');
  expect(translated.map(([, { sources }]) => sources[0].name)).toEqual(['Buffer B']);
});

test('a fault in Common is reported once, in Common', async () => {
  const project = setCode(withPasses('Common', 'Buffer A'), 'Common', '\nfloat f() { return missing; }');
  const { diagnostics, scene } = await buildProject(askDirectly, project);
  expect(diagnostics).toMatchObject([{ location: { file: 'Common', start: { line: 2, column: 20 } } }]);
  expect(scene).toBeUndefined();
});

test('a channel has the type of its input, or else of its use', async () => {
  const project = newProject('void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, vec3(p, 1)); }');
  const dimension = async (project) => {
    const { bindings } = (await buildProject(askDirectly, project)).scene.passes[0].shader.reflection;
    return bindings.find(({ kind }) => kind === 'texture').dimension;
  };
  expect(await dimension(project)).toBe('cube');
  expect(
    await dimension(setChannel(project, 'Image', 1, channelOf({ kind: 'texture', texture: 'volume-gray' }))),
  ).toBe('3d');
});

test('a varying whose type differs between the stages is a located error', async () => {
  const fragment =
    '#version 300 es\nprecision highp float; in vec4 vUv; out vec4 c; void main() { c = vUv; }';
  const { diagnostics } = await buildProject(askDirectly, setCode(withPasses('Vertex'), 'Image', fragment));
  expect(diagnostics).toMatchObject([
    { message: expect.stringContaining('vUv'), location: { file: 'Vertex', start: { line: 7 } } },
  ]);
});
