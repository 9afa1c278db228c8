// Opening, saving and sharing: work is never lost.
import { readFileSync } from 'node:fs';
import { exposeDevice } from './mocks';
import {
  BLUE,
  button,
  choose,
  downloaded,
  expect,
  GREEN,
  linkTo,
  open,
  pick,
  preview,
  project,
  RED,
  STILL,
  shows,
  source,
  storedIn,
  test,
  toy,
  type,
} from './support';

const [IN_RED, IN_GREEN, IN_BLUE] = ['1, 0, 0', '0, 1, 0', '0, 0, 1'].map((color) =>
  toy(`vec4(${color}, 1)`),
);
/** Waits for the picture too: leaving long before it comes counts as a hang. */
async function typeAndSave(page, code, color) {
  await type(page, code);
  await expect(page.getByText('Saved in this browser')).toBeVisible();
  await shows(preview(page), color);
  await expect.poll(() => page.evaluate(() => localStorage['shaderscope.unfinished'])).toBe('null');
}

const openFiles = (page, ...files) => pick(page, () => button(page, 'Open').click(), ...files);

async function libraryTitles(page) {
  await button(page, 'Library').click();
  return page.getByRole('dialog').getByRole('listitem').locator('strong');
}

test('edits survive a reload, and a link does not overwrite them', async ({ page }) => {
  await open(page, project(IN_RED, { title: 'Mine' }));
  await typeAndSave(page, IN_GREEN, GREEN);
  await page.reload();
  await shows(preview(page), GREEN);

  await open(page, project(IN_BLUE, { title: 'Theirs' }));
  await shows(preview(page), BLUE);
  await typeAndSave(page, IN_RED, RED);
  await expect(await libraryTitles(page)).toHaveText(['Theirs', 'Mine']);
  await page.getByRole('button', { name: /^Mine/ }).click();
  await shows(preview(page), GREEN);
});

test('two tabs that edit one project both keep their work', async ({ page, context }) => {
  await open(page, project(IN_RED));
  await typeAndSave(page, IN_GREEN, GREEN);
  const other = await context.newPage();
  await other.goto('./');
  await typeAndSave(other, IN_BLUE, BLUE);
  await other.close();
  await page.getByLabel('Title').fill('Second');
  await expect(page.getByText('yours is now a copy')).toBeVisible();
  await expect(await libraryTitles(page)).toHaveText(['Second', 'Test']);
  await page.getByRole('button', { name: /^Test/ }).click();
  await shows(preview(page), BLUE);
});

test('a lost device is replaced, and after a reload the project waits', async ({ page }) => {
  await page.addInitScript(exposeDevice);
  const lose = async () => {
    await page.evaluate(() => window.device.destroy());
    await expect(page.getByRole('status')).toContainText('The GPU stopped');
  };
  await open(page, project(IN_RED));
  await shows(preview(page), RED);
  await lose();
  await type(page, IN_GREEN);
  await button(page, 'Play').click();
  await shows(preview(page), GREEN);
  await lose();
  await page.reload();
  await expect(page.getByRole('status')).toContainText('so it is paused');
  await expect(page.getByText('Not compiled yet')).toBeVisible();
  await button(page, 'Play').click();
  await shows(preview(page), GREEN);
});

test('a version 1 link restores everything, and sharing gives it all back @smoke', async ({ page }) => {
  const link = readFileSync('web/project/fixtures/v1.link', 'utf8').trim();
  await page.goto(`./#${link}`);
  await shows(preview(page), GREEN);
  await expect(page.getByRole('tab', { selected: true })).toHaveText(['Buffer A', 'WGSL']);
  await expect(page.getByText('2.50 s')).toBeVisible();
  await expect(preview(page)).toHaveAttribute('width', '64');
  await button(page, 'Share').click();
  const shared = await page.getByRole('textbox', { name: 'Link', exact: true }).inputValue();
  await expect(page).toHaveURL(shared);
  const [{ project, view }, original] = [storedIn(page.url()), storedIn(`#${link}`)];
  expect({ project, view }).toEqual({ project: { ...original.project, legacy: true }, view: original.view });
});

test('a long link says so, and offers a short one', async ({ page }) => {
  const noise = Array.from({ length: 300 }, (_, i) => `// ${Math.sin(i)}`).join('\n');
  await open(page, project(IN_GREEN + noise));
  await button(page, 'Share').click();
  await expect(page.getByRole('dialog')).toContainText('chat tools may cut it');
  await page.getByLabel('Address of the file').fill('/pages/green.glsl');
  await page.goto(await page.getByRole('textbox', { name: 'Short link' }).inputValue());
  await expect(page.getByLabel('Title')).toHaveValue('green.glsl');
});

test('a file on another origin loads only after a click, and a reload keeps it', async ({
  page,
  baseURL,
}) => {
  const address = `http://localhost:${new URL(baseURL).port}/pages/green.glsl`;
  const requests = [];
  page.on('request', (request) => request.url() === address && requests.push(request));
  await page.goto(`./#src=${encodeURIComponent(address)}`);
  await expect(button(page, 'Load it')).toBeVisible();
  await page.reload();
  await button(page, 'Pause').click();
  expect(requests).toEqual([]);
  await button(page, 'Load it').click();
  await shows(preview(page), GREEN);
  await page.reload();
  await expect(page.getByLabel('Title')).toHaveValue('green.glsl');
});

test('a link cut short gets a clear message', async ({ page }) => {
  await page.goto(`./${linkTo(project(IN_RED)).slice(0, -20)}`);
  await expect(page.getByRole('alert')).toContainText('cut short');
});

test('an array of Shadertoy exports goes into the library, with its author in view', async ({ page }) => {
  const shader = (name) => ({
    info: { name, username: '<b>someone</b>' },
    renderpass: [
      {
        type: 'image',
        code: IN_GREEN.replaceAll('\n', '\r\n'),
        inputs: [{ id: 5, channel: 0, type: 'texture' }],
      },
    ],
  });
  await open(page, project(IN_RED));
  await openFiles(page, ['export.JSON', JSON.stringify([shader('One'), shader('Two')])]);
  await shows(preview(page), GREEN);
  await expect(page.getByText('“One” by <b>someone</b> · CC BY-NC-SA 3.0')).toContainText('stand-ins');
  await expect(await libraryTitles(page)).toHaveText(['One', 'Two']);
});

test('our own .spv, .wgsl and .ir open and draw the same picture', async ({ page }) => {
  await open(page, project(toy('vec4(0, step(0.5, uv.y), step(uv.y, 0.5), 1)')), { still: STILL });
  const files = [];
  for (const name of ['IR', 'SPIR-V', 'WGSL']) {
    await page.getByRole('tab', { name, exact: true }).click();
    await expect(page.getByLabel(`${name} output`)).toBeVisible();
    files.push(await downloaded(page, () => button(page, 'Download').click()));
  }
  for (const { name, bytes } of files) {
    await openFiles(page, [name, bytes]);
    await expect(page.getByLabel('Title')).toHaveValue(name);
    await shows(preview(page), GREEN, { y: 0.2 });
    await shows(preview(page), BLUE, { y: 0.8 });
  }
});

test('a file saved as UTF-16 opens, and one that is no shader is refused', async ({ page }) => {
  await open(page, project(IN_RED));
  await openFiles(page, ['a.glsl', Buffer.from(`\ufeff// é${IN_GREEN}`, 'utf16le')]);
  await shows(preview(page), GREEN);
  await openFiles(page, ['a.spv', 'not SPIR-V!!']);
  await expect(page.getByRole('alert')).toContainText('a.spv');
  await expect(source(page)).toContainText('// é');
});

test('the project file opens as it was saved', async ({ page }) => {
  await open(page, project({ Image: [toy('SHADE')], Common: ['#define SHADE vec4(0, 1, 0, 1)'] }));
  const { name, bytes } = await downloaded(page, () => choose(page, 'Export', 'Project file'));
  await type(page, IN_RED);
  await shows(preview(page), RED);
  await openFiles(page, [name, bytes]);
  await shows(preview(page), GREEN);
});

test('a pasted Shadertoy address gets a hint', async ({ page }) => {
  await open(page, project(IN_RED));
  await source(page).evaluate((element) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'https://www.shadertoy.com/view/abcdef');
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  await expect(page.getByText('copy the code from its editor')).toBeVisible();
});

test.describe('with its service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  test('after one visit the page works offline', async ({ page, context }) => {
    await open(page, project(IN_RED));
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await page.reload();
    await type(page, IN_GREEN);
    await shows(preview(page), GREEN);
    await choose(page, 'More', 'MSL');
    await expect(page.getByLabel('MSL output')).toContainText('metal');
  });
});
