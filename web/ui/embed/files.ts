// Opens an element's `src` and `files` as if they were dropped together.
import { ask } from '../../compiler/shared';
import { download, readFiles } from '../../project/files';
import { type Document, InputError } from '../../project/model';
import { isMedia, placeFile } from '../workspace/media';
import type { Workspace } from '../workspace/workspace';

export interface Source {
  document: Document;
  /** Call this once the document is open. */
  addMedia?(workspace: Workspace): Promise<void>;
}

/** `main` is the address of a file, or a document that needs no file. */
export async function withFiles(main: URL | Document, others: URL[]): Promise<Source> {
  const files = await Promise.all((main instanceof URL ? [main, ...others] : others).map(download));
  const sources = files.filter((file) => !isMedia(file));
  const documents = await readFiles(ask, sources);
  const [document, second] = main instanceof URL ? documents : [main, ...documents];
  if (!document) throw new InputError(`${main} holds no shader.`);
  // One file alone may hold several projects, of which the first is shown.
  if (second && (sources.length > 1 || !(main instanceof URL))) {
    throw new InputError('The `files` of <shader-scope> do not make one project with its shader.');
  }
  const addMedia = async (workspace: Workspace) => {
    const taken: number[] = [];
    for (const file of files.filter(isMedia)) await placeFile(workspace, file, { taken });
  };
  return { document, addMedia };
}
