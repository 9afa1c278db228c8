// Numbers in and out of buffers, where reflection says that they are.
import type { Binding, Member } from '../../compiler/types';

/** How many elements an array without a length has, until the user sets that. */
export const RUNTIME_ARRAY_LENGTH = 256;

export interface NumericType {
  scalar: 'float' | 'int' | 'uint' | 'bool';
  rows: number;
  columns: number;
}

const SCALARS: Record<string, NumericType['scalar']> = { i: 'int', u: 'uint', b: 'bool' };

/** Reads GLSL's name of a scalar, a vector or a matrix. */
export function parseType(name: string): NumericType {
  const [, columns, rows] = /^(?:f16)?mat(\d)(?:x(\d))?$/.exec(name) ?? [];
  if (columns) return { scalar: 'float', columns: Number(columns), rows: Number(rows ?? columns) };
  return {
    scalar: SCALARS[name.charAt(0)] ?? 'float',
    columns: 1,
    rows: Number(/vec(\d)$/.exec(name)?.[1] ?? 1),
  };
}

const isHalf = ({ type }: Member) => /^f(loat)?16/.test(type);

export function elementCount({ count = 1 }: Member): number {
  return count || RUNTIME_ARRAY_LENGTH;
}

export function bufferSize({ size = 0, members = [] }: Binding): number {
  const open = members.filter((member) => member.count === 0);
  const ends = open.map((member) => member.offset + RUNTIME_ARRAY_LENGTH * (member.stride ?? 0));
  return Math.ceil(Math.max(16, size, ...ends) / 16) * 16;
}

/** The byte offset of each component: element after element, and column after column. */
export function offsetsOf(member: Member): number[] {
  const { rows, columns } = parseType(member.type);
  const { offset, stride = 0, matrixStride = 0 } = member;
  const size = isHalf(member) ? 2 : 4;
  const [columnStep, rowStep] = member.rowMajor ? [size, matrixStride] : [matrixStride, size];
  return Array.from({ length: elementCount(member) * columns * rows }, (_, index) => {
    const column = Math.floor(index / rows);
    return (
      offset +
      Math.floor(column / columns) * stride +
      (column % columns) * columnStep +
      (index % rows) * rowStep
    );
  });
}

const ACCESSORS = { float: 'Float32', int: 'Int32', uint: 'Uint32', bool: 'Uint32' } as const;

/** The end of the names of the `DataView` methods for a member's numbers. */
export function accessorOf(member: Member): 'Float16' | 'Float32' | 'Int32' | 'Uint32' {
  return isHalf(member) ? 'Float16' : ACCESSORS[parseType(member.type).scalar];
}

/** Components that `valuesOf` leaves out are zero, and any that it has too many are dropped. */
export function pack(buffer: Binding, valuesOf: (member: Member) => readonly number[]): ArrayBuffer {
  const view = new DataView(new ArrayBuffer(bufferSize(buffer)));
  for (const member of buffer.members ?? []) {
    const values = valuesOf(member);
    const setter = `set${accessorOf(member)}` as const;
    for (const [index, offset] of offsetsOf(member).entries()) view[setter](offset, values[index] ?? 0, true);
  }
  return view.buffer;
}
