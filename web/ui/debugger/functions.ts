// The operators and the built-in functions that a watch may use, in 32-bit arithmetic.
import { parseType } from '../../render/core/layout';
import { isShaped, type Scalar, scalarOf, type Value, vectorOf } from './values';

type Lanewise = (...numbers: number[]) => number | boolean;
type Builtin = (...values: Value[]) => Value;

const ROUNDINGS: Record<Scalar, (number: number) => number> = {
  float: Math.fround,
  int: (number) => number | 0,
  uint: (number) => number >>> 0,
  bool: (number) => Number(number !== 0),
};

function numbersOf({ type, numbers }: Value): number[] {
  if (!isShaped(type) || parseType(type.name).columns > 1)
    throw new Error(`a \`${type.name}\` can only be indexed`);
  return numbers;
}

/** The result is a float if any operand is, so that `x > 1` needs no decimal point. */
function lanewise(compute: Lanewise, result?: Scalar): Builtin {
  return (...values) => {
    const [lists, scalars] = [values.map(numbersOf), values.map(({ type }) => scalarOf(type))];
    const length = Math.max(...lists.map((list) => list.length));
    if (values.length !== compute.length) throw new Error(`expected ${compute.length} arguments`);
    if (lists.some((list) => list.length !== 1 && list.length !== length))
      throw new Error('the vectors differ in length');
    const scalar = result ?? (scalars.includes('float') ? 'float' : (scalars[0] ?? 'float'));
    const lane = (index: number) => Number(compute(...lists.map((list) => list[index % list.length] ?? 0)));
    return vectorOf(
      scalar,
      Array.from({ length }, (_, index) => ROUNDINGS[scalar](lane(index))),
    );
  };
}

const reduced = (scalar: Scalar, reduce: (numbers: number[]) => number | boolean) => (value: Value) =>
  vectorOf(scalar, [ROUNDINGS[scalar](Number(reduce(numbersOf(value))))]);
const clamp = (x: number, low: number, high: number) => Math.min(Math.max(x, low), high);
const all = reduced('bool', (lanes) => lanes.every(Boolean));
const any = reduced('bool', (lanes) => lanes.some(Boolean));
const length = reduced('float', (lanes) => Math.hypot(...lanes));
const subtract = lanewise((a, b) => a - b);
const divide = lanewise((a, b) => a / b);
const multiply: Builtin = (a, b) =>
  lanewise([a, b].some(({ type }) => scalarOf(type) === 'float') ? (x, y) => x * y : Math.imul)(a, b);

/** From the loosest binding to the tightest. */
export const BINARY_OPERATORS: Record<string, Builtin>[] = [
  { '||': lanewise((a, b) => a || b, 'bool') },
  { '&&': lanewise((a, b) => a && b, 'bool') },
  { '|': lanewise((a, b) => a | b) },
  { '^': lanewise((a, b) => a ^ b) },
  { '&': lanewise((a, b) => a & b) },
  {
    '==': (a, b) => all(lanewise((x, y) => x === y, 'bool')(a, b)),
    '!=': (a, b) => any(lanewise((x, y) => x !== y, 'bool')(a, b)),
  },
  {
    '<': lanewise((a, b) => a < b, 'bool'),
    '>': lanewise((a, b) => a > b, 'bool'),
    '<=': lanewise((a, b) => a <= b, 'bool'),
    '>=': lanewise((a, b) => a >= b, 'bool'),
  },
  { '+': lanewise((a, b) => a + b), '-': subtract },
  { '*': multiply, '/': divide, '%': lanewise((a, b) => a % b) },
];

export const UNARY_OPERATORS: Record<string, Builtin> = {
  '+': (value) => value,
  '-': lanewise((a) => -a),
  '!': lanewise((a) => !a, 'bool'),
};

const OF_FLOATS = [
  'floor',
  'ceil',
  'trunc',
  'sqrt',
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'tanh',
  'exp',
  'log',
  'log2',
  'pow',
] as const;

const FUNCTIONS: Record<string, Builtin> = {
  ...Object.fromEntries(OF_FLOATS.map((name) => [name, lanewise(Math[name], 'float')])),
  abs: lanewise(Math.abs),
  sign: lanewise(Math.sign),
  min: lanewise(Math.min),
  max: lanewise(Math.max),
  clamp: lanewise(clamp),
  atan: (...values) => lanewise(values.length === 2 ? Math.atan2 : Math.atan, 'float')(...values),
  fract: lanewise((x) => x - Math.floor(x), 'float'),
  mod: lanewise((x, y) => x - y * Math.floor(x / y), 'float'),
  mix: lanewise((x, y, t) => x * (1 - t) + y * t, 'float'),
  step: lanewise((edge, x) => x >= edge, 'float'),
  smoothstep: lanewise((low, high, x) => {
    const t = clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
  }, 'float'),
  isnan: lanewise(Number.isNaN, 'bool'),
  isinf: lanewise((x) => Math.abs(x) === Infinity, 'bool'),
  all,
  any,
  length,
  distance: (...values) => length(subtract(...values)),
  normalize: (value) => divide(value, length(value)),
  dot: (...values) =>
    reduced('float', (lanes) => lanes.reduce((a, b) => a + b))(lanewise((a, b) => a * b)(...values)),
};

/** A function, or a constructor under GLSL's or SkSL's name. */
export function functionNamed(name: string): Builtin {
  const [, sksl, lanes = '1'] = /^(?:[ibu]?vec|(float|half|int|uint|bool))([234])?$/.exec(name) ?? [];
  if (Object.hasOwn(FUNCTIONS, name)) return FUNCTIONS[name] as Builtin;
  if (!sksl && lanes === '1') throw new Error(`a watch cannot call \`${name}\``);
  const { scalar } = parseType(name);
  return (...values) => {
    const given = values.flatMap(numbersOf);
    if (given.length > 1 && given.length < Number(lanes))
      throw new Error(`too few numbers for a \`${name}\``);
    return vectorOf(
      scalar,
      Array.from({ length: Number(lanes) }, (_, lane) => ROUNDINGS[scalar](given[lane % given.length] ?? 0)),
    );
  };
}
