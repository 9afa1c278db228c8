// Files in and out: sources, SPIR-V binaries, Shadertoy exports and project files.
import { extensionOf, settledByName } from '../compiler/extensions';
import type { Ask } from '../compiler/service';
import { decodeText } from '../compiler/text';
import { isToySettings, withToySettings } from './compute-toys';
import { newProject } from './edit';
import { isStored, restore, SIZE_LIMIT, store, TOO_LARGE } from './format';
import { readWithinLimit } from './link';
import { type Document, FIRST_VIEW, InputError, type Project } from './model';
import { asPair } from './pairs';
import { looksLikeJson } from './pasted';
import { fromShadertoy } from './shadertoy';

function checkSize(file: File): void {
  if (file.size > SIZE_LIMIT) throw new InputError(TOO_LARGE);
}

export async function readText(file: File): Promise<string> {
  checkSize(file);
  return decodeText(new Uint8Array(await file.arrayBuffer()));
}

const asDocument = (project: Project): Document => ({ project, view: FIRST_VIEW });

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`This JSON is damaged or cut short: ${(error as Error).message}`);
  }
}

export async function readJson(ask: Ask, text: string): Promise<Document[]> {
  const value = parseJson(text);
  if (isToySettings(value))
    throw new InputError('These are settings from compute.toys. Open them together with their shader.');
  if (isStored(value)) return [restore(value)];
  return (await ask('readShadertoy', text)).map(fromShadertoy).map(asDocument);
}

/** One document, or several from an array of Shadertoy exports. */
export async function readFile(ask: Ask, file: File): Promise<Document[]> {
  checkSize(file);
  const extension = extensionOf(file.name);
  const isBinary = extension === 'spv';
  const text = await (isBinary
    ? ask('disassemble', new Uint8Array(await file.arrayBuffer()))
    : readText(file));
  if (extension === 'json' || looksLikeJson(text)) return readJson(ask, text);
  if (text.includes('\0')) throw new InputError('This is not a shader: it holds binary data.');
  return [asDocument(newProject(text, { title: file.name, ...settledByName(file.name) }))];
}

/** `sky.wgsl.json` or `sky.json`, beside `sky.wgsl`. */
function settingsBeside({ name }: File, files: File[]): File | undefined {
  if (extensionOf(name) !== 'wgsl') return undefined;
  return files.find((file) => file.name === `${name}.json` || file.name === name.replace(/\w+$/, 'json'));
}

/** Runs `read`, and puts the file's name in any error. */
export function opening<T>(file: File, read: () => Promise<T>): Promise<T> {
  return read().catch(({ message }: Error) => {
    throw new InputError(`Could not open ${file.name}: ${message}`);
  });
}

/**
 * A vertex shader and a fragment shader, opened together, make one project. So do a shader and its settings.
 * `complete` gives a project the files that it includes.
 */
export async function readFiles(
  ask: Ask,
  given: File[],
  complete = async (project: Project): Promise<Project> => project,
): Promise<Document[]> {
  const settings = new Map<File, unknown>();
  for (const file of given.flatMap((shader) => settingsBeside(shader, given) ?? [])) {
    const value = await opening(file, async () => parseJson(await readText(file)));
    if (isToySettings(value)) settings.set(file, value);
  }
  const read = async (file: File) => {
    const documents = await opening(file, () => readFile(ask, file));
    const beside = settingsBeside(file, [...settings.keys()]);
    if (!beside) return documents;
    return opening(beside, async () =>
      documents.map(({ project }) => asDocument(withToySettings(project, settings.get(beside)))),
    );
  };
  const files = given.filter((file) => !settings.has(file));
  const documents = (await Promise.all(files.map(read))).flat();
  for (const document of documents) document.project = await complete(document.project);
  // Only a project that was made from a source file has the file's name as its title.
  const sources = documents.filter(({ project }, index) => project.title === files[index]?.name);
  const [first, second] = sources;
  if (documents.length !== 2 || !first || !second) return documents;
  const pair = await asPair(ask, first.project, second.project);
  return pair ? [asDocument(await complete(pair))] : documents;
}

export async function download(url: URL): Promise<File> {
  const response = await fetch(url).catch(() => {
    throw new InputError(
      `${url} could not be loaded. Check the address and the connection. Its server must also allow other sites to read it (CORS).`,
    );
  });
  if (!response.ok || !response.body)
    throw new InputError(`${url} could not be loaded: status ${response.status}.`);
  const type = response.headers.get('content-type')?.split(';')[0];
  return new File([await readWithinLimit(response.body)], url.pathname.split('/').at(-1) ?? '', { type });
}

export function projectFile(document: Document): string {
  return `${JSON.stringify(store(document), null, 1)}\n`;
}
