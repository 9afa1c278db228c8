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
  shows,
  snapshot,
  test,
  toy,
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
