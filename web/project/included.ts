// Picks what a project includes out of the files that the user gave. A file from a folder has its path as its name.
import {
  baseName,
  type Directive,
  findFile,
  gather,
  includesIn,
  joined,
  namesFor,
  pathTo,
} from '../compiler/includes';
import type { Source } from '../compiler/types';
import { asSources, codeIn, tabsOf, withPlainBreaks } from './edit';
import { readText } from './files';
import type { NamedFile, Project } from './model';
import { isPassName } from './named-files';

const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const ENTRY_POINT =
  /\b(([vpc]s_?)?main(Image|Sound|Cubemap|_?[vpc]s)?|vec4\s+transition)\s*\(|@(fragment|vertex|compute)\b|\[\s*numthreads|\)\s*:\s*SV_/i;

/** Whether the text looks like a shader of its own, and not like a part of one. */
export function hasEntryPoint(text: string): boolean {
  return ENTRY_POINT.test(text.replace(COMMENT, ' '));
}

export interface Included {
  /** Those that the project lacks, or has with another text. */
  files: NamedFile[];
  /** The offered files that it includes. */
  used: Set<File>;
}

/** `main` is the path at which the project's passes stand among the offered files. */
export async function readIncluded(project: Project, offered: File[], main = ''): Promise<Included> {
  const own = asSources(project.files);
  const byPath = new Map(offered.map((file) => [file.name, file]));
  const seenFromMain = offered.map(({ name }) => ({ name: pathTo(main, name) }));
  const written = tabsOf(project).flatMap(({ code }) => includesIn(code).map(({ path }) => joined('', path)));
  const used = new Set<File>();

  const locate = ({ path }: Directive, from: string): string[] => [
    findFile(own, path, from)?.name ??
      namesFor(path, from).find((name) => byPath.has(joined(main, name))) ??
      findFile(seenFromMain, path, from)?.name ??
      joined(from, path),
  ];

  /** A file that came without its folder stands for `lib/noise.glsl` too, where it can mean nothing else. */
  const readLoose = async (name: string): Promise<Source | undefined> => {
    const [file, twin] = offered.filter((each) => each.name === baseName(name));
    if (!file || twin || written.includes(file.name)) return undefined;
    if (own.some((each) => baseName(each.name) === file.name && each.name !== name)) return undefined;
    const text = await readText(file);
    if (used.has(file) || hasEntryPoint(text)) return undefined;
    used.add(file);
    return { name, text };
  };

  const read = async (name: string): Promise<Source | undefined> => {
    if (isPassName(name)) return undefined;
    const file = byPath.get(joined(main, name));
    if (!file) return (await readLoose(name)) ?? own.find((each) => each.name === name);
    used.add(file);
    return { name, text: await readText(file) };
  };

  const found = await gather(asSources(project.passes), locate, read);
  const files = found.map(({ name, text }) => withPlainBreaks({ name, code: text }));
  return { files: files.filter(({ name, code }) => codeIn(project, name) !== code), used };
}

/** Files that nothing includes yet, under their own names. */
export async function readSpare(files: File[]): Promise<NamedFile[]> {
  const spare: NamedFile[] = [];
  for (const file of files) {
    const name = isPassName(file.name) ? `${file.name}.glsl` : file.name;
    spare.push(withPlainBreaks({ name, code: await readText(file) }));
  }
  return spare;
}
