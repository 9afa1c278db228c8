// Reads storage buffers back, for the tables and for the debugger.
import type { Member } from '../compiler/types';
import type { BufferPlan, StorageContents, Store } from './core/backend';
import type { Column } from './core/columns';
import { accessorOf } from './core/layout';

/** Of a larger buffer, only this much is read. */
const MOST_BYTES = 2 ** 22;
/** The most that one element of a member can take, which is a `mat4`. */
const LARGEST_ELEMENT = 64;

/** The member with its true length, or as much of it as lies within `MOST_BYTES`. */
function asRead(member: Member, { bytes, length }: BufferPlan): Member[] {
  const count = member.count === 0 ? length : member.count;
  if (bytes <= MOST_BYTES) return [{ ...member, count }];
  const room = MOST_BYTES - LARGEST_ELEMENT - member.offset;
  if (room < 0) return [];
  return [{ ...member, count: count && Math.min(count, 1 + Math.floor(room / (member.stride ?? 1))) }];
}

export function readStorage(store: Store, buffers: BufferPlan[]): Promise<StorageContents[]> {
  return Promise.all(
    buffers.map(async (plan) => ({
      binding: { ...plan.binding, members: plan.binding.members?.flatMap((member) => asRead(member, plan)) },
      bytes: await store.read(plan.binding.name, 0, Math.min(plan.bytes, MOST_BYTES)),
    })),
  );
}

/** The numbers of up to `count` rows of a column, from the row `first`. */
export async function readRows(
  store: Store,
  buffer: string,
  column: Column,
  first: number,
  count: number,
): Promise<number[][]> {
  const { stride, offsets, member } = column;
  const length = Math.min(count, column.rows - first, Math.ceil(MOST_BYTES / stride));
  if (length <= 0) return [];
  const start = 4 * Math.floor((Math.min(...offsets) + first * stride) / 4);
  const end = 4 * Math.floor((Math.max(...offsets) + (first + length - 1) * stride) / 4) + 4;
  const view = new DataView(await store.read(buffer, start, end - start));
  const getter = `get${accessorOf(member)}` as const;
  return Array.from({ length }, (_, row) =>
    offsets.map((offset) => view[getter](offset + (first + row) * stride - start, true)),
  );
}
