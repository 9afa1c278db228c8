// Files that came in a folder or a zip. Each has its path as its name, starting with the name of that folder.

/** The most files that a folder or a zip may hold. */
export const MOST_FOLDER_FILES = 20_000;
export const TOO_MANY_FILES = 'The folder has more than 20,000 files. Open the one that holds the shaders.';

export const isInFolder = ({ name }: File): boolean => name.includes('/');

/** What tools keep in a folder. It is large, and none of it is the user's own. */
export const isPassedOver = (name: string): boolean => /^(\..*|node_modules|__MACOSX)$/.test(name);

export function withName(file: File, name: string): File {
  return new File([file], name, { type: file.type });
}
