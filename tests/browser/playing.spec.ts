// The preview's clock, its inputs and its controls.
import {
  BLACK,
  BLUE,
  button,
  channel,
  choose,
  expect,
  GREEN,
  open,
  pick,
  preview,
  project,
  RED,
  reads,
  shows,
  source,
  TWO_ROWS_PNG,
  test,
  toy,
  type,
} from './support';

test('steps, the scrubber and restart', async ({ page }) => {
  await open(page, project(toy('vec4(iTime / 10.0, float(iFrame) / 5.0, 0.2, 1)')));
  await shows(preview(page), [0, 0, 51]);
  await button(page, 'Next frame').click();
  await shows(preview(page), [0, 51, 51]);
  await page.getByLabel('Time').fill('8');
  await shows(preview(page), [204, 51, 51]);
  await button(page, 'Restart').click();
  await shows(preview(page), [0, 0, 51]);
});

test('iMouse follows a drag, and its sign says whether the button is down', async ({ page }) => {
  await open(page, project(toy('vec4(iMouse.xy / iResolution.xy, iMouse.z > 0.0, 1)')));
  await shows(preview(page), BLACK);
  const { x, y, width, height } = await preview(page).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + height / 5);
  await shows(preview(page), [64, 204, 255], { within: 6 });
  await page.mouse.up();
  await shows(preview(page), [64, 204, 0], { within: 6 });
});

test('the keyboard’s rows are held and toggled', async ({ page }) => {
  const key = (row) => `texelFetch(iChannel0, ivec2(65, ${row}), 0).x`;
  await open(
    page,
    project({ Image: [toy(`vec4(${key(0)}, ${key(2)}, 0.2, 1)`), channel({ kind: 'keyboard' })] }),
  );
  await shows(preview(page), [0, 0, 51]);
  await preview(page).focus();
  await page.keyboard.down('a');
  await shows(preview(page), [255, 255, 51]);
  await page.keyboard.up('a');
  await shows(preview(page), [0, 255, 51]);
});

test('a buffer keeps its contents across an edit and a resize, until a restart', async ({ page }) => {
  const corner = toy('texelFetch(iChannel0, ivec2(2), 0) + vec4(0, 0, 0.2, 0)');
  await open(
    page,
    project({ Image: [corner, reads('Buffer A')], 'Buffer A': [toy('vec4(0, 1, 0, 1)'), reads('Buffer A')] }),
    { tab: 'Buffer A' },
  );
  await shows(preview(page), [0, 255, 51]);
  await button(page, 'Next frame').click();
  await type(page, toy('vec4(1, texelFetch(iChannel0, ivec2(at), 0).g, 0, 1)'));
  await shows(preview(page), [255, 255, 51]);
  await page.getByLabel('Resolution').selectOption('½×');
  await expect(preview(page)).not.toHaveAttribute('width', '96');
  await shows(preview(page), [255, 255, 51]);
  await button(page, 'Restart').click();
  await shows(preview(page), [255, 0, 51]);
});

test('a tab can be added, put on a channel, removed and brought back', async ({ page }) => {
  await open(page, project(toy('texture(iChannel0, uv)')));
  await choose(page, 'Add a tab', 'Buffer B');
  await type(page, toy('vec4(0, 1, 0, 1)'));
  await page.getByRole('tab', { name: 'Image' }).click();
  await page.getByRole('button', { name: 'iChannel0' }).click();
  await button(page.getByRole('dialog'), 'Buffer B').click();
  await button(page, 'Close').click();
  await shows(preview(page), GREEN);
  await page.getByRole('tab', { name: 'Buffer B' }).click();
  await button(page, 'Remove Buffer B').click();
  await shows(preview(page), BLACK);
  await button(page, 'Undo').click();
  await shows(preview(page), GREEN);
  await expect(source(page)).toContainText('vec4(0, 1, 0, 1)');
});

async function putOnChannel(page, file) {
  await page.getByRole('button', { name: 'iChannel0' }).click();
  await pick(page, () => button(page, 'Your file…').click(), file);
  await button(page, 'Close').click();
}

test('the user’s own image, and one that is damaged', async ({ page }) => {
  await open(page, project(toy('texture(iChannel0, vec2(0.5, 0.75))')));
  await putOnChannel(page, ['rows.png', TWO_ROWS_PNG, 'image/png']);
  await shows(preview(page), RED);
  await page.getByRole('button', { name: 'iChannel0' }).click();
  const cut = ['cut.png', TWO_ROWS_PNG.subarray(0, 20), 'image/png'];
  await pick(page, () => button(page, 'Your file…').click(), cut);
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('cut.png is damaged');

  const media = [{ id: '1', name: cut[0], type: cut[2], base64: cut[1].toString('base64') }];
  const passes = { Image: [toy('texture(iChannel0, uv)'), channel({ kind: 'media', id: '1' })] };
  await open(page, project(passes, { media }));
  await expect(page.getByText('cut.png has a stand-in')).toBeVisible();
});

/** One second of a tone, as 16-bit mono WAV. */
function wav(hertz) {
  const samples = Int16Array.from(
    { length: 44100 },
    (_, i) => 16000 * Math.sin((2 * Math.PI * hertz * i) / 44100),
  );
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const format = words(16, 0x10001, 44100, 88200, 0x100002);
  return Buffer.concat([
    Buffer.from('RIFF'),
    words(36 + 88200),
    Buffer.from('WAVEfmt '),
    format,
    Buffer.from('data'),
    words(88200),
    Buffer.from(samples.buffer),
  ]);
}

test('an audio file gives its spectrum', async ({ page }) => {
  const level = (column) => `step(0.8, texelFetch(iChannel0, ivec2(${column}, 0), 0).x)`;
  await open(page, project(toy(`vec4(${level(300)}, ${level(100)}, iChannelResolution[0].y != 2.0, 1)`)));
  await putOnChannel(page, ['tone.wav', wav((100 * 44100) / 2048), 'audio/wav']);
  await shows(preview(page), GREEN);
});

test('the camera and the microphone start only on a click', async ({ page }) => {
  await page.addInitScript(() => {
    const { getUserMedia } = MediaDevices.prototype;
    window.asked = [];
    MediaDevices.prototype.getUserMedia = function (wanted) {
      window.asked.push(...Object.keys(wanted));
      return getUserMedia.call(this, wanted);
    };
  });
  const code = toy(
    'iChannelResolution[0].x == iChannelResolution[0].y ? vec4(0, 0, 1, 1) : vec4(0, 1, 0, 1)',
  );
  await open(page, project({ Image: [code, channel({ kind: 'camera' }), channel({ kind: 'microphone' })] }));
  await shows(preview(page), BLUE);
  expect(await page.evaluate(() => window.asked)).toEqual([]);
  await button(page, 'Use the camera and microphone').click();
  await shows(preview(page), GREEN);
  expect(await page.evaluate(() => window.asked)).toEqual(['video', 'audio']);
});

test('a Sound pass plays its samples, on request', async ({ page }) => {
  await page.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    window.played = [];
    AudioBufferSourceNode.prototype.start = function (...timing) {
      window.played.push([0, 1].map((side) => [...this.buffer.getChannelData(side).slice(510, 514)]));
      start.apply(this, timing);
    };
  });
  const sound = 'vec2 mainSound(int samp, float time) { return vec2(samp / 512 % 128, -3) / 2.0; }';
  await open(page, project({ Image: [toy('vec4(0, 1, 0, 1)')], Sound: [sound] }));
  await shows(preview(page), GREEN);
  expect(await page.evaluate(() => window.played)).toEqual([]);
  await button(page, 'Sound').click();
  await button(page, 'Play').click();
  await expect
    .poll(() => page.evaluate(() => window.played[0]))
    .toEqual([
      [0, 0, 0.5, 0.5],
      [-1, -1, -1, -1],
    ]);
});

test('controls set uniforms', async ({ page }) => {
  const uniforms = 'uniform float gain; // 0..2 = 1\nuniform vec3 tint; // = #ff0000\nuniform bool swap;';
  await open(page, project(toy('vec4(gain * (swap ? tint.bgr : tint), 1)', uniforms)));
  await shows(preview(page), RED);
  await page.getByLabel('swap').check();
  await shows(preview(page), BLUE);
  await page.getByLabel('tint').fill('#00ff00');
  await page.getByRole('slider', { name: 'gain' }).fill('0.4');
  await shows(preview(page), [0, 102, 0]);
});

test('a drag turns the camera round a mesh', async ({ page }) => {
  const vertex = `attribute vec3 position, normal; uniform mat4 mvp; varying vec3 side;
    void main() { side = normal; gl_Position = mvp * vec4(position, 1); }`;
  const fragment = 'precision highp float; varying vec3 side; void main() { gl_FragColor = vec4(side, 1); }';
  await open(page, project({ Image: [fragment], Vertex: [vertex] }, { mesh: 'cube' }));
  await shows(preview(page), BLUE);
  await preview(page).dragTo(preview(page), {
    sourcePosition: { x: 60, y: 20 },
    targetPosition: { x: 35, y: 20 },
  });
  await shows(preview(page), RED);
});

test('storage buffers are shown as tables', async ({ page }) => {
  await open(
    page,
    project(`#version 450
    layout(local_size_x = 64) in; layout(binding = 0) buffer Table { uint squares[]; };
    void main() { uint i = gl_GlobalInvocationID.x; squares[i] = i * i; }`),
  );
  await expect(page.getByRole('table').getByRole('row').nth(201)).toHaveText('20040000');
});
