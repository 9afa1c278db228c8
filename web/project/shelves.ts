// Looking after the library: its trash, duplicates, thumbnails and search.
import { claimOn, type Entry, type Library, STORES } from './library';
import { InputError } from './model';

export function isFull({ name }: Error): boolean {
  return name === 'QuotaExceededError';
}

/** The browser's own error for a full store may have no message at all. */
export function explained(error: Error): Error {
  return isFull(error) ? new Error('This browser’s storage is full. Empty the trash to make room.') : error;
}

async function changeEntry(library: Library, id: string, change: Partial<Entry>): Promise<void> {
  const transaction = (await library.database()).transaction('entries', 'readwrite');
  const entry = await transaction.store.get(id);
  await Promise.all([entry && transaction.store.put({ ...entry, ...change }), transaction.done]);
}

export function moveToTrash(library: Library, id: string): Promise<void> {
  return changeEntry(library, id, { trashedAt: Date.now() });
}

export function takeFromTrash(library: Library, id: string): Promise<void> {
  return changeEntry(library, id, { trashedAt: undefined });
}

export function setThumbnail(library: Library, id: string, thumbnail: string): Promise<void> {
  return changeEntry(library, id, { thumbnail });
}

/** Deletes for good. An entry that another tab has changed or restored since it was listed is spared. */
export async function erase(library: Library, listed: Entry[]): Promise<void> {
  const transaction = (await library.database()).transaction(STORES, 'readwrite');
  const eraseOne = async ({ id, revision, trashedAt }: Entry) => {
    const current = await transaction.objectStore('entries').get(id);
    if (current?.revision !== revision || current.trashedAt !== trashedAt) return;
    await Promise.all(STORES.map((name) => transaction.objectStore(name).delete(id)));
  };
  await Promise.all([...listed.map(eraseOne), transaction.done]);
}

function copyTitle(title: string, taken: string[]): string {
  const stem = title.replace(/ \(copy( \d+)?\)$/, '');
  let candidate = `${stem} (copy)`;
  for (let number = 2; taken.includes(candidate); number++) candidate = `${stem} (copy ${number})`;
  return candidate;
}

/** Gives the copy's title. */
export async function duplicate(library: Library, id: string): Promise<string> {
  const found = await library.load(id);
  if (!found) throw new InputError('That project is no longer in the library.');
  const { project, view } = found.document;
  const taken = (await library.list()).map((entry) => entry.title);
  const document = { project: { ...project, title: copyTitle(project.title, taken) }, view };
  const copy = await library.save(claimOn({ origin: 'copy' }), { document, removals: [] });
  if (found.entry.thumbnail) await setThumbnail(library, copy.id, found.entry.thumbnail);
  return document.project.title;
}

/** For each entry's id, the text that a search looks through: the author, the code and the files' names. */
export async function searchTexts(library: Library): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  // A cursor holds one project's media in memory at a time.
  for await (const { key, value } of (await library.database()).transaction('documents').store) {
    const { author, passes, files = [], media } = value.project;
    const codes = [...passes, ...files].map(({ code }) => code);
    texts.set(key, [author, ...codes, ...[...files, ...media].map(({ name }) => name)].join('\n'));
  }
  return texts;
}

/** Whether the text has every word of the query, in any case. */
export function matches(query: string, text: string): boolean {
  const lowered = text.toLowerCase();
  const words = query.toLowerCase().split(/\s+/);
  return words.every((word) => lowered.includes(word));
}
