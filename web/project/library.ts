// The user's projects, in IndexedDB. This is what opening and saving need, and shelves.ts has the rest.
import type { DBSchema, IDBPDatabase } from 'idb';
import { restore, type Stored, store } from './format';
import type { Document } from './model';
import type { Part, Removal } from './removals';

/** What a project is a copy of. `conflict` is a project that two tabs changed at once. */
export const ORIGINS = ['example', 'link', 'file', 'copy', 'conflict', 'backup'] as const;
export type Origin = (typeof ORIGINS)[number];

/** Version 1 wrote only the fields that are not optional. */
export interface Entry {
  id: string;
  /** Differs after each save. */
  revision: number;
  title: string;
  savedAt: number;
  /** The `writer` of the claim that saved last. */
  writer?: string;
  origin?: Origin;
  /** A `data:` address. */
  thumbnail?: string;
  trashedAt?: number;
  /** Set where this is no project, but something that was removed from the project with the id `of`. */
  part?: Part & { of: string };
}

/** Which entry a tab is editing, and the last revision of it that the tab has seen. */
export interface Claim extends Pick<Entry, 'id' | 'revision' | 'origin'> {
  /** Lets a tab know its own save again, where a reload kept it from hearing that the save had ended. */
  writer: string;
}

export interface Change {
  document: Document;
  /** What the document has lost since it was last saved. It goes to the trash. */
  removals: Removal[];
}

interface Schema extends DBSchema {
  /** Kept apart from the documents, so that listing the library reads no media. */
  entries: { key: string; value: Entry };
  documents: { key: string; value: Stored };
}

export const STORES = ['entries', 'documents'] as const;

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1)).join('');

/** A claim on an entry, or on a new one. */
export function claimOn({ id = newId(), revision = 0, origin }: Partial<Entry> = {}): Claim {
  return { id, revision, origin, writer: newId() };
}

export class Library {
  #opened?: Promise<IDBPDatabase<Schema>>;

  constructor(private readonly name = 'shaderscope') {}

  database(): Promise<IDBPDatabase<Schema>> {
    this.#opened ??= this.#open();
    return this.#opened;
  }

  async #open(): Promise<IDBPDatabase<Schema>> {
    // A link's first picture needs no library.
    const { openDB } = await import('idb');
    return openDB<Schema>(this.name, 1, {
      upgrade(database) {
        database.createObjectStore('entries', { keyPath: 'id' });
        database.createObjectStore('documents');
      },
      // The browser closes the database when the user clears the site's data.
      terminated: () => {
        this.#opened = undefined;
      },
    });
  }

  /** The newest first, with those in the trash. */
  async list(): Promise<Entry[]> {
    const entries = await (await this.database()).getAll('entries');
    return entries.sort((a, b) => b.savedAt - a.savedAt);
  }

  async entry(id: string): Promise<Entry | undefined> {
    return (await this.database()).get('entries', id);
  }

  async load(id: string): Promise<{ entry: Entry; document: Document } | undefined> {
    const transaction = (await this.database()).transaction(STORES);
    const entry = await transaction.objectStore('entries').get(id);
    const stored = await transaction.objectStore('documents').get(id);
    return entry && { entry, document: restore(stored) };
  }

  /**
   * Saves under the claim's id, or under a new one if another tab has saved there meanwhile. A project that
   * was in the trash comes out of it.
   */
  async save(claim: Claim, { document, removals }: Change): Promise<Claim> {
    const transaction = (await this.database()).transaction(STORES, 'readwrite');
    const entries = transaction.objectStore('entries');
    const current = await entries.get(claim.id);
    const isContested = current && current.revision !== claim.revision && current.writer !== claim.writer;
    const saved: Claim = { ...claim, revision: Math.random() };
    if (isContested) Object.assign(saved, { id: newId(), origin: 'conflict' });
    const now = Date.now();
    const put = (entry: Omit<Entry, 'title' | 'savedAt'>, content: Document) =>
      Promise.all([
        entries.put({ ...entry, title: content.project.title, savedAt: now }),
        transaction.objectStore('documents').put(store(content), entry.id),
      ]);
    await Promise.all([
      put({ ...saved, thumbnail: current?.thumbnail }, document),
      ...removals.map(({ id, part, document: before }) =>
        put({ id, revision: 0, trashedAt: now, part: { ...part, of: saved.id } }, before),
      ),
      transaction.done,
    ]);
    return saved;
  }
}
