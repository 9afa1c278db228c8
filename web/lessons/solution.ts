// Applies the two kinds of `solution` block to a step's document.
import { setCode, tabsOf } from '../project/edit';
import { type Document, InputError } from '../project/model';
import { linesOf } from './markdown';
import { withSetting } from './settings';

/** Changes the first tab that `change` can, and tries the open one first. */
function withChange(
  { project, view }: Document,
  old: string,
  change: (code: string) => string | undefined,
): Document {
  const tabs = tabsOf(project);
  for (const { name, code } of [...tabs.filter((tab) => tab.name === view.tab), ...tabs]) {
    const changed = old ? change(code) : undefined;
    if (changed !== undefined) return { project: setCode(project, name, changed), view };
  }
  throw new InputError(`the source has no \`${old}\` to replace`);
}

export function withTextReplaced(document: Document, old: string, text: string): Document {
  return withChange(document, old, (code) =>
    code.includes(old) ? code.replace(old, () => text) : undefined,
  );
}

/** A plain `solution` block: pairs of `- old` and `+ new` text, and settings. */
export function withEdits(start: Document, block: string): Document {
  let document = start;
  let old = '';
  for (const line of linesOf(block)) {
    const rest = line.slice(1).trim();
    if (line.startsWith('-')) old = rest;
    else if (line.startsWith('+')) document = withTextReplaced(document, old, rest);
    else document = withSetting(document, line);
  }
  return document;
}

function withLinesReplaced(document: Document, old: string[], added: string[]): Document {
  return withChange(document, old.join(' '), (code) => {
    const lines = code.split('\n');
    const first = lines.findIndex((_, at) => old.every((line, row) => lines[at + row]?.trim() === line));
    return first < 0 ? undefined : lines.toSpliced(first, old.length, ...added).join('\n');
  });
}

/** A `LANGUAGE solution` block: each run of `+` lines takes the place of the run of `-` lines before it. */
export function withDiff(start: Document, block: string): Document {
  const changes: { old: string[]; added: string[] }[] = [];
  let previous = '';
  for (const line of block.split('\n')) {
    const sign = line.charAt(0);
    if (sign === '-' && previous !== '-') changes.push({ old: [], added: [] });
    const change = changes.at(-1);
    if (change && sign === '-') change.old.push(line.slice(1).trim());
    else if (change && sign === '+') change.added.push(line.slice(1));
    else if (line.trim()) throw new InputError(`\`${line.trim()}\` follows no \`-\` line of the solution`);
    previous = sign;
  }
  let document = start;
  for (const { old, added } of changes) document = withLinesReplaced(document, old, added);
  return document;
}
