// Pictures, clips, pages and WGSL, taken away.
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import {
  BLUE,
  button,
  channel,
  choose,
  colorAt,
  downloaded,
  expect,
  GREEN,
  near,
  open,
  preview,
  project,
  RED,
  reads,
  STILL,
  shows,
  snapshot,
  test,
  toy,
  type,
} from './support';

const HALVES = 'uv.y > 0.5 ? vec4(0, 1, 0, 0) : vec4(0, 0, 1, 0)';

test('a PNG is the picture', async ({ page }) => {
  await open(page, project(toy(HALVES)));
  await shows(preview(page), GREEN, { y: 0.2 });
  const png = PNG.sync.read((await downloaded(page, () => choose(page, 'Export', 'Picture'))).bytes);
  expect([png.width, png.height, png.data[3]]).toEqual([96, 54, 255]);
  expect([colorAt(png, 0.5, 0.2), colorAt(png, 0.5, 0.8)]).toEqual([GREEN, BLUE]);
});

test('a clip has each frame at its time, and plays on a channel', async ({ page }) => {
  await open(page, project(toy('iTime < 0.5 ? vec4(1, 0, 0, 1) : vec4(0, 0, 1, 1)')));
  await shows(preview(page), RED);
  await choose(page, 'Export', 'Video clip');
  for (const [label, value] of Object.entries({
    Width: 32,
    Height: 32,
    'Frames a second': 4,
    'Length (s)': 1,
  })) {
    await page.getByRole('spinbutton', { name: label }).fill(String(value));
  }
  await page.keyboard.press('Tab');
  const { bytes } = await downloaded(page, () => button(page, 'Record').click());

  await page.goto('/pages/embed.html');
  const media = [{ id: '1', name: 'clip.webm', type: 'video/webm', base64: bytes.toString('base64') }];
  const playing = project(
    { Image: [toy('texture(iChannel0, uv)'), channel({ kind: 'media', id: '1' })] },
    { media },
  );
  // Video keeps colour as YUV, which moves it a little.
  expect(colorAt(await snapshot(page, playing, { time: 0.3 }))).toEqual(near(RED, 30));
  expect(colorAt(await snapshot(page, playing, { time: 0.6 }))).toEqual(near(BLUE, 30));
});

test('a clip keeps its alpha, and is as long as was asked', async ({ page }) => {
  await page.route('**/some/path/', async (route) => {
    const response = await route.fetch();
    const headers = { ...response.headers(), 'content-security-policy': "worker-src 'self'" };
    await route.fulfill({ response, headers });
  });
  await open(page, project('half4 main(float2 at) { return at.x < 16 ? half4(0, 1, 0, 1) : half4(0); }'));
  await choose(page, 'Export', 'Video clip');
  const fields = { Width: 32, Height: 32, 'Frames a second': 2, 'Length (s)': 2.5 };
  for (const [name, value] of Object.entries(fields)) {
    await page.getByRole('spinbutton', { name }).fill(String(value));
  }
  const { bytes } = await downloaded(page, () => page.keyboard.press('Enter'));
  const found = await page.evaluate(async (base64) => {
    const video = document.createElement('video');
    video.src = `data:video/webm;base64,${base64}`;
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    const context = new OffscreenCanvas(32, 32).getContext('2d');
    context.drawImage(video, 0, 0);
    return { seconds: video.duration, alphas: [4, 28].map((x) => context.getImageData(x, 16, 1, 1).data[3]) };
  }, bytes.toString('base64'));
  expect(found).toEqual({ seconds: 2.5, alphas: near([255, 0], 8) });
});

test('a web page keeps the camera and the mouse', async ({ page }, testInfo) => {
  const fragment = `precision highp float; uniform vec3 cameraPosition; uniform vec4 mouse; uniform vec2 resolution;
    void main() { gl_FragColor = vec4(0, -cameraPosition.z / 2.0, mouse.x / resolution.x, 1); }`;
  const still = { ...STILL, orbit: { yaw: Math.PI, pitch: 0, distance: 2 }, mouse: [48, 0, 0, 0] };
  await open(page, project(fragment), { still });
  await shows(preview(page), [0, 255, 128]);
  const { bytes } = await downloaded(page, () => choose(page, 'Export', 'Web page'));
  writeFileSync(testInfo.outputPath('page.html'), bytes);
  await page.setViewportSize({ width: 200, height: 200 });
  await page.goto(pathToFileURL(testInfo.outputPath('page.html')).href);
  await shows(page.locator('canvas'), [0, 255, 128]);
});

test('a web page runs alone, and the user’s text stays text in it', async ({ page }, testInfo) => {
  const title = '</title></script><script>window.escaped = 1</script><!--';
  const passes = {
    Image: [toy('gain * texture(iChannel0, uv)', `// ${title}\nuniform float gain;`), reads('Buffer A')],
    'Buffer A': [toy(HALVES)],
  };
  await open(page, project(passes, { title, author: title, uniforms: { gain: [1] } }));
  await shows(preview(page), GREEN, { y: 0.2 });
  const { bytes } = await downloaded(page, () => choose(page, 'Export', 'Web page'));
  expect(String(bytes)).not.toContain('WebAssembly');
  writeFileSync(testInfo.outputPath('page.html'), bytes);

  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.setViewportSize({ width: 200, height: 400 });
  await page.goto(pathToFileURL(testInfo.outputPath('page.html')).href);
  await shows(page.locator('canvas'), GREEN, { y: 0.1 });
  await shows(page.locator('canvas'), BLUE, { y: 0.6 });
  expect([await page.title(), await page.evaluate(() => window.escaped)]).toEqual([title, undefined]);
  expect(requests).toEqual([page.url()]);
});

test('WGSL for an engine takes a bind group, or none', async ({ page }) => {
  await open(page, project(toy('vec4(uv, iTime, 1)')));
  await choose(page, 'Export', 'WGSL for an engine');
  await page.getByLabel('First bind group').fill('2');
  // The dialog is drawn again here, without the focus moving. What was typed must stay.
  await page.getByLabel('For an sRGB target').dispatchEvent('click');
  await expect(page.getByLabel('Exported WGSL')).toHaveValue(/pow\(/);
  await page.keyboard.press('Tab');
  await expect(page.getByLabel('Exported WGSL')).toHaveValue(/@group\(2\)/);
  await page.getByLabel('A plain function').check();
  await expect(page.getByLabel('Exported WGSL')).toHaveValue(/^(?!.*@group).*fn shaderMain\(/s);
});

test('WGSL for an engine names its tab, and is never from older code', async ({ page }) => {
  await open(page, project({ Image: [toy('vec4(0.125)')], 'Buffer A': [toy('vec4(0.375)')] }));
  await shows(preview(page), [32, 32, 32]);
  await type(page, toy('missing'));
  await choose(page, 'Export', 'WGSL for an engine');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/no WGSL for Image.*missing/);
  await expect(button(page.getByRole('dialog'), 'Download')).toBeHidden();
  await page.getByRole('combobox', { name: 'Tab' }).selectOption('Buffer A');
  const { name, bytes } = await downloaded(page, () => button(page.getByRole('dialog'), 'Download').click());
  expect([name, String(bytes)]).toEqual(['test-buffer-a.wgsl', expect.stringContaining('0.375')]);
});
