// What a storage buffer holds before the first frame.
import { fromBase64 } from '../../project/base64';
import type { Media } from '../../project/model';
import { type BufferPlan, PreviewError } from './backend';
import { identity } from './camera';
import { type Column, columnsOf } from './columns';
import { accessorOf, parseType } from './layout';

/** Numbers from 0 up to 1 that depend only on the name, so that a link shows everyone the same picture. */
function randomNumbers(name: string): () => number {
  let state = 1;
  for (const letter of name) state = Math.imul(state, 31) + (letter.codePointAt(0) ?? 0);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const once = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** Where the user gives no range, one in which a member of that name shows something. */
export function usualRange({ name, member, rows }: Column): [number, number] {
  if (parseType(member.type).scalar !== 'float') return rows === 1 ? [16, 16] : [0, 1];
  if (/colou?r/i.test(name)) return [0.2, 1];
  return /scale|size|radius|mass|life/i.test(name) ? [0.1, 0.4] : [-1, 1];
}

type Filler = (row: number, component: number) => number;

function randomFiller(column: Column, range: BufferPlan['range'], random: () => number): Filler {
  const { scalar, rows, columns } = parseType(column.member.type);
  if (columns > 1 && !range) {
    const matrix = identity(columns, rows);
    return (_, component) => matrix[component % matrix.length] ?? 0;
  }
  const [least, most] = range ?? usualRange(column);
  if (scalar === 'float') return () => least + random() * (most - least);
  return () => Math.floor(least + random() * (most - least + 1));
}

function filled(plan: BufferPlan, fillerFor: (column: Column) => Filler): Uint8Array<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(plan.bytes));
  for (const column of columnsOf(plan)) {
    const setter = `set${accessorOf(column.member)}` as const;
    const valueAt = fillerFor(column);
    for (let row = 0; row < column.rows; row++) {
      for (const [component, offset] of column.offsets.entries()) {
        view[setter](offset + row * column.stride, valueAt(row, component), true);
      }
    }
  }
  return new Uint8Array(view.buffer);
}

function isText({ name, type }: Pick<Media, 'name' | 'type'>): boolean {
  return type.startsWith('text/') || /\.(csv|tsv|txt|json)$/i.test(name);
}

/** The numbers of a text file. A word that only holds a digit, such as the heading `x1`, is none. */
function numbersOf(file: Media): number[] {
  const words = new TextDecoder().decode(fromBase64(file.base64)).split(/[\s,;:[\]{}]+/);
  return words.filter((word) => word !== '' && Number.isFinite(Number(word))).map(Number);
}

/** How many numbers of a text file go into each element of the buffer's arrays. */
function numbersInRow(plan: Pick<BufferPlan, 'binding' | 'length'>): number {
  return columnsOf(plan).reduce((sum, { stride, offsets }) => sum + (stride > 0 ? offsets.length : 0), 0);
}

/** How many elements of the buffer's array a file holds. */
export function lengthIn(file: Media, { binding }: BufferPlan): number {
  const { arrayOffset = 0, arrayStride = 1 } = binding;
  if (!isText(file))
    return Math.max(1, Math.ceil((fromBase64(file.base64).length - arrayOffset) / arrayStride));
  const count = numbersOf(file).length;
  if (count === 0) throw new PreviewError(`${file.name} holds no numbers.`);
  return Math.ceil(count / numbersInRow({ binding }));
}

/** A text's numbers fill the arrays row by row. Any other file is the buffer's bytes. */
function fromFile(plan: BufferPlan, file: Media): Uint8Array<ArrayBuffer> {
  if (!isText(file)) {
    const bytes = new Uint8Array(plan.bytes);
    bytes.set(fromBase64(file.base64).subarray(0, plan.bytes));
    return bytes;
  }
  const numbers = numbersOf(file);
  const width = numbersInRow(plan);
  let taken = 0;
  return filled(plan, ({ stride, offsets }) => {
    if (stride === 0 && width > 0) return () => 0;
    const first = taken;
    taken += offsets.length;
    return (row, component) => numbers[row * width + first + component] ?? 0;
  });
}

/** Gives nothing for a buffer of zeros. */
export function firstContents(plan: BufferPlan, media: Media[]): Uint8Array<ArrayBuffer> | undefined {
  const { name } = plan.binding;
  if (plan.start === 'ramp') return filled(plan, () => (row) => row);
  if (plan.start === 'random') {
    const random = randomNumbers(name);
    return filled(plan, (column) => randomFiller(column, plan.range, random));
  }
  if (plan.start !== 'file' || plan.file === undefined) return undefined;
  const file = media.find(({ id }) => id === plan.file);
  if (file) return fromFile(plan, file);
  throw new PreviewError(
    `\`${name}\` starts from a file that is not in this link. Choose it in Run settings.`,
  );
}
