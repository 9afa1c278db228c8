// Shaders that were written for a host, opened as they are.
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import {
  BLUE,
  button,
  choose,
  colorAt,
  downloaded,
  expect,
  GREEN,
  linkTo,
  near,
  open,
  pick,
  preview,
  project,
  RED,
  shows,
  snapshot,
  source,
  startEditing,
  TWO_ROWS_PNG,
  test,
  toy,
  type,
} from './support';

const painting = (color) => `
  @compute @workgroup_size(8, 8) fn paint(@builtin(global_invocation_id) id: uint3) {
    textureStore(screen, id.xy, float4(${color}, 1));
  }`;

test('directives, pass textures and includes compute what the site’s do', async ({ page }) => {
  await page.goto('/pages/embed.html');
  const code = `#include <string>
    #include "Dave_Hoskins/hash"
    #define noise_simplex_2d_hash hash22
    #include "iq/noise_simplex_2d"
    #define noise_simplex_3d_hash hash33
    #include "nikat/noise_simplex_3d"
    #define SCAN_TYPE uint
    #define SCAN_WORKGROUP_SIZE 8
    #include "davidar/scan"
    #storage sums array<uint>

    #dispatch_once sum
    #workgroup_count sum 1 1 1
    @compute @workgroup_size(8) fn sum(@builtin(local_invocation_index) lane: uint) {
      sums[lane] += scan_pass(lane, lane);
    }

    #dispatch_count count 3
    @compute @workgroup_size(8, 8) fn count(@builtin(global_invocation_id) id: uint3) {
      passStore(2, int2(id.xy), passLoad(2, int2(id.xy), 0) + float(dispatch.id));
    }

    // Noise has a range, and no jumps between its cells.
    fn isNoisy() -> bool {
      var most = float2(0);
      var jump = float2(0);
      var last = float2(0);
      for (var i = 0.0; i < 1000.0; i += 1.0) {
        let p = i * float3(0.003, 0.005, -0.007);
        let value = float2(noise_simplex_2d(p.xy), noise_simplex_3d(p));
        most = max(most, abs(value));
        jump = max(jump, abs(value - last));
        last = value;
      }
      return all(most > float2(0.3)) && all(most < float2(1.3)) && all(jump < float2(0.08));
    }

    fn verdicts() -> bool3 {
      let text = "-120";
      let number = itoa(-120);
      let isSpelled = number.len == text.len && number.chars[0] == text.chars[0] && number.chars[3] == text.chars[3];
      let isCounted = sums[7] == 28 && passSampleLevelBilinearRepeat(2, float2(0), 0).x == 6 && time.frame == 1;
      return bool3(isSpelled, isCounted, isNoisy());
    }
    ${painting('0.5 * float3(verdicts())')}`;
  // Half of linear light is 188 in sRGB.
  expect(colorAt(await snapshot(page, project(code), { width: 8, height: 8, frames: 2 }))).toEqual(
    near([188, 188, 188], 1),
  );
});

test('the element opens a shader with its settings and a picture, and fetches no texture', async ({
  page,
}) => {
  const settings = {
    uniforms: [{ name: 'time', value: 4, minRange: 0, maxRange: 8 }],
    textures: [{ img: '/textures/far.jpg' }],
  };
  const files = {
    'toy.wgsl': painting('textureLoad(channel0, vec2(0), 0).r, custom.time / 4, 0'),
    'toy.wgsl.json': JSON.stringify(settings),
    'rows.png': TWO_ROWS_PNG,
  };
  const asked = [];
  await page.goto('/pages/embed.html');
  await page.route(/\/(toys|textures)\//, (route) => {
    const name = route.request().url().split('/').at(-1);
    asked.push(name);
    return route.fulfill({
      body: files[name],
      contentType: name.endsWith('.png') ? 'image/png' : 'text/plain',
    });
  });
  const color = await page.evaluate(async () => {
    await customElements.whenDefined('shader-scope');
    const element = document.createElement('shader-scope');
    element.setAttribute('src', '/toys/toy.wgsl');
    element.setAttribute('files', '/toys/toy.wgsl.json /toys/rows.png');
    return [...(await element.snapshot({ width: 1, height: 1 })).data];
  });
  expect(color).toEqual([255, 255, 0, 255]);
  expect(asked.sort()).toEqual(Object.keys(files).sort());
});

test('the mouse and the keys reach a shader, which the page names as the site’s', async ({ page }) => {
  await open(page, project(painting('float(mouse.pos.y < 14), float(keyDown(65)), 1')));
  await expect(page.getByText('Run as in compute.toys')).toBeVisible();
  await shows(preview(page), BLUE);
  await preview(page).focus();
  await page.keyboard.down('a');
  await shows(preview(page), [0, 255, 255]);
  await page.keyboard.up('a');
  await preview(page).click({ position: { x: 10, y: 5 } });
  await shows(preview(page), [255, 0, 255]);
  await expect(button(page, 'Run settings')).toBeVisible();
});

const COUNTER = `/*{ "INPUTS": [
    { "NAME": "level", "LABEL": "Green level", "TYPE": "long", "VALUES": [0, 2], "LABELS": ["Off", "Full"] },
    { "NAME": "bump", "LABEL": "Count one", "TYPE": "event" }
  ],
  "PASSES": [{ "TARGET": "count", "PERSISTENT": true, "WIDTH": 1, "HEIGHT": 1 }, {}] }*/
varying float blue;
void main() {
  float counted = IMG_THIS_PIXEL(count).r;
  if (PASSINDEX == 0) counted += bump ? 0.4 : 0.0;
  vec2 size =
RENDERSIZE;
  gl_FragColor = vec4(counted, float(level) / 2.0, blue, size.x > 0.0);
}`;
const COUNTER_VERTEX = 'varying float blue;\nvoid main() { isf_vertShaderInit(); blue = float(PASSINDEX); }';

const language = (page) => page.getByLabel('Language');
const variable = (page, name) =>
  page
    .getByRole('region', { name: 'Variables', exact: true })
    .getByRole('row')
    .filter({ has: page.getByRole('rowheader', { name, exact: true }) })
    .getByRole('cell');

test('an ISF effect is opened with its vertex shader, tuned, debugged and exported', async ({
  page,
}, testInfo) => {
  await open(page, project(toy('vec4(0)')));
  await pick(page, () => button(page, 'Open').click(), ['count.fs', COUNTER], ['count.vs', COUNTER_VERTEX]);
  await expect(language(page).locator(':checked')).toHaveText('Auto: ISF');
  await shows(preview(page), BLUE);
  await page.getByLabel('Green level', { exact: true }).selectOption('Full');
  await button(page, 'Count one').click();
  await shows(preview(page), [102, 255, 255]);

  await startEditing(page);
  await source(page)
    .getByText('RENDERSIZE')
    .hover({ position: { x: 40, y: 8 } });
  await expect(page.locator('.meaning')).toContainText('ISF: the size in pixels');

  await page.getByRole('tab', { name: 'Debug' }).click();
  await button(page, 'Record this one').click();
  await button(page, 'Run to end').click();
  await expect(variable(page, 'counted')).toHaveText(/^0\.4/);
  await expect(page.getByText('as on the GPU')).toBeVisible();
  await page.getByLabel('Host’s pass').selectOption('Pass 0: count');
  await expect(variable(page, 'size')).toHaveText('(1.0, 1.0)');

  const { bytes } = await downloaded(page, () => choose(page, 'Export', 'Web page'));
  writeFileSync(testInfo.outputPath('page.html'), bytes);
  await page.setViewportSize({ width: 200, height: 200 });
  await page.goto(pathToFileURL(testInfo.outputPath('page.html')).href);
  await shows(page.locator('canvas'), [0, 255, 255]);
});

test('the language menu changes the host, and an old project gets one only for new text', async ({
  page,
}) => {
  const code = `#version 410 core
    uniform vec2 v2Resolution;
    out vec4 color;
    void main() { color = v2Resolution.x > 1.0 ? vec4(0, 1, 0, 1) : vec4(0, 0, 1, 1); }`;
  await page.goto(`./${linkTo(project(code), {}, 1)}`);
  await shows(preview(page), BLUE);
  await expect(page.getByText('keeps an older version’s defaults')).toBeVisible();
  await language(page).selectOption('Bonzomatic');
  await shows(preview(page), GREEN);
  await language(page).selectOption('GLSL');
  await shows(preview(page), BLUE);

  await page.goto('about:blank');
  await page.goto(
    `./${linkTo(project(code), { output: 'debug', pixel: [10, 20], watches: ['x / r.x * 96.'] }, 1)}`,
  );
  await shows(preview(page), BLUE);
  await type(page, 'float x = FC.x;\no.g += step(0., x);\no.a++;');
  await expect(language(page).locator(':checked')).toHaveText('Auto: twigl');
  await shows(preview(page), GREEN);
  await button(page, 'Run to end').click();
  await expect(variable(page, 'x')).toHaveText('10.5');
  await expect(page.getByRole('region', { name: 'Watches' })).toContainText('10.5');
});

test('a picture that an ISF header imports goes to its own channel, upright and clamped', async ({
  page,
}) => {
  const code = `/*{ "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }], "IMPORTED": { "rows": { "PATH": "./rows.png" } } }*/
    void main() { gl_FragColor = IMG_NORM_PIXEL(rows, vec2(0.5, 1.25)) * IMG_THIS_PIXEL(inputImage).a; }`;
  await open(page, project(toy('vec4(0)')));
  await pick(
    page,
    () => button(page, 'Open').click(),
    ['rows.fs', code],
    ['rows.png', TWO_ROWS_PNG, 'image/png'],
  );
  await expect(page.getByRole('button', { name: /^rows rows\.png/ })).toBeVisible();
  await shows(preview(page), RED);
});
