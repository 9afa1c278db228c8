// Paused frames, controls, draws with a module's own vertex function, and compute with its settings.
import { readFileSync } from 'node:fs';
import {
  BLACK,
  BLUE,
  button,
  choose,
  colorAt,
  expect,
  GREEN,
  linkTo,
  open,
  pick,
  preview,
  project,
  RED,
  reads,
  STILL,
  shows,
  snapshot,
  storedIn,
  test,
  toy,
  type,
} from './support';

const FETCH = 'texelFetch(iChannel0, ivec2(at), 0)';
const pausedAt = (frame) => ({ still: { ...STILL, frame, time: frame / 60 } });

test('a paused link replays its buffers, which then stand still, or starts again and says so', async ({
  page,
}) => {
  const counting = (blue) =>
    toy(
      `iFrame == 0 ? vec4(0.2, 0, 0, 1) : vec4(${FETCH}.rg + vec2(0, rise), ${blue}, 1)`,
      'uniform float rise; // 0..1 = 0.04',
    );
  const counter = project({
    Image: [toy(FETCH), reads('Buffer A')],
    'Buffer A': [counting('0'), reads('Buffer A')],
  });
  await open(page, counter, { ...pausedAt(5), tab: 'Buffer A' });
  await shows(preview(page), [51, 51, 0]);
  await type(page, counting('1'));
  await shows(preview(page), [51, 51, 255]);
  await page.getByRole('slider', { name: 'rise' }).fill('0.24');
  await shows(preview(page), [51, 102, 255]);
  await button(page, 'Next frame').click();
  await shows(preview(page), [51, 163, 255]);
  await button(page, 'Share').click();
  await expect(page.getByRole('dialog')).toContainText('it replays 6 frames');

  await open(page, project(toy('vec4(1, 0, 0, 1)')), pausedAt(5000));
  await page.keyboard.press('Escape');
  await shows(preview(page), RED);
  await type(
    page,
    'precision highp float; uniform sampler2D backbuffer; void main() { gl_FragColor = vec4(texture2D(backbuffer, vec2(0)).b, 1, 0, 1); }',
  );
  await shows(preview(page), GREEN);
  await button(page, 'Share').click();
  await expect(page.getByRole('dialog')).toContainText('too many to replay');

  await page.goto(`frame.html${linkTo(counter, pausedAt(100_000))}`);
  await expect(page.getByRole('status')).toContainText('so it starts again');
  await button(page, 'Next frame').dispatchEvent('click');
  await expect(page.getByRole('status')).toBeHidden();
  await shows(preview(page), [51, 10, 0]);
});

test('a control shows its digits, can be reset, and follows a later comment', async ({ page }) => {
  const code = (first) => toy('vec4(0, size / 2000.0, 0, 1)', `uniform float size; // 0..2000 = ${first}`);
  await open(page, project(code(1234.5)));
  const box = page.getByLabel('size as a number');
  await expect(box).toHaveValue('1234.5');
  await page.getByRole('slider', { name: 'size' }).fill('400');
  await button(page, 'Reset size').click();
  await expect(box).toHaveValue('1234.5');
  await page.getByRole('slider', { name: 'size' }).fill('400');
  await shows(preview(page), [0, 51, 0]);
  await type(page, code(2000));
  await shows(preview(page), GREEN);
});

const TRIANGLE = `
  @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(array(vec2f(0, 0.8), vec2f(-0.8, -0.8), vec2f(0.8, -0.8))[i], 0, 1);
  }
  @fragment fn red() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }
  @fragment fn blue() -> @location(0) vec4f { return vec4f(0, 0, 1, 1); }`;
const CORNER = { x: 0.2, y: 0.3 };

test('an old link draws what it drew until the user asks, and then its entry points can be chosen', async ({
  page,
}) => {
  await page.goto(`./${linkTo(project(TRIANGLE), {}, 1)}`);
  await shows(preview(page), RED, CORNER);
  await button(page, 'Use today’s').click();
  await shows(preview(page), BLACK, CORNER);
  await shows(preview(page), RED);
  await button(page, 'Run settings').click();
  await page.getByRole('combobox', { name: 'Fragment function' }).selectOption('blue');
  await button(page, 'Close').click();
  await shows(preview(page), BLUE);
  await button(page, 'Share').click();
  await expect(page).toHaveURL(/#v2/);
  expect(storedIn(page.url()).project.passes[0].drawing).toEqual({ fragment: 'blue' });
});

test('the link of version 2 runs its kernel from a file, swaps, draws and plots', async ({ page }) => {
  await page.goto(`./#${readFileSync('web/project/fixtures/v2.link', 'utf8')}`);
  await expect(page.getByRole('figure')).toHaveText('next: 0 to 0.8');
  await button(page, 'Show the buffers').click();
  await shows(preview(page), [0, 204, 0]);
  await page.getByRole('slider', { name: 'gain' }).fill('1');
  await shows(preview(page), [0, 102, 0]);
});

test('a buffer is given a length, a start and a partner, and its table has pages', async ({ page }) => {
  const code = `
    @group(0) @binding(0) var<storage> before: array<u32>;
    @group(0) @binding(1) var<storage, read_write> after: array<u32>;
    @compute @workgroup_size(50) fn double(@builtin(global_invocation_id) id: vec3u) {
      if id.x < arrayLength(&after) { after[id.x] = 2 * before[id.x]; }
    }`;
  await open(page, project(code));
  await button(page, 'Run settings').click();
  const before = page.getByRole('group', { name: 'Buffer before' });
  await before.getByLabel('Length').fill('1000');
  await before.getByLabel('Length').press('Enter');
  await before.getByRole('combobox', { name: 'Starts from' }).selectOption('ramp');
  await before.getByRole('combobox', { name: 'Swaps with' }).selectOption('after');
  await button(page, 'Close').click();
  await page.getByLabel('First row of after').fill('999');
  await page.getByLabel('First row of after').press('Enter');
  const cells = page.getByRole('table', { name: 'after' }).getByRole('cell');
  await expect(cells).toHaveText(['1998']);
  await button(page, 'Next frame').click();
  await expect(cells).toHaveText(['3996']);

  await button(page, 'Run settings').click();
  await before.getByRole('combobox', { name: 'Starts from' }).selectOption('file');
  await pick(page, () => button(page, 'Choose a file').click(), ['three.txt', '5 6 7']);
  await expect(before.getByLabel('Length')).toHaveValue('3');
  await button(page, 'Close').click();
  await expect(cells).toHaveText(['28']);
});

test('textures that no channel can feed get stand-ins', async ({ page }) => {
  await page.goto('/pages/embed.html');
  const code = `
    @group(0) @binding(0) var depths: texture_depth_2d;
    @group(0) @binding(1) var compare: sampler_comparison;
    @group(0) @binding(2) var labels: texture_2d<u32>;
    @group(0) @binding(3) var layers: texture_2d_array<f32>;
    @group(0) @binding(4) var stored: texture_storage_2d<rgba8unorm, read>;
    @fragment fn paint() -> @location(0) vec4f {
      let isNear = textureSampleCompare(depths, compare, vec2f(0.5), 0.5) < textureSampleCompare(depths, compare, vec2f(0), 0.5);
      let areFilled = textureLoad(labels, vec2(0), 0).r > 0 && textureLoad(layers, vec2(0), 0, 0).r > 0 && textureLoad(stored, vec2(0)).r > 0;
      return vec4f(0, f32(isNear), f32(areFilled), 1);
    }`;
  expect(colorAt(await snapshot(page, project(code)))).toEqual([0, 255, 255]);
});

test('overrides take their stand-ins and settings, and an external texture its channel', async ({ page }) => {
  await page.goto('/pages/embed.html');
  const code = `
    override side = 1;
    override half_side = side / 2;
    @id(7) override unset: f32;
    @group(0) @binding(0) var picture: texture_storage_2d<rgba8unorm, write>;
    @group(0) @binding(1) var video: texture_external;
    @compute @workgroup_size(half_side, side) fn paint(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
      textureStore(picture, id.xy, vec4f(unset, f32(all(groups == vec3(4, 2, 1))), ceil(textureLoad(video, id.xy).b), 1));
    }`;
  const image = await snapshot(page, project(code, { overrides: { side: 8 } }));
  expect(colorAt(image, 0.99, 0.99)).toEqual([255, 255, 255]);
});

test('a WGSL project has Common, and a buffer that reads itself through a channel', async ({ page }) => {
  await open(page, project(TRIANGLE));
  await shows(preview(page), RED);
  await choose(page, 'Add a tab', 'Common');
  await type(page, 'fn dim(color: vec4f) -> vec4f { return 0.2 * color; }');
  await page.getByRole('tab', { name: 'Image' }).click();
  await type(page, TRIANGLE.replace('vec4f(1, 0, 0, 1)', 'dim(vec4f(1))'));
  await shows(preview(page), [51, 51, 51]);

  const reading = (color) => `@group(0) @binding(0) var last: texture_2d<f32>;
    @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(last, vec2u(at.xy), 0) + ${color}; }`;
  const passes = {
    Image: [reading('0'), reads('Buffer A')],
    'Buffer A': [reading('vec4f(0, 0.2, f32(at.y < 8), 0)'), reads('Buffer A')],
  };
  await page.goto('/pages/embed.html');
  const image = await snapshot(page, project(passes, { language: 'wgsl' }), { frames: 3 });
  expect([colorAt(image, 0, 0), colorAt(image, 0, 0.9)]).toEqual([
    [0, 153, 255],
    [0, 153, 0],
  ]);
});
