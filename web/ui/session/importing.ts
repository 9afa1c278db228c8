// Takes in the files that are opened, dropped or linked to.
import { ask } from '../../compiler/shared';
import { isBackup, type Restored, restoreBackup } from '../../project/backup';
import { withNeighbours } from '../../project/fetching';
import { download } from '../../project/files';
import { readIncluded } from '../../project/included';
import { claimOn } from '../../project/library';
import { type Document, InputError } from '../../project/model';
import { readProjects, standsAlone, unpacked } from '../../project/opening';
import { isInFolder } from '../../project/paths';
import { explained } from '../../project/shelves';
import { counted } from '../widgets/labels';
import { notify, reportFailure } from '../widgets/notices';
import { isMedia, mediaToPlace, placeFile } from '../workspace/media';
import { addFromDisk } from '../workspace/named-files';
import type { Workspace } from '../workspace/workspace';
import type { Keeper } from './keeper';
import type { Session } from './session';

export async function readHosted(url: URL): Promise<Document> {
  const files = await unpacked([await download(url)]);
  const [document] = await readProjects(
    ask,
    files.filter((file) => !isMedia(file)),
  );
  if (!document) throw new InputError(`${url} holds no shader.`);
  return { ...document, project: await withNeighbours(document.project, url) };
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

/**
 * Keeps them all in the library, opens the first, and gives their ids. Gives nothing where the user chooses to stay.
 * `origin` is the file or the folder that they came from.
 */
export async function openProjects(
  session: Session,
  [first, ...others]: Document[],
  origin: string,
): Promise<string[] | undefined> {
  if (!first) throw new InputError(`There is no shader in ${origin}.`);
  if (!(await session.openAndKeep(first, 'file'))) return undefined;
  const ids = [session.entryId];
  if (others.length === 0) return ids;
  const { keeper } = session;
  for (const document of others) {
    const saved = await keeper.library
      .save(claimOn({ origin: 'file' }), { document, removals: [] })
      .catch((error: Error) => {
        throw explained(error);
      });
    ids.push(saved.id);
  }
  // The library lists the newest first.
  await keeper.save();
  notify(`The first of ${ids.length} projects is open. All are in your library.`);
  return ids;
}

/** Whether the open project includes some of the files, and they bring no shader to open in its place. */
async function areForOpenProject({ project }: Workspace, files: File[]): Promise<boolean> {
  const { used } = await readIncluded(project.value, files);
  if (used.size === 0) return false;
  for (const file of files) {
    // A library may have examples, further down in its folder.
    const isNearTop = file.name.split('/').length <= 2;
    if (isNearTop && !used.has(file) && (await standsAlone(file))) return false;
  }
  return true;
}

/** The first goes on `channel`, if that is given. */
export async function placeMedia(workspace: Workspace, files: File[], channel?: number): Promise<void> {
  const taken: number[] = [];
  for (const [index, file] of (await mediaToPlace(workspace, files)).entries()) {
    const aimed = index === 0 ? channel : undefined;
    await placeFile(workspace, file, { aimed, taken }).then(notify, reportFailure);
  }
}

export async function openFiles(session: Session, given: File[], channel?: number): Promise<void> {
  const { workspace, keeper } = session;
  const files = await unpacked(given);
  if (files.length === 0 && given[0]) throw new InputError(`There is no file in ${given[0].name}.`);
  const sources: File[] = [];
  for (const file of files.filter((file) => !isMedia(file))) {
    if (!isInFolder(file) && (await isBackup(file))) notify(await restoreFrom(keeper, file));
    else sources.push(file);
  }
  if (await areForOpenProject(workspace, sources)) {
    const added = await addFromDisk(workspace, sources);
    notify(
      added.length > 0
        ? `Added ${counted(added.length, 'file')} to the project.`
        : 'The project has these files already.',
    );
  } else if (sources[0]) {
    const [origin = ''] = sources[0].name.split('/');
    if (!(await openProjects(session, await readProjects(ask, sources), origin))) return;
  }
  await placeMedia(workspace, files.filter(isMedia), sources.length === 0 ? channel : undefined);
}
