// Shaders in several files: from a folder, a zip, a site or the disk, and on into links and the debugger.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { zipSync } from 'fflate';
import { serve } from '../../bin/serve.mjs';
import { drop, keepNotices, openLibrary, saved, storedEntries, tab } from './keeping-support';
import {
  BLUE,
  button,
  colorAt,
  expect,
  GREEN,
  linkTo,
  open,
  pick,
  preview,
  project,
  RED,
  shows,
  source,
  startEditing,
  storedIn,
  TWO_ROWS_PNG,
  test,
  toy,
  type,
} from './support';

const NESTED = {
  'main.glsl':
    '#include "lib/scene.glsl"\nvoid mainImage(out vec4 color, vec2 at) {\n  color = scene(at);\n}\n',
  'lib/scene.glsl':
    '#include "light/lamp.glsl"\n#include "../math.glsl"\nvec4 scene(vec2 at) {\n  return vec4(0, lamp(at.x), 0, 1);\n}\n',
  'lib/light/lamp.glsl':
    '#define POWER 4.0\n#include "../../math.glsl"\nfloat lamp(float x) {\n  return doubled(x);\n}\n',
  'math.glsl':
    '\ufeff#pragma once\r\nfloat doubled(float x) {\r\n  float twice = 2.0 * x;\r\n  return twice;\r\n}\r\n',
};
const tint = (color) => `const vec4 TINT = vec4(${color.map((part) => part / 255)}, 1);`;
const TINTED = toy('TINT', '#include "lib/tint.glsl"');

const region = (page, name) => page.getByRole('region', { name, exact: true });
const isOpen = (page, name) => expect(tab(page, name)).toHaveAttribute('aria-selected', 'true');

function write(folder: string, files: Record<string, string | Buffer>): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** Serves the folder until `stop`, and notes what it is asked for. */
async function site(folder: string) {
  const server = serve({ '/': folder }, 0);
  const asked = [];
  server.on('request', ({ url }) => asked.push(url));
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}/`, asked, stop: () => server.close().closeAllConnections() };
}

/** A script cannot make a drop that has a folder, so this has the browser itself do it. */
async function dropFolder(page, folder: string): Promise<void> {
  const { x, y } = await source(page).boundingBox();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await browser.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 10, data });
  }
}

test.describe('with the site kept for use offline', () => {
  test.use({ serviceWorkers: 'allow' });

  test('three nested includes go from a dropped folder to a link, which is debugged offline', async ({
    page,
  }, testInfo) => {
    const server = await site('target/site');
    try {
      await page.goto(server.url + linkTo(project(toy('vec4(0)'))));
      await page.waitForFunction(() => navigator.serviceWorker.controller);
      await dropFolder(
        page,
        write(testInfo.outputPath('sky'), { ...NESTED, 'screenshot.png': TWO_ROWS_PNG }),
      );
      await shows(preview(page), GREEN);
      await button(page, 'Share').click();
      const link = await page.getByRole('textbox', { name: 'Link', exact: true }).inputValue();
      expect(storedIn(link).project).toMatchObject({ files: { length: 3 }, media: [] });
      await page.goto('about:blank');
      server.stop();
      await page.goto(link);
    } finally {
      server.stop();
    }
    await shows(preview(page), GREEN);

    await startEditing(page);
    await page.keyboard.press('F12');
    await isOpen(page, 'lib/scene.glsl');
    await source(page)
      .getByText('lamp', { exact: true })
      .click({ modifiers: ['ControlOrMeta'] });
    await isOpen(page, 'lib/light/lamp.glsl');
    await tab(page, 'math.glsl').click();
    await source(page).getByText('return').click();
    await page.keyboard.press('F9');
    await tab(page, 'Image').click();

    await tab(page, 'Debug').click();
    await page.getByLabel('x', { exact: true }).fill('10');
    await page.getByLabel('x', { exact: true }).press('Enter');
    await button(page, 'Continue').click();
    await isOpen(page, 'math.glsl');
    await expect(source(page).locator('.line-next')).toContainText('return twice');
    await expect(region(page, 'Variables').getByRole('row', { name: /^twice/ })).toContainText('21.0');
    await expect(region(page, 'Call stack').getByRole('button')).toHaveText([
      'doubled math.glsl line 4',
      'lamp lib/light/lamp.glsl line 4',
      'scene lib/scene.glsl line 4',
      'mainImage line 3',
    ]);
    await page.getByLabel('Add a watch').fill('twice * POWER');
    await page.getByLabel('Add a watch').press('Enter');
    await expect(region(page, 'Watches')).toContainText('84.0');

    await tab(page, 'WGSL').click();
    await tab(page, 'Image').click();
    await page.getByLabel('WGSL output').locator('.cm-line', { hasText: 'let twice' }).click();
    await isOpen(page, 'math.glsl');
    await type(page, '#pragma once\nfloat doubled(float x) { return y; }');
    await tab(page, 'Image').click();
    await page.getByRole('button', { name: /math.glsl 2:33/ }).click();
    await isOpen(page, 'math.glsl');
  });
});

test('a missing file is made, renamed, replaced, removed and put back', async ({ page }) => {
  await page.addInitScript(keepNotices);
  await open(page, project(TINTED));
  await expect(page.getByLabel('Problems')).toContainText('Drop it on the playground');
  await button(page, 'Create it').click();
  await isOpen(page, 'lib/tint.glsl');
  await type(page, tint(RED));
  await shows(preview(page), RED);

  await button(page, 'Files').click();
  await button(page, 'Rename lib/tint.glsl').click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.type('Image\n');
  await expect(page.getByRole('alert')).toContainText('the name of a pass');
  await page.getByLabel('New name of').fill('colours/hue.glsl');
  await button(page, 'Rename').click();
  await button(page, 'Close').click();
  await isOpen(page, 'colours/hue.glsl');
  await tab(page, 'Image').click();
  await expect(source(page)).toContainText('#include "colours/hue.glsl"');

  await drop(source(page), ['hue.glsl', tint(BLUE)]);
  await shows(preview(page), BLUE);
  await button(page.locator('.notice', { hasText: 'colours/hue.glsl is in' }), 'Undo').click();
  await shows(preview(page), RED);
  await button(page, 'Remove colours/hue.glsl').click();
  await expect(page.getByLabel('Problems')).toContainText('cannot include');
  await expect.poll(async () => (await storedEntries(page)).filter(({ part }) => part).length).toBe(2);
  await pick(page, () => button(page, 'Choose the file…').click(), ['hue.glsl', tint(GREEN)]);
  await shows(preview(page), GREEN);

  const zip = zipSync({
    'main.glsl': Buffer.from(toy('texture(iChannel0, AT)', '#include "lib/at.glsl"')),
    'lib/at.glsl': Buffer.from('#define AT vec2(0.75)'),
    'rows.png': TWO_ROWS_PNG,
  });
  await drop(source(page), ['sky.zip', zip]);
  await expect(page.getByText('rows.png is on')).toBeVisible();
  await shows(preview(page), RED);
});

test('a library is fetched after one click that names its site, and stays with the project', async ({
  page,
}, testInfo) => {
  const library = { 'v1/hue/tint.glsl': '#include "../green.glsl"', 'v1/green.glsl': tint(GREEN) };
  const server = await site(write(testInfo.outputPath('kit'), library));
  try {
    await open(page, project(toy('TINT', '#include "kit/hue/tnt.glsl"')));
    await page.getByLabel('Address of kit/').fill(`${server.url}v1`);
    await page.keyboard.press('Enter');
    const fetchButton = button(page, `Fetch from 127.0.0.1:${server.port}`);
    await expect(fetchButton).toBeVisible();
    expect(server.asked).toEqual([]);
    await fetchButton.click();
    await expect(page.getByRole('alert')).toContainText('tnt.glsl could not be loaded');
    await type(page, toy('TINT', '#include "kit/hue/tint.glsl"'));
    await expect(page.getByLabel('Supply kit/hue/tint.glsl')).toBeVisible();
    await fetchButton.click();
    await shows(preview(page), GREEN);
    await saved(page);
  } finally {
    server.stop();
  }
  await page.reload();
  await shows(preview(page), GREEN);
  expect(server.asked).toEqual(['/v1/hue/tnt.glsl', '/v1/hue/tint.glsl', '/v1/green.glsl']);
  await button(page, 'Files').click();
  await button(page, 'kit/green.glsl').click();
  await expect(source(page)).toHaveText(tint(GREEN));
});

test('an embed takes includes from `files`, or from beside its `src`', async ({ page }, testInfo) => {
  const files = { 'a/main.glsl': TINTED, 'a/lib/tint.glsl': tint(GREEN), 'b/tint.glsl': tint(BLUE) };
  const server = await site(write(testInfo.outputPath('site'), files));
  const colorOf = async (attributes, inner = '') =>
    colorAt(
      await page.evaluate(async (html) => {
        await customElements.whenDefined('shader-scope');
        document.body.innerHTML = html;
        const { data, width, height } = await document.body.firstChild.snapshot({ width: 2, height: 2 });
        return { data: [...data], width, height };
      }, `<shader-scope paused ${attributes}>${inner}</shader-scope>`),
    );
  try {
    await page.goto('/pages/embed.html');
    const [src, given] = [`src="${server.url}a/main.glsl"`, `files="${server.url}b/tint.glsl"`];
    expect(await colorOf(src)).toEqual(GREEN);
    expect(await colorOf(`${src} ${given}`)).toEqual(BLUE);
    expect(await colorOf(given, `<script type="x-shader">${TINTED}</script>`)).toEqual(BLUE);
  } finally {
    server.stop();
  }
});

/** Runs in the page. The browser's private file system stands in for the disk, which a test cannot pick from. */
async function saveInFolder(files: Record<string, string>): Promise<void> {
  const top = await (await navigator.storage.getDirectory()).getDirectoryHandle('sky', { create: true });
  window.showDirectoryPicker = async () => top;
  for (const [name, text] of Object.entries(files)) {
    const parts = name.split('/');
    let folder = top;
    for (const part of parts.slice(0, -1)) folder = await folder.getDirectoryHandle(part, { create: true });
    const writer = await (await folder.getFileHandle(parts.at(-1), { create: true })).createWritable();
    await writer.write(text);
    await writer.close();
  }
}

test('an open folder redraws on a save, and an edit in the page that it overwrites is kept', async ({
  page,
}) => {
  await page.addInitScript(keepNotices);
  await open(page, project(toy('vec4(0)')));
  await page.evaluate(saveInFolder, { 'main.glsl': TINTED, 'lib/tint.glsl': tint(RED) });
  await button(page, 'Open a folder').click();
  await expect(page.getByText('redraws when you save in sky')).toBeVisible();
  await shows(preview(page), RED);
  await page.evaluate(saveInFolder, { 'lib/tint.glsl': '#include "new.glsl"', 'lib/new.glsl': tint(GREEN) });
  await shows(preview(page), GREEN);

  await tab(page, 'lib/new.glsl').click();
  await type(page, `${tint(RED)} // mine`);
  await shows(preview(page), RED);
  await page.evaluate(saveInFolder, { 'lib/new.glsl': tint(BLUE) });
  await shows(preview(page), BLUE);
  await expect(page.getByText('Your edits to it here are in a copy')).toBeVisible();
  const library = await openLibrary(page);
  await library.getByRole('searchbox').fill('mine');
  await expect(library.getByRole('listitem')).toHaveCount(1);
});

test('a browser that cannot watch a folder opens it once; HLSL is debugged in its header', async ({
  page,
}, testInfo) => {
  await page.addInitScript(() => delete window.FileSystemObserver);
  await open(page, project(toy('vec4(0)')));
  const folder = write(testInfo.outputPath('game'), {
    'sky.hlsl':
      '#include "Inc\\Tint.hlsli"\nfloat4 Paint(float4 at : SV_Position) : SV_Target {\n  return tint(at.x);\n}',
    'inc/tint.hlsli': '#define GAIN 4\nfloat4 tint(float x) {\n  return float4(0, x * GAIN, 0, 1);\n}',
  });
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, 'Open a folder').click(),
  ]);
  await chooser.setFiles(folder);
  await shows(preview(page), GREEN);
  await tab(page, 'inc/tint.hlsli').click();
  await source(page).getByText('return').click();
  await page.keyboard.press('F9');
  await tab(page, 'Image').click();
  await tab(page, 'Debug').click();
  await button(page, 'Record this one').click();
  await button(page, 'Continue').click();
  await isOpen(page, 'inc/tint.hlsli');
  await page.getByLabel('Add a watch').fill('x * GAIN + 5');
  await page.getByLabel('Add a watch').press('Enter');
  await expect(region(page, 'Watches')).toContainText('7.0');
});

test('`shaderscope-playground FILE` follows that file and its includes, and serves no other', async ({
  page,
}, testInfo) => {
  const installed = testInfo.outputPath('package');
  cpSync('bin', `${installed}/bin`, { recursive: true });
  cpSync('target/site', `${installed}/dist`, { recursive: true });
  const files = { 'main.glsl': TINTED, 'lib/tint.glsl': tint(RED), 'lib/other.glsl': '// private' };
  const folder = write(testInfo.outputPath('work'), files);
  write(installed, { 'package.json': '{ "type": "module" }' });
  const { port, url, stop } = await site(folder);
  stop();
  const server = spawn(process.execPath, [`${installed}/bin/playground.mjs`, 'main.glsl', `${port}`], {
    cwd: folder,
  });
  const answer = async (address, headers = {}) =>
    (await once(get(url + address, { headers, agent: false }), 'response'))[0];
  try {
    const [printed] = await once(server.stdout, 'data');
    await page.goto(/http\S+/.exec(printed)[0]);
    await shows(preview(page), RED);
    // As an editor saves: to another file, which then takes the first one's place.
    write(folder, { 'lib/tint.tmp': tint(GREEN) });
    renameSync(`${folder}/lib/tint.tmp`, `${folder}/lib/tint.glsl`);
    await shows(preview(page), GREEN);
    await saved(page);

    await page.reload();
    rmSync(`${folder}/lib/tint.glsl`);
    await expect(page.getByLabel('Problems')).toContainText('cannot include');
    write(folder, { 'lib/tint.glsl': tint(BLUE) });
    await shows(preview(page), BLUE);
    expect((await storedEntries(page)).filter(({ part }) => !part)).toHaveLength(1);

    const events = await answer('followed');
    expect(events.headers['access-control-allow-origin']).toBeUndefined();
    const [message] = await once(events, 'data');
    expect(JSON.parse(`${message}`.slice(5)).includes.map(({ name }) => name)).toEqual(['lib/tint.glsl']);
    events.destroy();
    expect((await answer('lib/other.glsl')).statusCode).toBe(404);
    expect((await answer('followed', { host: 'other.example' })).statusCode).toBe(403);
  } finally {
    await page.goto('about:blank');
    server.kill();
  }
});
