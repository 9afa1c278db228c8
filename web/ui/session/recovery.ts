// Reads back what journal.ts wrote as a page closed.
import { restore, type Stored } from '../../project/format';
import type { Change, Claim, Library } from '../../project/library';
import type { Document, Media } from '../../project/model';
import type { Removal } from '../../project/removals';
import type { Journal } from './journal';
import { recall } from './memory';

function unpack(stored: Stored, saved: Media[]): Document {
  const { project, view } = restore(stored);
  const media = project.media.flatMap((item) =>
    item.base64 ? item : saved.filter(({ id }) => id === item.id),
  );
  return { project: { ...project, media }, view };
}

/** Gives nothing where another tab has taken the journal meanwhile. */
export async function readJournal(
  library: Library,
  key: string,
): Promise<{ claim: Claim; change: Change; savedMedia: Media[] } | undefined> {
  const journal = recall('localStorage', key) as Journal | null;
  if (!journal) return undefined;
  // A library that cannot be read cannot be written either, and the attempt to save reports that.
  const load = (id: string) => library.load(id).catch(() => undefined);
  const savedMedia = (await load(journal.claim.id))?.document.project.media ?? [];
  const removals: Removal[] = [];
  for (const removal of journal.removals) {
    // The write that was under way may have ended after all.
    if (!(await load(removal.id)))
      removals.push({ ...removal, document: unpack(removal.document, savedMedia) });
  }
  const change = { document: unpack(journal.document, savedMedia), removals };
  return { claim: journal.claim, change, savedMedia };
}
