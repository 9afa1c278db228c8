// Opens an element's `src` and `files` as if they were dropped together.
import type { ComponentType } from 'preact';
import { pathTo } from '../../compiler/includes';
import { ask } from '../../compiler/shared';
import { withNeighbours } from '../../project/fetching';
import { download } from '../../project/files';
import { readIncluded } from '../../project/included';
import { type Document, InputError } from '../../project/model';
import { putFiles } from '../../project/named-files';
import { readProjects, unpacked } from '../../project/opening';
import { isInFolder, withName } from '../../project/paths';
import { isMedia, mediaToPlace, placeFile } from '../workspace/media';
import type { Workspace } from '../workspace/workspace';

export interface Source {
  document: Document;
  /** Call this once the document is open. */
  addMedia?(workspace: Workspace): Promise<void>;
  /** A lesson opens its own documents, and lays out its own panes. */
  lesson?: { start(): void; stop(): void; View: ComponentType };
}

/** Files that share a name, such as `a/util.glsl` and `b/util.glsl`, are told apart by their paths from `base`. */
async function downloadAll(urls: URL[], base: URL): Promise<File[]> {
  const files = await Promise.all(urls.map(download));
  return files.map((file, index) => {
    const hasTwin = files.some((other) => other !== file && other.name === file.name);
    const path = pathTo(base.pathname, urls[index]?.pathname ?? '');
    return hasTwin && !isMedia(file) ? withName(file, path) : file;
  });
}

const NOT_ONE = 'The `files` of <shader-scope> do not make one project with its shader.';

async function fromAddress(main: URL, sources: File[], isAlone: boolean): Promise<Document> {
  const [document, second] = await readProjects(ask, sources);
  if (!document) throw new InputError(`${main} holds no shader.`);
  // One file alone may hold several projects, of which the first is shown.
  if (second && !isAlone) throw new InputError(NOT_ONE);
  return { ...document, project: await withNeighbours(document.project, main) };
}

async function withIncluded({ project, view }: Document, sources: File[]): Promise<Document> {
  const { files, used } = await readIncluded(project, sources);
  if (sources.some((file) => !used.has(file) && !isInFolder(file))) throw new InputError(NOT_ONE);
  return { project: putFiles(project, files), view };
}

/** `main` is the address of a file, or a document that needs no file. */
export async function withFiles(main: URL | Document, others: URL[]): Promise<Source> {
  const isAddress = main instanceof URL;
  const given = await downloadAll(
    isAddress ? [main, ...others] : others,
    isAddress ? main : new URL(document.baseURI),
  );
  const files = await unpacked(given);
  const sources = files.filter((file) => !isMedia(file));
  const isAlone = given.filter((file) => !isMedia(file)).length === 1;
  const addMedia = async (workspace: Workspace) => {
    const taken: number[] = [];
    for (const file of await mediaToPlace(workspace, files.filter(isMedia)))
      await placeFile(workspace, file, { taken });
  };
  return {
    document: await (isAddress ? fromAddress(main, sources, isAlone) : withIncluded(main, sources)),
    addMedia,
  };
}
