// Included files that come from the web: by their address, by a prefix that stands for one, or from beside a shader
// that is itself at an address.
import { type Directive, findFile, gather, isAddress, namesFor } from '../compiler/includes';
import type { Source } from '../compiler/types';
import { asSources } from './edit';
import { download, readText } from './files';
import { SIZE_LIMIT, TOO_LARGE } from './format';
import { InputError, type NamedFile, type Project } from './model';
import { isPassName, putFiles } from './named-files';

/** A file that could be fetched, and the name that it would have in the project. */
export interface Remote {
  name: string;
  url: URL;
}

export function remoteFor({ prefixes = {} }: Project, path: string, from: string): Remote | undefined {
  const longestFirst = Object.keys(prefixes).sort((a, b) => b.length - a.length);
  // A path that starts with a prefix means the same in every file, so it comes before the one beside `from`.
  for (const name of namesFor(path, from).reverse()) {
    const prefix = longestFirst.find((each) => each.endsWith('/') && name.startsWith(each));
    const address = prefix === undefined ? name : prefixes[prefix] + name.slice(prefix.length);
    if (isAddress(address) && URL.canParse(address)) return { name, url: new URL(address) };
  }
  return undefined;
}

const asFolder = (text: string): string => (text.endsWith('/') ? text : `${text}/`);

/** A prefix and its address as the user typed them, in the form in which they are kept. */
export function prefixEntry(prefix: string, address: string): [string, string] | undefined {
  const [name = ''] = namesFor(prefix, '');
  if (name === '' || !isAddress(address) || !URL.canParse(address)) return undefined;
  return [asFolder(name), asFolder(address)];
}

/** Lines of `PREFIX ADDRESS`. */
export function parsePrefixes(text: string): { prefixes: Record<string, string>; unread: string[] } {
  const entries: [string, string][] = [];
  const unread: string[] = [];
  for (const line of text.split('\n').map((each) => each.trim())) {
    const [, prefix = '', address = ''] = /^([^\s=]+)[\s=]+(\S+)$/.exec(line) ?? [];
    const entry = prefixEntry(prefix, address);
    if (entry) entries.push(entry);
    else if (line !== '') unread.push(line);
  }
  return { prefixes: Object.fromEntries(entries), unread };
}

export interface Fetched {
  files: NamedFile[];
  /** Why a file did not come, by its name. One that an `#if` leaves out is no loss. */
  failures: Map<string, string>;
}

/** Fetches what the project lacks, and what that includes, from where `remotesFor` says. */
async function fetchLacking(
  project: Project,
  remotesFor: (directive: Directive, from: string) => Remote[],
  areOwn: boolean,
): Promise<Fetched> {
  const known = asSources(project.files);
  const urls = new Map<string, URL>();
  const fetched: Fetched = { files: [], failures: new Map() };
  let size = 0;

  const locate = (directive: Directive, from: string): string[] => {
    const file = findFile(areOwn ? asSources(project.files) : known, directive.path, from);
    if (file) return [file.name];
    const remotes = remotesFor(directive, from).filter(({ name }) => !isPassName(name));
    for (const { name, url } of remotes) urls.set(name, url);
    return remotes.map(({ name }) => name);
  };

  const read = async (name: string): Promise<Source | undefined> => {
    const url = urls.get(name);
    if (!url) return known.find((file) => file.name === name);
    if (size > SIZE_LIMIT) throw new InputError(TOO_LARGE);
    try {
      const response = await download(url);
      if (response.type === 'text/html')
        throw new InputError(`${url} is a web page, and not a shader’s file.`);
      const text = await readText(response);
      const address = areOwn ? undefined : url.href;
      size += text.length;
      known.push({ name, text, address });
      fetched.files.push({ name, code: text, address });
      return { name, text };
    } catch (error) {
      fetched.failures.set(name, (error as Error).message);
      return undefined;
    }
  };

  await gather(asSources(project.passes), locate, read);
  return fetched;
}

/** Asks only the site that the user has agreed to. A file on another stays missing, until they agree to that too. */
export function fetchFrom(origin: string, project: Project): Promise<Fetched> {
  const remotesFor = ({ path }: Directive, from: string): Remote[] => {
    const remote = remoteFor(project, path, from);
    return remote?.url.origin === origin ? [remote] : [];
  };
  return fetchLacking(project, remotesFor, false);
}

/** For a project that came from `main`: its quoted includes come from beside it. The compile reports any that do not. */
export async function withNeighbours(project: Project, main: URL): Promise<Project> {
  // compute.toys has includes too, which are the compiler's own.
  if (project.language === 'wgsl') return project;
  const remotesFor = ({ path, isQuoted }: Directive, from: string): Remote[] => {
    if (!isQuoted || remoteFor(project, path, from)) return [];
    const names = namesFor(path, from).filter((name) => URL.canParse(name, main));
    const remotes = names.map((name) => ({ name, url: new URL(name, main) }));
    return remotes.filter(({ url }) => url.origin === main.origin);
  };
  return putFiles(project, (await fetchLacking(project, remotesFor, true)).files);
}
