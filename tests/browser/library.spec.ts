// The library and its trash, and the ways in which work could be lost.
import { readFileSync } from 'node:fs';
import {
  drop,
  footer,
  keepNotices,
  LARGE_PNG,
  mayFillUp,
  openLibrary,
  saved,
  stallWrites,
  storedEntries,
  tab,
  tile,
} from './keeping-support';
import {
  BLUE,
  button,
  choose,
  downloaded,
  expect,
  GREEN,
  open,
  pick,
  preview,
  project,
  RED,
  shows,
  source,
  TWO_ROWS_PNG,
  test,
  toy,
  type,
} from './support';

const IN_RED = toy('vec4(1, 0, 0, 1)');
const IN_GREEN = toy('vec4(0, 1, 0, 1)');
const names = (dialog) => dialog.getByRole('listitem').locator('strong');
const title = (page) => page.getByLabel('Title');

test('entries can be told apart, found, duplicated, deleted, restored and backed up', async ({ page }) => {
  await open(page, project(IN_RED, { title: 'Ripple' }));
  await type(page, `${IN_GREEN}// needle`);
  await shows(preview(page), GREEN);
  const dialog = await openLibrary(page);
  await shows(dialog.locator('img'), GREEN, { within: 8 });
  await expect(dialog.getByRole('listitem')).toContainText(/Open now · .*\d:\d\d.*Copy of a link/);
  await button(dialog, 'Duplicate Ripple').click();
  await expect(names(dialog)).toHaveText(['Ripple (copy)', 'Ripple']);
  for (const [query, count] of Object.entries({ NEEDLE: 2, 'needle (copy': 1, haystack: 0, '': 2 })) {
    await dialog.getByRole('searchbox').fill(query);
    await expect(names(dialog)).toHaveCount(count);
  }

  await button(dialog, 'Delete Ripple').dblclick();
  await expect(footer(page)).toContainText('In the trash');
  await button(dialog, 'Undo').click();
  await saved(page);
  await button(dialog, 'Delete Ripple').press('Enter');
  await expect(button(dialog, 'Undo')).toBeFocused();
  const { name, bytes } = await downloaded(page, () => button(dialog, 'Back up everything').click());

  await tab(dialog, 'Trash (1)').click();
  await button(dialog, 'Empty the trash').dblclick();
  await expect(names(dialog)).toHaveText(['Ripple']);
  await button(dialog, 'Delete for good').press('Enter');
  await expect(footer(page)).toContainText('Deleted');
  await expect(tab(dialog, 'Trash')).toBeFocused();

  await tab(dialog, 'Projects').click();
  await pick(page, () => button(dialog, 'Restore a backup').click(), [name, bytes]);
  await expect(dialog).toContainText('Restored 1 item, and the library had 1 already.');
  await tab(dialog, 'Trash (1)').click();
  await button(dialog, 'Restore Ripple').click();
  await saved(page);
});

test('a library that version 1 wrote opens whole', async ({ page }) => {
  await page.goto('/pages/blank.html');
  await page.evaluate(
    async (text) => {
      const { entries, documents } = JSON.parse(text);
      const request = indexedDB.open('shaderscope', 1);
      request.onupgradeneeded = () => {
        const entryStore = request.result.createObjectStore('entries', { keyPath: 'id' });
        const documentStore = request.result.createObjectStore('documents');
        for (const entry of entries) {
          entryStore.put(entry);
          documentStore.put(documents[entry.id], entry.id);
        }
      };
      await new Promise((resolve) => request.addEventListener('success', resolve));
    },
    readFileSync('web/project/fixtures/v1.library.json', 'utf8'),
  );
  await page.goto('./');
  await shows(preview(page), GREEN);
  const dialog = await openLibrary(page);
  await expect(names(dialog)).toHaveText(['Version one', 'Untitled']);
  await dialog.getByRole('button', { name: /^Untitled/ }).click();
  await shows(preview(page), BLUE);
});

test('a removed tab and a replaced file can be had back, also after their places are taken', async ({
  page,
}) => {
  await page.addInitScript(keepNotices);
  await open(page, project({ Image: [toy('texture(iChannel0, vec2(0.75))')], Common: ['// first'] }));
  await tab(page, 'Common').click();
  await button(page, 'Remove Common').click();
  await expect(tab(page, 'Image')).toBeFocused();
  await choose(page, 'Add a tab', 'Common');
  await type(page, '// second');
  await button(page, 'Undo').click();
  await expect(source(page)).toHaveText('// first');

  await tab(page, 'Image').click();
  await drop(source(page), ['rows.png', TWO_ROWS_PNG, 'image/png']);
  await shows(preview(page), RED);
  await tile(page, 'iChannel0').click();
  for (const name of ['Wood', 'rows.png', 'Stone']) {
    await page.getByRole('dialog').getByRole('button', { name }).click();
    await expect(tile(page, 'iChannel0')).toContainText(name);
  }
  // To leave long before the picture comes would count as a hang.
  await expect.poll(() => page.evaluate(() => localStorage['shaderscope.unfinished'])).toBe('null');
  await page.reload();

  for (const name of ['rows.png', 'Common']) {
    const dialog = await openLibrary(page);
    await dialog.getByRole('tab', { name: 'Trash' }).click();
    await button(dialog, `Restore ${name}`).first().click();
  }
  await expect(source(page)).toHaveText('// second');
  await shows(preview(page), RED);
});

test('a reload loses nothing that was still being written', async ({ page }) => {
  await open(page, project({ Image: [IN_RED], Common: ['// removed'] }));
  // This reload may overtake the change of address, and load the link again.
  await title(page).fill('Saved');
  await page.reload();
  await expect(title(page)).toHaveValue('Saved');
  await saved(page);
  await page.evaluate(stallWrites);
  await tab(page, 'Common').click();
  await button(page, 'Remove Common').click();
  await type(page, `${IN_GREEN}// last words`);
  await expect(footer(page)).toContainText('Saving');
  await page.reload();
  await expect(source(page)).toContainText('// last words');
  await saved(page);
  const kept = (await storedEntries(page)).map(({ title, part }) => part?.name ?? title);
  expect(kept.sort()).toEqual(['Common', 'Saved']);
});

test('with a full store, nothing replaces unsaved work without a question', async ({ page }) => {
  await page.addInitScript(mayFillUp);
  await open(page, project(IN_RED, { title: 'Old' }));
  await type(page, IN_GREEN);
  await saved(page);
  await open(page, project(IN_RED, { title: 'Mine' }));
  await expect(title(page)).toHaveValue('Mine');
  await page.evaluate(() => sessionStorage.setItem('isFull', 'yes'));
  await type(page, `${IN_GREEN}// unsaved`);
  await expect(page.getByRole('alert')).toContainText('storage is full');
  await shows(preview(page), GREEN);

  await button(page, 'Examples').click();
  await page.getByRole('button', { name: /^Dawn/ }).click();
  await button(page, 'Stay here').click();
  await page.reload();
  await expect(source(page)).toContainText('// unsaved');
  await expect(footer(page)).toContainText('Not saved');

  await button(page, 'New').click();
  const { bytes } = await downloaded(page, () => button(page, 'Download and go on').click());
  expect(String(bytes)).toContain('// unsaved');
  await expect(title(page)).toHaveValue('Untitled');

  await title(page).fill('Next');
  const dialog = await openLibrary(page);
  await button(dialog, 'Delete Old').click();
  await expect(dialog).toContainText('no room even to move “Old”');
  await page.evaluate(() => sessionStorage.removeItem('isFull'));
  await button(dialog, 'Delete for good').click();
  await expect(names(dialog)).toHaveText(['Next']);
  await expect(page.getByText('storage is full')).toBeHidden();
});

test('after Share, a reload and Back both return to the owner’s project', async ({ page }) => {
  await open(page, project(toy('texelFetch(iChannel0, ivec2(64, 63), 0)'), { title: 'Mine' }));
  await drop(source(page), ['large.png', LARGE_PNG, 'image/png']);
  await shows(preview(page), GREEN);
  await button(page, 'Share').click();
  await expect(page.getByRole('dialog')).toContainText('left out: large.png');
  await page.reload();
  await expect(tile(page, 'iChannel0')).toContainText('large.png');
  await saved(page);

  await open(page, project(IN_RED, { title: 'Theirs' }));
  await expect(title(page)).toHaveValue('Theirs');
  await title(page).fill('Changed');
  await page.goBack();
  await expect(title(page)).toHaveValue('Mine');
  await page.goForward();
  await expect(title(page)).toHaveValue('Changed');

  await button(page, 'New').click();
  await page.reload();
  await expect(title(page)).toHaveValue('Untitled');
  expect((await storedEntries(page)).map((entry) => entry.title).sort()).toEqual(['Changed', 'Mine']);
});
