// Changing a number: the picture follows with no compile and no pipeline, and is that of a fresh compile throughout.
import { createHash } from 'node:crypto';
import { expect, open, preview, project, reads, STILL, source, startEditing, test, toy } from './support';

/** Counts compiles and pipelines, and keeps the pause and the cursor's rest from coming until the test lets them. It runs in the page. */
function watch(): void {
  const counts = { compiles: 0, pipelines: 0 };
  const count = (prototype, method, note) => {
    const original = prototype[method];
    prototype[method] = function (...args) {
      note(...args);
      return original.apply(this, args);
    };
  };
  count(Worker.prototype, 'postMessage', ({ name }) => name === 'summary' && counts.compiles++);
  count(WebGL2RenderingContext.prototype, 'linkProgram', () => counts.pipelines++);
  for (const method of ['createRenderPipelineAsync', 'createComputePipelineAsync'])
    count(GPUDevice.prototype, method, () => counts.pipelines++);

  const held = new Map();
  const [PAUSE, REST] = [400, 180];
  const release = (wanted) => {
    const due = [...held].filter(([, { delay }]) => delay === wanted);
    for (const [timer] of due) held.delete(timer);
    for (const [, { work }] of due) work();
    return due.length > 0;
  };
  const { setTimeout: set, clearTimeout: clear } = window;
  Object.assign(window, {
    counts,
    setTimeout(work, delay) {
      const isHeld = delay === PAUSE || delay === REST;
      const timer = set(work, isHeld ? 1e9 : delay);
      if (isHeld) held.set(timer, { work, delay });
      return timer;
    },
    clearTimeout(timer) {
      held.delete(timer);
      clear(timer);
    },
    pause: () => release(PAUSE),
    rest: () => release(REST),
  });
}

const counts = (page) => page.evaluate(() => window.counts);
const stale = (page) => page.getByText('Stale');

async function pause(page) {
  await page.waitForFunction(() => window.pause());
  await expect(stale(page)).toBeHidden();
}

const picture = async (page) =>
  createHash('sha1')
    .update(await preview(page).screenshot())
    .digest('hex');

/** Opens the project with each of the numbers in turn, and gives the pictures. It leaves the last one open. */
async function freshPictures(page, projectWith, numbers, view) {
  const pictures = {};
  for (const number of numbers) {
    await open(page, { ...projectWith(number), title: number }, view);
    await expect(page.getByLabel('Title')).toHaveValue(number);
    await expect(page.getByText('compiled in')).toBeVisible();
    await expect(page.locator('.stage-opaque')).toBeVisible();
    await expect.poll(async () => Object.values(pictures).includes(await picture(page))).toBe(false);
    pictures[number] = await picture(page);
  }
  return pictures;
}

/** Types over the number, which ends the first line but for `after` characters. */
async function replace(page, old, text, after = 0) {
  const keys = ['ControlOrMeta+Home', 'End', ...Array(after).fill('ArrowLeft')];
  for (const key of [...keys, ...Array(old.length).fill('Shift+ArrowLeft')]) await source(page).press(key);
  await page.keyboard.type(text);
}

test.beforeEach(({ page }) => page.addInitScript(watch));

test('a number in Common reaches two passes, and buffers and controls carry on @chromium', async ({
  page,
}) => {
  const counting = toy('vec4(texelFetch(iChannel0, ivec2(at), 0).r + 0.1, SHIFT * uv.x, 0, 0)');
  const showing = toy(
    'vec4(texture(iChannel0, uv).rg + gain * HALF, uv.y + SHIFT, 1)',
    'uniform float gain;',
  );
  const projectWith = (number) =>
    project(
      {
        Common: [`#define SHIFT ${number}\nconst float HALF = SHIFT / 2.0;`],
        'Buffer A': [counting, reads('Buffer A')],
        Image: [showing, reads('Buffer A')],
      },
      { uniforms: { gain: [0.3] } },
    );
  const view = { tab: 'Common', output: 'wgsl', still: { ...STILL, frame: 4 } };
  const fresh = await freshPictures(page, projectWith, ['0.7', '0.75', '-.25', '0.5'], view);
  const shows = (number) => expect.poll(() => picture(page)).toBe(fresh[number]);
  await startEditing(page);

  await replace(page, '0.5', '0.7');
  await shows('0.7');
  await expect(stale(page)).toBeVisible();
  const afterFirst = await counts(page);
  await page.keyboard.type('5');
  await shows('0.75');
  await replace(page, '0.75', '-.25');
  await shows('-.25');
  expect(await counts(page)).toEqual(afterFirst);

  await pause(page);
  await expect(page.getByLabel('WGSL output')).toContainText('0.125');
  await expect.poll(async () => (await counts(page)).pipelines).toBe(afterFirst.pipelines + 2);
  // A frame of another level's code shows that the swap is behind it, and that it left the buffer as it was.
  await page.getByLabel('Optimization').selectOption('-O0');
  await expect.poll(async () => (await counts(page)).pipelines).toBe(afterFirst.pipelines + 4);
  await shows('-.25');

  // Each of these has run lately: the level, the same code with a comment, and the first live code.
  await page.getByLabel('Optimization').selectOption('-O2');
  await replace(page, '', ' // Tuned');
  await expect(source(page)).toContainText('-.25 // Tuned');
  await replace(page, '.25', '.', ' // Tuned'.length);
  await page.keyboard.press('Backspace');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('0.7');
  await shows('0.7');
  expect((await counts(page)).pipelines).toBe(afterFirst.pipelines + 4);
});

test('what is folded, what must be constant, and an error after a change @chromium', async ({ page }) => {
  const projectWith = (number) => project(toy('vec4(uv * cos(TURN), 0, 1)', `const float TURN = ${number};`));
  const fresh = await freshPictures(page, projectWith, ['0.9', '1.2', '0.1']);
  await startEditing(page);
  await replace(page, '1', '9', 1);
  await expect.poll(() => picture(page)).toBe(fresh['0.9']);
  const { pipelines } = await counts(page);
  await replace(page, '0.9', '1.2', 1);
  await expect.poll(() => picture(page)).toBe(fresh['1.2']);
  expect((await counts(page)).pipelines).toBe(pipelines);
  await page.keyboard.type(' mistake');
  await expect(stale(page)).toHaveAttribute('title', /has an error/);
  await expect.poll(async () => (await counts(page)).pipelines).toBe(pipelines + 1);
  expect(await picture(page)).toBe(fresh['1.2']);

  const sized = (number) =>
    project(toy('vec4(uv, 0.1 * float(a.length() + N), 1)', `#define N ${number}\nfloat a[N];`));
  const lengths = await freshPictures(page, sized, ['3', '2']);
  await replace(page, '2', '3');
  await expect.poll(() => picture(page)).toBe(lengths['3']);
  await expect(stale(page)).toBeHidden();
});

test('a number where the cursor or the pointer has rested needs no pipeline for its first change @webgpu @chromium', async ({
  page,
}) => {
  const projectWith = (number) =>
    project(toy('vec4(uv.x * A, uv.y * B, 0, 1)', `#define A ${number}\n#define B 0.75`));
  const fresh = await freshPictures(page, projectWith, ['-0.9', '0.9', '0.2']);
  await startEditing(page);
  const { compiles, pipelines } = await counts(page);
  const rest = async (times) => {
    await page.waitForFunction(() => window.rest());
    await expect
      .poll(() => counts(page))
      .toEqual({ compiles: compiles + times, pipelines: pipelines + times });
  };

  await page.keyboard.down('Alt');
  await source(page).getByText('0.75', { exact: true }).hover();
  await page.keyboard.up('Alt');
  await rest(1);
  await replace(page, '2', '');
  await rest(2);
  await expect(stale(page)).toBeHidden();
  expect(await picture(page)).toBe(fresh['0.2']);

  await page.keyboard.type('9');
  await expect.poll(() => picture(page)).toBe(fresh['0.9']);
  await replace(page, '0.9', '-0.9');
  await expect.poll(() => picture(page)).toBe(fresh['-0.9']);
  expect(await counts(page)).toEqual({ compiles: compiles + 2, pipelines: pipelines + 2 });
  await pause(page);
  expect(await picture(page)).toBe(fresh['-0.9']);
});

test('storage carries on through a change of a kernel and its swap @webgpu @chromium', async ({ page }) => {
  const projectWith = (number) =>
    project(`const BLUE = ${number};
      @group(0) @binding(0) var<storage, read_write> frames: u32;
      @group(0) @binding(1) var screen: texture_storage_2d<rgba8unorm, write>;
      @compute @workgroup_size(1) fn paint(@builtin(global_invocation_id) at: vec3u) {
        if (all(at.xy == vec2u(0))) { frames++; textureStore(screen, at.xy, vec4f(f32(frames) / 9, 0, BLUE, 1)); }
      }`);
  const fresh = await freshPictures(page, projectWith, ['0.8', '0.2'], { still: { ...STILL, frame: 4 } });
  await startEditing(page);
  const before = await counts(page);
  await replace(page, '2', '8', 1);
  await expect.poll(() => picture(page)).toBe(fresh['0.8']);
  await pause(page);
  await expect.poll(async () => (await counts(page)).pipelines).toBe(before.pipelines + 2);
  expect(await picture(page)).toBe(fresh['0.8']);
});

test('a drag crosses zero and comes back, and keeps an exponent and an unsigned number valid @chromium', async ({
  page,
}) => {
  await open(page, project(toy('vec4(A, B, C, 1)', '#define A 1. + 0.10\n#define B 1.50e-1\n#define C 7u')));
  await expect(page.getByText('compiled in')).toBeVisible();
  await startEditing(page);
  const drag = async (number, pixels) => {
    const { x, y } = await source(page).getByText(number, { exact: true }).boundingBox();
    await page.keyboard.down('Alt');
    await page.mouse.move(x + 5, y + 5);
    await page.mouse.down();
    await page.mouse.move(x + 5 + pixels, y + 5, { steps: 3 });
    await page.mouse.up();
    await page.keyboard.up('Alt');
  };
  const before = await counts(page);
  await drag('0.10', -80);
  await expect(source(page)).toContainText('1. + -0.10');
  await drag('0.10', 120);
  await expect(source(page)).toContainText('1. + 0.20');
  await pause(page);
  // One compile made the number a uniform, and one came at the pause.
  await expect.poll(async () => (await counts(page)).compiles).toBe(before.compiles + 2);

  await drag('1.50e-1', 40);
  await expect(source(page)).toContainText('B 1.60e-1');
  await drag('7u', -80);
  await expect(source(page)).toContainText('C 0u');
});
