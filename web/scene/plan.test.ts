import { expect, test } from 'vitest';
import { askDirectly } from '../compiler/service';
import { toBase64 } from '../project/base64';
import { addPass, newProject } from '../project/edit';
import { COMPUTE_NAMES, PASS_NAMES } from '../project/model';
import { setBuffer, setDrawing, setKernel, setKernelOrder, setSwap } from '../project/running';
import { templateFor } from '../project/templates';
import { columnsOf } from '../render/core/columns';
import { firstContents, lengthIn } from '../render/core/contents';
import { buildProject } from './build';
import { attributeFor } from './drawing';

const wgsl = (code, fields = {}) => newProject(code, { language: 'wgsl', ...fields });

async function sceneOf(project) {
  const { scene, diagnostics } = await buildProject(askDirectly, project);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return scene;
}

const imageOf = async (project) => (await sceneOf(project)).passes.at(-1);

test.each([
  ['aVertexPosition', 'position'],
  ['a_vertex', 'position'],
  ['inPos', 'position'],
  ['aVertexNormal', 'normal'],
  ['aTextureCoord', 'uv'],
  ['a_texcoord0', 'uv'],
  ['inUV', 'uv'],
  ['aVertexColor', 'rainbow'],
])('the attribute %s gets the %s', (name, attribute) => {
  expect(attributeFor({ name, type: 'vec3' })).toBe(attribute);
});

test('a vertex shader with no camera gets a quad, but an old project keeps its sphere and attributes', async () => {
  const drawOf = async (position, fields) => {
    const code = `attribute vec4 aVertexPosition; uniform mat4 mvp; void main() { gl_Position = ${position}; }`;
    const project = newProject('void main() { gl_FragColor = vec4(1); }', fields);
    return (await imageOf(addPass(project, { name: 'Vertex', code, channels: [] }))).draw;
  };
  expect(await drawOf('aVertexPosition')).toMatchObject({ mesh: 'quad', attributes: ['position'] });
  expect(await drawOf('mvp * aVertexPosition')).toMatchObject({ mesh: 'sphere' });
  expect(await drawOf('aVertexPosition', { legacy: true })).toMatchObject({
    mesh: 'sphere',
    attributes: ['uv'],
  });
});

const PIPELINES = `
  @group(0) @binding(0) var<storage> places: array<vec2f>;
  struct Out { @builtin(position) position: vec4f, @location(0) shade: f32 }
  @vertex fn strip(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(array(0.0, 1, 2, 3)[i]);
  }
  @vertex fn sprites(@builtin(vertex_index) i: u32, @builtin(instance_index) n: u32) -> Out {
    return Out(vec4f(places[n] + array(0.0, 1, 2, 3, 4, 5)[i], 0, 1), 1);
  }
  @fragment fn white() -> @location(0) vec4f { return vec4f(1); }
  @fragment fn shaded(in: Out) -> @location(0) vec4f { return vec4f(in.shade); }`;

test.each([0, 2])('at -O%i, the counts and the topology follow the chosen entry points', async (opt) => {
  const project = wgsl(PIPELINES, { opt });
  expect(await imageOf(project)).toMatchObject({
    shader: { entry: 'white' },
    vertex: { entry: 'strip', reflection: { bindings: [] } },
    draw: { vertices: 4, instances: 1, topology: 'triangle-strip' },
  });
  const shaded = setBuffer(setDrawing(project, 'Image', { fragment: 'shaded' }), 'places', { length: 7 });
  expect(await imageOf(shaded)).toMatchObject({
    vertex: { entry: 'sprites' },
    draw: { vertices: 6, instances: 7, topology: 'triangle-list' },
  });
  const chosen = { vertices: 2, instances: 3, topology: 'line-list' };
  expect((await imageOf(setDrawing(shaded, 'Image', chosen))).draw).toMatchObject(chosen);
  expect((await imageOf(setDrawing(project, 'Image', { vertex: '' }))).vertex).toBeUndefined();
  expect((await imageOf({ ...project, legacy: true })).vertex).toBeUndefined();
});

const KERNELS = `
  struct Dot { place: vec2f, kind: u32 }
  struct Dots { count: u32, dots: array<Dot> }
  @group(0) @binding(0) var<storage> before: Dots;
  @group(0) @binding(1) var<storage, read_write> after: Dots;
  @compute @workgroup_size(8) fn init() { after.count = 1; }
  @compute @workgroup_size(8) fn copy(@builtin(workgroup_id) id: vec3u) { after.dots[id.x] = before.dots[id.x]; }`;

test('kernels run in the chosen order, over their longest array, and a swapped pair has one length', async () => {
  const project = setSwap(setBuffer(wgsl(KERNELS), 'before', { length: 10 }), 'before', 'after');
  const { store, passes } = await sceneOf(project);
  expect(store.swaps).toEqual([['before', 'after']]);
  expect(store.buffers.map(({ binding, bytes, start }) => [binding.name, bytes, start]).sort()).toEqual([
    ['after', 168, 'zeros'],
    ['before', 168, 'random'],
  ]);
  expect(passes[0].kernels).toMatchObject([
    { name: 'init', runs: 'once', dispatch: [8, 1, 1] },
    { name: 'copy', runs: 'each frame', dispatch: [10, 1, 1] },
  ]);
  const changed = setKernel(setKernelOrder(project, 'Image', ['copy']), 'Image', 'init', { runs: 'never' });
  expect(
    (await imageOf(setBuffer(changed, 'after', { start: 'kernel', kernel: 'copy' }))).kernels,
  ).toMatchObject([
    { name: 'copy', runs: 'once' },
    { name: 'init', runs: 'never' },
  ]);
});

test('an old project runs its first kernel 256 times in each frame, on zeros', async () => {
  const { store, passes } = await sceneOf(wgsl(KERNELS, { legacy: true }));
  expect(passes[0].kernels).toMatchObject([{ name: 'init', runs: 'each frame', dispatch: [256, 1, 1] }]);
  expect(store.buffers.map(({ start }) => start)).toEqual(['zeros', 'zeros']);
});

test('a buffer starts from a ramp, from random numbers in a range, or from a file', async () => {
  const { store } = await sceneOf(setBuffer(wgsl(KERNELS), 'before', { length: 2 }));
  const plan = store.buffers.find(({ binding }) => binding.name === 'before');
  const file = (name, bytes) => ({ id: '1', name, type: '', base64: toBase64(bytes) });
  const dots = (settings, ...media) => {
    const view = new DataView(firstContents({ ...plan, ...settings }, media).buffer);
    return [8, 24].map((at) => [
      view.getFloat32(at, true),
      view.getFloat32(at + 4, true),
      view.getUint32(at + 8, true),
    ]);
  };
  expect(columnsOf(plan).map(({ name, rows }) => `${name} ${rows}`)).toEqual([
    'count 1',
    'dots[].place 2',
    'dots[].kind 2',
  ]);
  expect(dots({ start: 'ramp' })).toEqual([
    [0, 0, 0],
    [1, 1, 1],
  ]);

  const random = dots({ start: 'random', range: [5, 9] }).flat();
  expect(random.every((value) => value >= 5 && value <= 9)).toBe(true);
  expect(new Set(random).size).toBeGreaterThan(4);
  expect(dots({ start: 'random', range: [5, 9] }).flat()).toEqual(random);

  const table = file('dots.csv', new TextEncoder().encode('x1,y1,kind\n0.5,-1,7\n2,3e1,8\n'));
  expect(lengthIn(table, plan)).toBe(2);
  expect(dots({ start: 'file', file: '1' }, table)).toEqual([
    [0.5, -1, 7],
    [2, 30, 8],
  ]);
  const bytes = file('dots.bin', new Uint8Array(Float32Array.of(0, 0, 4, 5).buffer));
  expect(dots({ start: 'file', file: '1' }, bytes)).toEqual([
    [4, 5, 0],
    [0, 0, 0],
  ]);
  expect(() => dots({ start: 'file', file: '1' })).toThrow('not in this link');
});

test.each(['wgsl', 'glsl'])(
  'every tab that a %s project offers compiles, and kernels come first',
  async (language) => {
    const image =
      language === 'wgsl' ? templateFor('Buffer A', language) : 'void main() { gl_FragColor = vec4(1); }';
    let project = newProject(image, { language });
    for (const name of PASS_NAMES) {
      const code = templateFor(name, language);
      if (code !== undefined) project = addPass(project, { name, code, channels: [] });
    }
    const { passes, store } = await sceneOf(project);
    expect(passes.slice(0, 4).map(({ name }) => name)).toEqual(COMPUTE_NAMES);
    expect(store.buffers).toHaveLength(1);
  },
);

test.each(['', ', @location(2) uv: vec2f'])(
  'a vertex function alone gets a fragment shader (%s)',
  async (output) => {
    const code = `struct Out { @builtin(position) position: vec4f${output} } @vertex fn corner() -> Out { return Out(); }`;
    const { vertex, shader } = await imageOf(wgsl(code));
    expect(vertex.entry).toBe('corner');
    expect(shader.reflection.entryPoints).toMatchObject([
      { stage: 'fragment', inputs: output ? [{ location: 2 }] : [] },
    ]);
  },
);
