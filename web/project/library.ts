// The user's projects, in IndexedDB.
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { restore, type Stored, store } from './format';
import type { Document } from './model';

/** Which entry a tab is editing, and the last revision of it that the tab has seen. */
export interface Claim {
  id: string;
  revision: number;
}

export interface Entry extends Claim {
  title: string;
  savedAt: number;
}

interface Schema extends DBSchema {
  /** Kept apart from the documents, so that listing the library reads no media. */
  entries: { key: string; value: Entry };
  documents: { key: string; value: Stored };
}

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1)).join('');

export class Library {
  #opened?: Promise<IDBPDatabase<Schema>>;

  constructor(private readonly name = 'shaderscope') {}

  #database(): Promise<IDBPDatabase<Schema>> {
    this.#opened ??= openDB<Schema>(this.name, 1, {
      upgrade(database) {
        database.createObjectStore('entries', { keyPath: 'id' });
        database.createObjectStore('documents');
      },
    });
    return this.#opened;
  }

  /** The newest first. */
  async list(): Promise<Entry[]> {
    const entries = await (await this.#database()).getAll('entries');
    return entries.sort((a, b) => b.savedAt - a.savedAt);
  }

  async load(id: string): Promise<{ claim: Claim; document: Document } | undefined> {
    const transaction = (await this.#database()).transaction(['entries', 'documents']);
    const entry = await transaction.objectStore('entries').get(id);
    const stored = await transaction.objectStore('documents').get(id);
    return entry && { claim: { id, revision: entry.revision }, document: restore(stored) };
  }

  /** Saves under the claim's id, or under a new one if another tab has saved there meanwhile. */
  async save(claim: Claim, document: Document): Promise<Claim> {
    const transaction = (await this.#database()).transaction(['entries', 'documents'], 'readwrite');
    const current = await transaction.objectStore('entries').get(claim.id);
    const isContested = current !== undefined && current.revision !== claim.revision;
    const saved = { id: isContested ? newId() : claim.id, revision: claim.revision + 1 };
    await Promise.all([
      transaction
        .objectStore('entries')
        .put({ ...saved, title: document.project.title, savedAt: Date.now() }),
      transaction.objectStore('documents').put(store(document), saved.id),
      transaction.done,
    ]);
    return saved;
  }

  async remove(id: string): Promise<void> {
    const transaction = (await this.#database()).transaction(['entries', 'documents'], 'readwrite');
    await Promise.all([
      transaction.objectStore('entries').delete(id),
      transaction.objectStore('documents').delete(id),
      transaction.done,
    ]);
  }
}
