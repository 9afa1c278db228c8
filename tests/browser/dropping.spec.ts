// Files that are dropped on the page, and the channels that they go to.
import { drop, keepNotices, tab, tile } from './keeping-support';
import {
  button,
  channel,
  choose,
  expect,
  GREEN,
  open,
  preview,
  project,
  RED,
  shows,
  source,
  TWO_ROWS_PNG,
  test,
  toy,
  type,
  VIDEO,
} from './support';

const png = (name) => [name, TWO_ROWS_PNG, 'image/png'];
const tiles = (page) => page.locator('.channel');

test('dropped media go to channels that are shown, and the page says truly where', async ({ page }) => {
  await page.addInitScript(keepNotices);
  await open(page, project({ Image: [toy('texture(iChannel2, vec2(0.75))')], Common: [''] }), {
    tab: 'Common',
  });
  const video = ['b.webm', Buffer.from(VIDEO.base64, 'base64'), VIDEO.type];
  await drop(source(page), png('a.png'), ['cut.png', 'no picture', 'image/png'], video);
  await expect(page.locator('.notice')).toHaveText([
    'a.png is on iChannel2 of Image.',
    /cut.png is damaged/i,
    'b.webm is on iChannel0 of Image, which the code does not read yet.',
  ]);
  await expect(tiles(page)).toHaveText([/iChannel0.*b.webm/, /iChannel2.*a.png/]);
  await shows(preview(page), RED);

  await tile(page, 'iChannel2').click();
  await page.getByRole('combobox', { name: 'Filter' }).selectOption('nearest');
  await button(page, 'Close').click();
  await drop(source(page), png('a.png'));
  await expect(page.getByText('a.png is in the library’s trash')).toBeVisible();
  await expect(tiles(page)).toHaveCount(2);
  await tile(page, 'iChannel2').click();
  await expect(page.getByRole('combobox', { name: 'Filter' })).toHaveValue('nearest');
});

test('channels are hidden unless they are read, have an input, or are asked for', async ({ page }) => {
  await open(page, project({ Image: [toy('vec4(0, 1, 0, 1)'), null, channel({ kind: 'keyboard' })] }));
  await shows(preview(page), GREEN);
  await expect(tiles(page)).toHaveText([/iChannel1/]);
  await type(page, toy('texture(iChannel3, uv)'));
  await expect(tiles(page)).toHaveText([/iChannel1/, /iChannel3/]);
  await button(page, 'Channels').click();
  await expect(tiles(page)).toHaveCount(4);
});

test('a .vs and a .fs open as a pair with their picture, and a lone .vert can be drawn', async ({ page }) => {
  const vertex =
    'attribute vec3 position; uniform mat4 mvp; void main() { gl_Position = mvp * vec4(position, 1); }';
  const fragment =
    'precision highp float; uniform sampler2D skin; void main() { gl_FragColor = texture2D(skin, vec2(0.75)); }';
  await open(page, project(toy('vec4(0)')));
  await drop(source(page), png('skin.png'), ['a.vs', vertex], ['a.fs', fragment]);
  await expect(tab(page, 'Vertex')).toBeVisible();
  await shows(preview(page), RED);
  await drop(source(page), png('other.png'));
  await expect(page.getByRole('alert')).toContainText('no channel is free');

  await drop(source(page), ['a.vert', vertex]);
  await expect(page.getByText('A vertex shader draws nothing alone')).toContainText('Fragment shader');
  await choose(page, 'Add a tab', 'Fragment shader');
  await shows(preview(page), [255, 153, 102]);
});
