// The files of a drop that has folders in it.
import { InputError } from '../../project/model';
import { isPassedOver, MOST_FOLDER_FILES, TOO_MANY_FILES, withName } from '../../project/paths';

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const all: FileSystemEntry[] = [];
  // Each call gives only some of them, and none at the end.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (some.length === 0) return all.filter(({ name }) => !isPassedOver(name));
    all.push(...some);
  }
}

export async function filesOf(entries: FileSystemEntry[], files: File[] = []): Promise<File[]> {
  for (const entry of entries) {
    if (entry.isDirectory) {
      await filesOf(await entriesOf(entry as FileSystemDirectoryEntry), files);
      continue;
    }
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    files.push(withName(file, entry.fullPath.slice(1)));
    if (files.length > MOST_FOLDER_FILES) throw new InputError(TOO_MANY_FILES);
  }
  if (files.length === 0 && entries.some(({ fullPath }) => fullPath.lastIndexOf('/') === 0)) {
    throw new InputError('There is no file in that folder.');
  }
  return files;
}
