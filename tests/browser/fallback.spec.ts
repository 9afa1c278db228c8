// When WebGPU is lost, refuses a shader, or cannot be helped by WebGL2; and media that never answer.
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { exposeDevice, hideWebGpu, neverLoadVideo, refuseLargeArrays } from './mocks';
import {
  BLUE,
  button,
  channel,
  choose,
  colorAt,
  downloaded,
  expect,
  GREEN,
  open,
  preview,
  project,
  RED,
  reads,
  shows,
  snapshot,
  test,
  toy,
  type,
  VIDEO,
} from './support';

test.use({ mayFallBack: true });

const [IN_RED, IN_BLUE] = [toy('vec4(1, 0, 0, 1)'), toy('vec4(0, 0, 1, 1)')];

/** Its table takes 9,600 bytes. */
const large = (color: string): string =>
  toy(
    'fill(int(at.x))',
    `vec4 table[600];
    vec4 fill(int wanted) { for (int i = 0; i < 600; i++) table[i] = ${color}; return table[wanted]; }`,
  );
const LARGE = large('vec4(0, 1, 0, 1)');
const REFUSED = 'WebGPU refused';

const expectApi = (page: Page, api: string): Promise<void> =>
  expect(page.getByRole('contentinfo').getByText(api, { exact: true })).toBeVisible();

test.describe('where WebGPU refuses the WGSL', () => {
  test.beforeEach(({ page }) => page.addInitScript(refuseLargeArrays));

  test('WebGL2 draws it and says why, until WebGPU takes the shader again', async ({ page }) => {
    await open(page, project(IN_RED));
    await shows(preview(page), RED);
    await type(page, LARGE);
    await shows(preview(page), GREEN);
    await expectApi(page, 'WebGL2');
    await page.getByText(REFUSED).click();
    await expect(page.getByText('too_many_bytes')).toBeVisible();
    await expect(page.getByText('No WebGPU here')).toBeHidden();

    await type(page, IN_BLUE);
    await shows(preview(page), BLUE);
    await expectApi(page, 'WebGPU');
    await expect(page.getByText(REFUSED)).toBeHidden();
  });

  test('the mouse and the debugger work on the canvas that takes over', async ({ page }) => {
    await open(page, project(IN_RED));
    await shows(preview(page), RED);
    await type(page, large('vec4(0, iMouse.x > 0.0, iMouse.x == 0.0, 1)'));
    await shows(preview(page), BLUE);
    await preview(page).click();
    await shows(preview(page), GREEN);
    await page.getByRole('tab', { name: 'Debug' }).click();
    await preview(page).click();
    await button(page, 'Run to end').click();
    await expect(page.getByRole('region', { name: 'Variables' })).toContainText('color');
  });

  test('a buffer that is filled in frame 0 is filled again', async ({ page }) => {
    const kept = 'texelFetch(iChannel0, ivec2(0), 0)';
    const buffer = [toy(`iFrame == 0 ? vec4(0, 1, 0, 1) : ${kept}`), reads('Buffer A')];
    const image = [toy(`${kept} + vec4(iFrame, 0, 0, 0)`), reads('Buffer A')];
    await open(page, project({ Image: image, 'Buffer A': buffer }));
    await shows(preview(page), GREEN);
    await button(page, 'Next frame').click();
    await shows(preview(page), [255, 255, 0]);
    await type(page, large(`${kept} + vec4(0, 0, 1, 0)`));
    await shows(preview(page), [0, 255, 255]);
  });

  test('a snapshot and an exported page fall back too', async ({ page }, testInfo) => {
    await page.goto('/pages/embed.html');
    expect(colorAt(await snapshot(page, project(LARGE)))).toEqual(GREEN);

    await open(page, project(LARGE));
    await shows(preview(page), GREEN);
    const { bytes } = await downloaded(page, () => choose(page, 'Export', 'Web page'));
    writeFileSync(testInfo.outputPath('page.html'), bytes);
    await page.setViewportSize({ width: 100, height: 100 });
    await page.goto(pathToFileURL(testInfo.outputPath('page.html')).href);
    await shows(page.locator('canvas'), GREEN);
  });

  test('a shader that WebGL2 cannot draw either shows both reasons', async ({ page }) => {
    await open(
      page,
      project(`#version 450
      layout(binding = 0) buffer Table { vec4 table[600]; }; layout(location = 0) out vec4 color;
      void main() { color = table[int(gl_FragCoord.x)]; }`),
    );
    await expect(page.getByRole('status')).toContainText(/too_many_bytes.*No picture on WebGL2: /s);
  });
});

test('WebGL2 takes over from a device that is lost for good', async ({ page }) => {
  await page.addInitScript(exposeDevice);
  await open(page, project(toy('vec4(iFrame == 0, iFrame > 0, 0, 1)')));
  await shows(preview(page), RED);
  await page.evaluate(() => {
    GPU.prototype.requestAdapter = async () => null;
    window.device.destroy();
  });
  await expect(page.getByRole('status')).toContainText('The GPU stopped');
  await button(page, 'Play').click();
  await shows(preview(page), GREEN);
  await expectApi(page, 'WebGL2');
});

test('where the adapter gives no device, WebGL2 draws and the page says why', async ({ page }) => {
  await page.addInitScript(() => {
    GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error('the driver is asleep'));
  });
  await open(page, project(IN_RED));
  await shows(preview(page), RED);
  await expect(page.getByRole('group').filter({ hasText: REFUSED })).toContainText('the driver is asleep');
});

test('without WebGPU, a translation that fails gives its own reason', async ({ page }) => {
  await page.addInitScript(hideWebGpu);
  await page.context().route('**/shaderscope_wasm_webgl_bg*.wasm', (route) => route.abort());
  await open(page, project(IN_RED));
  await expect(page.getByRole('status')).toContainText(
    'No picture on WebGL2: The translator could not be loaded (Failed to fetch)',
  );
});

test('a frame that fails says why', async ({ page }) => {
  await page.addInitScript(() => {
    GPURenderPassEncoder.prototype.setPipeline = () => undefined;
  });
  await open(page, project(IN_RED));
  await expect(page.getByRole('status')).toContainText(/WebGPU: .*pipeline/i);
});

test('a video that never loads gets a stand-in, and later edits still show', async ({ page }) => {
  await page.addInitScript(neverLoadVideo);
  await open(
    page,
    project({ Image: [IN_RED, channel({ kind: 'media', id: VIDEO.id })] }, { media: [VIDEO] }),
  );
  await expect(page.getByText(`${VIDEO.name} has a stand-in`)).toBeVisible();
  await type(page, IN_BLUE);
  await shows(preview(page), BLUE);
});

test('edits show while the browser’s question about the camera is unanswered', async ({ page }) => {
  await page.addInitScript(() => {
    MediaDevices.prototype.getUserMedia = () => new Promise(() => {});
  });
  await open(page, project({ Image: [IN_RED, channel({ kind: 'camera' })] }));
  await button(page, 'Use the camera and microphone').click();
  await type(page, IN_BLUE);
  await shows(preview(page), BLUE);
});
