// A seeded random walk through editing, sharing and the library, checked against a model after each action.
// WALK_LENGTH and WALK_SEED choose another walk.
import { TEMPLATES } from '../../web/project/templates';
import { drop, footer, LARGE_PNG, openLibrary, storedEntries, tab, tile } from './keeping-support';
import { button, choose, expect, open, project, source, TWO_ROWS_PNG, test, toy, type } from './support';
import { type Content, isNamedFile, LibraryModel, WindowModel } from './walk-model';

const LENGTH = Number(process.env.WALK_LENGTH ?? 40);
const SEED = Number(process.env.WALK_SEED ?? 1);
const EXTRA_PASSES = ['Common', 'Buffer A'];
const FILES = ['a.glsl', 'lib/b.glsl'];
const EXTRA_TABS = [...EXTRA_PASSES, ...FILES];

/** A linear congruential generator, which gives one item of a list at each call. */
function chooser(seed: number) {
  let state = seed;
  return <T>(items: T[]): T | undefined => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

/** Runs in the page. A hidden page draws only when something changes, which spares the software GPU. */
function seemHidden(): void {
  Object.defineProperty(document, 'hidden', { value: true });
}

function contentOf({ passes, files = [], media }): Content {
  const fileOn = (channel) => media.find(({ id, length }) => id === channel?.input.id && length > 0)?.name;
  return Object.fromEntries(
    [...passes, ...files].map(({ name, code, channels = [] }) => [name, { code, file: fileOn(channels[0]) }]),
  );
}

class Walk {
  readonly library = new LibraryModel();
  readonly pick = chooser(SEED);
  /** The tabs of the browser, with the one in use first. */
  windows: { page; model: WindowModel }[] = [];
  links: { url: string; content: Content }[] = [];
  step = 0;

  get page() {
    return this.windows[0].page;
  }

  get model(): WindowModel {
    return this.windows[0].model;
  }

  async showTab(names: string[]): Promise<string | undefined> {
    const name = this.pick(names.filter((name) => this.model.content[name]));
    if (name) await tab(this.page, name).click();
    return name;
  }

  /** Shows a tab that has channels, and the first of them. */
  async showChannel(): Promise<string> {
    const name = await this.showTab(['Image', 'Buffer A']);
    const all = button(this.page, 'Channels');
    if ((await all.getAttribute('aria-pressed')) === 'false') await all.click();
    return name;
  }

  async libraryRow(id: string, shelf = 'Projects') {
    const dialog = await openLibrary(this.page);
    await dialog.getByRole('tab', { name: shelf }).click();
    return dialog.locator(`li[data-id="${id}"]`);
  }

  /** Waits until the store holds just what the model does. The model learns the ids of new entries here. */
  async checkLibrary(): Promise<void> {
    const { items, pieces } = this.library;
    await expect(async () => {
      const stored = await storedEntries(this.page);
      const fresh = stored.filter(({ id }) => ![...items, ...pieces].some((known) => known.id === id));
      const itemId = (item) => item.id ?? fresh.find(({ part }) => !part)?.id;
      const pieceId = (piece) => piece.id ?? fresh.find(({ part }) => part)?.id;
      const actual = stored.map(({ id, trashedAt, part, project }) => {
        const content = contentOf(project);
        if (!part) return [id, { content, isTrashed: trashedAt !== undefined }];
        const name = part.isNamedFile ? part.name : part.tab;
        return [id, { of: part.of, name, tab: content[name], isFile: part.channel === 0 }];
      });
      const expected = [
        ...items.map((item) => [itemId(item), { content: item.content, isTrashed: item.isTrashed }]),
        ...pieces.map(({ home, id, ...rest }) => [pieceId({ id }), { of: itemId(home), ...rest }]),
      ];
      expect(Object.fromEntries(actual)).toEqual(Object.fromEntries(expected));
      for (const item of items) item.id = itemId(item);
      for (const piece of pieces) piece.id = pieceId(piece);
    }).toPass({ timeout: 30_000, intervals: [20, 50, 100, 250] });
  }

  async checkScreen(): Promise<void> {
    const { page, model } = this;
    const names = ['Image', ...EXTRA_TABS].filter((name) => model.content[name]);
    const tabs = page.getByRole('tablist', { name: 'Tabs of the project' });
    await expect(tabs.getByRole('tab')).toHaveText(names);
    const state = async () =>
      /Sav[a-z ]+|In the trash|Not saved|Deleted/.exec(await footer(page).textContent());
    await expect.poll(async () => (await state())?.[0] ?? '').toBe(model.footer);
    const shown = () =>
      tabs.evaluate((list) => [
        list.querySelector('[aria-selected="true"]').textContent,
        document.querySelector('[aria-label="Source"]').textContent,
      ]);
    await expect(async () => {
      const [name, text] = await shown();
      expect(text).toBe(model.content[name].code.replaceAll('\n', ''));
    }).toPass({ timeout: 30_000 });
    await expect(page.getByRole('alert')).toHaveCount(0);
  }
}

async function edit(walk: Walk): Promise<void> {
  const name = await walk.showTab(['Image', ...EXTRA_TABS]);
  const code = name === 'Common' || isNamedFile(name) ? `// ${walk.step}` : toy('vec4(1)', `// ${walk.step}`);
  await type(walk.page, code);
  walk.model.change(name, { ...walk.model.content[name], code });
}

async function reload({ page, model }: Walk): Promise<void> {
  await page.reload();
  model.reload();
}

async function removeTab(walk: Walk) {
  const name = await walk.showTab(EXTRA_TABS);
  if (!name) return false;
  await button(walk.page, `Remove ${name}`).click();
  return walk.model.change(name, undefined);
}

/** Each gives false where it has nothing to act on. */
const ACTIONS: Record<string, (walk: Walk) => Promise<unknown>> = {
  edit,
  reload,
  removeTab,

  async editAndReload(walk) {
    const before = walk.model.item;
    await edit(walk);
    // If the other browser tab has changed this project, a reload before the copy is written may leave two.
    if (walk.model.item !== before) await walk.checkLibrary();
    await reload(walk);
  },

  async addTab({ page, model, pick }) {
    const name = pick(EXTRA_PASSES.filter((name) => !model.content[name]));
    if (!name) return false;
    // The menu waits for a compile to tell the language, and a project that opened paused has had none.
    await source(page).press('Alt+Enter');
    await choose(page, 'Add a tab', name);
    model.change(name, { code: TEMPLATES[name] });
  },

  async addNamedFile({ page, model, pick }) {
    const name = pick(FILES.filter((name) => !model.content[name]));
    if (!name) return false;
    await source(page).press('Alt+Enter');
    await choose(page, 'Add a tab', 'File…');
    await page.getByLabel('Name of a new file').fill(name);
    await button(page, 'Add').click();
    model.change(name, { code: '' });
  },

  async renameNamedFile({ page, model }) {
    const old = FILES.find((name) => model.content[name]);
    const name = FILES.find((name) => !model.content[name]);
    if (!old || !name) return false;
    await button(page, 'Files').click();
    await button(page, `Rename ${old}`).click();
    await page.getByLabel(`New name of ${old}`).fill(name);
    await button(page, 'Rename').click();
    model.rename(old, name);
  },

  async removeTabAndUndo(walk) {
    const piece = await removeTab(walk);
    if (!piece) return false;
    await walk.checkLibrary();
    await button(walk.page.locator('.notice', { hasText: `${piece.name} is in` }), 'Undo').click();
    walk.model.putBack(piece);
  },

  async dropFile(walk) {
    const name = await walk.showChannel();
    const size = walk.pick(['small', 'large']);
    const file = `${size}-${walk.step}.png`;
    await drop(tile(walk.page, 'iChannel0'), [
      file,
      size === 'large' ? LARGE_PNG : TWO_ROWS_PNG,
      'image/png',
    ]);
    walk.model.change(name, { ...walk.model.content[name], file });
  },

  async chooseTexture(walk) {
    const name = await walk.showChannel();
    await tile(walk.page, 'iChannel0').click();
    await button(walk.page.getByRole('dialog'), 'Bayer').click();
    walk.model.change(name, { code: walk.model.content[name].code });
  },

  async share({ page, model, links }) {
    await button(page, 'Share').click();
    const url = await page.getByRole('textbox', { name: 'Link', exact: true }).inputValue();
    const carried = ({ code, file }) => ({ code, file: file?.startsWith('small') ? file : undefined });
    const content = Object.fromEntries(
      Object.entries(model.content).map(([name, tab]) => [name, carried(tab)]),
    );
    links.push({ url, content });
  },

  async followLink({ page, model, links, pick }) {
    const link = pick(links.filter(({ url }) => url !== page.url()));
    if (!link) return false;
    await page.goto(link.url);
    model.follow({ content: link.content });
    await page.waitForFunction(() => history.state);
  },

  async back({ page, model }) {
    if (model.history.length < 2) return false;
    await page.goBack();
    model.back();
  },

  async startNew({ page, model }) {
    await button(page, 'New').click();
    model.open({ content: { Image: { code: TEMPLATES.Image } } });
  },

  async openEntry(walk) {
    const item = walk.pick(walk.library.live);
    if (!item) return false;
    await (await walk.libraryRow(item.id)).getByRole('button').first().click();
    await expect(walk.page.getByRole('dialog')).toBeHidden();
    walk.model.open(item);
  },

  async duplicate(walk) {
    const item = walk.pick(walk.library.live);
    if (!item) return false;
    await (await walk.libraryRow(item.id)).getByRole('button', { name: /^Duplicate/ }).click();
    walk.library.save({ content: item.content }, item.content);
  },

  async delete(walk) {
    const item = walk.pick(walk.library.live);
    if (!item) return false;
    const row = await walk.libraryRow(item.id);
    await row.getByRole('button', { name: /^Delete/ }).dblclick();
    item.isTrashed = true;
    if (walk.pick([true, false])) return;
    await button(row, 'Undo').click();
    item.isTrashed = false;
  },

  async restore(walk) {
    const { items, pieces } = walk.library;
    const chosen = walk.pick([...items.filter((item) => item.isTrashed), ...pieces]);
    if (!chosen) return false;
    await (await walk.libraryRow(chosen.id, 'Trash')).getByRole('button', { name: /^Restore/ }).click();
    if ('content' in chosen) {
      chosen.isTrashed = false;
      return;
    }
    await expect(walk.page.getByRole('dialog')).toBeHidden();
    walk.model.putBack(chosen);
  },

  async otherWindow({ page, library, windows }) {
    if (windows.length === 1) {
      const [newest] = library.live;
      if (!newest) return false;
      const other = await page.context().newPage();
      await other.goto('./');
      windows.push({ page: other, model: new WindowModel(library, newest) });
    }
    windows.reverse();
    await windows[0].page.bringToFront();
  },
};

test(`a random walk of ${LENGTH} actions from seed ${SEED} loses nothing`, async ({ page, context }) => {
  test.setTimeout(120_000 + 10_000 * LENGTH);
  context.setDefaultTimeout(30_000);
  const errors = [];
  context.on('weberror', (error) => errors.push(error.error().message));
  await context.addInitScript(seemHidden);
  const walk = new Walk();
  const code = toy('vec4(1)');
  await open(page, project(code, { files: [{ name: 'a.glsl', code: '// first' }] }));
  const content = { Image: { code }, 'a.glsl': { code: '// first' } };
  walk.windows.push({ page, model: new WindowModel(walk.library, { content }) });
  await walk.checkScreen();

  while (walk.step < LENGTH) {
    const name = walk.pick(Object.keys(ACTIONS));
    await test.step(`${walk.step}: ${name}`, async () => {
      if ((await ACTIONS[name](walk)) === false) return;
      walk.step++;
      await walk.checkLibrary();
      if (await walk.page.getByRole('dialog').isVisible()) await walk.page.keyboard.press('Escape');
      await walk.checkScreen();
    });
  }
  expect(errors).toEqual([]);
});
