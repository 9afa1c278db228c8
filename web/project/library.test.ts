import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { openDB } from 'idb';
import { expect, test, vi } from 'vitest';
import { Autosave } from './autosave';
import { newProject } from './edit';
import { Library, newId } from './library';
import { FIRST_VIEW } from './model';

const titled = (title) => ({ project: newProject('', { title }), view: FIRST_VIEW });
const titles = async (library) => (await library.list()).map(({ title }) => title).sort();

test('a version 1 database opens', async () => {
  const stored = JSON.parse(readFileSync(new URL('./fixtures/v1.shaderscope.json', import.meta.url), 'utf8'));
  const database = await openDB('old', 1, {
    upgrade(database) {
      database
        .createObjectStore('entries', { keyPath: 'id' })
        .put({ id: '7', revision: 3, title: 'One', savedAt: 0 });
      database.createObjectStore('documents').put(stored, '7');
    },
  });
  database.close();
  expect(await new Library('old').load('7')).toEqual({
    claim: { id: '7', revision: 3 },
    document: { project: stored.project, view: stored.view },
  });
});

test('two tabs that change one project both keep their work', async () => {
  const library = new Library(newId());
  const shared = await library.save({ id: 'a', revision: 0 }, titled('first'));
  const mine = await library.save(shared, titled('mine'));
  const theirs = await library.save(shared, titled('theirs'));
  expect(mine.id).toBe('a');
  expect(theirs.id).not.toBe('a');
  await library.save(theirs, titled('theirs again'));
  expect(await titles(library)).toEqual(['mine', 'theirs again']);
});

test('removing a project leaves the others', async () => {
  const library = new Library(newId());
  await library.save({ id: 'a', revision: 0 }, titled('a'));
  await library.save({ id: 'b', revision: 0 }, titled('b'));
  await library.remove('a');
  expect(await library.load('a')).toBeUndefined();
  expect(await titles(library)).toEqual(['b']);
});

test('a burst of changes ends as one entry that holds the last', async () => {
  const library = new Library(newId());
  const onSaved = vi.fn();
  const autosave = new Autosave(library, { onSaved, onFailure: expect.unreachable });
  await Promise.all(['1', '2', '3', '4'].map((title) => autosave.save(titled(title))));
  expect(await titles(library)).toEqual(['4']);
  expect(onSaved).toHaveBeenCalledTimes(2);
});

test('a failed write is reported, and the next change is tried again', async () => {
  const library = new Library(newId());
  vi.spyOn(library, 'save').mockRejectedValueOnce(new DOMException('full', 'QuotaExceededError'));
  const onFailure = vi.fn();
  const autosave = new Autosave(library, { onSaved() {}, onFailure });
  await autosave.save(titled('lost'));
  await autosave.save(titled('kept'));
  expect(onFailure.mock.calls.map(([error]) => error.name)).toEqual(['QuotaExceededError']);
  expect(await titles(library)).toEqual(['kept']);
});
