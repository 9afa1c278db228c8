// Makes projects of whatever is opened together: loose files, folders and zips. It finds the shaders among them, and
// gives each the files that it includes.
import { extensionOf, isShaderName, settledByName } from '../compiler/extensions';
import { baseName } from '../compiler/includes';
import type { Ask } from '../compiler/service';
import { newProject } from './edit';
import { opening, readFiles, readText } from './files';
import { SIZE_LIMIT } from './format';
import { hasEntryPoint, readIncluded, readSpare } from './included';
import type { Document, Project } from './model';
import { putFiles } from './named-files';
import { looksLikeJson } from './pasted';
import { isInFolder, withName } from './paths';

const folderOf = ({ name }: File): string => name.replace(/[^/]*$/, '');
const depthOf = ({ name }: File): number => name.split('/').length;
/** The path without any extension, which `sky.vert` and `sky.frag` share. */
const stemOf = ({ name }: File): string => name.replace(/\.[^/]*$/, '');

/** A file that is too large gets its error where it is opened. */
async function textOf(file: File): Promise<string> {
  return file.size > SIZE_LIMIT ? '' : readText(file);
}

async function those(files: File[], test: (file: File) => Promise<boolean>): Promise<File[]> {
  const passed: File[] = [];
  for (const file of files) {
    if (await test(file)) passed.push(file);
  }
  return passed;
}

/** Each zip gives way to the files in it. */
export async function unpacked(given: File[]): Promise<File[]> {
  const files: File[] = [];
  for (const file of given) {
    if (isInFolder(file) || extensionOf(file.name) !== 'zip') files.push(file);
    else files.push(...(await opening(file, async () => (await import('./zip')).unzip(file))));
  }
  return files;
}

/** Whether the file is something to open, and neither a part of a shader nor what else a folder holds. */
export async function standsAlone(file: File): Promise<boolean> {
  const extension = extensionOf(file.name);
  if (['spv', 'spvasm', 'ir'].includes(extension)) return true;
  if (!isInFolder(file)) {
    const text = await textOf(file);
    return extension === 'json' || looksLikeJson(text) || hasEntryPoint(text);
  }
  if (extension === 'json') return /"(shaderscope|renderpass)"\s*:/.test(await textOf(file));
  if (!isShaderName(file.name)) return false;
  const text = await textOf(file);
  // HLSL's entry point may have any name, and then only its semantics give it away.
  return hasEntryPoint(text) || (extension !== 'hlsli' && /:\s*SV_(Position|Target)/i.test(text));
}

/** The files that one of `shaders` includes. */
async function includedBy(shaders: File[], files: File[]): Promise<Set<File>> {
  const included = new Set<File>();
  for (const shader of shaders) {
    const text = await textOf(shader);
    if (!text.includes('include')) continue;
    for (const file of (await readIncluded(newProject(text), files, shader.name)).used) included.add(file);
  }
  return included;
}

/** The files to open, and the loose ones that are parts of no shader yet. Beside a loose shader, a folder is its library. */
async function sorted(files: File[]): Promise<{ shaders: File[]; spare: File[] }> {
  const loose = files.filter((file) => !isInFolder(file));
  // `sky.frag.spv` beside `sky.frag` was only built from it.
  const names = new Set(files.map(({ name }) => `${name}.spv`));
  const inFolders = files.filter((file) => isInFolder(file) && !names.has(file.name));
  let whole = await those(loose, standsAlone);
  if (whole.length === 0) whole = await those(inFolders, standsAlone);
  const isOfFolder = whole.some(isInFolder) || loose.length === 0;
  const others = isOfFolder ? inFolders.filter(({ name }) => isShaderName(name)) : loose;
  const candidates = files.filter((file) => whole.includes(file) || others.includes(file));
  const included = await includedBy(candidates, files);
  const outermost = candidates.filter((file) => !included.has(file));
  if (!isOfFolder && included.size === 0) return { shaders: loose, spare: [] };

  // A shader may leave its entry point to a file that it includes.
  const shaders = await those(outermost, async (file) => {
    const parts = await includedBy([file], files);
    return whole.some((each) => each === file || parts.has(each));
  });
  const spare = isOfFolder ? [] : outermost.filter((file) => !shaders.includes(file));
  if (shaders.length > 0) return { shaders, spare };
  // Nothing looks like a whole shader, or the files include each other in a ring.
  return { shaders: [whole, outermost, candidates].find((list) => list.length > 0) ?? [], spare: [] };
}

/** The shaders that may make one project: loose ones, a pair of one stem, or the only two in their folder. */
function groupsOf(shaders: File[]): File[][] {
  const groups = new Map<string, File[]>();
  const inOrder = shaders.some(isInFolder)
    ? shaders.toSorted((a, b) => depthOf(a) - depthOf(b) || (a.name < b.name ? -1 : 1))
    : shaders;
  for (const shader of inOrder) {
    const neighbours = shaders.filter((other) => folderOf(other) === folderOf(shader));
    const { stage = 'vertex' } = settledByName(shader.name);
    const ownKey = stage === 'vertex' ? stemOf(shader) : shader.name;
    const key = !isInFolder(shader) || neighbours.length === 2 ? folderOf(shader) : ownKey;
    groups.set(key, [...(groups.get(key) ?? []), shader]);
  }
  return [...groups.values()];
}

/** The `.json` that a host keeps beside a shader in a folder. */
function settingsOf(group: File[], files: File[]): Promise<File[]> {
  const stems = group.filter(isInFolder).map(stemOf);
  const beside = files.filter(
    (file) => extensionOf(file.name) === 'json' && stems.includes(stemOf(file)) && !group.includes(file),
  );
  return those(beside, async (file) => (await textOf(file)).includes('"uniforms"'));
}

/** `files` holds no media and no zip. A project from a folder has its shader's path in that folder as its title. */
export async function readProjects(ask: Ask, files: File[]): Promise<Document[]> {
  const { shaders, spare } = await sorted(files);
  const spareFiles = await readSpare(
    await those(spare, async (file) => !(await textOf(file)).includes('\0')),
  );
  const documents: Document[] = [];
  for (const group of groupsOf(shaders)) {
    const [main] = group as [File];
    const complete = async (project: Project): Promise<Project> =>
      putFiles(project, (await readIncluded(project, files, main.name)).files);
    const given = [...group, ...(await settingsOf(group, files))].map((file) =>
      withName(file, baseName(file.name)),
    );
    for (const { project, view } of await readFiles(ask, given, complete)) {
      const path = group.find(({ name }) => baseName(name) === project.title)?.name;
      const title = path?.replace(/^[^/]*\//, '') ?? project.title;
      documents.push({ project: putFiles({ ...project, title }, spareFiles), view });
    }
  }
  return documents;
}
