import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { openDB } from 'idb';
import { expect, test, vi } from 'vitest';
import { Autosave } from './autosave';
import { restoreBackup, writeBackup } from './backup';
import { addPass, channelOf, newProject, removePass, setChannel, setChannelMedia } from './edit';
import { claimOn, Library, newId } from './library';
import { FIRST_VIEW } from './model';
import { removalsBetween } from './removals';
import { setBuffer } from './running';
import { duplicate, erase, matches, moveToTrash, searchTexts, takeFromTrash } from './shelves';

const fixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url), 'utf8');
const titled = (title, removals = []) => ({
  document: { project: newProject(`// ${title}`, { title }), view: FIRST_VIEW },
  removals,
});
/** Those in the trash are in brackets. */
const titles = async (library) =>
  (await library.list()).map(({ title, trashedAt }) => (trashedAt ? `[${title}]` : title)).sort();
const QUIET = { onSaved() {}, onFailure: expect.unreachable };

const PICTURE = { id: 'p', name: 'mine.png', type: 'image/png', base64: 'AAAA' };
const withBuffer = addPass(newProject(''), { name: 'Buffer A', code: 'mine', channels: [] });
const withPicture = setChannelMedia(withBuffer, 'Buffer A', 2, PICTURE);
const lostTab = () => removalsBetween(withPicture, removePass(withPicture, 'Buffer A'));

test('a library that version 1 wrote opens whole, and can be saved to', async () => {
  const { entries, documents } = JSON.parse(fixture('v1.library.json'));
  const database = await openDB('old', 1, {
    upgrade(database) {
      const entryStore = database.createObjectStore('entries', { keyPath: 'id' });
      const documentStore = database.createObjectStore('documents');
      for (const entry of entries) {
        entryStore.put(entry);
        documentStore.put(documents[entry.id], entry.id);
      }
    },
  });
  database.close();
  const library = new Library('old');
  expect(await library.list()).toEqual(entries);
  for (const entry of entries) {
    const { project, view } = documents[entry.id];
    expect(await library.load(entry.id)).toMatchObject({ entry, document: { project, view } });
    expect((await library.save(claimOn(entry), titled('changed'))).id).toBe(entry.id);
  }
});

test('two tabs that change one project both keep their work', async () => {
  const library = new Library(newId());
  const shared = await library.save(claimOn(), titled('first'));
  const mine = await library.save(claimOn(shared), titled('mine'));
  const theirs = await library.save(claimOn(shared), titled('theirs'));
  expect(mine.id).toBe(shared.id);
  expect(theirs.origin).toBe('conflict');
  await library.save(theirs, titled('theirs again'));
  expect(await titles(library)).toEqual(['mine', 'theirs again']);
});

test('a tab that never heard how its last save ended makes no copy', async () => {
  const library = new Library(newId());
  const claim = claimOn();
  await library.save(claim, titled('first'));
  await library.save(claim, titled('second'));
  expect(await titles(library)).toEqual(['second']);
});

test('a project stays in the trash until it is restored, changed or erased', async () => {
  const library = new Library(newId());
  const claims = await Promise.all(['a', 'b', 'c'].map((title) => library.save(claimOn(), titled(title))));
  for (const { id } of claims) await moveToTrash(library, id);
  expect(await titles(library)).toEqual(['[a]', '[b]', '[c]']);
  const listed = await library.list();
  await takeFromTrash(library, claims[0].id);
  await library.save(claims[1], titled('b2'));
  await erase(library, listed);
  expect(await titles(library)).toEqual(['a', 'b2']);
  expect(await (await library.database()).count('documents')).toBe(2);
});

test('an edit that drops a tab or a file is found, with the media that it needs', () => {
  expect(lostTab()).toMatchObject([
    { part: { name: 'Buffer A', tab: 'Buffer A' }, document: { project: withPicture } },
  ]);
  const replaced = setChannel(withPicture, 'Buffer A', 2, channelOf({ kind: 'texture', texture: 'wood' }));
  expect(removalsBetween(withPicture, replaced)).toMatchObject([
    { part: { name: 'mine.png', tab: 'Buffer A', channel: 2 }, document: { project: { media: [PICTURE] } } },
  ]);
  const seeded = setBuffer({ ...withBuffer, media: [PICTURE] }, 'cells', { file: PICTURE.id });
  expect(removalsBetween(seeded, setBuffer(seeded, 'cells', { file: undefined }))).toMatchObject([
    { part: { name: 'mine.png', buffer: 'cells' }, document: { project: { media: [PICTURE] } } },
  ]);
  expect(removalsBetween(withBuffer, withPicture)).toEqual([]);
});

test('duplicates get names of their own, and a search looks through the code', async () => {
  const library = new Library(newId());
  const { id } = await library.save(claimOn(), titled('Sky'));
  await duplicate(library, id);
  await duplicate(library, id);
  expect(await titles(library)).toEqual(['Sky', 'Sky (copy 2)', 'Sky (copy)']);
  const text = (await searchTexts(library)).get(id);
  expect([' sKY // ', 'sky sea'].map((query) => matches(query, text))).toEqual([true, false]);
});

test('a burst of changes ends as one entry that holds the last, and loses no removal', async () => {
  const library = new Library(newId());
  const onSaved = vi.fn();
  const autosave = new Autosave(library, { ...QUIET, onSaved }, claimOn());
  await Promise.all(['1', '2', '3'].map((title) => autosave.save(titled(title, lostTab()))));
  expect(await titles(library)).toEqual(['3', '[Untitled]', '[Untitled]', '[Untitled]']);
  expect(onSaved).toHaveBeenCalledTimes(2);
});

test('a failed write is reported, and kept until it can be tried again', async () => {
  const library = new Library(newId());
  vi.spyOn(library, 'save').mockRejectedValueOnce(new DOMException('full', 'QuotaExceededError'));
  const onFailure = vi.fn();
  const autosave = new Autosave(library, { ...QUIET, onFailure }, claimOn());
  await autosave.save(titled('kept', lostTab()));
  expect(onFailure.mock.calls.map(([error]) => error.name)).toEqual(['QuotaExceededError']);
  await autosave.flush();
  expect(await titles(library)).toEqual(['[Untitled]', 'kept']);
  expect(autosave.unsaved).toBeUndefined();
});

test('a backup restores everything, overwrites nothing, and adds nothing the second time', async () => {
  const library = new Library(newId());
  const changed = await library.save(claimOn(), titled('old', lostTab()));
  const deleted = await library.save(claimOn(), titled('deleted later'));
  const backup = new File([await writeBackup(library)], 'backup.json');

  const elsewhere = new Library(newId());
  expect(await restoreBackup(elsewhere, backup)).toEqual({ added: 3, known: 0, problems: [] });
  for (const { id } of await library.list()) {
    const { entry, document } = await library.load(id);
    const { writer: _, ...rest } = entry;
    expect(await elsewhere.load(id)).toEqual({ entry: rest, document });
  }

  await library.save(changed, titled('new'));
  await moveToTrash(library, deleted.id);
  expect(await restoreBackup(library, backup)).toMatchObject({ added: 2, known: 1 });
  expect(await restoreBackup(library, backup)).toMatchObject({ added: 0, known: 3 });
  expect(await titles(library)).toEqual(['[Untitled]', 'deleted later', 'new', 'old']);
});

test('a version 1 backup opens, and a bad one says what is wrong with it', async () => {
  const text = fixture('v1.backup.json');
  const restore = (content) => restoreBackup(new Library(newId()), new File([content], 'a.json'));
  expect(await restore(text)).toEqual({ added: 2, known: 0, problems: [] });
  expect(await restore(text.replace('data:image/', 'https://example.invalid/'))).toMatchObject({
    added: 1,
    problems: ['Item 1 was left out. It is damaged at entry.thumbnail.'],
  });
  await expect(restore(text.slice(0, -20))).rejects.toThrow('a.json is damaged or cut short');
  await expect(restore('{"shaderscopeLibrary":2}')).rejects.toThrow('newer Shaderscope');
  await expect(restore(fixture('v1.shaderscope.json'))).rejects.toThrow('a.json is not a backup');
});
