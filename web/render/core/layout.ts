// Numbers in and out of buffers, where reflection says that they are.
import type { Binding, Member } from '../../compiler/types';

/** How many elements the preview gives an array whose length the host chooses. */
export const RUNTIME_ARRAY_LENGTH = 256;

export interface NumericType {
  scalar: 'float' | 'int' | 'uint' | 'bool';
  rows: number;
  columns: number;
}

const SCALARS: Record<string, NumericType['scalar']> = { i: 'int', u: 'uint', b: 'bool' };

/** Reads GLSL's name of a scalar, a vector or a matrix. */
export function parseType(name: string): NumericType {
  const [, columns, rows] = /^mat(\d)(?:x(\d))?$/.exec(name) ?? [];
  if (columns) return { scalar: 'float', columns: Number(columns), rows: Number(rows ?? columns) };
  return {
    scalar: SCALARS[name.charAt(0)] ?? 'float',
    columns: 1,
    rows: Number(/vec(\d)$/.exec(name)?.[1] ?? 1),
  };
}

export function elementCount({ count = 1 }: Member): number {
  return count || RUNTIME_ARRAY_LENGTH;
}

export function bufferSize({ size = 0, members = [] }: Binding): number {
  const open = members.filter((member) => member.count === 0);
  const ends = open.map((member) => member.offset + RUNTIME_ARRAY_LENGTH * (member.stride ?? 0));
  return Math.ceil(Math.max(16, size, ...ends) / 16) * 16;
}

/** The byte offset of each component: element after element, and column after column. */
function offsetsOf(member: Member): number[] {
  const { rows, columns } = parseType(member.type);
  const { offset, stride = 0, matrixStride = 0 } = member;
  const [columnStep, rowStep] = member.rowMajor ? [4, matrixStride] : [matrixStride, 4];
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

/** Components that `valuesOf` leaves out are zero, and any that it has too many are dropped. */
export function pack(buffer: Binding, valuesOf: (member: Member) => readonly number[]): ArrayBuffer {
  const view = new DataView(new ArrayBuffer(bufferSize(buffer)));
  for (const member of buffer.members ?? []) {
    const values = valuesOf(member);
    const setter = `set${ACCESSORS[parseType(member.type).scalar]}` as const;
    for (const [index, offset] of offsetsOf(member).entries()) view[setter](offset, values[index] ?? 0, true);
  }
  return view.buffer;
}

export function unpack(member: Member, bytes: ArrayBuffer): number[] {
  const view = new DataView(bytes);
  const getter = `get${ACCESSORS[parseType(member.type).scalar]}` as const;
  return offsetsOf(member).map((offset) => view[getter](offset, true));
}
