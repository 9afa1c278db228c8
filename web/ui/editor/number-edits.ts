// Tells an edit that only changes one number from any other edit.
import { codeIn, tabsOf } from '../../project/edit';
import type { Project } from '../../project/model';
import { changeBetween } from '../code/change';
import { needsCompile } from '../workspace/workspace';

/** A minus sign is part of the number only where it cannot be a subtraction. */
export const SIGN = String.raw`(?:(?<=(?:[(,=?:*/%&|^<>[{]|[^+]\+|[^-]-\s|\breturn|#define\s+\w+\s)\s*)-)?`;
const NUMBERS = new RegExp(
  String.raw`${SIGN}(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[fiu]?(?![\w.])`,
  'gi',
);

const FLOAT = /^-?(?:(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)(f?)$/i;
/** A leading zero would make it octal, and a tenth digit might make it another type. */
const INTEGER = /^(?:-(?!.*u))?(?:0|[1-9]\d{0,8})([fiu]?)$/i;
/** A number, or what stands in its place on the way to one. */
const BEGUN = /^-?\d*\.?\d*(?:(?<=[\d.])e[+-]?\d*)?[fiu]?$/i;

export interface WrittenNumber {
  value: number;
  isWhole: boolean;
  suffix: string;
}

/** A project, seen as one number and the text round it. */
export interface NumberPlace {
  project: Project;
  tab: string;
  before: string;
  after: string;
  number: WrittenNumber;
}

export function readNumber(text: string): WrittenNumber | undefined {
  const integer = INTEGER.exec(text);
  const suffix = (integer ?? FLOAT.exec(text))?.[1];
  const value = Number.parseFloat(text);
  if (suffix === undefined || !Number.isFinite(Math.fround(value))) return undefined;
  return { value, isWhole: integer !== null, suffix };
}

/** The number in `project` inside which `edited` differs from it, if there is one. */
export function findNumber(project: Project, edited: Project): NumberPlace | undefined {
  const changed = tabsOf(project).find(({ name, code }) => codeIn(edited, name) !== code);
  if (!changed) return undefined;
  const { from, to } = changeBetween(changed.code, codeIn(edited, changed.name) ?? '');
  return numberAt(project, changed.name, from, to);
}

/** The number that holds this range of a tab's code, if there is one. */
export function numberAt(project: Project, tab: string, from: number, to: number): NumberPlace | undefined {
  const code = codeIn(project, tab) ?? '';
  const lineStart = code.slice(0, from).lastIndexOf('\n') + 1;
  const [line = ''] = code.slice(lineStart).split('\n', 1);
  for (const { index, 0: text } of line.matchAll(NUMBERS)) {
    const [start, end] = [lineStart + index, lineStart + index + text.length];
    const number = start <= from && to <= end ? readNumber(text) : undefined;
    if (number) return { project, tab, before: code.slice(0, start), after: code.slice(end), number };
  }
  return undefined;
}

/** What `edited` has in the number's place, if that could become a number and nothing else has changed. */
export function textAt({ project, tab, before, after }: NumberPlace, edited: Project): string | undefined {
  const code = codeIn(edited, tab) ?? '';
  if (code.length < before.length + after.length || !code.startsWith(before) || !code.endsWith(after))
    return undefined;
  const text = code.slice(before.length, code.length - after.length);
  // After a minus, another would make the operator `--`.
  if (!BEGUN.test(text) || (text.startsWith('-') && before.endsWith('-'))) return undefined;

  const { passes, files } = project;
  const bare = (each: Project) => JSON.stringify(tabsOf(each).map((one) => ({ ...one, code: '' })));
  const hasOtherCode = tabsOf(project).some(
    (one) => one.name !== tab && codeIn(edited, one.name) !== one.code,
  );
  if (hasOtherCode || bare(project) !== bare(edited) || needsCompile(project, { ...edited, passes, files }))
    return undefined;
  return text;
}
