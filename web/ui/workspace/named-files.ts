// Brings files into the open project, for its `#include`s.
import { codeIn, removeFile } from '../../project/edit';
import { readIncluded, readSpare } from '../../project/included';
import { InputError, type NamedFile } from '../../project/model';
import { putFiles } from '../../project/named-files';
import { isInFolder } from '../../project/paths';
import type { Workspace } from './workspace';

/** Gives those that were new or different. A file that one of them replaces goes to the trash. */
export function addFiles(workspace: Workspace, files: NamedFile[]): NamedFile[] {
  const before = workspace.project.value;
  const added = files.filter(({ name, code }) => codeIn(before, name) !== code);
  // This throws where the project would be too large, and then nothing has been removed.
  putFiles(before, added);
  for (const { name } of added) {
    if (codeIn(before, name) !== undefined) workspace.edit((project) => removeFile(project, name));
  }
  workspace.edit((project) => putFiles(project, added));
  return added;
}

/** Of a folder it takes what the project includes. It takes every loose file. */
export async function addFromDisk(workspace: Workspace, offered: File[]): Promise<NamedFile[]> {
  const opened = workspace.opened.value;
  const { files, used } = await readIncluded(workspace.project.value, offered);
  const spare = await readSpare(offered.filter((file) => !used.has(file) && !isInFolder(file)));
  const all = [...new Map([...spare, ...files].map((file) => [file.name, file])).values()];
  const binary = all.find(({ code }) => code.includes('\0'));
  if (binary) throw new InputError(`${binary.name} is not a shader’s file: it holds binary data.`);
  if (opened !== workspace.opened.value)
    throw new InputError('The files were not added, because their project was closed meanwhile.');
  return addFiles(workspace, all);
}
