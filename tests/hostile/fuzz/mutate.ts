// Seeded damage to text and to words, gentle enough that much of it is still accepted.
import { createHash } from 'node:crypto';

/** The same choices for the same seed, on every machine. */
export class Random {
  #draws = 0;

  constructor(private readonly seed: string) {}

  below(bound: number): number {
    return (
      createHash('md5')
        .update(`${this.seed} ${this.#draws++}`)
        .digest()
        .readUInt32LE() % bound
    );
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }
}

/** Names, numbers, operators, and each other character alone. */
export const pieces = (text: string): string[] => text.match(/%?[a-z_]\w*|\d[\w.]*|[-+*&|<>=!^]+|./gis) ?? [];

export const lines = (text: string): string[] => text.split(/(?<=\n)/);

const spaced = (list: string) => list.split(' ');
const INTEGERS = spaced('0 1 2 3 4 5 31 32 33 64 255 65536 2147483647 2147483648 4294967295 -1 0u 1u');
const FLOATS = spaced('0.0 -0.0 1.0 -1.0 0.5 1e38 1e39 1e-45 2147483648.0');
const OPERATORS = spaced('+ - * / % << >> & | ^ && || ^^ < <= == != = += -= *= /= %= <<= , ++ -- ! ~');
const STRANGE = [...'\0\r\n\\"#@(){}[];:?.é\u2212\u200b🙂', '/*', '//', '##', '[]', '__LINE__', 'defined'];

/** Pieces of one kind can often stand in for each other. */
function kindOf(piece: string): string {
  if (/^\d/.test(piece)) return piece.includes('.') ? 'float' : 'integer';
  if (OPERATORS.includes(piece)) return 'operator';
  if (/^([biud]?vec|d?mat|float|half|u?int|bool|double|short)[\dx]*$/.test(piece)) return 'type';
  return /^(Op|%|gl_|sk_)/.exec(piece)?.[0] ?? (/^\w/.test(piece) ? 'name' : 'other');
}

const STOCK: Record<string, string[]> = { integer: INTEGERS, float: FLOATS, operator: OPERATORS };

function replaceWithItsKind(text: string, donor: string, random: Random): string {
  const all = pieces(text);
  const places = [...all.keys()].filter((at) => kindOf(all[at] ?? '') !== 'other');
  const at = random.pick(places);
  const kind = kindOf(all[at] ?? '');
  const choices = STOCK[kind] ?? pieces(donor).filter((piece) => kindOf(piece) === kind);
  return all.toSpliced(at, 1, random.pick(choices)).join('');
}

/** Removes a short run of parts, puts in one of the donor's, or does both. */
function splice<T>(parts: T[], donor: T[], random: Random): T[] {
  const from = random.below(donor.length);
  const run = donor.slice(from, from + random.pick([0, 1, 1, 2, 6]));
  return parts.toSpliced(random.below(parts.length), random.pick([0, 0, 1, 2]), ...run);
}

export function mutateText(original: string, others: string[], random: Random): string {
  let text = original;
  for (let left = random.pick([1, 1, 2, 4]); left > 0 && text; left--) {
    const donor = random.below(4) ? original : random.pick(others);
    const way = random.below(10);
    if (way < 6) text = replaceWithItsKind(text, donor, random);
    else if (way < 8) text = splice(lines(text), lines(donor), random).join('');
    else text = splice(pieces(text), way < 9 ? pieces(donor) : [random.pick(STRANGE)], random).join('');
  }
  return text;
}

export function mutateWords(original: number[], random: Random): number[] {
  if (random.below(8) === 0) return splice(original, original, random);
  const at = random.below(original.length);
  const word = original[at] ?? 0;
  const edge = Number.parseInt(random.pick(INTEGERS), 10);
  const opcode = (word & 0xffff0000) | random.below(410);
  const choices = [word ^ (1 << random.below(32)), word + 1, word - 1, edge, opcode, random.pick(original)];
  return original.with(at, random.pick(choices) >>> 0);
}
