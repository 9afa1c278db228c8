// What the rest of a uniform's line says about its control: `uniform float speed; // 0..4 = 1.5`.

export interface Hint {
  range?: [number, number];
  /** The first value, or nothing. */
  stated: number[];
  isColor: boolean;
}

export interface Declaration {
  /** The line, up to the name and from its end. */
  before: string;
  after: string;
}

/** A dot that starts a `..` belongs to the range, and not to the number before it. */
const NUMBER = String.raw`-?(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d+)?`;
const VERSION_1_NUMBER = String.raw`-?(?:\d+(?:\.\d+)?|\.\d+)(?:e-?\d+)?`;

function rangePattern(number: string, suffix = ''): RegExp {
  const end = `(${number})${suffix}`;
  return new RegExp(String.raw`${end}\s*(?:\.\.+|to)\s*\+?${end}|\[\s*${end}\s*,\s*${end}\s*\]`);
}

const RANGE = rangePattern(NUMBER, '[fu]?');

/** Takes three, four, six or eight digits, as CSS does. */
export function hexToColor(hex: string): number[] {
  const pairs = hex.length < 7 ? hex.replace(/\w/g, '$&$&') : hex;
  return (pairs.match(/[\da-f]{2}/gi) ?? []).map((pair) => Number.parseInt(pair, 16) / 255);
}

/** For each name that a line declares, the first such line. */
export function declarations(source: string): Map<string, Declaration> {
  const found = new Map<string, Declaration>();
  const lines = source.split('\n');
  const isUniform = (line: string) => /\buniform\b/.test(line);
  for (const line of [...lines.filter(isUniform), ...lines.filter((line) => !isUniform(line))]) {
    const [code = ''] = line.split('//');
    for (const { 1: name = '', index } of code.matchAll(/\b(\w+)\s*[[;,=:]/g)) {
      if (found.has(name)) continue;
      found.set(name, { before: line.slice(0, index), after: line.slice(index + name.length) });
    }
  }
  return found;
}

/** Whether the line declares this name and no other, so that its comment can be about nothing else. */
export function standsAlone({ before, after }: Declaration): boolean {
  const qualifiers = before.replace(/(layout\s*|@\w+)\([^)]*\)/g, '');
  if (/[=,(]|\breturn\b/.test(qualifiers)) return false;
  return qualifiers.trim() === '' ? /^\s*:[^,]*,?\s*\/[/*]/.test(after) : /^[^,;]*;?\s*\/[/*]/.test(after);
}

function rangeIn(comment: string, pattern: RegExp): Hint['range'] {
  const [first, last] = pattern.exec(comment)?.slice(1).filter(Boolean) ?? [];
  return first && last ? [Number(first), Number(last)] : undefined;
}

function numbersIn(text: string, number: string): number[] {
  const words = text.match(new RegExp(`true|false|${number}`, 'g')) ?? [];
  return words.map((word) => (word === 'true' ? 1 : Number(word) || 0));
}

export function readHint(note: string): Hint {
  const [, comment = ''] = /\/[/*](.*)/.exec(note) ?? [];
  const [hex] = /#(?:[\da-f]{3,4}){1,2}\b/i.exec(comment) ?? [];
  const [, value = ''] =
    /(?<![<>=!])=\s*(?:[\w<>]+\()?([^;)]*)/.exec(
      note.replace(/\/[/*].*/, (text) => text.replace(RANGE, '')),
    ) ?? [];
  const range = rangeIn(comment, RANGE);
  return {
    range: range && [Math.min(...range), Math.max(...range)],
    stated: hex ? [...hexToColor(hex), 1] : numbersIn(value, NUMBER),
    isColor: hex !== undefined || /colou?r|tint/i.test(note),
  };
}

/** As projects of format version 1 were read. Their pictures depend on it. */
export function readVersion1Hint(note: string): Hint {
  const [, value = ''] = /=\s*(?:\w+\()?([^;)]*)/.exec(note) ?? [];
  const [hex] = /#[\da-f]{6,8}/i.exec(value) ?? [];
  return {
    range: rangeIn(note.split('//')[1] ?? '', rangePattern(VERSION_1_NUMBER)),
    stated: hex ? [...hexToColor(hex), 1] : numbersIn(value, VERSION_1_NUMBER),
    isColor: /colou?r|tint|#[\da-f]{6}/i.test(note),
  };
}
