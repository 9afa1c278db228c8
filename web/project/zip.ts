// A zip, as the folder that it holds.
import { type UnzipFileInfo, unzipSync } from 'fflate';
import { extensionOf } from '../compiler/extensions';
import { joined } from '../compiler/includes';
import { SIZE_LIMIT, TOO_LARGE } from './format';
import { InputError } from './model';
import { isPassedOver, MOST_FOLDER_FILES, TOO_MANY_FILES } from './paths';

/** A zip does not say what its files are. */
const MEDIA_TYPES = new Map([
  ['png', 'image/png'],
  ['jpg', 'image/jpeg'],
  ['jpeg', 'image/jpeg'],
  ['gif', 'image/gif'],
  ['webp', 'image/webp'],
  ['mp4', 'video/mp4'],
  ['webm', 'video/webm'],
]);

const pathOf = (name: string): string => joined('/', name).slice(1);

export async function unzip(zip: File): Promise<File[]> {
  if (zip.size > SIZE_LIMIT) throw new InputError(TOO_LARGE);
  let size = 0;
  let count = 0;
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean => {
    if (/[/\\]$/.test(name) || pathOf(name).split('/').some(isPassedOver)) return false;
    size += originalSize;
    if (size > SIZE_LIMIT) throw new InputError(TOO_LARGE);
    if (++count > MOST_FOLDER_FILES) throw new InputError(TOO_MANY_FILES);
    return true;
  };
  let contents: Record<string, Uint8Array>;
  try {
    contents = unzipSync(new Uint8Array(await zip.arrayBuffer()), { filter });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`This zip is damaged, cut short or encrypted (${(error as Error).message}).`);
  }
  const tops = new Set(Object.keys(contents).map((name) => /^[^/]*\//.exec(pathOf(name))?.[0]));
  const folder = tops.size === 1 && !tops.has(undefined) ? '' : `${zip.name.replace(/\.zip$/i, '')}/`;
  return Object.entries(contents).map(
    ([name, bytes]) =>
      new File([bytes.slice()], folder + pathOf(name), { type: MEDIA_TYPES.get(extensionOf(name)) }),
  );
}
