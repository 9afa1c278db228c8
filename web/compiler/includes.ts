// Which file an `#include` means. A file's name is its path from the main source's folder, or its address.
import type { Source } from './types';

/** The most files that one shader may bring in. */
const MOST_FILES = 1000;

/** Comments are matched too, so that what is inside them is passed over. */
const DIRECTIVE =
  /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|\/\/.*|^[ \t\uFEFF]*#[ \t]*include[ \t]*(["<])([^">\r\n]+)[">]/gm;

export interface Directive {
  path: string;
  /** Where the path starts in the text. */
  offset: number;
  isQuoted: boolean;
}

interface Named {
  name: string;
  /** Set on a file that was fetched. */
  address?: string;
}

export const isAddress = (path: string): boolean => /^https?:\/\//i.test(path);
export const baseName = (name: string): string => name.split(/[/\\]/).at(-1) ?? '';

/** Every `#include` of a text, also those that an `#if` leaves out. */
export function includesIn(text: string): Directive[] {
  const found: Directive[] = [];
  for (const { 0: whole, 1: opening, 2: path, index } of text.matchAll(DIRECTIVE)) {
    if (path) found.push({ path, offset: index + whole.length - path.length - 1, isQuoted: opening === '"' });
  }
  return found;
}

/** The name of what is at `path`, as seen from the file called `from`. */
export function joined(from: string, path: string): string {
  const forward = path.replaceAll('\\', '/');
  if (isAddress(forward)) return forward;
  if (isAddress(from) && URL.canParse(forward, from)) return new URL(forward, from).href;
  const whole = forward.startsWith('/') ? forward : from.replace(/[^/]*$/, '') + forward;
  const parts: string[] = [];
  for (const part of whole.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return (whole.startsWith('/') ? '/' : '') + parts.join('/');
}

/** The other way round: the path that leads from the file called `from` to the one called `name`. */
export function pathTo(from: string, name: string): string {
  const folders = from.split('/').slice(0, -1);
  const parts = name.split('/');
  while (parts.length > 1 && folders[0] === parts[0]) {
    folders.shift();
    parts.shift();
  }
  const path = '../'.repeat(folders.length) + parts.join('/');
  return joined(from, path) === name ? path : name;
}

/** Where to look, in order: beside the file that has the `#include`, and then beside the main source. */
export function namesFor(path: string, from: string): string[] {
  return [...new Set([joined(from, path), joined('', path)])];
}

/** The files that fit the path best. There are several only where none is at exactly that path. */
export function filesFitting<File extends Named>(files: File[], path: string, from: string): File[] {
  const names = namesFor(path, from);
  // What a fetched file asks for comes from its site too, and never from the user's files.
  const isFromSite = files.some(({ name, address }) => name === from && address !== undefined);
  for (const [index, name] of names.entries()) {
    const file = files.find((each) => each.name === name);
    if (file && (index === 0 || !isFromSite || file.address !== undefined)) return [file];
  }
  if (isFromSite) return [];

  // Windows ignores case, and an engine has folders of its own that it searches.
  const own = files.filter(({ address }) => address === undefined);
  for (const name of names) {
    const inAnyCase = own.filter((file) => file.name.toLowerCase() === name.toLowerCase());
    if (inAnyCase.length > 0) return inAnyCase;
  }
  const ending = joined('/', path).toLowerCase();
  return own.filter(({ name }) => {
    const whole = `/${name.toLowerCase()}`;
    return whole.endsWith(ending) || whole.endsWith(`${ending}.glsl`);
  });
}

/** The one file that the path means, if there is one. */
export function findFile<File extends Named>(files: File[], path: string, from: string): File | undefined {
  const [first, second] = filesFitting(files, path, from);
  return second ? undefined : first;
}

/**
 * All that `sources` include, and all that those include, sorted by name. `locate` gives the names at which to look
 * for a file, and the first for which `read` gives one is taken.
 */
export async function gather<File extends Source>(
  sources: Source[],
  locate: (directive: Directive, from: string) => string[],
  read: (name: string) => Promise<File | undefined>,
): Promise<File[]> {
  const readings = new Map<string, Promise<File | undefined>>();
  const found = new Map<string, File>();
  const follow = async (directive: Directive, from: string): Promise<void> => {
    for (const name of locate(directive, from)) {
      if (found.size > MOST_FILES) throw new Error(`The shader includes more than ${MOST_FILES} files.`);
      if (!readings.has(name)) readings.set(name, read(name));
      const file = await readings.get(name);
      if (!file) continue;
      if (found.has(name)) return;
      found.set(name, file);
      return visit(file);
    }
  };
  const visit = async ({ name, text }: Source): Promise<void> => {
    await Promise.all(includesIn(text).map((directive) => follow(directive, name)));
  };
  await Promise.all(sources.map(visit));
  return [...found.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
