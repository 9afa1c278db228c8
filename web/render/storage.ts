// Reads storage buffers back, for the tables.
import type { Store } from './core/backend';
import type { Column } from './core/columns';
import { accessorOf } from './core/layout';

/** Of a larger buffer, only this much is read. */
const MOST_BYTES = 2 ** 22;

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
