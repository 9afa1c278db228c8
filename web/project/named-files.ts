// Adding and renaming a project's named files.
import { findFile, includesIn, isAddress, joined, pathTo } from '../compiler/includes';
import { codeIn, setCode, tabsOf, withPlainBreaks } from './edit';
import { SIZE_LIMIT, TOO_LARGE } from './format';
import { InputError, type NamedFile, PASS_NAMES, type Project } from './model';

export const isPassName = (name: string): boolean => PASS_NAMES.some((pass) => pass === name);

const byName = (a: NamedFile, b: NamedFile): number => (a.name < b.name ? -1 : 1);

/** Each takes the place of any file of its name. */
export function putFiles(project: Project, added: NamedFile[]): Project {
  if (added.length === 0) return project;
  const names = new Set(added.map(({ name }) => name));
  const others = project.files?.filter(({ name }) => !names.has(name)) ?? [];
  const changed = { ...project, files: [...others, ...added.map(withPlainBreaks)].sort(byName) };
  if (JSON.stringify(changed).length > SIZE_LIMIT) throw new InputError(TOO_LARGE);
  return changed;
}

/** The name that the user typed, in the form in which it is kept. Throws where a new file cannot have it. */
export function freeName(project: Project, typed: string): string {
  const name = joined('', typed.trim());
  if (/(^|[/\\])\.{0,2}$/.test(typed.trim()) || /["<>]/.test(name) || isAddress(name)) {
    throw new InputError('Give a name such as noise.glsl or lib/noise.glsl.');
  }
  if (isPassName(name))
    throw new InputError(`${name} is the name of a pass. Try ${name.toLowerCase()}.glsl.`);
  if (codeIn(project, name) !== undefined) throw new InputError(`The project already has ${name}.`);
  return name;
}

/** Each `#include` is rewritten where it would otherwise lead to another file than before, or to none. */
export function renameFile(project: Project, old: string, name: string): Project {
  const before = project.files ?? [];
  const renamed = (each: string): string => (each === old ? name : each);
  const files = before.map((file) => (file.name === old ? { name, code: file.code } : file)).sort(byName);
  let result: Project = { ...project, files };
  for (const tab of tabsOf(project)) {
    const from = renamed(tab.name);
    let { code } = tab;
    // From the last to the first, so that the offsets hold.
    for (const { path, offset } of includesIn(code).reverse()) {
      const meant = findFile(before, path, tab.name)?.name;
      if (meant === undefined || findFile(files, path, from)?.name === renamed(meant)) continue;
      code = code.slice(0, offset) + pathTo(from, renamed(meant)) + code.slice(offset + path.length);
    }
    if (code !== tab.code) result = setCode(result, from, code);
  }
  return result;
}
