// Whether a student has left alone what a task says to leave.
import { codeIn, tabsOf } from '../project/edit';
import type { Document, Project } from '../project/model';

/** The first and the last, from 1. */
export type Lines = [number, number];

export function hasSameOptions(own: Project, start: Project): boolean {
  const optionsOf = ({ opt, fastMath = false, passes }: Project) =>
    JSON.stringify([opt, fastMath, passes.flatMap(({ pipeline }) => pipeline ?? [])]);
  return optionsOf(own) === optionsOf(start);
}

/** Without comments and white space. */
const bare = (code: string): string => code.replace(/\/\/.*|\/\*[\s\S]*?\*\/|\s+/g, '');

/** Any text may stand in place of the `free` lines of the step's open tab. */
export function hasSameSource(own: Project, { project, view }: Document, free?: Lines): boolean {
  if (tabsOf(own).length !== tabsOf(project).length) return false;
  return tabsOf(project).every(({ name, code }) => {
    const given = bare(codeIn(own, name) ?? '');
    if (!free || name !== view.tab) return given === bare(code);
    const lines = code.split('\n');
    const before = bare(lines.slice(0, free[0] - 1).join('\n'));
    const after = bare(lines.slice(free[1]).join('\n'));
    return given.startsWith(before) && given.slice(before.length).endsWith(after);
  });
}
