// A storage buffer seen as a table: a row for each element of its arrays, and a column for each member.
import type { Member } from '../../compiler/types';
import type { BufferPlan } from './backend';
import { offsetsOf } from './layout';

export interface Column {
  name: string;
  member: Member;
  rows: number;
  /** The bytes from one row to the next. */
  stride: number;
  /** Where each number of the first row is. */
  offsets: number[];
}

/** A row that holds a longer array is cut to this many elements. */
const LONGEST_CELL = 4096;

export function columnsOf({ binding, length = 0 }: Pick<BufferPlan, 'binding' | 'length'>): Column[] {
  const { members = [], arrayOffset = Infinity, arrayStride = 0 } = binding;
  const columns = new Map<string, Column>();
  for (const member of members) {
    const { count = 1, stride = 0 } = member;
    const name = member.name.replace(/\[\d+\]/, '[]');
    const offsets = (count: number) => offsetsOf({ ...member, count: Math.min(count || 1, LONGEST_CELL) });
    const known = columns.get(name);
    if (known) {
      // Reflection lists a short array of structs element by element.
      if (known.rows === 1) Object.assign(known, { stride: member.offset - known.member.offset });
      known.rows++;
    } else if (member.offset >= arrayOffset) {
      columns.set(name, { name, member, rows: length, stride: arrayStride, offsets: offsets(count) });
    } else if (
      members.some((other) => other.name === member.name.replace('[0]', '[1]') && other !== member)
    ) {
      columns.set(name, { name, member, rows: 1, stride: 0, offsets: offsets(count) });
    } else {
      columns.set(name, { name, member, rows: count, stride, offsets: offsets(1) });
    }
  }
  return [...columns.values()];
}
