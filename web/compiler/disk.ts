// For `shaderscope-playground FILE`, in Node: reads a shader and what it includes, and again after each save.
import { gather, isAddress, namesFor } from './includes';
import { decodeText } from './text';
import type { Source } from './types';

export interface Served {
  /** The whole path of the shader. */
  path: string;
  /** Its bytes, since it may be SPIR-V. */
  base64: string;
  includes: Source[];
}

export type Reading = Served | { problem: string };

const POLLING_MS = 150;
const LARGEST_FILE = 32 * 1024 * 1024;

/** Calls `onRead` now and after each change. */
export function followFile(main: string, onRead: (reading: Reading) => void): void {
  const { readFileSync, statSync, unwatchFile, watchFile } = process.getBuiltinModule('node:fs');
  const { dirname, join, resolve } = process.getBuiltinModule('node:path');
  const watched = new Set<string>();

  async function read(wanted: Set<string>): Promise<Served> {
    const bytesOf = (file: string): Buffer | undefined => {
      // Unlike `watch`, this also follows a file that is not there yet, or that an editor replaces as it saves.
      if (!watched.has(file)) watchFile(file, { interval: POLLING_MS, persistent: false }, refresh);
      watched.add(file);
      wanted.add(file);
      const found = statSync(file, { throwIfNoEntry: false });
      if (!found?.isFile()) return undefined;
      if (found.size > LARGEST_FILE) throw new Error(`${file} is over the limit of 32 MiB.`);
      return readFileSync(file);
    };
    const bytes = bytesOf(main);
    if (!bytes) throw new Error(`There is no file ${main}.`);
    const includes = await gather(
      [{ name: '', text: decodeText(bytes) }],
      ({ path }, from) => namesFor(path, from).filter((name) => !isAddress(name)),
      async (name) => {
        const content = bytesOf(join(dirname(main), name));
        return content && { name, text: decodeText(content) };
      },
    );
    return { path: resolve(main), base64: bytes.toString('base64'), includes };
  }

  async function refresh(): Promise<void> {
    const wanted = new Set<string>();
    onRead(await read(wanted).catch(({ message }: Error) => ({ problem: message })));
    for (const file of watched) {
      if (wanted.has(file)) continue;
      unwatchFile(file, refresh);
      watched.delete(file);
    }
  }

  void refresh();
}
