// What a pass changed, as a listing whose lines start with `+`, `-` or a space.
import { diffArrays } from 'diff';
import { type Line, linesOf, listingOf } from './listing';
import type { Listing } from './types';

/** How many unchanged lines to keep on each side of a change. */
const CONTEXT = 3;
/** If diffing takes longer, all the old lines are shown as removed and all the new as added. */
const TIME_LIMIT_MS = 2000;

/** A line that only moved into or out of a region counts as unchanged. */
export function diffListings(before: Listing, after: Listing): Listing {
  const old = linesOf({ ...before, text: before.text.trimEnd() });
  const now = linesOf({ ...after, text: after.text.trimEnd() });
  const trimmed = (lines: Line[]) => lines.map(({ text }) => text.trim());
  const changes = diffArrays(trimmed(old), trimmed(now), { timeout: TIME_LIMIT_MS }) ?? [
    { count: old.length, removed: true, added: false },
    { count: now.length, removed: false, added: true },
  ];

  const lines: Line[] = [];
  const copy = (sign: string, from: number, to: number) => {
    const side = sign === '-' ? old : now;
    for (const line of side.slice(from, to)) lines.push({ ...line, text: `${sign} ${line.text}` });
  };

  let oldAt = 0;
  let newAt = 0;
  for (const [index, { count, added, removed }] of changes.entries()) {
    const head = index === 0 ? 0 : CONTEXT;
    const tail = index === changes.length - 1 ? 0 : CONTEXT;
    if (removed) copy('-', oldAt, oldAt + count);
    else if (added || count <= head + tail + 1) copy(added ? '+' : ' ', newAt, newAt + count);
    else {
      copy(' ', newAt, newAt + head);
      lines.push({ text: `⋯ ${count - head - tail} unchanged lines` });
      copy(' ', newAt + count - tail, newAt + count);
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return listingOf(lines);
}

/** The old and the new side of a diff, with blank lines that keep the two level. */
export function sideBySide(diff: Listing): [Listing, Listing] {
  const old: Line[] = [];
  const now: Line[] = [];
  for (const line of [...linesOf(diff), { text: '' }]) {
    const sides = line.text.startsWith('-') ? [old] : line.text.startsWith('+') ? [now] : [old, now];
    const level = Math.max(...sides.map(({ length }) => length));
    for (const side of sides) {
      while (side.length < level) side.push({ text: '' });
      side.push(line);
    }
  }
  return [listingOf(old), listingOf(now)];
}
