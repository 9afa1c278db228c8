import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { askDirectly } from '../../compiler/service';
import { newProject, setCode } from '../../project/edit';
import { FIRST_VIEW } from '../../project/model';
import { Player } from '../../render/player';
import { Workspace } from '../workspace/workspace';
import { findNumber, textAt } from './number-edits';
import { Tuner } from './tuner';

const toy = (body) => `/* é */ void mainImage(out vec4 c, vec2 p) { ${body} }`;

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

/** `$` in the template stands for the number. The player is kept from the GPU by never loading a scene. */
async function tuning(template, first, fields = {}) {
  const ask = vi.fn(askDirectly);
  const workspace = new Workspace({
    ask,
    createPlayer: (onStatus) => new Player(new EventTarget(), onStatus),
    warmUpDevice() {},
    sharpScale: 1,
  });
  workspace.tuner = new Tuner(workspace);
  workspace.open({ project: { ...newProject(template.replace('$', first)), ...fields }, view: FIRST_VIEW });
  await workspace.compile();

  /** Gives the kind of each compile that the edit causes before the pause, and the uniforms that are then fed. */
  async function type(number) {
    ask.mockClear();
    workspace.edit((project) => setCode(project, 'Image', template.replace('$', number)), 'typed');
    while (workspace.isTuning.value && vi.getTimerCount() === 0) await new Promise(setImmediate);
    const compiles = ask.mock.calls.map(([, request]) => (request.live ? 'live' : 'true'));
    if (!workspace.isTuning.value) await workspace.compile();
    return [compiles.join(), ...[...(workspace.live.value?.scene.numbers.values() ?? [])].flat()];
  }
  async function pause() {
    vi.runAllTimers();
    expect(workspace.isTuning.value).toBe(false);
    await workspace.compile();
  }
  return { workspace, ask, type, pause };
}

test.each([
  ['a = 0.5;', 'a = 0.57;', '0.57'],
  ['a = 0.5;', 'a = -0.5;', '-0.5'],
  ['a = -0.5;', 'a = 0.5;', '0.5'],
  ['#define A -1\n', '#define A 1\n', '1'],
  ['return -1e-3;', 'return -1e-;', '-1e-'],
  ['f(1, 11)', 'f(1, 1)', '1'],
  ['f(1, 2u)', 'f(1, )', ''],
  ['a-0.5', 'a-0.6', '0.6'],
  ['a-0.5', 'a--0.5', undefined],
  ['a -0.5', 'a 0.5', undefined],
  ['a + -0.5', 'a + 0.5', '0.5'],
  ['a - -0.5', 'a - 0.5', '0.5'],
  ['a++ -1', 'a++ 1', undefined],
  ['a-- -1', 'a-- 1', undefined],
  ['vec2 a;', 'vec3 a;', undefined],
  ['a = 0x10;', 'a = 0x11;', undefined],
  ['f(1, 2)', 'f(3, 4)', undefined],
  ['a = 1;', 'a = 1+;', undefined],
])('from %j to %j the number is %j', (old, code, text) => {
  const before = newProject(old);
  const after = setCode(before, 'Image', code);
  const place = findNumber(before, after);
  expect(place && textAt(place, after)).toBe(text);
});

test('only the first change compiles, a half-typed number waits, and the pause brings the true compile', async () => {
  const { workspace, type, pause } = await tuning(toy('c = vec4($);'), '0.5');
  expect(await type('-0.25')).toEqual(['live', 0.25]);
  expect([workspace.staleness.value, workspace.progress.value]).toEqual(['tuning', 'working']);
  // It was compiled with a minus before it.
  expect(await type('0.75')).toEqual(['', -0.75]);
  for (const begun of ['', '-', '-.', '2', '1e']) expect(await type(begun)).toEqual(['', -0.75]);
  expect(await type('2.')).toEqual(['', -2]);

  await pause();
  expect([workspace.live.value, workspace.staleness.value]).toEqual([undefined, undefined]);
  expect(workspace.running.value.project).toBe(workspace.project.value);
  expect(await type('-3.')).toEqual(['', 3]);
  expect(await type('-3. * p.x')).toEqual(['true']);
});

test('a number that has been left with another type is then changed as that', async () => {
  const { type, pause } = await tuning(toy('c = vec4($);'), '0.5');
  expect(await type('2')).toEqual(['']);
  await pause();
  expect(await type('3')).toEqual(['live', 3]);
});

test('an error keeps the last number that was drawn', async () => {
  const { workspace, type, pause } = await tuning(toy('c = vec4($);'), '0.5');
  await type('0.75');
  await type('-');
  await pause();
  expect([workspace.live.value, workspace.staleness.value]).toEqual([undefined, 'error']);
  expect(workspace.running.value.scene.passes[0].shader.wgsl).toContain('0.75');
});

test('so does a compile that fails', async () => {
  const { workspace, ask, type, pause } = await tuning(toy('c = vec4($);'), '0.5');
  await type('0.75');
  await type('-');
  ask.mockImplementation(async (name, request) => {
    if (request.sources[0].text.includes('(-)')) throw new Error('offline');
    return askDirectly(name, request);
  });
  await pause();
  expect([workspace.live.value, workspace.staleness.value]).toEqual([undefined, 'failure']);
  expect(workspace.running.value.scene.passes[0].shader.wgsl).toContain('0.75');
});

test('once the GPU has refused the code with the uniform, the number takes the ordinary way', async () => {
  const { workspace, type } = await tuning(toy('c = vec4($);'), '0.5');
  workspace.player.status = { ...workspace.player.status, problem: 'Too many uniform buffers.' };
  expect(await type('0.25')).toEqual(['live,true']);
  expect(await type('0.75')).toEqual(['true']);
});

test('a number of a loop waits for the pause where it comes to zero or changes its sign', async () => {
  const { type, pause } = await tuning(toy('for (float t = 0.0; t < 1.0; t += $) c += t;'), '0.5');
  expect(await type('0.')).toEqual(['live']);
  expect(await type('0.25')).toEqual(['', 0.25]);
  expect(await type('-0.25')).toEqual(['', 0.25]);
  await pause();
  expect(await type('-0.5')).toEqual(['', -0.5]);
});

test('SkSL checks each bound of a loop before it is drawn', async () => {
  const code = 'half4 main(float2 p) { float c = 0; for (int i = 0; i < $; i++) c += p.x; return half4(c); }';
  const { workspace, type } = await tuning(code, '2');
  expect(await type('3')).toEqual(['live', 3]);
  expect(await type('3000000')).toEqual(['live,true,true']);
  expect(workspace.staleness.value).toBe('error');
  expect(workspace.running.value.project.passes[0].code).toContain('i < 3;');
});

test('what only the compiler can work out takes a compile each time, of the same code', async () => {
  const { workspace, type } = await tuning(toy('c = vec4(sqrt($));'), '1.0');
  const code = () => workspace.live.value.scene.passes[0].shader.wgsl;
  expect(await type('4.0')).toEqual(['live', 4, 2]);
  const first = code();
  expect(await type('1.0')).toEqual(['live', 1, 1]);
  expect(code()).toBe(first);
});

test('a length, a comment, another type and fast math take the ordinary way', async () => {
  for (const template of [toy('float a[$]; c = vec4(a.length());'), toy('c = vec4(0); /* $ */')]) {
    const { type } = await tuning(template, '2');
    expect(await type('3')).toEqual(['live,true']);
    expect(await type('4')).toEqual(['true']);
  }
  const halving = toy('c = vec4($ / 2);');
  expect(await (await tuning(halving, '1')).type('1.')).toEqual(['true']);
  expect(await (await tuning(halving, '1', { fastMath: true })).type('3')).toEqual(['true']);
});
