import { expect, onTestFinished, test, vi } from 'vitest';
import { askDirectly } from '../../compiler/service';
import { addPass, newProject, setCode, setLevel, setUniform } from '../../project/edit';
import { FIRST_VIEW } from '../../project/model';
import { TEMPLATES } from '../../project/templates';
import { FIRST_ORBIT } from '../../render/core/camera';
import { Player } from '../../render/player';
import { CompileError } from '../../scene/build';
import { Workspace } from './workspace';

const toy = (color) => `void mainImage(out vec4 c, vec2 p) { c = ${color}; }`;
const RED = toy('vec4(1, 0, 0, 1)');
const GREEN = toy('vec4(0, 1, 0, 1)');
const BLUE = toy('vec4(0, 0, 1, 1)');
const BROKEN = toy('missing');
const STILL = {
  time: 2,
  frame: 120,
  mouse: [0, 0, 0, 0],
  pointer: [0, 0],
  orbit: FIRST_ORBIT,
  width: 32,
  height: 18,
};

/** The real compiler and the real player, which is kept from the GPU by never loading a scene. */
function setUp() {
  const ask = vi.fn(askDirectly);
  const workspace = new Workspace({
    ask,
    createPlayer: (onStatus) => new Player(new EventTarget(), onStatus),
    warmUpDevice() {},
    sharpScale: 2,
  });
  const show = vi.spyOn(workspace.player, 'show').mockResolvedValue();
  onTestFinished(workspace.connect());
  return {
    workspace,
    ask,
    compiledTexts: () => ask.mock.calls.map(([, request]) => request.sources.at(-1).text),
    lastScene: () => show.mock.lastCall[0],
  };
}

async function opened(project) {
  const parts = setUp();
  parts.workspace.open({ project, view: FIRST_VIEW });
  await parts.workspace.compile();
  parts.ask.mockClear();
  return parts;
}

function type(workspace, code) {
  workspace.edit((project) => setCode(project, 'Image', code), 'typed');
}

const shownText = (workspace) => workspace.compiled.value.request.sources.at(-1).text;

test('an opened project is compiled, with plain line breaks, and handed to the player', async () => {
  const { workspace, lastScene } = await opened(newProject(`// a\r\n// b\r${RED}`));
  expect(shownText(workspace)).toBe(`// a\n// b\n${RED}`);
  expect(workspace.language.value).toBe('shadertoy');
  expect(lastScene().passes[0].shader.wgsl).toContain('@fragment');
});

test('after an error the picture and the outputs stay, and are marked stale', async () => {
  const { workspace, lastScene } = await opened(newProject(RED));
  const scene = lastScene();
  type(workspace, BROKEN);
  await expect(workspace.finished()).rejects.toThrow(CompileError);
  expect(lastScene()).toBe(scene);
  expect(shownText(workspace)).toBe(RED);
  expect(workspace.isStale.value).toBe(true);

  type(workspace, GREEN);
  expect(await workspace.finished()).toBe(lastScene());
  expect(lastScene()).not.toBe(scene);
  expect(workspace.isStale.value).toBe(false);
});

test('a valid shader that WebGPU cannot take clears the picture', async () => {
  const { workspace, lastScene } = await opened(newProject(RED));
  const geometry =
    '#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }';
  workspace.edit(() => newProject(geometry, { stage: 'geometry' }));
  await workspace.compile();
  expect(shownText(workspace)).toBe(geometry);
  expect(lastScene()).toBeUndefined();
});

test('of the edits made during a compile, only the last is compiled', async () => {
  const { workspace, compiledTexts } = await opened(newProject(RED));
  for (const code of [GREEN, BROKEN, BLUE]) type(workspace, code);
  await workspace.compile();
  expect(compiledTexts()).toEqual([GREEN, BLUE]);
});

test('a compile is dropped if another document is opened meanwhile', async () => {
  const { workspace, lastScene } = await opened(newProject(RED));
  type(workspace, GREEN);
  workspace.open({ project: newProject(BROKEN), view: FIRST_VIEW });
  await workspace.compile();
  expect(workspace.compiled.value).toBeUndefined();
  expect(lastScene()).toBeUndefined();
});

test('a new title or a moved slider starts no compile', async () => {
  const { workspace } = await opened(newProject(`uniform float gain; // 0..4 = 1\n${toy('vec4(gain)')}`));
  const compile = vi.spyOn(workspace, 'compile');
  const setUniforms = vi.spyOn(workspace.player, 'setUniforms');
  workspace.edit((project) => ({ ...setUniform(project, 'gain', [3]), title: 'Bright' }));
  expect(compile).not.toHaveBeenCalled();
  expect(setUniforms).toHaveBeenLastCalledWith(new Map([['gain', [3]]]));
});

test('with compiling as you type off, typing waits and a choice does not', async () => {
  const { workspace, compiledTexts } = await opened(newProject(RED));
  workspace.compilesAsYouType.value = false;
  type(workspace, GREEN);
  expect(compiledTexts()).toEqual([]);
  workspace.edit((project) => setLevel(project, 0));
  expect(compiledTexts()).toEqual([GREEN]);
});

test('a document opened without compiling is compiled on play', () => {
  const { workspace, compiledTexts } = setUp();
  workspace.open({ project: newProject(RED), view: FIRST_VIEW }, false);
  expect(compiledTexts()).toEqual([]);
  workspace.play();
  expect(compiledTexts()).toEqual([RED]);
});

test('a failure of the compiler is kept until a compile succeeds', async () => {
  const { workspace, ask } = await opened(newProject(RED));
  ask.mockRejectedValue(new Error('crashed'));
  type(workspace, GREEN);
  await expect(workspace.finished()).rejects.toThrow('crashed');
  expect(workspace.progress.value).toBe('stopped');

  ask.mockImplementation(askDirectly);
  await workspace.compile();
  expect(workspace.failure.value).toBeUndefined();
});

test('progress waits for the first frame, unless the preview is off the screen', async () => {
  const { workspace, lastScene } = await opened(newProject(RED));
  expect(workspace.progress.value).toBe('working');
  workspace.isOnScreen.value = false;
  expect(workspace.progress.value).toBe('settled');
  workspace.isOnScreen.value = true;
  workspace.status.value = { ...workspace.status.value, shown: lastScene() };
  expect(workspace.progress.value).toBe('settled');
});

test('while Common is open, the outputs stay with the pass before', async () => {
  let project = newProject(RED);
  project = addPass(project, { name: 'Buffer A', code: GREEN, channels: [] });
  project = addPass(project, { name: 'Common', code: TEMPLATES.Common, channels: [] });
  const { workspace } = await opened(project);
  for (const tab of ['Buffer A', 'Common']) {
    workspace.goTo({ tab, line: 1 });
    expect(workspace.tab.value).toBe(tab);
    expect(shownText(workspace)).toBe(GREEN);
  }
});

test('a still pauses the preview at its own size, and is part of the document until play', () => {
  const { workspace } = setUp();
  workspace.open({ project: newProject(RED), view: { ...FIRST_VIEW, still: STILL } }, false);
  expect(workspace.resolution.value).toEqual({ width: 32, height: 18 });
  workspace.player.resize(STILL);
  expect(workspace.document.view.still).toEqual(STILL);
  workspace.player.play();
  expect(workspace.document.view.still).toBeUndefined();

  workspace.open({ project: newProject(GREEN), view: FIRST_VIEW }, false);
  expect(workspace.resolution.value).toBe(2);
});

test('while other work has the GPU a new scene waits, even if that work fails', async () => {
  const { workspace, lastScene } = await opened(newProject(RED));
  const before = lastScene();
  const work = workspace.alone(async () => {
    type(workspace, GREEN);
    await workspace.compile();
    expect(lastScene()).toBe(before);
    throw new Error('no room');
  });
  await expect(work).rejects.toThrow('no room');
  expect(lastScene()).toBe(workspace.running.value.scene);
  expect(lastScene()).not.toBe(before);
});
