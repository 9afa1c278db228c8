// Opens a folder on disk. Where the browser can watch one, its projects follow what is saved there.
import { ask } from '../../compiler/shared';
import { InputError } from '../../project/model';
import { readProjects } from '../../project/opening';
import { isPassedOver, MOST_FOLDER_FILES, TOO_MANY_FILES, withName } from '../../project/paths';
import { chooseFiles } from '../widgets/files';
import { notify, reportFailure } from '../widgets/notices';
import { isMedia } from '../workspace/media';
import { type DiskTexts, takeChanges, textsOf } from './following';
import { openFiles, openProjects, placeMedia } from './importing';
import type { Session } from './session';

/** What only some browsers have. */
interface DiskAccess {
  showDirectoryPicker?(): Promise<FileSystemDirectoryHandle>;
  FileSystemObserver?: new (
    onChange: (records: { relativePathComponents: string[] }[]) => void,
  ) => {
    observe(folder: FileSystemDirectoryHandle, options: { recursive: boolean }): Promise<void>;
    disconnect(): void;
  };
}

/** An editor often saves in several steps, between which the file is empty or gone. */
const SETTLING_MS = 60;

let stopFollowing: (() => void) | undefined;

async function filesIn(
  folder: FileSystemDirectoryHandle,
  path = folder.name,
  files: File[] = [],
): Promise<File[]> {
  for await (const [name, handle] of folder) {
    if (isPassedOver(name)) continue;
    if (handle.kind === 'directory') await filesIn(handle, `${path}/${name}`, files);
    else files.push(withName(await handle.getFile(), `${path}/${name}`));
    if (files.length > MOST_FOLDER_FILES) throw new InputError(TOO_MANY_FILES);
  }
  return files;
}

const withoutMedia = (files: File[]): File[] => files.filter((file) => !isMedia(file));

/** Runs `work` after each call, but never twice at once. A failure counts only if no later call is waiting. */
function oneAtATime(work: () => Promise<void>): () => void {
  let latest = 0;
  let queue = Promise.resolve();
  return () => {
    const turn = ++latest;
    queue = queue.then(async () => {
      if (turn !== latest) return;
      await new Promise((resolve) => setTimeout(resolve, SETTLING_MS));
      if (turn === latest) await work().catch((error: Error) => turn === latest && reportFailure(error));
    });
  };
}

export async function openFolder(session: Session): Promise<void> {
  const { showDirectoryPicker, FileSystemObserver } = window as DiskAccess;
  if (!showDirectoryPicker || !FileSystemObserver) {
    const chosen = await chooseFiles({ webkitdirectory: true });
    const wanted = chosen.filter((file) => !file.webkitRelativePath.split('/').slice(1).some(isPassedOver));
    if (wanted.length > MOST_FOLDER_FILES) throw new InputError(TOO_MANY_FILES);
    return openFiles(
      session,
      wanted.map((file) => withName(file, file.webkitRelativePath)),
    );
  }
  const folder = await showDirectoryPicker().catch((error: Error) => {
    if (error.name !== 'AbortError') throw error;
  });
  if (!folder) return;
  const files = await filesIn(folder);
  const documents = await readProjects(ask, withoutMedia(files));
  const ids = await openProjects(session, documents, folder.name);
  if (!ids) return;
  await placeMedia(session.workspace, files.filter(isMedia));

  // By each project's id in the library. Its first title is its shader's path, by which it is found again.
  const followed = new Map<string | undefined, { title: string; known: DiskTexts }>();
  for (const [index, { project }] of documents.entries()) {
    followed.set(ids[index], { title: project.title, known: textsOf(project) });
  }
  const refresh = oneAtATime(async () => {
    const wanted = followed.get(session.entryId);
    if (!wanted) return;
    const now = await readProjects(ask, withoutMedia(await filesIn(folder)));
    const fresh = now.find(({ project }) => project.title === wanted.title);
    if (wanted !== followed.get(session.entryId)) return;
    if (fresh) await takeChanges(session, wanted.known, fresh.project);
    else notify(`${folder.name} no longer has the shader ${wanted.title}. The page keeps its last text.`);
  });
  const observer = new FileSystemObserver((records) => {
    if (records.some(({ relativePathComponents }) => !relativePathComponents.some(isPassedOver))) refresh();
  });
  await observer.observe(folder, { recursive: true });
  stopFollowing?.();
  const unsubscribe = session.workspace.opened.subscribe(refresh);
  stopFollowing = () => {
    observer.disconnect();
    unsubscribe();
  };
  notify(`Until this page is closed or reloaded, it redraws when you save in ${folder.name}.`);
}
