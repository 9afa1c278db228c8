// What a pass changed, as a listing whose lines start with `+`, `-` or a space.
import { diffArrays } from 'diff';
import type { Link, Listing } from './types';

/** How many unchanged lines to keep on each side of a change. */
const CONTEXT = 3;
/** If diffing takes longer, all the old lines are shown as removed and all the new as added. */
const TIME_LIMIT_MS = 2000;

/** A line that only moved into or out of a region counts as unchanged. */
export function diffListings(before: Listing, after: Listing): Listing {
  const [old, now] = [before, after].map(({ text }) => text.trimEnd().split('\n')) as [string[], string[]];
  const trimmed = (lines: string[]) => lines.map((line) => line.trim());
  const changes = diffArrays(trimmed(old), trimmed(now), { timeout: TIME_LIMIT_MS }) ?? [
    { count: old.length, removed: true, added: false },
    { count: now.length, removed: false, added: true },
  ];

  const [oldOrigins, newOrigins] = [before, after].map(
    ({ links }) => new Map(links.map((l) => [l.line, l.origins])),
  );
  const lines: string[] = [];
  const links: Link[] = [];
  const copy = (sign: string, from: number, to: number) => {
    const [source, originsAt] = sign === '-' ? [old, oldOrigins] : [now, newOrigins];
    for (let index = from; index < to; index++) {
      const [line, origins] = [lines.push(`${sign} ${source[index]}`), originsAt?.get(index + 1)];
      if (origins) links.push({ line, origins });
    }
  };

  let [oldAt, newAt] = [0, 0];
  for (const [index, { count, added, removed }] of changes.entries()) {
    const head = index === 0 ? 0 : CONTEXT;
    const tail = index === changes.length - 1 ? 0 : CONTEXT;
    if (removed) copy('-', oldAt, oldAt + count);
    else if (added || count <= head + tail + 1) copy(added ? '+' : ' ', newAt, newAt + count);
    else {
      copy(' ', newAt, newAt + head);
      lines.push(`⋯ ${count - head - tail} unchanged lines`);
      copy(' ', newAt + count - tail, newAt + count);
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return { text: lines.join('\n'), links };
}

/** The old and the new side of a diff, with blank lines that keep the two level. */
export function sideBySide({ text, links }: Listing): [Listing, Listing] {
  const originsAt = new Map(links.map(({ line, origins }) => [line, origins]));
  const old: Side = { lines: [], links: [] };
  const now: Side = { lines: [], links: [] };
  for (const [index, line] of [...text.split('\n'), ''].entries()) {
    const sides = line.startsWith('-') ? [old] : line.startsWith('+') ? [now] : [old, now];
    const level = Math.max(...sides.map(({ lines }) => lines.length));
    const origins = originsAt.get(index + 1);
    for (const side of sides) {
      while (side.lines.length < level) side.lines.push('');
      side.lines.push(line);
      if (origins) side.links.push({ line: side.lines.length, origins });
    }
  }
  const listing = ({ lines, links }: Side) => ({ text: lines.join('\n'), links });
  return [listing(old), listing(now)];
}

interface Side {
  lines: string[];
  links: Link[];
}
