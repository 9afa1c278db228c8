// Cuts and joins listings by their lines, so that each line keeps what the compiler said about it.
import type { Listing, SourceLine } from './types';

export interface Line {
  text: string;
  /** The origins of each of its links. */
  links?: SourceLine[][];
  /** The ids that it defines. */
  ids?: string[];
}

export function linesOf({ text, links, definitions = [] }: Listing): Line[] {
  const lines = text.split('\n').map((text): Required<Line> => ({ text, links: [], ids: [] }));
  for (const { line, origins } of links) lines[line - 1]?.links.push(origins);
  for (const { line, id } of definitions) lines[line - 1]?.ids.push(id);
  return lines;
}

export function listingOf(lines: Line[]): Listing {
  return {
    text: lines.map(({ text }) => text).join('\n'),
    links: lines.flatMap(({ links = [] }, index) => links.map((origins) => ({ line: index + 1, origins }))),
    definitions: lines.flatMap(({ ids = [] }, index) => ids.map((id) => ({ line: index + 1, id }))),
  };
}

export function functionNames(listing: Listing | undefined): string[] {
  return listing?.functions?.map(({ name }) => name) ?? [];
}

/**
 * Cuts a listing down to one function, or to nothing if it has no such function. With no name, it stays
 * whole.
 */
export function narrow(listing: Listing, name: string | undefined): Listing {
  if (name === undefined) return listing;
  const { first = 1, last = 0 } = listing.functions?.find((found) => found.name === name) ?? {};
  return { ...listingOf(linesOf(listing).slice(first - 1, last)), functions: [] };
}
