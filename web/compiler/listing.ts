// Reading a listing of IR, SPIR-V or WGSL as text: its functions, who calls whom, and where an id is defined.
import type { Link, Listing } from './types';

/** A function's name, and its first and last lines, counted from 1. */
export interface FunctionLines {
  name: string;
  first: number;
  last: number;
}

const HEAD = /^fn ("(?:[^"\\]|\\.)*"|[^\s(]+)\(|^\s*%(\S+) = OpFunction /;
const END = /^\}|^\s*OpFunctionEnd/;

export function functionsOf(text: string): FunctionLines[] {
  const functions: FunctionLines[] = [];
  let open: FunctionLines | undefined;
  for (const [index, line] of text.split('\n').entries()) {
    const head = HEAD.exec(line);
    if (head) {
      open = { name: head[1] ?? head[2] ?? '', first: index + 1, last: index + 1 };
      functions.push(open);
    } else if (open && END.test(line)) {
      open.last = index + 1;
      open = undefined;
    }
  }
  return functions;
}

/**
 * Cuts a listing down to one function, or to nothing if it has no such function. With no name, it stays
 * whole.
 */
export function narrow(listing: Listing, name: string | undefined): Listing {
  if (name === undefined) return listing;
  const { first = 1, last = 0 } = functionsOf(listing.text).find((found) => found.name === name) ?? {};
  const isInside = ({ line }: Link) => line >= first && line <= last;
  return {
    text: listing.text
      .split('\n')
      .slice(first - 1, last)
      .join('\n'),
    links: listing.links.filter(isInside).map((link) => ({ ...link, line: link.line - first + 1 })),
  };
}

/** The index of the line that defines `id`, as the line at index `from` sees it. IR names repeat between functions. */
export function definitionOf(lines: string[], id: string, from: number): number | undefined {
  const defines = (line: string) => line.trimStart().startsWith(`${id} = `) || line.includes(`${id}: `);
  const before = lines.slice(0, from + 1).findLastIndex(defines);
  const found = before < 0 ? lines.findIndex(defines) : before;
  return found < 0 ? undefined : found;
}

/** A name without the numbers that the IR's printer and naga add to keep it distinct. */
const stem = (name: string) => name.replace(/(_\d*)+$/, '');

function namedLines(lines: string[], { first, last }: FunctionLines, pattern: RegExp): Map<string, number[]> {
  const named = new Map<string, number[]>();
  for (let line = first + 1; line <= last; line++) {
    for (const [, name = ''] of lines[line - 1]?.matchAll(pattern) ?? []) {
      const known = named.get(stem(name));
      if (known) known.push(line);
      else named.set(stem(name), [line]);
    }
  }
  return named;
}

/**
 * Ties WGSL to the source by way of the final IR, whose functions and values have the same names in the
 * same order. A name whose uses cannot be paired off gets no link rather than a wrong one.
 */
export function linkWgsl(wgsl: string, ir: Listing): Link[] {
  const [wgslLines, irLines] = [wgsl.split('\n'), ir.text.split('\n')];
  const originsAt = new Map(ir.links.map(({ line, origins }) => [line, origins]));
  const links: Link[] = [];
  const tie = (line: number, irLine: number | undefined) => {
    const origins = irLine && originsAt.get(irLine);
    if (origins) links.push({ line, origins });
  };
  const sourceLine = (irLine: number) => JSON.stringify(originsAt.get(irLine));

  const [ours, theirs] = [functionsOf(ir.text), functionsOf(wgsl)];
  for (const own of ours) {
    // naga puts an entry point's body ahead of the wrapper that shares its name.
    const namesakes = (all: FunctionLines[]) => all.filter(({ name }) => stem(name) === stem(own.name));
    const written = namesakes(ours).length === 1 ? namesakes(theirs)[0] : undefined;
    if (!written) continue;
    tie(written.first, own.first);
    const definitions = namedLines(irLines, own, /%([A-Za-z_]\w*): /g);
    for (const [name, lines] of namedLines(wgslLines, written, /^\s*(?:let|var) (\w+)/g)) {
      const candidates = definitions.get(name) ?? [];
      const isOnePlace = new Set(candidates.map(sourceLine)).size === 1;
      const isPaired =
        lines.length === candidates.length && lines.every((at) => /^\s*let /.test(wgslLines[at - 1] ?? ''));
      if (isPaired || isOnePlace)
        for (const [index, line] of lines.entries()) tie(line, candidates[isPaired ? index : 0]);
    }
  }
  return links;
}
