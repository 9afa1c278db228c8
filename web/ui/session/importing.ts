// Takes in the files that are opened, dropped or linked to.
import { ask } from '../../compiler/shared';
import { isBackup, type Restored, restoreBackup } from '../../project/backup';
import { download, readFile, readFiles } from '../../project/files';
import { claimOn } from '../../project/library';
import { type Document, InputError } from '../../project/model';
import { explained } from '../../project/shelves';
import { counted } from '../widgets/labels';
import { notify, reportFailure } from '../widgets/notices';
import { isMedia, placeFile } from '../workspace/media';
import type { Keeper } from './keeper';
import type { Session } from './session';

export async function readHosted(url: URL): Promise<Document> {
  const [document] = await readFile(ask, await download(url));
  if (!document) throw new InputError(`${url} holds no shader.`);
  return document;
}

/** Restores a backup, and says how it went. Items that could not be read make it an error. */
export async function restoreFrom(keeper: Keeper, file: File): Promise<string> {
  let restored: Restored;
  try {
    restored = await restoreBackup(keeper.library, file);
  } catch (error) {
    throw explained(error as Error);
  } finally {
    keeper.announce();
  }
  const { added, known, problems } = restored;
  const report = `Restored ${counted(added, 'item')}${known > 0 ? `, and the library had ${known} already` : ''}.`;
  if (problems.length > 0) throw new InputError(`${report} ${problems.slice(0, 3).join(' ')}`);
  return report;
}

/** Keeps them all in the library and opens the first. Gives false where the user chooses to stay. */
async function openProjects(session: Session, files: File[]): Promise<boolean> {
  const [first, ...others] = await readFiles(ask, files);
  if (!first) throw new InputError(`There is no shader in ${files[0]?.name}.`);
  if (!(await session.openAndKeep(first, 'file'))) return false;
  if (others.length === 0) return true;
  const { keeper } = session;
  for (const document of others) {
    await keeper.library
      .save(claimOn({ origin: 'file' }), { document, removals: [] })
      .catch((error: Error) => {
        throw explained(error);
      });
  }
  // The library lists the newest first.
  await keeper.save();
  notify(`The first of ${others.length + 1} projects is open. All are in your library.`);
  return true;
}

export async function openFiles(session: Session, files: File[], channel?: number): Promise<void> {
  const sources: File[] = [];
  for (const file of files.filter((file) => !isMedia(file))) {
    if (await isBackup(file)) notify(await restoreFrom(session.keeper, file));
    else sources.push(file);
  }
  if (sources.length > 0 && !(await openProjects(session, sources))) return;

  const taken: number[] = [];
  for (const [index, file] of files.filter(isMedia).entries()) {
    const aimed = index === 0 && sources.length === 0 ? channel : undefined;
    await placeFile(session.workspace, file, { aimed, taken }).then(notify, reportFailure);
  }
}
