// A variable's value, and how it is written.
import type { TracedType, Watched } from '../../compiler/types';
import { type NumericType, parseType } from '../../render/core/layout';

/** A value of any type, with all its scalars in one flat list. */
export type Value = Watched;

export type Scalar = NumericType['scalar'];

/** Only this many elements of an array are written out. */
const MOST_ELEMENTS = 16;

function isShaped({ element, members }: TracedType): boolean {
  return !element && members.length === 0;
}

function scalarOf({ name }: TracedType): Scalar {
  return parseType(name).scalar;
}

export function vectorOf(scalar: Scalar, numbers: number[]): Value {
  const name = numbers.length === 1 ? scalar : `${scalar === 'float' ? '' : scalar[0]}vec${numbers.length}`;
  return { type: { name, components: numbers.length, members: [] }, numbers };
}

/** The members of a struct, the elements of an array, the columns of a matrix or the lanes of a vector. */
function partsOf({ type, numbers }: Value): Value[] {
  const { rows, columns, scalar } = parseType(type.name);
  const part = type.element ?? vectorOf(scalar, Array(columns > 1 ? rows : 1).fill(0)).type;
  const types = type.members.length > 0 ? type.members.map(([, member]) => member) : undefined;
  let end = 0;
  return (types ?? Array<TracedType>(Math.floor(numbers.length / part.components)).fill(part)).map((type) => {
    end += type.components;
    return { type, numbers: numbers.slice(end - type.components, end) };
  });
}

/** Writes a float with the fewest digits that identify it, and at most `digits`. */
export function numberText(number: number, scalar: Scalar, digits = 9): string {
  if (scalar === 'bool') return String(number !== 0);
  if (scalar !== 'float' || !Number.isFinite(number)) return String(number);
  let precision = 1;
  while (precision < digits && Math.fround(Number(number.toPrecision(precision))) !== number) precision++;
  const text = String(Number(number.toPrecision(precision)));
  return /[.e]/.test(text) ? text : `${text}.0`;
}

export function valueText(value: Value, digits?: number): string {
  const { type, numbers } = value;
  if (isShaped(type) && numbers.length === 1) return numberText(numbers[0] ?? 0, scalarOf(type), digits);
  const parts = partsOf(value);
  const texts = parts.slice(0, MOST_ELEMENTS).map((part) => valueText(part, digits));
  if (parts.length > MOST_ELEMENTS) texts.push(`… ${parts.length - MOST_ELEMENTS} more`);
  if (isShaped(type)) return `(${texts.join(', ')})`;
  if (type.element) return `[${texts.join(', ')}]`;
  return `{ ${texts.map((text, index) => (index < MOST_ELEMENTS ? `${type.members[index]?.[0]}: ${text}` : text)).join(', ')} }`;
}
