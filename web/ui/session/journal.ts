// A page that is closing cannot wait for IndexedDB. So what is still unsaved goes into localStorage, which is
// written at once, and recovery.ts reads it at the next start.
import type { Autosave } from '../../project/autosave';
import { type Stored, store } from '../../project/format';
import type { Claim } from '../../project/library';
import type { Document, Media } from '../../project/model';
import type { Removal } from '../../project/removals';
import { forget, keysStartingWith, remember } from './memory';

const KEY_START = 'unsaved.';

/** Media with empty `base64` are in the claim's entry. */
export interface Journal {
  claim: Claim;
  document: Stored;
  removals: (Removal & { document: Stored })[];
}

/** Gives whether all of the unsaved change is now safe. */
export function writeJournal({ claim, unsaved, savedMedia }: Autosave): boolean {
  if (!unsaved) return true;
  const write = (leftOut: Media[]) => {
    const pack = ({ project, view }: Document) => {
      const media = project.media.map((item) => (leftOut.includes(item) ? { ...item, base64: '' } : item));
      return store({ project: { ...project, media }, view });
    };
    const removals = unsaved.removals.map((removal) => ({ ...removal, document: pack(removal.document) }));
    const journal: Journal = { claim, document: pack(unsaved.document), removals };
    return remember('localStorage', KEY_START + claim.writer, journal);
  };
  // localStorage holds only a few megabytes.
  return write([]) || write(savedMedia);
}

export function forgetJournal({ writer }: Claim): void {
  forget('localStorage', KEY_START + writer);
}

export function journalKeys(): string[] {
  return keysStartingWith('localStorage', KEY_START);
}
