// The whole library, with its trash, in one file.
import * as v from 'valibot';
import { restore, store, TOO_NEW } from './format';
import { type Entry, type Library, ORIGINS, STORES } from './library';
import { CHANNEL_COUNT, type Document, InputError, PASS_NAMES } from './model';

const BACKUP_VERSION = 1;

/** The range of a `Date`. */
const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));
const channel = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(CHANNEL_COUNT - 1));

const EntrySchema = v.object({
  id: v.string(),
  revision: v.number(),
  title: v.string(),
  savedAt: time,
  origin: v.optional(v.picklist(ORIGINS)),
  // Any other address would make the library fetch from it.
  thumbnail: v.optional(v.pipe(v.string(), v.startsWith('data:image/'))),
  trashedAt: v.optional(time),
  part: v.optional(
    v.object({
      name: v.string(),
      tab: v.picklist(PASS_NAMES),
      channel: v.optional(channel),
      buffer: v.optional(v.string()),
      isNamedFile: v.optional(v.boolean()),
      of: v.string(),
    }),
  ),
});
const ItemSchema = v.object({ entry: EntrySchema, document: v.unknown() });
const BackupSchema = v.object({ shaderscopeLibrary: v.number(), items: v.array(v.unknown()) });

export interface Restored {
  added: number;
  /** How many were in the library already. */
  known: number;
  /** One sentence for each item that could not be read. */
  problems: string[];
}

/** Documents go in as they are stored, so that even one which this version cannot open is kept. */
export async function writeBackup(library: Library): Promise<Blob> {
  const transaction = (await library.database()).transaction(STORES);
  const parts: BlobPart[] = [];
  for (const entry of await transaction.objectStore('entries').getAll()) {
    const document = await transaction.objectStore('documents').get(entry.id);
    parts.push(new Blob([parts.length > 0 ? ',\n' : '', JSON.stringify({ entry, document })]));
  }
  return new Blob([`{"shaderscopeLibrary":${BACKUP_VERSION},"items":[\n`, ...parts, '\n]}\n']);
}

export async function isBackup(file: Blob): Promise<boolean> {
  return /^\s*\{\s*"shaderscopeLibrary"/.test(await file.slice(0, 100).text());
}

async function readItems(file: File): Promise<unknown[]> {
  if (!(await isBackup(file))) throw new InputError(`${file.name} is not a backup of a library.`);
  let value: { shaderscopeLibrary: number };
  try {
    value = JSON.parse(await file.text());
  } catch (error) {
    throw new InputError(`${file.name} is damaged or cut short: ${(error as Error).message}`);
  }
  if (value.shaderscopeLibrary > BACKUP_VERSION) throw new InputError(TOO_NEW);
  if (!v.is(BackupSchema, value)) throw new InputError(`${file.name} is damaged: it lists no projects.`);
  return value.items;
}

function readItem(item: unknown): { entry: Entry; document: Document } {
  const result = v.safeParse(ItemSchema, item, { abortEarly: true });
  if (result.success) return { entry: result.output.entry, document: restore(result.output.document) };
  throw new InputError(`It is damaged at ${v.getDotPath(result.issues[0]) ?? 'its start'}.`);
}

/** Gives whether the library gained anything. A project that has changed since the backup is left alone. */
async function merge(library: Library, entry: Entry, document: Document): Promise<boolean> {
  const transaction = (await library.database()).transaction(STORES, 'readwrite');
  const entries = transaction.objectStore('entries');
  const isSame = (other: Entry) => other.revision === entry.revision && other.savedAt === entry.savedAt;
  let wanted = entry;
  let current = await entries.get(wanted.id);
  // The copy's id follows from the entry, so that restoring the same file again adds nothing.
  while (current && !isSame(current)) {
    wanted = { ...entry, id: `${wanted.id}-${entry.savedAt}`, origin: 'backup' };
    current = await entries.get(wanted.id);
  }
  const isRevived = current?.trashedAt !== undefined && entry.trashedAt === undefined;
  if (current && !isRevived) return false;
  await Promise.all([
    entries.put(wanted),
    transaction.objectStore('documents').put(store(document), wanted.id),
    transaction.done,
  ]);
  return true;
}

/** Adds what the library lacks, and overwrites nothing. */
export async function restoreBackup(library: Library, file: File): Promise<Restored> {
  const restored: Restored = { added: 0, known: 0, problems: [] };
  for (const [index, item] of (await readItems(file)).entries()) {
    try {
      const { entry, document } = readItem(item);
      if (await merge(library, entry, document)) restored.added++;
      else restored.known++;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      restored.problems.push(`Item ${index + 1} was left out. ${error.message}`);
    }
  }
  return restored;
}
