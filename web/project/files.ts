// Files in and out: sources, SPIR-V binaries, Shadertoy exports, project files and media.
import { extensionOf, settledByName } from '../compiler/extensions';
import type { Ask } from '../compiler/service';
import { toBase64 } from './base64';
import { addPass, newProject } from './edit';
import { isStored, restore, SIZE_LIMIT, store, TOO_LARGE } from './format';
import { newId } from './library';
import { readWithinLimit } from './link';
import { type Document, FIRST_VIEW, InputError, type Media, type Project } from './model';
import { fromShadertoy } from './shadertoy';

function checkSize(file: File): void {
  if (file.size > SIZE_LIMIT) throw new InputError(TOO_LARGE);
}

/** Unlike `File.text`, a `FileReader` takes the encoding from a byte-order mark. */
export async function readText(file: File): Promise<string> {
  checkSize(file);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

const asDocument = (project: Project): Document => ({ project, view: FIRST_VIEW });

/** Whether text is meant as a Shadertoy export or a project file, which no shader starts like. */
export function looksLikeJson(text: string): boolean {
  return /^\s*(\[\s*)?\{\s*"/.test(text);
}

export async function readJson(ask: Ask, text: string): Promise<Document[]> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`This JSON is damaged or cut short: ${(error as Error).message}`);
  }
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

/** A `.vert` file and one other, opened together, make one project. */
export async function readFiles(ask: Ask, files: File[]): Promise<Document[]> {
  const read = (file: File) =>
    readFile(ask, file).catch(({ message }: Error) => {
      throw new InputError(`Could not open ${file.name}: ${message}`);
    });
  const documents = (await Promise.all(files.map(read))).flat();
  const vertex = documents.find(({ project }) => project.stage === 'vertex')?.project.passes[0];
  const other = documents.find(({ project }) => !project.stage)?.project;
  return documents.length === 2 && vertex && other
    ? [asDocument(addPass(other, { ...vertex, name: 'Vertex' }))]
    : documents;
}

export async function download(url: URL): Promise<File> {
  const response = await fetch(url).catch(() => {
    throw new InputError(`${url} could not be loaded. Its server must allow other sites to read it (CORS).`);
  });
  if (!response.ok || !response.body)
    throw new InputError(`${url} could not be loaded: status ${response.status}.`);
  return new File([await readWithinLimit(response.body)], url.pathname.split('/').at(-1) ?? '');
}

export function projectFile(document: Document): string {
  return `${JSON.stringify(store(document), null, 1)}\n`;
}

export function isMedia({ type }: Blob): boolean {
  return /^(image|video|audio)\//.test(type);
}

export async function mediaFrom(file: File, project: Project): Promise<Media> {
  if (!isMedia(file)) throw new InputError(`${file.name} is not an image, a video or an audio file.`);
  const room = SIZE_LIMIT - JSON.stringify(project).length;
  if ((file.size * 4) / 3 > room)
    throw new InputError(`With ${file.name}, the project would pass the limit of 32 MiB.`);
  return {
    id: newId(),
    name: file.name,
    type: file.type,
    base64: toBase64(new Uint8Array(await file.arrayBuffer())),
  };
}
